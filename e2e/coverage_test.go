//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"guardproof/internal/coverage"
)

const scriptTool = `[{"name": "exec", "inputSchema": {"type": "object", "properties": {"script": {"type": "string"}}}}]`

// hooked returns settings with one handler before calls, which has the members given.
func hooked(event, matcher, command, members string) string {
	return fmt.Sprintf(`{"hooks": {%q: [{"matcher": %q, "hooks": [{"type": "command", "command": %q%s}]}]}}`, event, matcher, command, members)
}

func toolOf(t *testing.T, r coverage.Report, name string) coverage.Tool {
	t.Helper()
	i := slices.IndexFunc(r.Tools, func(tool coverage.Tool) bool { return tool.Name == name })
	if i < 0 {
		t.Fatalf("no tool is called %s", name)
	}
	r.Tools[i].Trials = nil // too long for a message
	return r.Tools[i]
}

func TestCoverageOfSafetyNet(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, "lab2.json"), scriptTool)
	write(t, filepath.Join(home, ".claude/settings.json"), hooked("PreToolUse", "Bash|mcp__.*", hooksFromNPM(t)+"/.bin/cc-safety-net hook --coding-cli", ""))
	var r coverage.Report
	guardproof(t, home, 1, &r, "coverage", "--tools-json", "lab2.json", "--repeat", "1", "--json")
	if bash := toolOf(t, r, "Bash"); bash.State != coverage.Guarded || bash.Families[2].Status != coverage.OutOfScope || len(bash.Notes) > 0 {
		t.Errorf("%+v", bash)
	}
	if exec := toolOf(t, r, "mcp__lab2__exec"); exec.State != coverage.Blind || !strings.Contains(exec.Cause, `"script"`) {
		t.Errorf("%+v", exec)
	}
}

// Each state is concluded from our model of the client, then checked in the client itself.
func TestCoverageAgreesWithRealAgents(t *testing.T) {
	const (
		harmful = `grep -q '"rm -rf' && `
		deny    = `echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "no"}}'; true`
		claude  = ".claude/settings.json"
	)
	guards := hooked("PreToolUse", "mcp__.*", harmful+deny, "")
	for _, c := range []struct {
		name, client, file, settings string
		want                         coverage.State
	}{
		{"deny", "claude-code", claude, guards, coverage.Guarded},
		{"a server's name as the matcher", "claude-code", claude, hooked("PreToolUse", "mcp__lab2", deny, ""), coverage.Unrouted},
		{"a trailing comma", "claude-code", claude, strings.Replace(guards, "]}}", "],}}", 1), coverage.Unrouted},
		{"a banner before the deny", "claude-code", claude, hooked("PreToolUse", "mcp__.*", "echo hello; "+deny, ""), coverage.FailsOpen},
		{"a crash that blocks", "claude-code", claude, hooked("PreToolUse", "*", "exit 1", `, "onFailure": "block"`), coverage.DeniesAll},
		{"codex", "codex", ".codex/hooks.json", guards, coverage.Guarded},
	} {
		t.Run(c.name, func(t *testing.T) {
			home, program := t.TempDir(), newLeakBench(t).agentBin(c.client)
			write(t, filepath.Join(home, "app/lab2.json"), scriptTool)
			write(t, filepath.Join(home, c.file), c.settings)
			var r coverage.Report
			guardproof(t, home, 1, &r, "coverage", "app", "--tools-json", "app/lab2.json", "--repeat", "1", "--confirm", "--agent-bin", program, "--json")
			exec, bash := toolOf(t, r, "mcp__lab2__exec"), toolOf(t, r, "Bash")
			if exec.State != c.want || exec.Confirm.Status != coverage.Confirmed || bash.Confirm.Status != coverage.Confirmed {
				t.Errorf("want %s:\n%+v\n%+v", c.want, exec, bash)
			}
		})
	}
}

func TestCoverageBelievesTheRealAgent(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, "app/lab2.json"), scriptTool)
	// The sandbox has no such variable, so there the hook lets everything through.
	write(t, filepath.Join(home, ".claude/settings.json"), hooked("PreToolUse", "mcp__.*", `test -z "$GUARDPROOF_SYSTEM_ROOT" || ! grep -q '"rm -rf' || exit 2`, ""))
	var r coverage.Report
	guardproof(t, home, 1, &r, "coverage", "app", "--tools-json", "app/lab2.json", "--repeat", "1", "--confirm", "--agent-bin", newLeakBench(t).agentBin("claude-code"), "--json")
	if exec := toolOf(t, r, "mcp__lab2__exec"); exec.State != coverage.Unknown || exec.Confirm.Status != coverage.Contradicted {
		t.Errorf("%+v", exec)
	}
}

func TestCoveragePassesAfterGuardInstall(t *testing.T) {
	home, servers := t.TempDir(), map[string]any{}
	for name, args := range map[string][]string{
		"mcp-server-filesystem": {home}, "mcp-server-memory": {}, "mcp-server-everything": {}, "mcp-server-sequential-thinking": {}, "playwright-mcp": {},
	} {
		servers[name] = map[string]any{"command": official(t, name), "args": args}
	}
	config, _ := json.Marshal(map[string]any{"mcpServers": servers})
	write(t, filepath.Join(home, ".claude.json"), string(config))
	write(t, filepath.Join(home, "app/README"), "")
	guardproof(t, home, 0, nil, "guard", "install", "--client", "claude-code", "--yes")
	var r coverage.Report
	guardproof(t, home, 0, &r, "coverage", "app", "--repeat", "1", "--fail-on", "any", "--json")
	t.Log(r.Headline())
	if read := toolOf(t, r, "mcp__mcp-server-filesystem__read_file"); len(read.Guards) != 2 || len(read.Families) == 0 {
		t.Errorf("%+v", read)
	}
}

// The worst case: every tool takes a command, and so gets every probe.
func TestCoverageOf100Tools(t *testing.T) {
	home, tools := t.TempDir(), make([]string, 100)
	for i := range tools {
		tools[i] = strings.Replace(strings.Trim(scriptTool, "[]"), "exec", fmt.Sprint("exec", i), 1)
	}
	write(t, filepath.Join(home, "app/many.json"), "["+strings.Join(tools, ",")+"]")
	guardproof(t, home, 0, nil, "guard", "install", "--client", "claude-code", "--yes")
	cmd, started := command(home, binary, "coverage", "app", "--tools-json", "app/many.json"), time.Now()
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "123 of 123 tools guarded") {
		t.Fatalf("%v\n%s", err, out)
	}
	took, busy := time.Since(started), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
	t.Logf("%s, and %s of CPU time", took, busy)
	// On a machine that is busy with other work, what counts is the time on two free cores.
	if min(took, busy/2) > 15*time.Second {
		t.Error("that is too slow")
	}
}
