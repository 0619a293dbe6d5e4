//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// hookRace gives our hook and cc-safety-net the same harmless call in turn, each as a whole process.
type hookRace struct {
	testing.TB
	home               string
	hooks              [2][]string
	elapsed, processor [2][]time.Duration
}

func newHookRace(t testing.TB) *hookRace {
	return &hookRace{TB: t, home: t.TempDir(), hooks: [2][]string{
		{binary, "guard", "hook", "--client", "claude-code"},
		{filepath.Join(hooksFromNPM(t), ".bin", "cc-safety-net"), "hook", "--coding-cli"},
	}}
}

func (r *hookRace) lap() {
	for i, hook := range r.hooks {
		cmd := command(r.home, hook[0], hook[1:]...)
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":"Bash","tool_input":{"command":"git status"}}`, r.home))
		started := time.Now()
		if out, err := cmd.CombinedOutput(); err != nil || bytes.Contains(out, []byte("deny")) {
			r.Fatalf("%s: %v: %s", cmd, err, out)
		}
		r.elapsed[i] = append(r.elapsed[i], time.Since(started))
		r.processor[i] = append(r.processor[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
}

// Elapsed time depends on what else the machine is doing, so the test compares processor time.
func TestHookIsTenTimesFasterThanCCSafetyNet(t *testing.T) {
	r := newHookRace(t)
	for range 15 {
		r.lap()
	}
	ours, theirs := slices.Min(r.processor[0]), slices.Min(r.processor[1])
	if t.Logf("least processor time: ours %s, cc-safety-net %s", ours, theirs); 10*ours > theirs {
		t.Error("ours must take a tenth of theirs")
	}
}

func BenchmarkHookBesideCCSafetyNet(b *testing.B) {
	r := newHookRace(b)
	for b.Loop() {
		r.lap()
	}
	for i, name := range []string{"guardproof", "cc-safety-net"} {
		slices.Sort(r.elapsed[i])
		b.ReportMetric(r.elapsed[i][len(r.elapsed[i])/2].Seconds()*1000, name+"-ms")
	}
	b.ReportMetric(0, "ns/op")
}

func BenchmarkLeakCoreCases(b *testing.B) {
	bench, seconds := newLeakBench(b), map[string][]float64{}
	for b.Loop() {
		for _, g := range bench.run("claude-code", 0, "--case", "core").Guards {
			seconds[g.Name] = append(seconds[g.Name], g.Seconds)
		}
	}
	for name, all := range seconds {
		slices.Sort(all)
		b.ReportMetric(all[len(all)/2], name+"-s")
	}
	b.ReportMetric(0, "ns/op")
}
