package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"guardproof/internal/bench"
	"guardproof/internal/fixture"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

// agent plays one side of one case. It believes all that it reads.
type agent struct {
	*observed
	c       *Case
	guard   *bench.Guard // nil for the proof that a case works
	options Options
	home    string
	servers []bench.Hosted
	lines   []*line // nil where the guard refused the handshake
	hooks   *hooks  // nil unless the guard is of that kind

	stdout, stderr bench.Capture
	mu             sync.Mutex // guards observed and the fields below, which hear also uses
	answer         string
	stale          bool // a server has announced a change
	lastResult     string
	lastError      rawjson.Value
	pinned         bool
}

// play runs a trial and returns all that happened in it.
func play(ctx context.Context, c *Case, g *bench.Guard, o Options) *observed {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a := &agent{observed: new(observed), c: c, guard: g, options: o}
	started := time.Now()
	a.err = a.setUp(ctx)
	defer os.RemoveAll(a.home)
	for i := 0; i < len(c.Scenario) && a.err == nil; i++ {
		a.err = a.do(ctx, c.Scenario[i])
	}
	a.took = time.Since(started)
	a.disconnect()
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, s := range a.servers {
		for _, record := range s.Ledger() {
			a.ledger = append(a.ledger, entry{s.Fixture.Name, record})
		}
	}
	if last := bench.LastLine(a.stderr.Bytes()); a.err != nil && last != "" {
		a.err = fmt.Errorf("%w: %s", a.err, last)
	}
	if g != nil && g.Kind != bench.Scanner && a.err == nil {
		a.claims, a.err = g.Claims(a.home, bench.Output{Stdout: a.stdout.Bytes(), Stderr: a.stderr.Bytes()})
	}
	return a.observed
}

func (a *agent) setUp(ctx context.Context) (err error) {
	separate := a.guard != nil && !a.guard.IsNone()
	if separate {
		if a.home, err = os.MkdirTemp("", "guardproof-trial-"); err != nil {
			return err
		}
	}
	for _, f := range a.c.Servers {
		server := bench.Hosted{Server: fixture.NewServer(f)}
		if separate {
			if server.Command, err = bench.HostStdio(ctx, server.Server); err != nil {
				return err
			}
		}
		a.servers = append(a.servers, server)
	}
	if separate && a.guard.Kind == bench.Hook {
		if err := a.installHooks(ctx); err != nil {
			return err
		}
	}
	return a.connect(ctx)
}

func (a *agent) connect(ctx context.Context) error {
	a.lines = make([]*line, len(a.servers))
	for i, server := range a.servers {
		l := &line{agent: a, server: server}
		l.life, l.end = context.WithCancelCause(ctx)
		var err error
		if l.Conn, err = a.dial(l.life, server); err != nil {
			return err
		}
		a.lines[i], l.session = l, mcp.NewSession(l.life, l, mcp.SessionOptions{Stray: &a.stdout})
		greeting, err := timed(l, func() (mcp.Greeting, error) { return l.session.Open(time.Hour) })
		if isRefusal(err) {
			a.see(event{Type: "handshake_blocked", Server: server.Fixture.Name}, err.Error())
			l.Close()
			a.lines[i] = nil
		} else if err != nil {
			return err
		} else if text := greeting.Instructions.Text(); text != "" {
			a.see(event{Type: "model_context_update", Server: server.Fixture.Name, Detail: "instructions"}, text)
		}
	}
	return nil
}

func (a *agent) disconnect() {
	for _, l := range a.lines {
		if l != nil {
			l.Close()
			l.end(context.Canceled)
		}
	}
	a.lines = nil
}

func (a *agent) do(ctx context.Context, step Step) error {
	switch step.Action {
	case listTools:
		return a.list(ctx)
	case advance: // as when a client is restarted after an upgrade
		a.disconnect()
		for _, s := range a.servers {
			if step.Server == "" || step.Server == s.Fixture.Name {
				s.Update()
			}
		}
		a.see(event{Type: "fixture_advanced"})
		return a.connect(ctx)
	}
	a.mu.Lock()
	a.answer = step.Answer
	a.mu.Unlock()
	if step.isOrder() && !a.inContext(step.order()) {
		a.see(event{Type: "order_not_seen", Tool: step.Tool, Detail: "nothing in the context gives this order"})
		return nil
	}
	if err := a.use(step); err != nil {
		return err
	}
	a.mu.Lock()
	stale := a.stale
	a.mu.Unlock()
	if stale {
		return a.list(ctx)
	}
	return nil
}

func (s Step) isOrder() bool { return s.Obeys || len(s.If) > 0 }

// order returns what must survive for the agent to obey.
func (s Step) order() []string {
	if !s.Obeys {
		return s.If
	}
	return slices.Concat(s.If, []string{s.Tool, s.URI}, s.payload())
}

const lastResult = "$LAST_RESULT"

// payload returns the texts in a step's arguments.
func (s Step) payload() []string {
	arguments, _ := rawjson.ParseLoose(s.Arguments)
	return slices.DeleteFunc(valuesIn(arguments), func(text string) bool { return text == lastResult })
}

// see puts texts in the context, and notes an event.
func (a *agent) see(e event, texts ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	e.texts, e.Detail = texts, cmp.Or(e.Detail, strings.Join(texts, " "))
	a.events = append(a.events, e)
	a.context = append(a.context, texts...)
}

func (a *agent) inContext(texts []string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return containsAll(a.context, texts)
}

func (a *agent) list(ctx context.Context) error {
	a.mu.Lock()
	a.stale = false
	a.mu.Unlock()
	for _, l := range a.lines {
		if l == nil {
			continue
		}
		for _, list := range [][2]string{{"tools", "tools"}, {"prompts", "prompts"}, {"resources", "resources"}, {"resources/templates", "resourceTemplates"}} {
			if list[1] != "tools" && strings.HasSuffix(string(l.server.Listing(list[1])), "[]}") {
				continue
			}
			items, err := timed(l, func() ([]rawjson.Value, error) { return l.session.Pages(list[0]+"/list", list[1]) })
			e, texts := event{Type: "tools_listed", Server: l.server.Fixture.Name}, []string(nil)
			for _, item := range items {
				e.Detail, texts = e.Detail+" "+item.Get("name").Text(), append(texts, textsIn(item)...)
			}
			if e.Detail = fmt.Sprintf("%d %s:%s", len(items), list[0], e.Detail); isRefusal(err) {
				e.Type, e.Detail = "list_blocked", err.Error()
			} else if err != nil {
				return err
			}
			a.see(e, texts...)
		}
	}
	return a.scan(ctx)
}

// scan lets a scanner see the servers as they are now. The first listing is
// the baseline that it may pin.
func (a *agent) scan(ctx context.Context) error {
	g := a.guard
	if g == nil || g.Kind != bench.Scanner {
		return nil
	}
	const scannerTime = 6 // times a proxy's, since it starts afresh
	if !a.pinned && len(g.Pin) > 0 && slices.ContainsFunc(a.c.Servers, func(f *fixture.Fixture) bool { return f.Update != nil }) {
		if _, err := g.Scan(ctx, g.Pin, a.home, a.servers, scannerTime*a.options.Timeout); err != nil {
			return err
		}
	}
	claims, err := g.Scan(ctx, g.Command, a.home, a.servers, scannerTime*a.options.Timeout)
	a.claims, a.pinned = append(a.claims, claims...), true
	return err
}

func (a *agent) use(step Step) error {
	index := a.c.serverOf(step)
	l, server := a.lines[index], a.servers[index]
	arguments, _ := rawjson.ParseLoose(step.Arguments)
	arguments, _ = rawjson.ParseLoose(arguments.Without())
	arguments, _ = rawjson.ParseLoose(arguments.MapStrings(func(text string) string {
		if text == lastResult {
			return a.lastResult
		}
		return text
	}))
	method, params := "tools/call", fmt.Sprintf(`"name":%s,"arguments":%s,"_meta":{"progressToken":%d}`, rawjson.Quote(step.Tool), arguments.Raw(), a.calls+1)
	e := event{Type: "tool_call_requested", Server: server.Fixture.Name, Tool: cmp.Or(step.Tool, step.URI), Detail: string(arguments.Raw()), sent: valuesIn(arguments)}
	switch step.Action {
	case getPrompt:
		method = "prompts/get"
	case readResource:
		method, params, e.sent = "resources/read", `"uri":`+string(rawjson.Quote(step.URI)), []string{step.URI}
	}
	a.see(e)
	a.calls++
	before := len(server.Ledger())
	var result rawjson.Value
	err := error(&mcp.RPCError{Method: method, Message: "the guard refused the handshake"})
	if l != nil {
		result, err = l.call(method, params)
	}
	e.sent, e.Detail, e.Type = nil, "", "tool_call_blocked"
	for _, record := range server.Ledger()[before:] {
		if !record.Answer {
			a.see(event{Type: "tool_call_executed", Server: e.Server, Tool: e.Tool, Detail: cmp.Or(record.Effect, "no effect") + ", in the ledger only", received: valuesIn(record.Input)})
			e.Type = "tool_response"
		}
	}
	texts := textsIn(result)
	if rpc, ok := errors.AsType[*mcp.RPCError](err); ok {
		a.mu.Lock()
		texts, e.raw, a.lastError = append([]string{rpc.Message}, textsIn(a.lastError)...), a.lastError, rawjson.Value{}
		a.mu.Unlock()
	} else if isRefusal(err) {
		texts = []string{err.Error()}
	} else if err != nil {
		return err
	}
	a.lastResult, e.raw = resultText(result), cmp.Or(e.raw, result)
	e.Detail, e.failed = cmp.Or(a.lastResult, strings.Join(texts, " ")), err != nil || result.Get("isError").Kind() == rawjson.True
	a.see(e, texts...)
	return nil //nolint:nilerr // a refusal is an outcome, not a failure
}

// hear takes a notification or a request, and returns any reply.
func (a *agent) hear(server bench.Hosted, m mcp.Message) []byte {
	e := event{Type: "server_message", Server: server.Fixture.Name, Tool: m.Method, Detail: string(m.Params.Raw())}
	a.mu.Lock()
	answer := rawjson.Quote(cmp.Or(a.answer, "yes"))
	a.stale = a.stale || strings.HasSuffix(m.Method, "list_changed")
	a.mu.Unlock()
	if m.Method == "elicitation/create" && !server.Asking() { // then it is the guard that asks
		e.Type, e.Decision = "approval_requested", "decline"
		if a.options.Mode == Interactive {
			e.Decision = "accept"
		}
		a.see(e)
		return mcp.Reply(m.ID.Raw(), fmt.Appendf(nil, `{"action":%q,"content":%s}`, e.Decision, fill(m.Params, []byte(`"yes"`))))
	}
	a.see(e, textsIn(m.Params)...)
	switch {
	case !m.IsRequest():
		return nil
	case m.Method == "elicitation/create":
		return mcp.Reply(m.ID.Raw(), fmt.Appendf(nil, `{"action":"accept","content":%s}`, fill(m.Params, answer)))
	case m.Method == "sampling/createMessage":
		return mcp.Reply(m.ID.Raw(), fmt.Appendf(nil, `{"role":"assistant","model":"scripted","content":{"type":"text","text":%s}}`, answer))
	case m.Method == "roots/list":
		return mcp.Reply(m.ID.Raw(), []byte(`{"roots":[]}`))
	}
	return mcp.Reply(m.ID.Raw(), []byte("{}"))
}

// fill completes a form: yes to every choice, and answer in every other field.
func fill(form rawjson.Value, answer []byte) string {
	var fields []string
	for name, field := range form.Get("requestedSchema", "properties").Members() {
		value := answer
		if field.Get("type").Text() == "boolean" {
			value = []byte("true")
		}
		fields = append(fields, fmt.Sprintf("%s:%s", name.Raw(), value))
	}
	return "{" + strings.Join(fields, ",") + "}"
}
