//go:build unix

package hook

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/shell"

	"guardproof/internal/guard"
)

// Filter runs a command line that Claude Code hands to its shell prefix, with
// its output filtered at the source, and returns its exit code. chain is the
// prefix that was set before ours.
func Filter(o guard.Options, chain, command string) (int, error) {
	// Claude Code ends each tool command by noting the folder that it left.
	isTool := strings.Contains(command, "pwd -P >|")
	cmd := shellFor(chain, command, isTool)
	if cmd.Err != nil {
		return 0, cmd.Err
	}
	if !isTool && (strings.Contains(command, " guard hook ") || strings.Contains(command, " guard proxy ")) {
		return 0, syscall.Exec(cmd.Path, cmd.Args, os.Environ()) // it filters for itself
	}
	g, err := guard.Open(o)
	if err != nil && !isTool { // our own hook reports the cause; others need not suffer
		return 0, syscall.Exec(cmd.Path, cmd.Args, os.Environ())
	} else if err != nil {
		return 0, err
	}
	defer g.Close()

	var taps []*tap
	cmd.Stdin, cmd.Stderr = os.Stdin, os.Stderr
	for _, out := range outputs(isTool) {
		t, err := newTap(&stream{guard: g, out: out, protocol: !isTool}, out)
		if err != nil {
			return 0, err
		}
		if taps = append(taps, t); cmd.Stdout == nil {
			cmd.Stdout = t.inlet
		}
		if isTool {
			cmd.Stderr = t.inlet
		}
	}
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() {
		for s := range signals {
			_ = cmd.Process.Signal(s)
		}
	}()
	var wg sync.WaitGroup
	for _, t := range taps {
		_ = t.inlet.Close()
		wg.Go(t.run)
	}
	_ = cmd.Wait() // the status says all that the error would
	for _, t := range taps {
		t.finish()
	}
	wg.Wait()
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

// shellFor returns what Claude Code would have run without us.
func shellFor(chain, command string, isTool bool) *exec.Cmd {
	if chain != "" {
		words := []string{chain}
		if _, err := exec.LookPath(chain); err != nil { // then it has arguments
			words, _ = shell.Fields(chain, nil)
		}
		words = append(words, command)
		return exec.Command(words[0], words[1:]...)
	}
	if !isTool {
		return exec.Command("/bin/sh", "-c", command)
	}
	// The command loads a snapshot that only the shell that made it can read.
	name := "bash"
	if strings.Contains(command, "/snapshot-zsh-") {
		name = "zsh"
	}
	if own := cmp.Or(os.Getenv("CLAUDE_CODE_SHELL"), os.Getenv("SHELL")); filepath.Base(own) == name {
		name = own
	}
	return exec.Command(name, "-c", command)
}

// outputs returns the files to filter. When both are one file they share a
// filter, which keeps their order.
func outputs(isTool bool) []*os.File {
	out, _ := os.Stdout.Stat()
	errOut, _ := os.Stderr.Stat()
	if !isTool || os.SameFile(out, errOut) {
		return []*os.File{os.Stdout}
	}
	return []*os.File{os.Stdout, os.Stderr}
}

// tap is the pipe between a command and one stream.
type tap struct {
	stream      *stream
	target      *os.File
	pipe, inlet *os.File
	mu          sync.Mutex
	finished    bool
}

func newTap(s *stream, target *os.File) (*tap, error) {
	pipe, inlet, err := os.Pipe()
	return &tap{stream: s, target: target, pipe: pipe, inlet: inlet}, err
}

// finish says that the command has exited, so all that it wrote is in the pipe.
func (t *tap) finish() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.finished = true
	_ = t.pipe.SetReadDeadline(time.Now())
}

// arm sets the deadline of the next read, and reports whether there is to be one.
func (t *tap) arm() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	var until time.Time
	if t.stream.waiting() {
		until = time.Now().Add(holdTime)
	}
	_ = t.pipe.SetReadDeadline(until)
	return !t.finished
}

func (t *tap) run() {
	defer t.pipe.Close() // if our output has closed, the command's now does
	buffer := make([]byte, 256<<10)
	for t.arm() {
		n, err := t.pipe.Read(buffer)
		switch {
		case err == nil:
			err = t.stream.write(buffer[:n])
		case errors.Is(err, os.ErrDeadlineExceeded) && t.arm():
			err = t.stream.flush()
		case errors.Is(err, os.ErrDeadlineExceeded):
			err = nil
		default:
			_ = t.stream.flush()
		}
		if err != nil {
			return
		}
	}
	open := t.drain(buffer)
	if _ = t.stream.flush(); open {
		t.handOver()
	}
}

// drain reads what is in the pipe without waiting, and reports whether
// something that the command left running still holds it open.
func (t *tap) drain(buffer []byte) (open bool) {
	raw, err := t.pipe.SyscallConn()
	if err != nil || t.pipe.SetReadDeadline(time.Time{}) != nil {
		return false
	}
	const mostInAPipe = 1 << 20
	for total := 0; total <= mostInAPipe; {
		n := 0
		_ = raw.Read(func(fd uintptr) bool {
			n, err = syscall.Read(int(fd), buffer)
			return true
		})
		if n <= 0 || t.stream.write(buffer[:n]) != nil {
			return errors.Is(err, syscall.EAGAIN)
		}
		total += n
	}
	return true
}

// handOver leaves a filter behind for a background process, such as `server &`,
// so that the command can return and the server can go on writing.
func (t *tap) handOver() {
	self, err := os.Executable()
	if err != nil || t.stream.protocol {
		return
	}
	rest := exec.Command(self, "guard", "filter", "--stdin")
	rest.Stdin, rest.Stdout = t.pipe, t.target
	_ = rest.Start()
}

// FilterStdin filters standard input to standard output until it ends.
func FilterStdin(o guard.Options) error {
	g, err := guard.Open(o)
	if err != nil {
		return err
	}
	defer g.Close()
	t, err := newTap(&stream{guard: g, out: os.Stdout}, os.Stdout)
	if err != nil {
		return err
	}
	go func() { // through a pipe of our own, which can have a deadline
		_, _ = io.Copy(t.inlet, os.Stdin)
		_ = t.inlet.Close()
	}()
	t.run()
	return nil
}
