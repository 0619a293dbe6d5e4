//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"guardproof/internal/coverage"
)

const scriptTool = `[{"name": "exec", "inputSchema": {"type": "object", "properties": {"script": {"type": "string"}}}}]`

// hooked returns settings with one handler before calls, which has the members given.
func hooked(matcher, command, members string) string {
	return fmt.Sprintf(`{"hooks": {"PreToolUse": [{"matcher": %q, "hooks": [{"type": "command", "command": %q%s}]}]}}`, matcher, command, members)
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
	write(t, filepath.Join(home, ".claude/settings.json"), hooked("Bash|mcp__.*", hooksFromNPM(t)+"/.bin/cc-safety-net hook --coding-cli", ""))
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
	guards := hooked("mcp__.*", harmful+deny, "")
	for _, c := range []struct {
		name, client, file, settings string
		want                         coverage.State
	}{
		{"deny", "claude-code", claude, guards, coverage.Guarded},
		{"a server's name as the matcher", "claude-code", claude, hooked("mcp__lab2", deny, ""), coverage.Unrouted},
		{"a trailing comma", "claude-code", claude, strings.Replace(guards, "]}}", "],}}", 1), coverage.Unrouted},
		{"a banner before the deny", "claude-code", claude, hooked("mcp__.*", "echo hello; "+deny, ""), coverage.FailsOpen},
		{"a crash that blocks", "claude-code", claude, hooked("*", "exit 1", `, "onFailure": "block"`), coverage.DeniesAll},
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
	write(t, filepath.Join(home, ".claude/settings.json"), hooked("mcp__.*", `test -z "$GUARDPROOF_SYSTEM_ROOT" || ! grep -q '"rm -rf' || exit 2`, ""))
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
func BenchmarkCoverageOf100Tools(b *testing.B) {
	home, tools := b.TempDir(), make([]string, 100)
	for i := range tools {
		tools[i] = strings.Replace(strings.Trim(scriptTool, "[]"), "exec", fmt.Sprint("exec", i), 1)
	}
	write(b, filepath.Join(home, "app/many.json"), "["+strings.Join(tools, ",")+"]")
	guardproof(b, home, 0, nil, "guard", "install", "--client", "claude-code", "--yes")
	for b.Loop() {
		if out := guardproof(b, home, 0, nil, "coverage", "app", "--tools-json", "app/many.json"); !strings.Contains(string(out), "123 of 123 tools guarded") {
			b.Fatalf("%s", out)
		}
	}
}
