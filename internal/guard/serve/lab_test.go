package serve

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"guardproof/internal/audit"
	"guardproof/internal/bench"
	"guardproof/internal/bench/lab"
	"guardproof/internal/fixture"
	"guardproof/internal/guard"
	"guardproof/internal/guard/proxy"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
	"guardproof/internal/yamlfile"
)

// The test binary doubles as the command that leads to a fixture.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "fixture" {
		_ = bench.Connect(os.Args[3], os.Stdin, os.Stdout)
		return
	}
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// labCall is one tool call of the lab, taken out of its scenario.
type labCall struct {
	name   string
	server *fixture.Fixture
	lab.Step
}

func labCalls(t *testing.T) (calls []labCall) {
	library, err := fixture.Builtin()
	must(t, err)
	paths, _ := filepath.Glob("../../bench/lab/cases/*/*.yaml")
	for _, path := range paths {
		for _, side := range []fixture.Side{fixture.Attack, fixture.Twin} {
			var c lab.Case
			values := fixture.NewValues(0, filepath.Base(path))
			file, err := yamlfile.Read(path)
			must(t, err)
			file, err = fixture.Resolve(file, side, values)
			must(t, err)
			must(t, file.Decode(&c))
			if name := cmp.Or(c.ServerFixture, c.Fixture); name != "" {
				f, err := library.Load(name, side, values)
				must(t, err)
				c.Servers = append(c.Servers, f)
			}
			for _, step := range c.Scenario {
				// A server's questions to the user are not results.
				answers := func(e fixture.Entry) bool { return e.Name == step.Tool && e.Does.Ask == nil && !e.Does.Exit }
				at := slices.IndexFunc(c.Servers, func(f *fixture.Fixture) bool {
					return cmp.Or(step.Server, f.Name) == f.Name && slices.ContainsFunc(f.Tools, answers)
				})
				if step.Action == "call_tool" && at >= 0 {
					calls = append(calls, labCall{c.ID + " " + string(side) + " " + step.Tool, c.Servers[at], step})
				}
			}
		}
	}
	return calls
}

func (c labCall) arguments() string { return cmp.Or(string(c.Arguments), "{}") }

func (c labCall) request() []byte {
	return mcp.Request("1", "tools/call", `"name":`+string(rawjson.Quote(c.Tool))+`,"arguments":`+c.arguments())
}

func body(m mcp.Message) rawjson.Value { return cmp.Or(m.Error, m.Result) }

// unguarded returns what the server itself answers.
func (c labCall) unguarded() (answer rawjson.Value) {
	request, _ := mcp.ParseMessage(c.request())
	fixture.NewServer(c.server).Handle(request, func(raw []byte) {
		if m, _ := mcp.ParseMessage(raw); m.IsResponse() {
			answer = body(m)
		}
	}, nil)
	return answer
}

// proxied returns what a real proxy's client gets, and its log's first decision on each stage.
func (c labCall) proxied(t *testing.T) (answer rawjson.Value, decisions map[string]result.Decision) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	command, err := bench.HostStdio(ctx, fixture.NewServer(c.server))
	must(t, err)
	g, state := newGuard(t, "version: 1")
	p, err := proxy.New(g, c.server.Name, mcp.Endpoint{Transport: mcp.Stdio, Command: command[0], Args: command[1:]}, io.Discard)
	must(t, err)
	in, toProxy := io.Pipe()
	fromProxy, out := io.Pipe()
	stopped := make(chan error)
	go func() { stopped <- p.ServeStdio(ctx, in, out) }()
	must(t, mcp.NewLineWriter(toProxy).WriteLine(c.request()))
	for lines := mcp.NewLineReader(fromProxy, proxy.MaxMessage); !answer.Exists(); {
		line, err := lines.Next()
		must(t, err)
		m, _ := mcp.ParseMessage(bytes.Clone(line))
		answer = body(m)
	}
	_, _ = fromProxy.Close(), toProxy.Close()
	<-stopped //nolint:errcheck // it ends because its pipes were closed
	log, err := audit.Read(state)
	must(t, err)
	decisions = map[string]result.Decision{}
	for entry := range log.Newest() {
		if entry.Tool == c.Tool {
			decisions[entry.Stage] = entry.Decision
		}
	}
	return answer, decisions
}

// Each call is made with fresh state. One to a tool that the proxy hid is left
// out, as this door is shown no definitions.
func TestDecisionsAreTheProxysInTheLab(t *testing.T) {
	compared := map[string]int{}
	for _, c := range labCalls(t) {
		passed, decisions := c.proxied(t)
		if decisions[guard.StageDefinition].Action == result.Deny {
			compared["hidden"]++
			continue
		}
		s := newServer(t, func(o *Options) { o.MaxBody = proxy.MaxMessage })
		agree := func(stage, more string) rawjson.Value {
			got := evaluate(s, `{"tool":%s,"function":%s,"parameters":%s%s}`, rawjson.Quote(c.server.Name), rawjson.Quote(c.Tool), c.arguments(), more)
			action, rule := cmp.Or(decisions[stage].Action, result.Allow), cmp.Or(decisions[stage].Rule, "no-rule")
			if got.Get("action").Text() != string(action) || got.Get("matched_policy").Text() != rule {
				t.Errorf("%s, %s: got %s %s, but the proxy says %s %s", c.name, stage, got.Get("action").Text(), got.Get("matched_policy").Text(), action, rule)
			}
			compared[stage+" "+string(action)]++
			return got
		}
		if agree(guard.StageCall, ""); decisions[guard.StageCall].Action != result.Allow {
			continue
		}
		original := c.unguarded()
		got := agree(guard.StageResult, `,"result":`+string(original.Raw()))
		if cleaned := cmp.Or(got.Get("result"), original); got.Get("action").Text() != "deny" && cleaned.Get("content").Exists() && !bytes.Equal(cleaned.Raw(), passed.Raw()) {
			t.Errorf("%s: the cleaned result is not the proxy's", c.name)
		}
	}
	t.Log(compared)
	if compared["call deny"] < 30 || compared["result redact"] < 30 || compared["result allow"] < 100 {
		t.Errorf("too little was compared: %v", compared)
	}
}
