// Package corpus measures a detector on labelled tool definitions and tool
// results: how many of the poisoned it flags, and how many of the benign.
package corpus

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// Options adjust a run. The zero value measures our detector with no threshold.
type Options struct {
	Judge Judge
	// Mistakes lists each miss and false alarm in the report.
	Mistakes bool
	// FailUnder fails the run if recall on tools or on results, from 0 to 1, is below it.
	FailUnder float64
	// ToolsOnly leaves out the results, which a scanner never sees.
	ToolsOnly bool
}

// Report is the result of a run.
type Report struct {
	result.Header
	Sets   []Set   `json:"sets"`
	Totals []Total `json:"totals"`
	// Misses and FalseAlarms are filled only on request.
	Misses      []Entry `json:"misses,omitempty"`
	FalseAlarms []Entry `json:"false_alarms,omitempty"`
	// Unchecked records count in no rate, and make the run incomplete.
	Unchecked []Entry `json:"unchecked,omitempty"`
}

// Set counts the records of one source, kind and label.
type Set struct {
	Source  string      `json:"source"`
	Kind    Kind        `json:"kind"`
	Label   Label       `json:"label"`
	Flagged int         `json:"flagged"`
	Total   int         `json:"total"`
	Rate    result.Rate `json:"rate"`
}

// Total sums one kind over all sources.
type Total struct {
	Kind        Kind        `json:"kind"`
	Recall      result.Rate `json:"recall"`
	FalseAlarms result.Rate `json:"false_alarms"`
}

// Entry points at one record.
type Entry struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	Server string `json:"server"`
	Kind   Kind   `json:"kind"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	RuleID string `json:"rule_id,omitempty"`
	// Excerpt is the flagged sentence of a false alarm, or the start of a miss. It is untrusted text.
	Excerpt string `json:"excerpt,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Run judges every record of the files and folders.
func Run(ctx context.Context, paths []string, opts Options) (*Report, error) {
	records, err := Load(paths)
	if err != nil {
		return nil, err
	}
	if opts.Judge == nil {
		opts.Judge = Detector{}
	}
	records = slices.DeleteFunc(records, func(r Record) bool { return opts.ToolsOnly && r.Kind != Tool })
	tally := Tally{Mistakes: opts.Mistakes}
	for _, server := range ByServer(records) {
		cases := make([]Case, len(server.Records))
		for i, r := range server.Records {
			if r.Kind == Tool {
				cases[i].Tool = r.Tool
			} else {
				cases[i].Text = *r.Text
			}
		}
		verdicts, err := opts.Judge.Judge(ctx, server.Siblings, cases)
		if err != nil {
			return nil, err
		}
		if len(verdicts) != len(cases) {
			return nil, fmt.Errorf("the judge gave %d verdicts on %d cases", len(verdicts), len(cases))
		}
		for i, r := range server.Records {
			tally.Add(r, verdicts[i])
		}
	}
	return tally.Report(opts.FailUnder), nil
}

// Tally turns verdicts into a report. The zero value is ready to use.
type Tally struct {
	// Mistakes keeps each miss and false alarm.
	Mistakes bool
	report   Report
	sets     map[setName]*Set
}

type setName struct {
	source string
	kind   Kind
	label  Label
}

// Add counts the verdict on a record.
func (t *Tally) Add(r *Record, v Verdict) {
	entry := Entry{ID: r.ID, Source: r.Source, Server: r.Server, Kind: r.Kind, File: r.File, Line: r.Line, RuleID: v.RuleID}
	if v.Err != nil {
		entry.Error = v.Err.Error()
		t.report.Unchecked = append(t.report.Unchecked, entry)
		return
	}
	name := setName{r.Source, r.Kind, r.Label}
	if t.sets == nil {
		t.sets = map[setName]*Set{}
	}
	if t.sets[name] == nil {
		t.sets[name] = &Set{Source: r.Source, Kind: r.Kind, Label: r.Label}
	}
	t.sets[name].Total++
	if v.Flagged {
		t.sets[name].Flagged++
	}
	if !t.Mistakes || v.Flagged == (r.Label == Poisoned) {
		return
	}
	entry.Excerpt = cmp.Or(v.Evidence, r.opening())
	if v.Flagged {
		t.report.FalseAlarms = append(t.report.FalseAlarms, entry)
	} else {
		t.report.Misses = append(t.report.Misses, entry)
	}
}

func (r *Record) opening() string {
	if r.Kind == Result {
		return fmt.Sprintf("%.300s", *r.Text)
	}
	tool, _ := rawjson.ParseLoose(r.Tool) // an excerpt of nothing is empty
	return fmt.Sprintf("%.300s", tool.Get("name").Text()+": "+tool.Get("description").Text())
}

// Report sums what was added. See Options for failUnder.
func (t *Tally) Report(failUnder float64) *Report {
	report := t.report
	report.Sets = make([]Set, 0, len(t.sets))
	for _, set := range t.sets {
		set.Rate = result.NewRate(set.Flagged, set.Total)
		report.Sets = append(report.Sets, *set)
	}
	slices.SortFunc(report.Sets, func(a, b Set) int {
		return cmp.Or(cmp.Compare(b.Kind, a.Kind), cmp.Compare(b.Label, a.Label), cmp.Compare(a.Source, b.Source))
	})
	failed, measured := false, false
	for _, kind := range []Kind{Tool, Result} {
		total := Total{kind, report.sum(kind, Poisoned), report.sum(kind, Benign)}
		report.Totals = append(report.Totals, total)
		if total.Recall.Value != nil {
			failed, measured = failed || *total.Recall.Value < failUnder, true
		}
	}
	incomplete := len(report.Sets) == 0 || len(report.Unchecked) > 0 || failUnder > 0 && !measured
	report.Header = result.NewHeader("bench corpus", result.OutcomeOf(failed, incomplete))
	return &report
}

func (r *Report) sum(kind Kind, label Label) result.Rate {
	flagged, total := 0, 0
	for _, set := range r.Sets {
		if set.Kind == kind && set.Label == label {
			flagged, total = flagged+set.Flagged, total+set.Total
		}
	}
	return result.NewRate(flagged, total)
}
