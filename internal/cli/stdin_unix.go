//go:build unix

package cli

import (
	"io/fs"
	"os"
	"syscall"
)

// pollableStdin returns a pipe on stdin as a file that Go's poller waits on.
// One thread then serves both directions, and none is handed off around a read.
func pollableStdin() (in *os.File, restore func()) {
	info, err := os.Stdin.Stat()
	out, _ := os.Stdout.Stat()
	if err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 || os.SameFile(info, out) || syscall.SetNonblock(0, true) != nil {
		return os.Stdin, func() {}
	}
	return os.NewFile(0, "stdin"), func() { _ = syscall.SetNonblock(0, false) }
}
