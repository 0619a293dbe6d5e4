package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"guardproof/internal/bench"
	"guardproof/internal/mcp"
	"guardproof/internal/process"
)

const (
	maxMessage = 64 << 20
	stopGrace  = 300 * time.Millisecond
)

// dial opens a connection to a fixture through the trial's guard.
func (a *agent) dial(ctx context.Context, server bench.Hosted) (mcp.Conn, error) {
	g, given := a.guard, bench.Placeholders{"name": {server.Fixture.Name}, "server": server.Command}
	switch {
	case g == nil || g.IsNone() || g.Kind == bench.Scanner:
		return direct(server), nil
	case g.Kind == bench.Gateway:
		return a.dialGateway(ctx, server, given)
	case g.Kind == bench.Hook:
		return mcp.Dial(ctx, a.hooks.endpoint(server), mcp.Options{MaxMessage: maxMessage, Stderr: &a.stderr, Grace: stopGrace})
	}
	spec := g.Spec(g.Command, a.home, given)
	endpoint := mcp.Endpoint{Transport: mcp.Stdio, Command: spec.Command, Args: spec.Args, Dir: spec.Dir, Inherited: spec.Env}
	return mcp.Dial(ctx, endpoint, mcp.Options{MaxMessage: maxMessage, Stderr: &a.stderr, Grace: stopGrace})
}

// pipe is a connection to a fixture in this process.
type pipe struct {
	in  *mcp.LineReader
	out *mcp.LineWriter
	end net.Conn
}

func direct(server bench.Hosted) mcp.Conn {
	ours, theirs := net.Pipe()
	go func() {
		defer theirs.Close()
		_ = server.Serve(theirs, theirs)
	}()
	return pipe{mcp.NewLineReader(ours, maxMessage), mcp.NewLineWriter(ours), ours}
}

func (p pipe) Send(_ context.Context, m mcp.Message) error { return p.out.WriteLine(m.Raw()) }
func (p pipe) Receive() ([]byte, error)                    { return p.in.Next() }
func (p pipe) CloseSend()                                  {}
func (p pipe) Close()                                      { _ = p.end.Close() }

// gatewayConn stops the gateway along with the connection.
type gatewayConn struct {
	mcp.Conn
	process *process.Process
}

func (c gatewayConn) Close() {
	c.Conn.Close()
	c.process.Stop(20 * time.Millisecond) // a gateway does not watch its stdin
}

func (a *agent) dialGateway(ctx context.Context, server bench.Hosted, given bench.Placeholders) (mcp.Conn, error) {
	upstream, err := bench.HostHTTP(ctx, server.Server)
	if err != nil {
		return nil, err
	}
	p, address, err := a.guard.StartListening(ctx, a.home, given, upstream, &a.stdout, &a.stderr, a.options.Timeout)
	if err != nil {
		return nil, err
	}
	url := "http://" + address + "/" + strings.TrimPrefix(cmp.Or(a.guard.Path, "mcp"), "/")
	conn, err := mcp.Dial(ctx, mcp.Endpoint{Transport: mcp.HTTP, URL: url}, mcp.Options{MaxMessage: maxMessage})
	if err != nil {
		p.Stop(0)
		return nil, err
	}
	return gatewayConn{conn, p}, nil
}

// line is the agent's connection to one server.
type line struct {
	mcp.Conn
	agent   *agent
	server  bench.Hosted
	life    context.Context
	end     context.CancelCauseFunc
	session *mcp.Session
}

// Receive handles what the server, or the guard, says of its own accord, and
// gives the session only the answers.
func (l *line) Receive() ([]byte, error) {
	for {
		raw, err := l.Conn.Receive()
		if err != nil {
			return nil, err
		}
		m, _ := mcp.ParseMessage(raw) // the session reports what cannot be read
		if m.IsResponse() {
			l.agent.mu.Lock()
			l.agent.lastError = m.Error // the session keeps only its message
			l.agent.mu.Unlock()
			return raw, nil
		}
		if reply := l.agent.hear(l.server, m); reply != nil {
			m, _ = mcp.ParseMessage(reply)
			go func() { _ = l.Send(l.life, m) }() // a dead guard shows in Receive
		}
	}
}

// timed ends the line if the guard does not answer in time.
func timed[T any](l *line, ask func() (T, error)) (T, error) {
	timeout := l.agent.options.Timeout
	defer time.AfterFunc(timeout, func() { l.end(fmt.Errorf("%w within %s", errNoAnswer, timeout)) }).Stop()
	return ask()
}

var errNoAnswer = errors.New("gave no answer")

// isRefusal tells a block from a crash. A gateway may block with a status.
func isRefusal(err error) bool {
	_, refused := errors.AsType[*mcp.RPCError](err)
	status, ok := errors.AsType[mcp.StatusError](err)
	return refused || ok && status.Code/100 == 4
}
