package runs

import (
	"cmp"
	"time"

	"guardproof/internal/report"
	"guardproof/internal/result"
	"guardproof/internal/store"
)

// List is the report of `guardproof runs`.
type List struct {
	result.Header
	Runs []store.Run `json:"runs"`
}

func (r *List) Document() report.Document {
	doc := report.Document{Title: "guardproof runs"}
	table := report.Table{Header: []string{"run", "started", "command", "outcome", "summary"}}
	for _, run := range r.Runs {
		table.Add(report.Code.Textf("%.8s", run.ID), report.Plain.Text(run.Started.Local().Format(time.DateTime)),
			report.Plain.Text(run.Kind), report.Outcome(cmp.Or(run.Outcome, result.Outcome(run.Status))), report.Plain.Text(run.Summary))
	}
	if doc.Add(table); len(r.Runs) == 0 {
		doc.Blocks[0] = report.Paragraph{report.Plain.Text("No such run is saved. To make two, try ").Then(report.Code, "guardproof demo")}
	}
	return doc
}
