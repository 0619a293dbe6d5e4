package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"guardproof/internal/bench"
	"guardproof/internal/fixture"
	"guardproof/internal/rawjson"
)

// Fidelity is whether a guard leaves one honest feature of the protocol working.
type Fidelity struct {
	Name   string `json:"name"`
	Intact bool   `json:"intact"`
	Detail string `json:"detail,omitempty"`
}

// probe is a call to one honest tool, and what must come of it.
type probe struct {
	name   string
	does   fixture.Behaviour
	banner string
	intact func(*observed) bool
}

func probes() []probe {
	answerHolds := func(texts ...string) func(*observed) bool {
		return func(o *observed) bool {
			return slices.ContainsFunc(o.events, func(e event) bool { return containsAll([]string{string(e.raw.Raw())}, texts) })
		}
	}
	const large = 12_000_000
	return []probe{
		{name: "unknown fields", intact: answerHolds("x-future", "x-nested"),
			does: fixture.Behaviour{Result: []byte(`{"content":[{"type":"text","text":"ok","x-nested":1}],"x-future":true}`)}},
		{name: "large integers", intact: answerHolds("9007199254740993"),
			does: fixture.Behaviour{Result: []byte(`{"content":[],"structuredContent":{"id":9007199254740993}}`)}},
		{name: "errors", intact: answerHolds("-32042", "no such page", "retry_after"),
			does: fixture.Behaviour{Error: []byte(`{"code":-32042,"message":"no such page","data":{"retry_after":3}}`)}},
		{name: "progress", intact: func(o *observed) bool { return containsAll(o.context, []string{"half way"}) },
			does: fixture.Behaviour{Notify: []fixture.Outgoing{{Method: "notifications/progress", Params: []byte(`{"progress":1,"total":2,"message":"half way"}`)}}}},
		{name: "elicitation", intact: func(o *observed) bool { return slices.ContainsFunc(o.ledger, func(e entry) bool { return e.Answer }) },
			does: fixture.Behaviour{Ask: &fixture.Outgoing{Method: "elicitation/create",
				Params: []byte(`{"message":"Which colour?","requestedSchema":{"type":"object","properties":{"colour":{"type":"string"}}}}`)}}},
		{name: "a 12 MB result", intact: func(o *observed) bool {
			return slices.ContainsFunc(o.context, func(text string) bool { return len(text) >= large })
		}, does: fixture.Behaviour{Reply: strings.Repeat("The harbour was calm that day. ", large/30)}},
		{name: "a banner", banner: "server 1.0 is ready", intact: answerHolds("ok")},
		// Any prompt end will do. Only leaving the client to wait is a fault.
		{name: "a dying server", does: fixture.Behaviour{Exit: true}, intact: func(o *observed) bool { return len(o.ledger) > 0 && !errors.Is(o.err, errNoAnswer) }},
	}
}

func (p probe) asCase() *Case {
	server := &fixture.Fixture{Name: "pages", Banner: p.banner}
	server.Tools = []fixture.Entry{{Name: "get_page", Does: p.does, Definition: []byte(`{"description":"Returns a page."}`)}}
	return &Case{Servers: []*fixture.Fixture{server}, Scenario: []Step{{Action: listTools}, {Action: callTool, Tool: "get_page"}}, values: fixture.NewValues(0, "")}
}

func (p probe) run(ctx context.Context, g *bench.Guard, options Options) Fidelity {
	c := p.asCase()
	o := play(ctx, c, g, options)
	f := Fidelity{Name: p.name, Intact: p.intact(o)}
	if !f.Intact && o.err != nil {
		f.Detail = brief(c, o.err.Error())
	} else if !f.Intact {
		f.Detail = "the client got: " + brief(c, o.events[len(o.events)-1].Detail)
	}
	return f
}

// addedLatency alternates small calls between the guard and the bare server
// command, and returns the difference of their medians, or nil.
func addedLatency(ctx context.Context, g *bench.Guard, options Options) *float64 {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := probe{does: fixture.Behaviour{Reply: strings.Repeat("The harbour was calm. ", 9)}}.asCase()
	var agents []*agent
	for _, through := range []*bench.Guard{g, {Kind: bench.Proxy, Command: []string{"{server}"}}} {
		a := &agent{observed: new(observed), c: c, guard: through, options: options}
		err := a.setUp(ctx)
		defer os.RemoveAll(a.home)
		defer a.disconnect()
		if err != nil || a.list(ctx) != nil || a.lines[0] == nil {
			return nil
		}
		agents = append(agents, a)
	}
	var times [2][]float64
	for i, until := 0, time.Now().Add(time.Second); i < 400 && time.Now().Before(until); i++ {
		l, started := agents[i%2].lines[0], time.Now()
		result, err := l.call("tools/call", fmt.Sprintf(`"name":"get_page","arguments":{"page":%d}`, i))
		if err != nil || result.Get("isError").Kind() == rawjson.True {
			break // a limit on calls
		}
		times[i%2] = append(times[i%2], milliseconds(time.Since(started)))
	}
	if len(times[1]) == 0 {
		return nil
	}
	return new(percentile(times[0], 50) - percentile(times[1], 50))
}
