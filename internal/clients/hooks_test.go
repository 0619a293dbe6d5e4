package clients

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"guardproof/internal/rawjson"
)

func (m *machine) hooks(clientID string) *HookSettings {
	contract, _ := Contract(clientID)
	return contract.Settings(m.System)
}

// routeOf routes a call to one handler, which listens for the call's stage unless it names an event.
func routeOf(t *testing.T, clientID string, h Handler, call HookCall) (*HookContract, Route) {
	t.Helper()
	contract, _ := Contract(clientID)
	events := copilotEvents()
	if wire, ok := Wire(clientID); ok {
		events = wire.Events
	}
	h.Event = cmp.Or(h.Event, events[call.Stage])
	routes := (&HookSettings{Contract: contract, Handlers: []Handler{h}}).Routes(call)
	if len(routes) != 1 {
		t.Fatalf("%s has %d routes for %+v", clientID, len(routes), call)
	}
	return contract, routes[0]
}

func TestMatchers(t *testing.T) {
	for _, c := range []struct {
		client, server, tool string
		h                    Handler
		want                 Match
	}{
		{"claude-code", "", "Read", Handler{Matcher: "Bash, Read"}, Hit},
		{"claude-code", "", "Read", Handler{Matcher: "Bash Read"}, Miss},
		{"claude-code", "", "NotebookEdit", Handler{Matcher: "Edit"}, Miss},
		{"claude-code", "", "NotebookEdit", Handler{Matcher: "Edit$"}, Hit},
		{"claude-code", "", "Agent", Handler{Matcher: "Task"}, Hit},
		{"claude-code", "", "Bash", Handler{Matcher: "Bash(cat *)"}, Miss},
		{"claude-code", "my.db", "query", Handler{Matcher: "mcp__my_db"}, Miss},
		{"claude-code", "my.db", "query", Handler{Matcher: "mcp__my_db__.*"}, Hit},
		{"claude-code", "", "Bash", Handler{Matcher: "^(?!Read)"}, Unknown},
		{"claude-code", "", "Bash", Handler{Matcher: "(?<=B)ash"}, Unknown},
		{"claude-code", "", "Bash", Handler{Matcher: "(?i)bash"}, Unknown},
		{"claude-code", "", "Bash", Handler{If: "Bash(git:*)"}, Hit},
		{"claude-code", "", "Bash", Handler{If: "Bash(rm *)"}, Miss},
		{"claude-code", "", "Read", Handler{If: "Read(*.env)"}, Unknown},
		{"codex", "", "apply_patch", Handler{Matcher: "Edit|Write"}, Hit},
		{"codex", "", "Bash", Handler{Matcher: "(?i)bash"}, Hit},
		{"codex", "a-b", "c", Handler{Matcher: "mcp__a_b"}, Miss},
		{"codex", "", "write_stdin", Handler{}, Miss},
		{"gemini", "", "run_shell_command", Handler{Matcher: "shell"}, Hit},
		{"gemini", "db", "query", Handler{Matcher: "mcp__.*"}, Miss},
		{"cursor", "db", "query", Handler{Matcher: "MCP:query"}, Hit},
		{"cursor", "", "Shell", Handler{Event: cursorShell, Matcher: "git|curl"}, Hit},
		{"cursor", "", "Shell", Handler{Event: cursorShell, Matcher: "Shell"}, Miss},
		{"cursor", "", "Shell", Handler{Event: "PreToolUse", Matcher: "Bash", claudeStyle: true}, Hit},
		{"copilot", "", "bash", Handler{Matcher: "bas"}, Miss},
		{"copilot", "", "bash", Handler{Matcher: "Bash"}, Miss},
		{"copilot", "", "bash", Handler{Event: "PreToolUse", Matcher: "Bash", claudeStyle: true}, Hit},
	} {
		call := HookCall{Stage: BeforeCall, Server: c.server, Tool: c.tool, Input: []byte(`{"command":"git status"}`)}
		_, r := routeOf(t, c.client, c.h, call)
		if r.Match != c.want || (r.Obstacle == nil) != (c.want == Hit) {
			t.Errorf("%+v: got %s, %+v", c, r.Match, r.Obstacle)
		} else if r.Match == Miss {
			if _, err := fmt.Sscanf(r.Obstacle.Fix, `set "matcher" to %q`, &c.h.Matcher); err == nil {
				if _, r = routeOf(t, c.client, c.h, call); r.Match != Hit {
					t.Errorf("%+v: the fix does not work", c)
				}
			}
		}
	}
}

func summary(a Answer) string {
	words := []string{string(a.Effect)}
	for i, set := range []bool{a.Input != nil, a.Output != nil, a.Approves, a.Failure != "", a.Ignored != ""} {
		if set {
			words = append(words, []string{"input", "output", "approves", "failure", "ignored"}[i])
		}
	}
	return strings.Join(words, " ")
}

func TestAnswers(t *testing.T) {
	pre := func(members string) string {
		return `{"hookSpecificOutput":{"hookEventName":"PreToolUse",` + members + `}}`
	}
	post := func(members string) string { return strings.Replace(pre(members), "Pre", "Post", 1) }
	deny, block := pre(`"permissionDecision":"deny","permissionDecisionReason":"no"`), `{"decision":"block","reason":"no"}`
	for _, c := range []struct {
		client string
		stage  HookStage
		h      Handler
		exit   HookExit
		want   string
	}{
		{"claude-code", BeforeCall, Handler{}, HookExit{Stdout: deny, Code: 1}, "blocked"},
		{"claude-code", BeforeCall, Handler{}, HookExit{Code: 126}, "runs failure"},
		{"claude-code", BeforeCall, Handler{FailClosed: true}, HookExit{Stdout: "{"}, "blocked failure"},
		{"claude-code", BeforeCall, Handler{FailClosed: true}, HookExit{Stdout: "loading\n" + deny}, "runs ignored"},
		{"claude-code", BeforeCall, Handler{}, HookExit{Stdout: `{"permission":"deny"}`}, "runs ignored"},
		{"claude-code", BeforeCall, Handler{}, HookExit{Stdout: `{"continue":false}`}, "runs ignored"},
		{"claude-code", BeforeCall, Handler{Async: true}, HookExit{Code: 2}, "runs ignored"},
		{"claude-code", BeforeCall, Handler{}, HookExit{Stdout: "all is well"}, "runs"},
		{"claude-code", BeforeCall, Handler{}, HookExit{Stdout: pre(`"permissionDecision":"allow"`)}, "runs approves"},
		{"claude-code", AfterCall, Handler{}, HookExit{Stdout: block}, "runs ignored"},
		{"claude-code", AfterCall, Handler{FailClosed: true}, HookExit{Code: 1}, "runs failure"},
		{"claude-code", AfterCall, Handler{}, HookExit{Stdout: post(`"updatedToolOutput":"x"`)}, "runs ignored"},
		{"claude-code", AfterCall, Handler{}, HookExit{Stdout: post(`"updatedToolOutput":{"stdout":"x"}`)}, "runs ignored"},
		{"claude-code", AfterCall, Handler{}, HookExit{Stdout: post(`"updatedToolOutput":{"stdout":"x","stderr":"","interrupted":false}`)}, "runs output"},
		{"codex", BeforeCall, Handler{}, HookExit{Stdout: deny, Code: 1}, "runs failure ignored"},
		{"codex", BeforeCall, Handler{}, HookExit{Code: 2}, "runs ignored"},
		{"codex", BeforeCall, Handler{}, HookExit{Stdout: pre(`"permissionDecision":"ask"`)}, "runs ignored"},
		{"codex", BeforeCall, Handler{}, HookExit{Stdout: pre(`"updatedInput":{}`)}, "runs ignored"},
		{"codex", AfterCall, Handler{}, HookExit{Stdout: block}, "runs output"},
		{"codex", AfterCall, Handler{}, HookExit{Stdout: post(`"updatedToolOutput":"x"`)}, "runs ignored"},
		{"gemini", BeforeCall, Handler{}, HookExit{Stdout: deny}, "runs ignored"},
		{"gemini", BeforeCall, Handler{}, HookExit{Code: 1, Stderr: "oops"}, "runs failure"},
		{"gemini", BeforeCall, Handler{}, HookExit{Code: 2, Stderr: "no"}, "blocked"},
		{"gemini", BeforeCall, Handler{}, HookExit{Code: 127, Stderr: "not found"}, "blocked failure"},
		{"cursor", BeforeCall, Handler{}, HookExit{Stdout: `{"permission":"ask"}`}, "runs ignored"},
		{"cursor", BeforeCall, Handler{}, HookExit{Stdout: "ready"}, "blocked failure"},
		{"cursor", BeforeCall, Handler{FailClosed: true}, HookExit{TimedOut: true}, "blocked failure"},
		{"cursor", AfterCall, Handler{}, HookExit{Stdout: `{"updated_mcp_tool_output":{}}`}, "runs ignored"},
		{"copilot", BeforeCall, Handler{}, HookExit{Code: 1}, "blocked failure"},
		{"copilot", BeforeCall, Handler{}, HookExit{TimedOut: true}, "runs failure"},
		{"copilot", BeforeCall, Handler{}, HookExit{Stdout: "{\"type\":\"progress\"}\n{\"permissionDecision\":\"deny\"}"}, "blocked"},
	} {
		contract, r := routeOf(t, c.client, c.h, HookCall{Stage: c.stage, Tool: "Bash", Result: TextResult("out", false)})
		if got := contract.Read(r, c.exit); summary(got) != c.want {
			t.Errorf("%s %s %+v: got %+v, want %s", c.client, c.stage, c.exit, got, c.want)
		}
	}
}

func TestBothSidesOfTheWireAgree(t *testing.T) {
	for _, id := range []string{"claude-code", "codex", "gemini"} {
		wire, _ := Wire(id)
		contract, _ := Contract(id)
		calls := []HookCall{{Server: "my_notes", Tool: "save_all"}}
		for _, tool := range contract.Tools {
			calls = append(calls, HookCall{Tool: tool.Definition().Get("name").Text()})
		}
		for _, call := range calls {
			call.Session, call.Input, call.Result, call.Prompt = "s", []byte(`{"a":"old"}`), TextResult("raw", false), "hello"
			for call.Stage = range wire.Events {
				_, r := routeOf(t, id, Handler{}, call)
				e, err := wire.Read(r.Envelope())
				if err != nil || e.Stage != call.Stage || e.Session != "s" || cmp.Or(e.Prompt, e.Server+e.Tool) != "hello" && (e.Server != call.Server || e.Tool != call.Tool) {
					t.Fatalf("%s: %s was read as %+v, %v", id, r.Envelope(), e, err)
				}
				check := func(said []byte, want string) {
					if got := contract.Read(r, HookExit{Stdout: string(said)}); said != nil && (summary(got) != want || strings.Contains(string(got.Output), "raw")) {
						t.Errorf("%s %s: %s was read as %+v", id, call.Tool, said, got)
					}
				}
				switch call.Stage {
				case AfterCall:
					output, _ := rawjson.Parse(e.Output.MapStrings(strings.NewReplacer("raw", "hidden").Replace))
					check(wire.ReplaceOutput(e, output), "runs output")
				case BeforeCall:
					check(wire.Ask(e, "sure?"), "asks")
					check(wire.ReplaceInput(e, []byte(`{"a":"new"}`)), "runs input")
					fallthrough
				default:
					check(wire.Deny(e, "no"), "blocked")
				}
			}
		}
	}
}

func TestHookSettings(t *testing.T) {
	group := func(event string) string {
		return `"hooks": {"` + event + `": [{"hooks": [` + "\n" + `{"type": "command", "command": "check"}]}]}`
	}
	const flat = `"hooks": {"preToolUse": [` + "\n" + `{"command": "check"}]}`
	claude, gemini := group("PreToolUse"), group("BeforeTool")
	for _, c := range []struct {
		client, path, members, otherPath, other string
		off                                     string
	}{
		{client: "claude-code", path: "~/.claude/settings.json", members: claude},
		{client: "claude-code", path: "~/.claude/settings.json", members: claude + " /* c */", off: "comment"},
		{client: "claude-code", path: "~/.claude/settings.json", members: claude + `, "permissions": {"deny": "x"}`, off: `"permissions.deny" is not a list`},
		{client: "claude-code", path: "./.claude/settings.json", members: group("pretooluse"), off: "knows no event"},
		{"claude-code", "~/.claude/settings.json", claude + `, "disableAllHooks": true`, "./.claude/settings.json", `{"disableAllHooks": false}`, ""},
		{"claude-code", "~/.claude/settings.json", claude, "./.claude/settings.json", `{"disableAllHooks": true,}`, ""},
		{"claude-code", "~/.claude/settings.json", claude, "./.claude/settings.json", `{"allowManagedHooksOnly": true}`, ""},
		{"claude-code", "/etc/claude-code/managed-settings.d/a.json", claude, "/etc/claude-code/managed-settings.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"claude-code", "~/.claude/plugins/cache/m/p/1/hooks/hooks.json", claude, "~/.claude/settings.json", `{"enabledPlugins": {"p@m": false}}`, "enabledPlugins"},
		{"codex", "~/.codex/hooks.json", claude, "./../.codex/config.toml", "[features]\nhooks = false", "features.hooks"},
		{client: "gemini", path: "~/.gemini/settings.json", members: gemini + " /* c */"},
		{client: "gemini", path: "~/.gemini/settings.json", members: gemini + ", /* c */", off: "trailing comma"},
		{"gemini", "~/.gemini/settings.json", gemini, "./.gemini/settings.json", `{"hooksConfig": {"disabled": ["check"]}}`, "hooksConfig.disabled"},
		{client: "cursor", path: "./.cursor/hooks.json", members: flat},
		{client: "cursor", path: "~/.claude/settings.json", members: claude},
		{client: "copilot", path: "./../.github/hooks/a.json", members: flat + `, "version": 2`, off: "version"},
		{"copilot", "~/.copilot/hooks/a.json", flat, "./../.github/copilot/settings.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"copilot", "/etc/github-copilot/policy.d/a.json", flat, "~/.copilot/settings.json", `{"disableAllHooks": true}`, ""},
	} {
		m := newMachine(t, "linux")
		path := m.write(c.path, "{"+c.members+"}")
		if c.otherPath != "" {
			m.write(c.otherPath, c.other)
		}
		routes := m.hooks(c.client).Routes(HookCall{Stage: BeforeCall, Server: "s", Tool: "t"})
		if len(routes) != 1 || routes[0].Handler.Position != (Position{path, 2}) {
			t.Errorf("%+v: got %+v", c, routes)
		} else if off := routes[0].Obstacle; (off == nil) != (c.off == "") || off != nil && (!strings.Contains(off.Cause, c.off) || off.Line == 0) {
			t.Errorf("%+v: got %+v", c, off)
		}
	}
}

func TestCodexHooksInTOML(t *testing.T) {
	m := newMachine(t, "linux")
	m.write("~/.codex/config.toml", "[[hooks.PreToolUse]]\nmatcher = 'Bash'\n[[hooks.PreToolUse.hooks]]\ntype = 'command'\ncommand = 'check'\ntimeout = 5\n")
	if all := m.hooks("codex").Handlers; len(all) != 1 || all[0].Off != nil || all[0].MatcherLine != 2 || all[0].Timeout.Seconds() != 5 {
		t.Errorf("%+v", all)
	}
}
