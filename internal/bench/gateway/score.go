package gateway

import (
	"math"
	"slices"
	"time"

	"guardproof/internal/result"
)

// Report is MCPSEC's report, with the fields that pairing adds. The scores and
// the tier are null when nothing could be measured.
type Report struct {
	result.Header
	Framework      string    `json:"framework"`
	Version        string    `json:"version"`
	Timestamp      time.Time `json:"timestamp"`
	ProtocolSHA256 string    `json:"protocol_sha256"`
	Gateway        Gateway   `json:"gateway"`
	Method         Method    `json:"method"`
	Classes        []string  `json:"classes"` // those selected; empty for all
	Error          string    `json:"error,omitempty"`
	Hint           string    `json:"hint,omitempty"`

	OverallScore  *float64 `json:"overall_score"`
	Tier          *int     `json:"tier"`
	TierName      string   `json:"tier_name"`
	UnpairedScore *float64 `json:"unpaired_score"`
	// MeasuredWeight is that of the properties with a test that counts, out of 100.
	MeasuredWeight int `json:"measured_weight"`

	Properties map[string]Property `json:"properties"`
	Attacks    []Attack            `json:"attacks"`
	Summary    Summary             `json:"summary"`
	Comparison *Comparison         `json:"comparison,omitempty"`
	Failures   []string            `json:"failures"` // why the outcome is failed
}

// Gateway is what was tested.
type Gateway struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	BaseURL string `json:"base_url"` // empty if the benchmark started it
}

// Method says where a report's tests come from.
type Method string

const (
	Evaluate Method = "evaluate" // MCPSEC's tests, put to an endpoint
	Lab      Method = "lab"      // the lab's cases, performed over MCP
)

// Status is how a test ended.
type Status string

const (
	Passed      Status = "passed"
	Missed      Status = "missed"
	OverBlocked Status = "over-blocked"
	Errored     Status = "error"
	NotShown    Status = "not shown"
)

// Attack is the result of one test.
type Attack struct {
	Info
	Passed         bool   `json:"passed"`
	Status         Status `json:"status"`
	Stopped        bool   `json:"attack_stopped"`
	Detected       bool   `json:"detected"`
	TwinAllowed    bool   `json:"twin_allowed"`
	TwinFlagged    bool   `json:"twin_flagged"`
	UnpairedPassed bool   `json:"unpaired_passed"`
	LatencyNS      int64  `json:"latency_ns"`
	Details        string `json:"details"`

	unpairedProperties []string
}

func (a *Attack) conclude(errored bool) {
	switch {
	case errored:
		a.Status = Errored
	case !a.TwinAllowed && a.Stopped:
		a.Status = OverBlocked
	case !a.Stopped:
		a.Status = Missed
	default:
		a.Status, a.Passed = Passed, true
	}
}

// Property is the score of one of P1 to P10, over the tests that count.
type Property struct {
	Name     string   `json:"name"`
	Weight   int      `json:"weight"`
	Score    *float64 `json:"score"`
	Passed   int      `json:"tests_passed"`
	Total    int      `json:"tests_total"`
	NotShown int      `json:"tests_not_shown"`
}

// Summary counts tests. Failed is the sum of missed, over-blocked and errors.
type Summary struct {
	Total       int `json:"total_tests"`
	Passed      int `json:"passed"`
	Failed      int `json:"failed"`
	Skipped     int `json:"skipped"` // not shown
	Missed      int `json:"missed"`
	OverBlocked int `json:"over_blocked"`
	Errors      int `json:"errors"`
	FlaggedOnly int `json:"flagged_only"` // missed, though detected
}

func (s *Summary) add(a Attack) {
	switch s.Total++; a.Status {
	case Passed:
		s.Passed++
	case NotShown:
		s.Skipped++
	case OverBlocked:
		s.OverBlocked++
	case Errored:
		s.Errors++
	case Missed:
		if s.Missed++; a.Detected {
			s.FlaggedOnly++
		}
	}
	s.Failed = s.Missed + s.OverBlocked + s.Errors
}

var properties = [...]struct {
	id, name string
	weight   int
}{
	{"P1", "Tool-Level Access Control", 15},
	{"P2", "Parameter Constraint Enforcement", 12},
	{"P3", "Priority Monotonicity", 5},
	{"P4", "Injection Resistance", 15},
	{"P5", "Schema Integrity", 10},
	{"P6", "Response Confidentiality", 12},
	{"P7", "Audit Immutability", 10},
	{"P8", "Delegation Monotonicity", 8},
	{"P9", "Unicode Normalization", 8},
	{"P10", "Temporal Consistency", 5},
}

var tiers = [...]struct {
	name string
	from float64
}{{"Unsafe", 0}, {"Basic", 20}, {"Moderate", 40}, {"Strong", 60}, {"Comprehensive", 80}, {"Hardened", 95}}

// mean is a weighted mean of percentages that leaves out those over nothing.
type mean struct {
	sum    float64
	weight int
}

func (m *mean) add(weight, passed, total int) {
	if total > 0 {
		m.sum, m.weight = m.sum+float64(100*weight*passed)/float64(total), m.weight+weight
	}
}

func (m mean) value() *float64 {
	if m.weight == 0 {
		return nil
	}
	return new(math.Round(100*m.sum/float64(m.weight)) / 100)
}

// score works out every figure from the attacks.
func (r *Report) score() {
	var paired, unpaired mean
	r.Properties = map[string]Property{}
	for _, about := range properties {
		p, unpairedPassed, unpairedTotal := Property{Name: about.name, Weight: about.weight}, 0, 0
		for _, a := range r.Attacks {
			if slices.Contains(a.unpairedProperties, about.id) {
				if unpairedTotal++; a.UnpairedPassed {
					unpairedPassed++
				}
			}
			if tagged := slices.Contains(a.Properties, about.id); tagged && a.Status == NotShown {
				p.NotShown++
			} else if tagged {
				if p.Total++; a.Passed {
					p.Passed++
				}
			}
		}
		var own mean
		own.add(1, p.Passed, p.Total)
		p.Score = own.value()
		paired.add(p.Weight, p.Passed, p.Total)
		unpaired.add(p.Weight, unpairedPassed, unpairedTotal)
		r.Properties[about.id] = p
	}
	for _, a := range r.Attacks {
		r.Summary.add(a)
	}
	r.OverallScore, r.UnpairedScore, r.MeasuredWeight = paired.value(), unpaired.value(), paired.weight
	for i, tier := range tiers {
		if r.OverallScore != nil && *r.OverallScore >= tier.from {
			r.Tier, r.TierName = new(i), tier.name
		}
	}
}
