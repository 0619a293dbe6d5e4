package hookrun

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"guardproof/internal/clients"
	"guardproof/internal/rawjson"
)

type machine struct {
	clients.System
	t *testing.T
}

func newMachine(t *testing.T) *machine {
	if runtime.GOOS == "windows" {
		t.Skip("the hooks are shell commands")
	}
	root := t.TempDir()
	m := &machine{clients.System{OS: "linux", Root: root, Home: filepath.Join(root, "home"), WorkDir: filepath.Join(root, "project")}, t}
	m.Environ = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.Home, "PROJECT=" + m.WorkDir}
	m.write("project/.git/HEAD", "")
	return m
}

func (m *machine) write(name, text string) string {
	path := filepath.Join(m.Root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		m.t.Fatal(err)
	}
	return path
}

// runner gives a client a handler for each command, before and after a call.
func (m *machine) runner(clientID string, commands ...string) Runner {
	var handlers []string
	for _, command := range commands {
		handlers = append(handlers, fmt.Sprintf(`{"type":"command","command":%s}`, rawjson.Quote(command)))
	}
	list, before, after := "["+strings.Join(handlers, ",")+"]", "preToolUse", "postToolUse"
	if wire, ok := clients.Wire(clientID); ok {
		list, before, after = `[{"hooks":`+list+`}]`, wire.Events[clients.BeforeCall], wire.Events[clients.AfterCall]
	}
	contract, _ := clients.Contract(clientID)
	m.write(strings.TrimPrefix(contract.UserFile(m.System), m.Root), fmt.Sprintf(`{"hooks":{%q:%s,%q:%[2]s}}`, before, list, after))
	return Runner{Settings: contract.Settings(m.System)}
}

func (m *machine) run(r Runner, call clients.HookCall) Outcome {
	out, err := r.Run(m.t.Context(), call)
	if err != nil {
		m.t.Fatal(err)
	}
	return out
}

func canonical(raw []byte) string {
	v := jsontext.Value(bytes.Clone(raw))
	_ = v.Canonicalize()
	return string(v)
}

var mcpCall = clients.HookCall{Stage: clients.BeforeCall, Server: "notes", Tool: "save", Input: []byte(`{"text":"a"}`)}

func TestEveryClientKeepsTheExchange(t *testing.T) {
	for _, contract := range clients.Contracts() {
		m := newMachine(t)
		const refuse = `printf 'no ' >&2; cat >&2; exit 2`
		out := m.run(m.runner(contract.ClientID, refuse, refuse), mcpCall)
		if len(out.Exchanges) != 1 || out.Effect != clients.Blocked {
			t.Fatalf("%s: %+v", contract.ClientID, out)
		}
		if e := out.Exchanges[0]; e.Exit.Stderr != "no "+string(e.Envelope) || !strings.Contains(e.Exit.Stderr, contract.ToolName("notes", "save")) {
			t.Errorf("%s: %+v", contract.ClientID, e)
		}
	}
}

func TestHandlerStartsAsInTheClient(t *testing.T) {
	m := newMachine(t)
	prefix := m.write("a prefix", "#!/bin/sh\nprintf 'prefixed '; exec sh -c \"$1\"\n")
	m.write("project/.claude/settings.json", fmt.Sprintf(`{"env":{"TEAM":"blue",%q:%q}}`, clients.ShellPrefixVariable, prefix))
	out := m.run(m.runner("claude-code", `test "$CLAUDE_PROJECT_DIR" -ef . && printf '%s' "$TEAM"`), mcpCall)
	if got := out.Exchanges[0].Exit; got.Stdout != "prefixed blue" {
		t.Errorf("%+v", got)
	}
}

func TestSlowRewriteUndoesARedaction(t *testing.T) {
	m, call := newMachine(t), mcpCall
	call.Stage, call.Result = clients.AfterCall, clients.TextResult("raw", false)
	const rewrite = `echo '{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":%q}}'`
	runner := m.runner("claude-code", "until test -e done; do sleep 0.05; done; sleep 0.5; "+fmt.Sprintf(rewrite, "slow"), fmt.Sprintf(rewrite, "redacted")+"; touch done")
	if out := m.run(runner, call); string(out.Output) != `"slow"` {
		t.Errorf("%+v", out.Answer)
	}
	call.Result = clients.TextResult("raw", true)
	if out := m.run(runner, call); len(out.Exchanges) != 0 || len(out.Missed) != 2 {
		t.Errorf("a failed call was hooked: %+v", out)
	}
}

func TestHandlersInTurnSeeEarlierChanges(t *testing.T) {
	m := newMachine(t)
	out := m.run(m.runner("copilot", `echo '{"modifiedArgs":{"text":"changed"}}'`, "grep -q changed && exit 2", "exit 0"), mcpCall)
	if len(out.Exchanges) != 2 || out.Effect != clients.Blocked || out.Failure != "" {
		t.Errorf("%+v", out)
	}
}

func TestWaitingEnds(t *testing.T) {
	m := newMachine(t)
	runner := m.runner("claude-code", "sleep 60")
	runner.Patience = 50 * time.Millisecond
	if out := m.run(runner, mcpCall); len(out.Uncertain) != 1 || out.Failure != "" {
		t.Errorf("our own limit was taken for the client's: %+v", out)
	}
	runner.Settings.Handlers[0].Timeout = runner.Patience
	if out := m.run(runner, mcpCall); out.Effect != clients.Runs || !strings.Contains(out.Failure, "no answer") {
		t.Errorf("%+v", out)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.runner("claude-code", "sleep 60").Run(ctx, mcpCall); err == nil {
		t.Error("a cancelled run has an outcome")
	}
}
