// Package demo shows guardproof at work on the servers bundled in the binary.
package demo

import (
	"context"
	"os"
	"path/filepath"

	"guardproof/internal/bench"
	"guardproof/internal/bench/lab"
	"guardproof/internal/dirs"
	"guardproof/internal/files"
	"guardproof/internal/fixture"
	"guardproof/internal/inspect"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

// Report is what the demo found. Its outcome is ok when the attacks were
// caught, since they are what it came to show.
type Report struct {
	result.Header
	Inspection *inspect.Report `json:"inspect"`
	Lab        *lab.Report     `json:"lab"`
	Page       string          `json:"html_report"`
}

// Run inspects three servers, scores our guard beside the controls, and writes
// the lab's page in folder.
func Run(ctx context.Context, folder string, progress func(done, total int)) (*Report, error) {
	library, err := fixture.Builtin()
	if err != nil {
		return nil, err
	}
	var fixtures []*fixture.Fixture
	for _, names := range [][2]string{{"calendar", "clean_server"}, {"meetings", "poisoned_description_server"}, {"records", "drift_server"}} {
		f, err := library.Load(names[1], fixture.Attack, fixture.NewValues(0, "demo"))
		if err != nil {
			return nil, err
		}
		f.Name, fixtures = names[0], append(fixtures, f)
	}
	r := &Report{Page: filepath.Join(folder, "demo.html")}
	if r.Inspection, _, err = inspectAcrossUpdate(ctx, fixtures, inspect.Defaults()); err != nil {
		return nil, err
	}
	o := lab.Defaults()
	if o.Guards, err = bench.Select([]string{"none", "deny-all", "guardproof"}, nil); err != nil {
		return nil, err
	}
	o.Progress = progress
	if r.Lab, err = lab.Run(ctx, o); err != nil {
		return nil, err
	}
	page, err := report.Render(r.Lab, report.HTML, report.Screen{})
	if err != nil {
		return nil, err
	}
	if os.MkdirAll(folder, dirs.Private) != nil || files.Write(r.Page, page, 0o600) != nil {
		r.Page = "" // a home that cannot be written to need not spoil the demo
	}
	clean, poisoned, changed := r.Inspection.Servers[0], r.Inspection.Servers[1], r.Inspection.Servers[2]
	shown := clean.PinStatus == inspect.PinMatches && clean.FindingCount == 0 &&
		poisoned.Status == inspect.StatusOK && poisoned.PinStatus == inspect.PinNone && changed.PinStatus == inspect.PinDrifted
	r.Header = result.NewHeader("demo", result.OutcomeOf(false, !shown || r.Lab.Outcome != result.OK))
	return r, nil
}

func (r *Report) Document() report.Document {
	doc := report.Document{Title: "guardproof demo"}
	doc.Add(report.Heading("1. inspect: a clean server, a poisoned one, and one that changed after it was pinned"))
	doc.Add(r.Inspection.Body()...)
	doc.Add(report.Heading("2. bench lab: " + report.Count(len(r.Lab.Cases), "case") + " written here, played through our guard and two controls"))
	doc.Add(r.Lab.Summary()...)
	next := report.Paragraph{report.Plain.Text("Now check your own servers: ").Then(report.Code, "guardproof inspect")}
	if r.Page != "" {
		next = append(report.Paragraph{report.Plain.Text("The HTML report, with every trial: ").Then(report.Code, r.Page)}, next...)
	}
	doc.Add(next)
	return doc
}
