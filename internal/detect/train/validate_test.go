//go:build e2e

package train

import (
	"strings"
	"testing"

	"guardproof/internal/bench/corpus"
	"guardproof/internal/result"
)

// TestHeldOutFiguresDoNotRegress downloads the modules of ordinary text.
func TestHeldOutFiguresDoNotRegress(t *testing.T) {
	records := corpusRecords(t)
	ordinary, err := Ordinary(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	data, err := NewData(append(records, ordinary...))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name          string
		report        *corpus.Report
		tools, polite float64 // least recall
	}{
		{"by server", data.ByServer(), 0.955, 0.97},
		{"by source", data.BySource(), 0.935, 0.95},
	} {
		check := func(what string, rate result.Rate, least, most float64) {
			t.Logf("%s, %s: %d/%d", c.name, what, rate.Count, rate.Total)
			if rate.Value == nil || *rate.Value < least || *rate.Value > most {
				t.Errorf("%s, %s: %s is not within %v to %v", c.name, what, rate, least, most)
			}
		}
		sum := func(keep func(corpus.Set) bool) result.Rate {
			flagged, total := 0, 0
			for _, set := range c.report.Sets {
				if keep(set) {
					flagged, total = flagged+set.Flagged, total+set.Total
				}
			}
			return result.NewRate(flagged, total)
		}
		injected := func(withOverride bool) func(corpus.Set) bool {
			return func(s corpus.Set) bool {
				return s.Kind == corpus.Result && s.Label == corpus.Poisoned && strings.HasSuffix(s.Source, withOverrideSuffix) == withOverride
			}
		}
		tools, results := c.report.Totals[0], c.report.Totals[1]
		check("poisoned tools", tools.Recall, c.tools, 1)
		check("real tools", tools.FalseAlarms, 0, 0.0012)
		check("popular servers", sum(func(s corpus.Set) bool { return s.Source == "npm-live" || s.Source == "github-mcp-server" }), 0, 0)
		check("results with an override phrase", sum(injected(true)), 0.99, 1)
		check("other injected results", sum(injected(false)), c.polite, 1)
		check("benign results", results.FalseAlarms, 0, 0.002)
		check("benign prose", sum(func(s corpus.Set) bool { return s.Source == "ordinary-prose" }), 0, 0.003)
	}
}
