package mcp

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"guardproof/internal/process"
)

type stdioConn struct {
	process *process.Process
	in      *LineReader
	out     *LineWriter
	grace   time.Duration
}

func startStdio(e Endpoint, o Options) (Conn, error) {
	env := slices.Clone(e.Inherited)
	if env == nil {
		env = os.Environ()
	}
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		env = append(env, name+"="+e.Env[name])
	}
	p, err := process.Start(process.Spec{Command: e.Command, Args: e.Args, Dir: e.Dir, Env: env, Stderr: o.Stderr})
	if err != nil {
		return nil, err
	}
	return &stdioConn{p, NewLineReader(p.Stdout, o.MaxMessage), NewLineWriter(p.Stdin), o.Grace}, nil
}

func (c *stdioConn) Send(_ context.Context, m Message) error {
	if err := c.out.WriteLine(m.Raw()); err != nil {
		return c.gone("closed its input")
	}
	return nil
}

func (c *stdioConn) Receive() ([]byte, error) {
	line, err := c.in.Next()
	if _, tooLarge := errors.AsType[TooLargeError](err); err != nil && !tooLarge {
		return nil, c.gone("closed its output")
	}
	return line, err
}

func (c *stdioConn) CloseSend() { _ = c.process.Stdin.Close() }

func (c *stdioConn) Close() { c.process.Stop(c.grace) }

// gone explains a broken pipe by the server's exit, which usually follows it.
func (c *stdioConn) gone(otherwise string) error {
	if state := c.process.Wait(time.Second); state != nil {
		return ExitError{state}
	}
	return errors.New(otherwise)
}

// ExitError reports that a local server ended.
type ExitError struct{ State *os.ProcessState }

func (e ExitError) Error() string { return "exited (" + e.State.String() + ")" }
