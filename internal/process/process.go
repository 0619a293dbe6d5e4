// Package process runs other programs so that neither they nor anything they
// start outlives us.
package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"guardproof/internal/hint"
)

// Spec says what to run.
type Spec struct {
	Command string
	Args    []string
	Dir     string
	Env     []string  // KEY=VALUE, later entries winning; its PATH finds Command
	Stderr  io.Writer // nil discards
}

// Process is a running program with all its descendants.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.Reader

	stdout *os.File
	group  group
	exited chan struct{}
	state  *os.ProcessState
	stop   sync.Once
}

// drainTime is how long a descendant may hold the pipes open after the program
// itself has exited.
const drainTime = 200 * time.Millisecond

// Start runs a program. The caller must Stop it.
func Start(spec Spec) (*Process, error) {
	path, err := LookPath(spec.Command, spec.Dir, spec.Env)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, spec.Args...)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = spec.Dir, spec.Env, spec.Stderr, drainTime
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Not StdoutPipe, which Wait would close before the last words are read.
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childStdout.Close()
	cmd.Stdout = childStdout
	group, err := startGroup(cmd)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("did not start: %w", err), stdout.Close())
	}
	p := &Process{Stdin: stdin, Stdout: stdout, stdout: stdout, group: group, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // the state says all that the error would
		p.state = cmd.ProcessState
		group.kill() // a descendant holding stdout open would hide the exit
		close(p.exited)
	}()
	return p, nil
}

// Wait returns how the program ended, or nil if it is still running after
// the timeout.
func (p *Process) Wait(timeout time.Duration) *os.ProcessState {
	select {
	case <-p.exited:
		return p.state
	case <-time.After(timeout):
		return nil
	}
}

// Stop closes the program's input, then asks it to end, then kills it, allowing
// grace for each of the first two steps.
func (p *Process) Stop(grace time.Duration) {
	p.stop.Do(func() {
		_ = p.Stdin.Close()
		if p.Wait(grace) == nil {
			p.group.terminate()
			if p.Wait(grace) == nil {
				p.group.kill()
			}
		}
		<-p.exited
		p.group.release()
		time.AfterFunc(drainTime, func() { _ = p.stdout.Close() })
	})
}

// LookPath finds a command as a program started in dir with env would.
func LookPath(command, dir string, env []string) (string, error) {
	folders := []string{""}
	bare := filepath.Base(command) == command
	if bare {
		folders = filepath.SplitList(lookup(env, "PATH"))
	}
	var err error
	for _, folder := range folders {
		path := filepath.Join(folder, command)
		if !filepath.IsAbs(path) {
			if bare {
				continue // a relative PATH entry would let the working folder supply the program
			}
			if path, err = filepath.Abs(filepath.Join(dir, path)); err != nil {
				return "", err
			}
		}
		if path, err = exec.LookPath(path); err == nil {
			return path, nil
		}
	}
	if bare {
		return "", hint.With(fmt.Errorf("did not start: %s is not on PATH", command), "install %s, or give its full path", command)
	}
	return "", hint.With(fmt.Errorf("did not start: %w", errors.Unwrap(err)), "check that %s exists and is executable", command)
}

func lookup(env []string, name string) (value string) {
	for _, entry := range env {
		if key, v, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			value = v
		}
	}
	return value
}
