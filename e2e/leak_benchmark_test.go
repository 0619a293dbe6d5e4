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

// Our hook and cc-safety-net get the same harmless call in turn, each as a whole process.
func BenchmarkHookBesideCCSafetyNet(b *testing.B) {
	home, elapsed := b.TempDir(), map[string][]time.Duration{}
	hooks := [][]string{{binary, "guard", "hook", "--client", "claude-code"}, {filepath.Join(hooksFromNPM(b), ".bin", "cc-safety-net"), "hook", "--coding-cli"}}
	event := fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":"Bash","tool_input":{"command":"git status"}}`, home)
	for b.Loop() {
		for _, hook := range hooks {
			cmd, started := command(home, hook[0], hook[1:]...), time.Now()
			cmd.Stdin = strings.NewReader(event)
			if out, err := cmd.CombinedOutput(); err != nil || bytes.Contains(out, []byte("deny")) {
				b.Fatalf("%s: %v: %s", cmd, err, out)
			}
			elapsed[hook[0]] = append(elapsed[hook[0]], time.Since(started))
		}
	}
	for program, times := range elapsed {
		b.ReportMetric(medianMillis(times), filepath.Base(program)+"-ms")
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
