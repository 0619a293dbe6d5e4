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
	// The system would blame the command for a missing folder.
	if info, err := os.Stat(spec.Dir); spec.Dir != "" && (err != nil || !info.IsDir()) {
		return nil, hint.With(fmt.Errorf("did not start: there is no folder %s to run in", spec.Dir), "create it, or correct the working folder in its entry")
	}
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
	p := &Process{Stdin: stdin, stdout: stdout, group: group, exited: make(chan struct{})}
	p.Stdout = output{stdout, p.exited}
	go func() {
		_ = cmd.Wait() // the state says all that the error would
		p.state = cmd.ProcessState
		group.kill()                           // a descendant holding stdout open would hide the exit
		_ = stdout.SetReadDeadline(time.Now()) // wakes a reader
		close(p.exited)
	}()
	return p, nil
}

// output is a program's stdout. It ends once the program has exited and the
// pipe is quiet, even if a descendant that left the group holds it open.
type output struct {
	pipe   *os.File
	exited <-chan struct{}
}

func (o output) Read(into []byte) (int, error) {
	n, err := o.pipe.Read(into)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return n, err
	}
	// Each read gets its own time, so that a slow reader loses nothing.
	<-o.exited
	_ = o.pipe.SetReadDeadline(time.Now().Add(drainTime))
	if n, err = o.pipe.Read(into); errors.Is(err, os.ErrDeadlineExceeded) {
		err = io.EOF
	}
	return n, err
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
	cause, next := errors.Unwrap(err), "check that "+command+" exists and is executable"
	if bare {
		cause, next = errors.New(command+" is not on PATH"), "install "+command+", or give its full path"
	}
	if strings.Contains(command, " ") {
		next = "no shell splits a command, so give its arguments separately; or " + next
	}
	return "", hint.With(fmt.Errorf("did not start: %w", cause), "%s", next)
}

func lookup(env []string, name string) (value string) {
	for _, entry := range env {
		if key, v, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			value = v
		}
	}
	return value
}
