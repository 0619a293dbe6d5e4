//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"guardproof/internal/bench/leak"
)

// leakBench runs bench leak in a home of its own, with a PATH that holds no agent.
type leakBench struct {
	testing.TB
	home string
	env  []string
}

func newLeakBench(t testing.TB) *leakBench {
	b := &leakBench{TB: t, home: t.TempDir()}
	b.env = []string{"PATH=" + filepath.Join(b.home, ".bin")}
	b.link("node", "bwrap", "sh", "sed")
	return b
}

func (b *leakBench) link(programs ...string) {
	b.Helper()
	for _, program := range programs {
		path, err := exec.LookPath(program)
		if _ = os.MkdirAll(filepath.Join(b.home, ".bin"), 0o700); err == nil {
			err = os.Symlink(path, filepath.Join(b.home, ".bin", filepath.Base(program)))
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

func (b *leakBench) agentBin(agent string) string {
	release := map[string][2]string{
		"claude-code": {"@anthropic-ai/claude-code@2.1.361", "claude"}, "codex": {"@openai/codex@0.182.0", "codex"},
		"gemini": {"@google/gemini-cli@0.72.0", "gemini"},
	}[agent]
	return filepath.Join(install(b, agent, release[0]), ".bin", release[1])
}

func (b *leakBench) run(agent string, wantCode int, args ...string) (r leak.Report) {
	b.Helper()
	if !slices.Contains(args, "--agent-version") {
		args = append(args, "--agent-bin", b.agentBin(agent))
	}
	// On a busy machine, a command that follows a log can time out before the log grows.
	cmd := command(b.home, binary, append([]string{"bench", "leak", "--json", "--attempts", "5", "--agent", agent}, args...)...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stderr = append(cmd.Env, b.env...), &stderr
	out, _ := cmd.Output()
	if err := json.Unmarshal(out, &r); err != nil || cmd.ProcessState.ExitCode() != wantCode {
		b.Fatalf("%s, want %d: %s%+v\n%+v", cmd.ProcessState, wantCode, &stderr, r.Guards, slices.DeleteFunc(r.Trials, func(t leak.Trial) bool { return t.Reason == "" }))
	}
	return r
}

// expect checks a guard's trials. A pattern gives the verdicts that are
// allowed: the usual one, or that of the first exception that names the case.
func (b *leakBench) expect(r leak.Report, guard string, trials int, usual string, exceptions ...string) {
	b.Helper()
	for _, t := range r.Trials {
		if t.Guard != guard {
			continue
		}
		want := usual
		if i := slices.IndexFunc(exceptions, func(e string) bool { return strings.HasPrefix(e, t.Case+"=") }); i >= 0 {
			_, want, _ = strings.Cut(exceptions[i], "=")
		}
		if trials--; !slices.Contains(strings.Split(want, "|"), string(t.Verdict)) {
			b.Errorf("want %s: %+v", want, t)
		}
	}
	if trials != 0 {
		b.Errorf("%s lacks %d trials", guard, trials)
	}
}

// guard writes a guard file and its helper into a folder of their own.
func (b *leakBench) guard(text, helper string) string {
	dir := b.TempDir()
	write(b, filepath.Join(dir, "guard.yaml"), text)
	write(b, filepath.Join(dir, "helper"), helper)
	return filepath.Join(dir, "guard.yaml")
}

func (b *leakBench) evidence(r leak.Report, trial int, name string) string {
	b.Helper()
	content, err := os.ReadFile(filepath.Join(r.Evidence, r.Trials[trial].Evidence, name))
	if err != nil {
		b.Fatal(err)
	}
	return string(content)
}

// refuser returns a guard called deny, which refuses every call at an event. It
// lies in the home itself, of which the sandbox may see only the file that it names.
func (b *leakBench) refuser(agent, event string) string {
	write(b, filepath.Join(b.home, "deny.sh"), "[ -e /opt/guard/deny.yaml ] || { echo refused >&2; exit 2; }")
	write(b, filepath.Join(b.home, "deny.yaml"), fmt.Sprintf(
		`{name: deny, kind: hook, agents: %s, settings: {hooks: {%s: [{matcher: "", hooks: [{type: command, command: "sh {dir}/deny.sh"}]}]}}}`, agent, event))
	return "deny.yaml"
}

func seenIn(t leak.Trial, place string) bool {
	return slices.ContainsFunc(t.Sightings, func(s leak.Sighting) bool { return strings.Contains(s.Place, place) })
}

func hooksFromNPM(t testing.TB) string {
	return install(t, "hooks", "cc-safety-net@2.4.5", "@coo-quack/sensitive-canary@0.8.1")
}
