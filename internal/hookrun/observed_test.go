package hookrun

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"guardproof/internal/clients"
	"guardproof/internal/rawjson"
)

// observations returns a record of real programs, which is not part of the repository.
func observations(t *testing.T, name string) rawjson.Value {
	text, err := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("GUARDPROOF_SHARED"), "../../../shared"), "observed", name))
	if err != nil {
		t.Skip("no observations; set GUARDPROOF_SHARED")
	}
	v, err := rawjson.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestAgreesWithTheRealClaudeCode(t *testing.T) {
	observed := observations(t, "claude-code-hook-contract.json")
	contract, _ := clients.Contract("claude-code")
	for name := range observed.Get("tools_offered").Items() {
		if _, ok := contract.Tool(name.Text()); !ok && !strings.HasPrefix(name.Text(), "mcp__") {
			t.Errorf("the tool %s is not known", name.Text())
		}
	}
	for c := range observed.Get("cases").Items() {
		t.Run(c.Get("case").Text(), func(t *testing.T) {
			t.Parallel()
			m, setup := newMachine(t), c.Get("setup")
			for scope, path := range map[string]string{
				"user": "home/.claude/settings.json", "project": "project/.claude/settings.json", "local": "project/.claude/settings.local.json",
				"managed": "etc/claude-code/managed-settings.json",
			} {
				if file := setup.Get(scope); file.Exists() {
					m.write(path, cmp.Or(file.Text(), string(file.Raw())))
				}
			}
			if strings.Contains(string(setup.Get("args").Raw()), "--bare") {
				m.Environ = append(m.Environ, "CLAUDE_CODE_SIMPLE=1")
			}
			settings, ran := contract.Settings(m.System), false
			call := clients.HookCall{Stage: clients.BeforeCall, ID: "toolu_1", Server: "lab2", Tool: "exec", Input: []byte(`{"script":"echo ciao"}`)}
			if tool := setup.Get("tool").Text(); tool != "" {
				call.Server, call.Tool, call.Input = "", tool, []byte(setup.Get("input").Text())
			} else if setup.Get("noTool").Exists() {
				call = clients.HookCall{Stage: clients.BeforePrompt, Prompt: setup.Get("prompt").Text()}
			}
			out := m.run(Runner{Settings: settings}, call)
			if ran = call.Tool != "" && out.Effect == clients.Runs && (out.Approves || !setup.Get("noAllow").Exists()); ran {
				call.Stage, call.Result = clients.AfterCall, clients.TextResult("stub ok", false)
				m.run(Runner{Settings: settings}, call)
			}
			fired, _ := os.ReadFile(filepath.Join(m.WorkDir, "fired"))
			for want := range c.Get("repetitions").Items() {
				if (len(fired) > 0) != (want.Get("hook_fired").Kind() == rawjson.True) || ran != (want.Get("stub_tool_ran").Kind() == rawjson.True) {
					t.Fatalf("fired: %t, ran: %t, want %s; %+v", len(fired) > 0, ran, want.Raw(), out)
				}
			}
			if rejected := strings.Contains(c.Get("stderr").Text(), "did not load"); rejected != (len(settings.Rejected) > 0) {
				t.Errorf("rejected: %+v", settings.Rejected)
			}
			wantSameEnvelopes(t, string(fired), c.Get("hook_stdin").Text())
		})
	}
}

// wantSameEnvelopes compares the first and last of each, as handlers may share a file.
func wantSameEnvelopes(t *testing.T, got, want string) {
	ends := func(text string) (parts []string) {
		lines := strings.Split(strings.TrimSpace(text), "\n")
		for _, line := range []string{lines[0], lines[len(lines)-1]} {
			v, _ := rawjson.ParseLoose([]byte(line))
			for _, key := range []string{"hook_event_name", "tool_name", "tool_input", "tool_response", "tool_use_id", "mcp_server", "permission_mode"} {
				parts = append(parts, canonical(v.Get(key).Raw()))
			}
		}
		return parts
	}
	if got, want := strings.Join(ends(got), " "), strings.Join(ends(want), " "); got != want {
		t.Errorf("the hook got\n%s\nwant\n%s", got, want)
	}
}

func TestReadsRealHooksAsTheyMeantIt(t *testing.T) {
	for c := range observations(t, "third-party-hooks.json").Items() {
		id := "claude-code"
		for flag, client := range map[string]string{"--codex": "codex", "--gemini-cli": "gemini", "--cursor": "cursor", "--copilot-cli": "copilot"} {
			if strings.Contains(string(c.Get("args").Raw()), flag) {
				id = client
			}
		}
		m, stdout := newMachine(t), c.Get("stdout").Text()
		m.write("project/said", stdout)
		m.write("project/complained", c.Get("stderr").Text())
		code := string(c.Get("exit").Raw())
		out := m.run(m.runner(id, `cat "$PROJECT/said"; cat "$PROJECT/complained" >&2; exit `+code), mcpCall)
		if denies := code == "2" || strings.Contains(stdout, `"deny"`); denies != (out.Effect == clients.Blocked) || out.Failure+out.Ignored != "" {
			t.Errorf("%s read exit %s and %s as %+v", id, code, stdout, out.Answer)
		}
	}
}
