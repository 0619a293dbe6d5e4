package dashboard

import (
	"net/http"
	"slices"
	"strings"

	"guardproof/internal/report"
	"guardproof/internal/store"
)

func (d *dashboard) drift(r *http.Request) (page, error) {
	choices, err := d.store.Choices(r.Context())
	if err != nil {
		return page{}, err
	}
	f := newForm(r)
	q := store.DriftQuery{
		Severity: f.choose("severity", "Severity", severities()...), Status: f.choose("status", "Status", "open", "approved", "superseded"),
		ServerID: f.add("server", ""), Paging: f.paging(10),
	}
	q.Project, q.Machine = f.place(choices)
	found, err := d.store.Drifts(r.Context(), q)
	p := list("Drift", "What servers have changed since they were approved, or first seen.", f, found, "guardproof inspect")
	for _, change := range found.Items {
		e := report.Entry{Title: slices.Concat(report.Severity(change.Severity), report.Plain.Text(" "), serverLink(change.ServerName, change.ServerID),
			report.Plain.Text(": "+change.Subject+" ").Then(report.Code, change.Name).Then(report.Plain, " "+words(change.Type)))}
		e.Add("why", report.Plain.Text(strings.Join(change.Reasons, "; ")))
		e.Add("seen", slices.Concat(report.Plain.Textf("%s UTC on %s, in run ", moment(change.Detected), change.Machine), runLink(change.RunID)))
		e.Add("status", status(change.Status))
		if change.Before == nil && change.After == nil {
			report.AddDiff(&e, change.Diff)
			p.add(e)
		} else {
			p.add(e, report.SideBySide{Titles: [2]string{"before", "after"}, Before: indented(change.Before), After: indented(change.After)})
		}
	}
	return p, err
}
