package process

import (
	"bytes"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// AdoptOrphans makes descendants that leave their process group become our
// children when their parent dies. The function it returns kills every child
// that we then have, so call it last.
func AdoptOrphans() (killAll func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return func() {
		// Killing one orphan hands us its children, hence the rounds.
		for range 100 {
			if _, err := unix.Wait4(-1, nil, unix.WNOHANG, nil); err != nil {
				return // no children are left
			}
			for _, pid := range children() {
				if unix.Kill(pid, unix.SIGKILL) == nil {
					_, _ = unix.Wait4(pid, nil, 0, nil)
				}
			}
		}
	}
}

func children() (pids []int) {
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// "pid (command) state parent ...", where the command may hold anything.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > 1 && string(fields[1]) == self {
			pids = append(pids, pid)
		}
	}
	return pids
}
