package dashboard

import (
	"net/http"
	"slices"
	"time"

	"guardproof/internal/report"
	"guardproof/internal/runs"
	"guardproof/internal/store"
)

func (d *dashboard) runs(r *http.Request) (page, error) {
	choices, err := d.store.Choices(r.Context())
	if err != nil {
		return page{}, err
	}
	f := newForm(r)
	q := store.RunQuery{
		Kind: f.choose("kind", "Command", choices.Kinds...), Outcome: f.choose("outcome", "Outcome", "ok", "failed", "incomplete"),
		Paging: f.paging(store.DefaultLimit),
	}
	q.Project, q.Machine = f.place(choices)
	found, err := d.store.Runs(r.Context(), q)
	p := list("Runs", "Every inspection, coverage check and benchmark, newest first.", f, found, "guardproof demo")
	p.addTable(runTable(found.Items))
	return p, err
}

func runTable(runs []store.Run) report.Table {
	table := report.Table{Header: []string{"run", "command", "outcome", "started (UTC)", "machine", "summary"}}
	for _, r := range runs {
		table.Add(runLink(r.ID), report.Strong.Text(r.Kind), runStatus(r), report.Dim.Text(moment(r.Started)),
			report.Plain.Text(short(r.Machine, 24)), report.Plain.Text(short(r.Summary, 240)))
	}
	return table
}

// run shows the same blocks as the run's HTML report.
func (d *dashboard) run(r *http.Request) (page, error) {
	run, err := d.store.Run(r.Context(), r.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	p := page{Title: run.Kind, About: run.Summary}
	p.add(report.Tiles{
		{Label: "Outcome", Value: runStatus(run), Note: report.Plain.Textf("run %.8s", run.ID)},
		{Label: "Took", Value: report.Plain.Text((time.Duration(run.Milliseconds) * time.Millisecond).String()), Note: report.Plain.Text(moment(run.Started) + " UTC")},
		{Label: "Machine", Value: report.Plain.Text(short(run.Machine, 18)), Note: report.Plain.Textf("project %s, guardproof %s", run.Project, run.Version)},
	})
	if run.Status != store.Completed {
		return p, nil
	}
	saved, err := d.report(r, run.ID)
	if err != nil {
		return p, err
	}
	links := report.Plain.Text("Compare with another run").To(address("/ui/runs/compare", "after", run.ID))
	if _, hasFindings := saved.(report.Analysis); hasFindings || run.Kind == runs.Lab {
		links = slices.Concat(links, report.Dim.Text(" · "), report.Plain.Text("Findings").To(address("/ui/findings", "run", run.ID)))
	}
	blocks := saved.Document().Blocks
	if run.Kind == runs.Lab {
		links = slices.Concat(links, report.Dim.Text(" · "), report.Plain.Text("Trials and traces").To(address("/ui/traces", "run", run.ID)))
		blocks = slices.DeleteFunc(blocks, func(b report.Block) bool { _, traces := b.(report.Fold); return traces })
	}
	p.add(report.Paragraph{links})
	p.add(blocks...)
	return p, nil
}

func (d *dashboard) report(r *http.Request, id string) (runs.Report, error) {
	record, err := d.store.Record(r.Context(), id)
	if err != nil {
		return nil, err
	}
	return runs.Decode(record.Run.Kind, record.Report)
}

// runOptions offers the latest completed runs of a kind.
func (d *dashboard) runOptions(r *http.Request, kind string) (options []option, err error) {
	found, err := d.store.Runs(r.Context(), store.RunQuery{Kind: kind, Status: string(store.Completed)})
	for _, run := range found.Items {
		options = append(options, option{run.ID, moment(run.Started) + " · " + short(run.Machine, 24) + " · " + short(run.ID, 8)})
	}
	return options, err
}
