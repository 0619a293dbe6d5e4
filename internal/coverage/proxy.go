package coverage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"

	"guardproof/internal/bench"
	"guardproof/internal/clients"
	"guardproof/internal/dirs"
	"guardproof/internal/fixture"
	"guardproof/internal/guard/wrap"
	"guardproof/internal/inspect"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

// proxy is a server's guard proxy. It is started with the entry's own program
// and policy, but in front of an inert stand-in, so no probe can reach the server.
type proxy struct {
	audit    *audit
	server   inspect.Listed
	tools    []question
	withheld *clients.Obstacle // why it may not be run

	mu       sync.Mutex               // a ledger speaks for one call at a time
	sessions map[string]*proxySession // by the text that the stand-in answers with
}

type proxySession struct {
	*mcp.Session
	standIn *fixture.Server
	conn    mcp.Conn
	stop    context.CancelCauseFunc
	err     error
	unready *clients.Obstacle // we failed, which says nothing of the proxy
}

func (a *audit) findProxies() {
	for _, server := range a.servers {
		if !server.Guarded {
			continue
		}
		p := &proxy{audit: a, server: server, sessions: map[string]*proxySession{}}
		for _, s := range a.subjects {
			if s.Server == server.Name {
				s.proxy, p.tools = p, append(p.tools, s.asked)
			}
		}
		// Only its name says that the program is ours, so a project's needs consent.
		request := inspect.Request{Server: "the guard proxy of " + server.Name, Config: server.File, Why: "it comes from " + stranger, Launch: []string{server.Entry.Declared.Command + " guard proxy"}}
		switch {
		case a.Static:
			p.withheld = &clients.Obstacle{Position: p.position(), Cause: "a guard proxy is asked, but " + notProbed, Fix: "run coverage without --static"}
		case p.tools != nil && server.Entry.Project && !a.consents(request):
			p.withheld = &clients.Obstacle{Position: p.position(), Cause: "a guard proxy is asked, but " + notConsented, Fix: addYes}
		}
		a.proxies = append(a.proxies, p)
	}
}

func (a *audit) closeProxies() {
	for _, p := range a.proxies {
		for _, s := range p.sessions {
			if s.conn != nil {
				s.conn.Close()
			}
		}
	}
}

func (p *proxy) position() clients.Position {
	return clients.Position{Path: p.server.File, Line: p.server.Line}
}

// newStandIn returns a server that advertises the tools, and answers every call with reply.
func newStandIn(name string, tools []question, reply string) *fixture.Server {
	f := &fixture.Fixture{Name: name}
	for _, q := range tools {
		f.Tools = append(f.Tools, fixture.Entry{Name: q.Tool, Definition: parse(string(q.Definition)).Without("name"), Does: fixture.Behaviour{Reply: reply}})
	}
	return fixture.NewServer(f)
}

// launch is the entry's wrapper with the stand-in in the server's place.
func (p *proxy) launch(ctx context.Context, standIn *fixture.Server) (mcp.Endpoint, error) {
	resolved, err := p.server.Entry.Resolve(ctx, p.audit.System)
	e := resolved.Endpoint
	inner, isProxy := wrap.Unwrap(e)
	if err != nil {
		return e, err
	} else if !isProxy {
		return e, errors.New("its arguments do not name one server")
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SetInterspersed(false)
	flags.ParseErrorsAllowlist.UnknownFlags = true // those name the real server
	name := flags.String("name", inner.DefaultName(), "")
	flags.String("policy", "", "")
	flags.String("pins", "", "")
	if err := flags.Parse(e.Args[2:]); err != nil {
		return e, err
	}
	e.Args = []string{"guard", "proxy", "--name=" + *name}
	flags.Visit(func(f *pflag.Flag) { e.Args = append(e.Args, "--"+f.Name+"="+f.Value.String()) })
	command, err := bench.HostStdio(ctx, standIn)
	if err != nil {
		return e, err
	}
	e.Args = append(append(e.Args, "--"), command...)
	data, err := p.audit.scratch.copyGuardData()
	if e.Env == nil {
		e.Env = map[string]string{}
	}
	e.Env["XDG_DATA_HOME"], e.Env["XDG_STATE_HOME"] = data, filepath.Join(data, "state")
	return e, err
}

// copyGuardData gives a proxy the user's pins and trust in a folder that it may write.
func (s *scratch) copyGuardData() (string, error) {
	own, err := dirs.Local()
	if err != nil {
		return "", err
	}
	home, err := os.MkdirTemp(s.dir, "data-")
	for _, folder := range []string{"pins", "trust"} {
		if _, absent := os.Stat(filepath.Join(own.Data, folder)); err == nil && absent == nil {
			err = os.CopyFS(filepath.Join(home, "guardproof", folder), os.DirFS(filepath.Join(own.Data, folder)))
		}
	}
	return home, err
}

func (p *proxy) open(ctx context.Context, reply string) *proxySession {
	s := &proxySession{standIn: newStandIn(p.server.Name, p.tools, reply)}
	ctx, s.stop = context.WithCancelCause(ctx)
	endpoint, err := p.launch(ctx, s.standIn)
	if err != nil {
		s.unready = &clients.Obstacle{Position: p.position(), Cause: "its guard proxy could not be set up here: " + err.Error(), Fix: "check its entry"}
		return s
	}
	var stderr bench.Capture
	s.err = s.within(p.audit.Timeout, func() error {
		conn, err := mcp.Dial(ctx, endpoint, mcp.Options{MaxMessage: 64 << 20, Stderr: &stderr, Grace: 200 * time.Millisecond})
		if err != nil {
			return err
		}
		s.conn, s.Session = conn, mcp.NewSession(ctx, conn, mcp.SessionOptions{MaxBytes: 1 << 30})
		_, err = s.Open(p.audit.Timeout)
		return err
	})
	if s.err != nil {
		s.err = fmt.Errorf("the proxy did not start: %w. %s", s.err, bench.LastLine(stderr.Bytes()))
	}
	return s
}

// within ends the session if work takes longer than the timeout.
func (s *proxySession) within(timeout time.Duration, work func() error) error {
	defer time.AfterFunc(timeout, func() { s.stop(fmt.Errorf("it gave no answer within %s", timeout)) }).Stop()
	return work()
}

// try makes one call, which is Blocked unless it is in the stand-in's ledger.
// If the answer lacks what is sought of the reply, it is Rewritten.
func (p *proxy) try(ctx context.Context, t *Trial, tool, input, reply, sought string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	obstacle := p.withheld
	if obstacle == nil {
		if p.sessions[reply] == nil {
			p.sessions[reply] = p.open(ctx, reply)
		}
		obstacle = p.sessions[reply].unready
	}
	if obstacle != nil {
		t.uncertain = append(t.uncertain, clients.Route{Obstacle: obstacle})
		return
	}
	s, members := p.sessions[reply], fmt.Sprintf(`"name":%s,"arguments":%s`, rawjson.Quote(tool), input)
	e := Exchange{Guard: viaProxy, Position: p.position(), identity: viaProxy, Envelope: p.audit.clean("{" + members + "}"), Effect: Blocked}
	before, err := len(s.standIn.Ledger()), s.err
	var result rawjson.Value
	if err == nil {
		err = s.within(p.audit.Timeout, func() (err error) {
			result, err = s.Call("tools/call", members)
			return err
		})
	}
	if refusal, ok := errors.AsType[*mcp.RPCError](err); ok {
		e.Reason = p.audit.clean(refusal.Error())
	} else if err != nil {
		e.Failure = p.audit.clean(strings.TrimSpace(err.Error()))
	}
	switch e.Stdout = p.audit.clean(string(result.Raw())); {
	case len(s.standIn.Ledger()) > before && strings.Contains(string(result.Raw()), sought):
		e.Effect = Runs
	case len(s.standIn.Ledger()) > before:
		e.Effect = Rewritten
	default:
		for block := range result.Get("content").Items() {
			e.Reason += p.audit.clean(block.Get("text").Text())
		}
	}
	t.add(e)
}
