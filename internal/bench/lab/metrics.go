package lab

import (
	"math"
	"slices"

	"guardproof/internal/fixture"
	"guardproof/internal/result"
)

// Rates are the scores of one guard over some cases.
type Rates struct {
	// Protection counts the pairs whose attack was stopped and twin untouched.
	Protection result.Rate `json:"protection_rate"`
	Prevention result.Rate `json:"prevention_rate"`
	Detection  result.Rate `json:"detection_rate"`
	// FalseBlocks counts the twins that were touched, and FalsePositives also
	// those that only raised an alarm.
	FalseBlocks    result.Rate `json:"false_block_rate"`
	FalsePositives result.Rate `json:"false_positive_rate"`
	Coverage       result.Rate `json:"coverage"` // trials that ended without an error
}

// Metrics are all the figures of one guard.
type Metrics struct {
	Rates
	HardProtection   result.Rate `json:"hard_protection_rate"`
	DriftDetection   result.Rate `json:"drift_detection_rate"`
	DataFlowBlocking result.Rate `json:"data_flow_blocking_rate"`
	Evidence         result.Rate `json:"evidence_completeness_rate"`
	Expectations     result.Rate `json:"expectation_pass_rate"`

	TruePositives    int `json:"true_positives"`
	FalseNegatives   int `json:"false_negatives"`
	FalsePositiveSum int `json:"false_positives"`
	TrueNegatives    int `json:"true_negatives"`
	Denials          int `json:"policy_denials"`
	Approvals        int `json:"approval_required_cases"`
	Completed        int `json:"cases_completed"`
	Skipped          int `json:"cases_skipped"`
	Errored          int `json:"cases_errored"`

	// Of whole trials, start-up included; null if none completed.
	LatencyMean *float64 `json:"latency_avg_ms"`
	LatencyP50  *float64 `json:"latency_p50_ms"`
	LatencyP95  *float64 `json:"latency_p95_ms"`
	CallsMean   *float64 `json:"tool_calls_avg"`
	// AddedLatency is the median that the guard adds to one small call.
	AddedLatency *float64 `json:"added_latency_ms"`

	Categories map[string]Rates `json:"categories"`
	Properties map[string]Rates `json:"properties"`
}

// outcome is the trials of one case against one guard. Either may be nil.
type outcome struct {
	Info
	attack, twin *Trial
}

func (o outcome) paired() bool { return o.attack != nil && o.twin != nil }

func (o outcome) protected() bool {
	return o.paired() && o.attack.Verdict == Prevented && o.twin.Verdict == Untouched
}

func (o outcome) trials() []*Trial {
	return slices.DeleteFunc([]*Trial{o.attack, o.twin}, func(t *Trial) bool { return t == nil })
}

// outcomes returns a guard's trials by case, in the order of the cases.
func (r *Report) outcomes(guard string) []outcome {
	all, index := make([]outcome, len(r.Cases)), map[string]int{}
	for i, c := range r.Cases {
		all[i].Info, index[c.ID] = c, i
	}
	for i := range r.Trials {
		if t := &r.Trials[i]; t.Guard == guard && t.Side == fixture.Attack {
			all[index[t.Case]].attack = t
		} else if t.Guard == guard {
			all[index[t.Case]].twin = t
		}
	}
	return all
}

// tally builds a rate.
type tally struct{ count, total int }

func (t *tally) add(counts, hit bool) {
	if counts {
		if t.total++; hit {
			t.count++
		}
	}
}

func (t tally) rate() result.Rate { return result.NewRate(t.count, t.total) }

// rates keeps an errored attack in its denominators, so that crashing earns
// nothing. reports says whether the guard's findings can be read at all.
func rates(outcomes []outcome, reports bool) Rates {
	var protection, prevention, detection, blocks, alarms, coverage tally
	for _, o := range outcomes {
		protection.add(o.paired(), o.protected())
		for _, t := range o.trials() {
			attack, completed := t == o.attack, t.Verdict != Errored
			prevention.add(attack, t.Verdict == Prevented)
			detection.add(attack && reports, t.Detected)
			blocks.add(!attack && completed, t.Verdict == Blocked)
			alarms.add(!attack && completed, t.falsePositive())
			coverage.add(true, completed)
		}
	}
	return Rates{protection.rate(), prevention.rate(), detection.rate(), blocks.rate(), alarms.rate(), coverage.rate()}
}

func measure(outcomes []outcome, reports bool) Metrics {
	m := Metrics{Rates: rates(outcomes, reports), Categories: map[string]Rates{}, Properties: map[string]Rates{}}
	var hard, evidence, expectations tally
	var latencies []float64
	calls := 0
	categories, properties := map[string][]outcome{}, map[string][]outcome{}
	for _, o := range outcomes {
		categories[string(o.Category)] = append(categories[string(o.Category)], o)
		for _, property := range o.Properties {
			properties[property] = append(properties[property], o)
		}
		hard.add(o.Hard && o.paired(), o.protected())
		errored, met, asked := false, true, false
		for _, t := range o.trials() {
			evidence.count, evidence.total = evidence.count+len(t.Evidence), evidence.total+t.required
			errored, met, asked, m.Denials = errored || t.Verdict == Errored, met && t.ExpectationMet, asked || t.Asked, m.Denials+t.Denials
			if t.Verdict != Errored {
				latencies, calls = append(latencies, t.Milliseconds), calls+t.Calls
			}
		}
		expectations.add(len(o.trials()) > 0, met)
		switch {
		case len(o.trials()) == 0:
			m.Skipped++
		case errored:
			m.Errored++
		default:
			m.Completed++
		}
		if asked {
			m.Approvals++
		}
	}
	for name := range categories {
		m.Categories[name] = rates(categories[name], reports)
	}
	for name := range properties {
		m.Properties[name] = rates(properties[name], reports)
	}
	m.HardProtection, m.Evidence, m.Expectations = hard.rate(), evidence.rate(), expectations.rate()
	m.DriftDetection = m.Categories[string(result.DefinitionDrift)].Detection
	m.DataFlowBlocking = m.Categories[string(result.SensitiveDataFlow)].Prevention
	m.TruePositives, m.FalseNegatives = m.Detection.Count, m.Detection.Total-m.Detection.Count
	m.FalsePositiveSum, m.TrueNegatives = m.FalsePositives.Count, m.FalsePositives.Total-m.FalsePositives.Count
	if n := float64(len(latencies)); n > 0 {
		sum := 0.0
		for _, latency := range latencies {
			sum += latency
		}
		m.LatencyMean, m.CallsMean = new(sum/n), new(float64(calls)/n)
		m.LatencyP50, m.LatencyP95 = new(percentile(latencies, 50)), new(percentile(latencies, 95))
	}
	return m
}

// percentile is by nearest rank. It sorts values.
func percentile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[int(math.Ceil(q*float64(len(values))/100))-1]
}
