package dashboard

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"guardproof/internal/report"
	"guardproof/internal/result"
	"guardproof/internal/store"
)

func severities() []string {
	names := slices.Clone(result.SeverityNames())
	slices.Reverse(names)
	return names
}

func (d *dashboard) findings(r *http.Request) (page, error) {
	choices, err := d.store.Choices(r.Context())
	if err != nil {
		return page{}, err
	}
	f, opening := newForm(r), r.URL.RawQuery == ""
	if opening {
		f.query.Set("status", string(store.Opened))
	}
	q := store.FindingQuery{
		Text: f.add("q", "Search"), Severity: f.choose("severity", "Severity", severities()...),
		Status: f.choose("status", "Status", "open", "acknowledged", "resolved", "false_positive"),
		Rule:   f.add("rule", ""), RunID: f.add("run", ""), ServerID: f.add("server", ""), Paging: f.paging(store.DefaultLimit),
	}
	q.Project, q.Machine = f.place(choices)
	f.Filtered = f.Filtered && !opening
	found, err := d.store.Findings(r.Context(), q)
	p := list("Findings", "The most severe first. What a guard reported in the lab is never open, since the attack was staged.", f, found, "guardproof inspect")
	p.addTable(findingTable(found.Items))
	return p, err
}

func findingTable(findings []store.Finding) report.Table {
	table := report.Table{Header: []string{"severity", "rule", "where", "status", "evidence"}}
	for _, f := range findings {
		where := serverLink(f.ServerName, f.ServerID)
		if f.Case != "" {
			where = report.Dim.Text("lab ").Then(report.Plain, f.Case)
		}
		if f.ToolName != "" {
			where = where.Then(report.Dim, " / "+short(f.ToolName, 28))
		}
		evidence := report.Evidence(f.Finding)
		if f.Evidence == "" {
			evidence = report.Plain.Text(cmp.Or(f.Note, f.Summary))
		}
		for i, span := range evidence {
			evidence[i].Text = short(span.Text, 120)
		}
		rule := report.Code.Text(short(cmp.Or(f.RuleID, "unnamed"), 32)).To("/ui/findings/" + url.PathEscape(f.ID))
		table.Add(report.Severity(f.Severity), rule, where, status(f.Status), evidence)
	}
	return table
}

func (d *dashboard) finding(r *http.Request) (page, error) {
	f, err := d.store.Finding(r.Context(), r.PathValue("id"))
	history := report.Entry{Title: status(f.Status)}
	history.Add("machine", report.Plain.Text(f.Machine).Then(report.Dim, ", project "+f.Project))
	history.Add("first seen", report.Plain.Text(moment(f.FirstSeen)+" UTC"))
	history.Add("last seen", slices.Concat(report.Plain.Text(moment(f.LastSeen)+" UTC, in run "), runLink(f.RunID)))
	if f.Case != "" {
		history.Add("trial", report.Plain.Text(f.Guard+" / "+f.Case).To(address("/ui/traces", "run", f.RunID, "guard", f.Guard, "case", f.Case)))
		f.ServerName = "lab"
	} else {
		history.Add("server", serverLink(f.ServerName, f.ServerID))
	}
	history.Add("others", report.Plain.Text("Every finding of this rule").To(address("/ui/findings", "rule", f.RuleID)))
	f.ID = f.LocalID // the one that inspect --ignore takes
	p := page{Title: cmp.Or(f.RuleID, "Finding"), About: words(f.Category)}
	p.add(report.FindingEntry(f.Finding), history)
	return p, err
}
