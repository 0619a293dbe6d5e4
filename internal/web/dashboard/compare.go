package dashboard

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"guardproof/internal/bench/corpus"
	"guardproof/internal/coverage"
	"guardproof/internal/inspect"
	"guardproof/internal/report"
	"guardproof/internal/runs"
	"guardproof/internal/store"
)

func (d *dashboard) compare(r *http.Request) (page, error) {
	f := newForm(r)
	after, err := d.store.Run(r.Context(), f.query.Get("after"))
	if err != nil {
		return page{}, err
	}
	options, err := d.runOptions(r, after.Kind)
	if err != nil {
		return page{}, err
	}
	if at := slices.IndexFunc(options, func(o option) bool { return o.Value == after.ID }); !f.query.Has("before") && at+1 < len(options) {
		f.query.Set("before", options[at+1].Value)
	}
	p := page{Title: "Compare runs of " + after.Kind, About: "Only what differs is listed.", Form: f}
	beforeID := f.add("before", "Before", options...)
	f.add("after", "After", options...)
	f.Submit, f.Filtered = "Compare", false
	if beforeID == "" {
		p.add(report.Entry{Title: report.Plain.Text("There is no earlier run. Pick another, or make one with ").Then(report.Code, "guardproof "+after.Kind)})
		return p, nil
	}
	before, err := d.store.Run(r.Context(), beforeID)
	if err != nil {
		return p, err
	}
	p.add(runTable([]store.Run{before, after}))
	if before.Kind != after.Kind || before.Status != store.Completed || after.Status != store.Completed {
		p.add(report.Entry{Title: report.Plain.Text("Only completed runs of the same command can be compared.")})
		return p, nil
	}
	var sides [2]map[string]string
	for i, id := range []string{before.ID, after.ID} {
		saved, err := d.report(r, id)
		if err != nil {
			return p, err
		}
		sides[i] = verdicts(saved)
	}
	p.add(differences(sides[0], sides[1])...)
	return p, nil
}

// verdicts says in a word or two how each thing that a run judged came out.
func verdicts(r runs.Report) map[string]string {
	all := map[string]string{}
	switch r := r.(type) {
	case *inspect.Report:
		for _, s := range r.Servers {
			all["server "+s.Name] = fmt.Sprintf("%s, %s", s.Status, report.Count(s.ToolCount, "tool"))
		}
		for _, f := range r.Findings {
			all[report.Place(f)+": "+f.RuleID] = f.Severity.String()
		}
	case *coverage.Report:
		for _, t := range r.Tools {
			all[t.Client+" / "+t.Name] = string(t.State)
		}
	case *corpus.Report:
		for _, s := range r.Sets {
			all[fmt.Sprint(s.Source, " / ", s.Label, " ", s.Kind)] = fmt.Sprintf("%d of %d flagged", s.Flagged, s.Total)
		}
	case report.Checked:
		for _, suite := range r.Suites() {
			for _, c := range suite.Checks {
				all[suite.Name+" / "+c.Name] = checkVerdict(c)
			}
		}
	}
	return all
}

func checkVerdict(c report.Check) string {
	switch {
	case c.Error != "":
		return "error"
	case c.Failure != "":
		return "failed"
	case c.Skipped != "":
		return "skipped"
	}
	return "passed"
}

// differences lists what changed, then what only one run has.
func differences(before, after map[string]string) []report.Block {
	either := maps.Clone(before)
	maps.Copy(either, after)
	var changed, inOne [][]report.Line
	for _, name := range slices.Sorted(maps.Keys(either)) {
		was, is := before[name], after[name]
		row := []report.Line{status(cmp.Or(was, "absent")), status(cmp.Or(is, "absent")), report.Plain.Text(name)}
		if was == "" || is == "" {
			inOne = append(inOne, row)
		} else if was != is {
			changed = append(changed, row)
		}
	}
	blocks := []report.Block{report.Tiles{
		{Label: "Changed", Value: report.Plain.Textf("%d", len(changed))},
		{Label: "In one run only", Value: report.Plain.Textf("%d", len(inOne))},
		{Label: "The same", Value: report.Plain.Textf("%d", len(either)-len(changed)-len(inOne))},
	}}
	if rows := append(changed, inOne...); rows != nil {
		blocks = append(blocks, report.Table{Header: []string{"before", "after", "subject"}, Rows: rows})
	}
	return blocks
}
