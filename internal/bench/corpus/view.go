package corpus

import (
	"cmp"
	"fmt"
	"strings"

	"guardproof/internal/report"
	"guardproof/internal/result"
)

func (r *Report) Document() report.Document {
	doc := report.Document{Title: "guardproof bench corpus"}
	sets := report.Table{Header: []string{"source", "kind", "label", "flagged", "rate", "95% interval"}}
	row := func(source report.Line, kind Kind, label string, rate result.Rate) []report.Line {
		return []report.Line{
			source, report.Plain.Text(string(kind)), report.Plain.Text(label),
			report.Plain.Textf("%d of %d", rate.Count, rate.Total), report.Strong.Text(rate.String()), report.Dim.Text(rate.Interval()),
		}
	}
	for _, set := range r.Sets {
		sets.Add(row(report.Plain.Text(set.Source), set.Kind, string(set.Label), set.Rate)...)
	}
	for _, total := range r.Totals {
		sets.Add(row(report.Strong.Text("recall"), total.Kind, string(Poisoned), total.Recall)...)
		sets.Add(row(report.Strong.Text("false alarms"), total.Kind, string(Benign), total.FalseAlarms)...)
	}
	doc.Add(sets)
	for _, list := range []struct {
		title   string
		entries []Entry
	}{{"Misses", r.Misses}, {"False alarms", r.FalseAlarms}, {"Not checked", r.Unchecked}} {
		table := report.Table{Header: []string{"id", "rule", "text"}}
		for _, e := range list.entries {
			table.Add(report.Plain.Text(e.ID), report.Code.Text(e.RuleID), report.Plain.Text(cmp.Or(e.Error, e.Excerpt)))
		}
		if table.Rows != nil {
			doc.Add(report.Heading(list.title), table)
		}
	}
	doc.Add(report.Paragraph{report.Outcome(r.Outcome).Then(report.Plain, ". A score on data that the detector was trained on is not a result.")})
	return doc
}

// Headline gives the recall on each kind.
func (r *Report) Headline() string {
	var parts []string
	for _, total := range r.Totals {
		parts = append(parts, fmt.Sprintf("%ss: %s recall, %s false alarms", total.Kind, total.Recall, total.FalseAlarms))
	}
	return strings.Join(parts, "; ")
}
