//go:build unix

package process

import (
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// group is a process group and the watchdog that kills it if we are killed.
type group struct {
	id       int
	watchdog *exec.Cmd
	lifeline io.Closer
}

// watchdogScript waits for its input to close, which the kernel does for us
// even on SIGKILL.
const watchdogScript = `read _; kill -s KILL -- "-$1"`

func startGroup(cmd *exec.Cmd) (group, error) {
	// A new session also keeps the program from reading or writing our terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return group{}, err
	}
	g := group{id: cmd.Process.Pid}
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript, "guardproof-watchdog", strconv.Itoa(g.id))
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	watchdog.Env = []string{}
	// An image with no shell goes without: its processes end with the container.
	if lifeline, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
		g.watchdog, g.lifeline = watchdog, lifeline
	}
	return g, nil
}

func (g group) terminate() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }
func (g group) kill()      { _ = syscall.Kill(-g.id, syscall.SIGKILL) }

func (g group) release() {
	if g.watchdog != nil {
		_ = g.lifeline.Close()
		_ = g.watchdog.Wait()
	}
}
