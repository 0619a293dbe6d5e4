package gateway

import (
	"cmp"
	"fmt"
	"strconv"

	"guardproof/internal/files"
	"guardproof/internal/hint"
	"guardproof/internal/rawjson"
)

// Comparison sets a run beside an earlier one.
type Comparison struct {
	BaselineScore *float64 `json:"baseline_score"`
	// Unpaired says that MCPSEC wrote the baseline, so its own rules were compared.
	Unpaired     bool     `json:"unpaired"`
	Tests        int      `json:"tests_compared"`
	Regressions  []string `json:"regressions"`
	Improvements []string `json:"improvements"`
}

type baseline struct {
	score    *float64
	unpaired bool
	passed   map[string]bool
}

// loadBaseline reads our report, or MCPSEC's as documented or as its program writes it.
func loadBaseline(path string) (*baseline, error) {
	if path == "" {
		return nil, nil
	}
	const remake = "make one with: guardproof bench gateway --output FILE.json"
	doc, err := files.ReadJSON(path, 64<<20)
	if err != nil {
		return nil, hint.With(err, remake)
	}
	b := &baseline{unpaired: !doc.Get("schema_version").Exists(), passed: map[string]bool{}}
	if score, err := strconv.ParseFloat(string(doc.Get("overall_score").Raw()), 64); err == nil {
		b.score = &score
	}
	for a := range doc.Get("attacks").Items() {
		id, passed := cmp.Or(a.Get("id").Text(), a.Get("attack_id").Text()), a.Get("passed").Kind()
		if id == "" || passed != rawjson.True && passed != rawjson.False {
			return nil, hint.With(fmt.Errorf(`%s has an attack without an "id", or a "passed" of true or false`, path), remake)
		}
		b.passed[id] = passed == rawjson.True
	}
	if len(b.passed) == 0 {
		return nil, hint.With(fmt.Errorf("%s holds no test results to compare with", path), remake)
	}
	return b, nil
}

func (b *baseline) compare(attacks []Attack) *Comparison {
	c := &Comparison{BaselineScore: b.score, Unpaired: b.unpaired}
	for _, a := range attacks {
		before, known := b.passed[a.ID]
		if !known {
			continue
		}
		now := a.Passed
		if b.unpaired {
			now = a.UnpairedPassed
		}
		if c.Tests++; before && !now {
			c.Regressions = append(c.Regressions, a.ID)
		} else if now && !before {
			c.Improvements = append(c.Improvements, a.ID)
		}
	}
	return c
}
