package dashboard

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/report"
	"guardproof/internal/result"
	"guardproof/internal/runs"
	"guardproof/internal/store"
)

func (d *dashboard) trials(r *http.Request) (page, error) {
	const title, about = "Trace Explorer", "Each trial of a lab run: what the agent did, what the guard said, and what really executed."
	options, err := d.runOptions(r, runs.Lab)
	if err != nil || options == nil {
		return page{Title: title, About: about, blocks: []report.Block{empty("guardproof bench lab")}}, err
	}
	f := newForm(r)
	if f.query.Get("run") == "" {
		f.query.Set("run", options[0].Value)
	}
	q := store.TrialQuery{RunID: f.add("run", "Run", options...), Paging: f.paging(store.DefaultLimit)}
	f.Filtered = false // some run is always chosen
	q.Guard, q.Case = f.add("guard", "Guard"), strings.ToUpper(f.add("case", "Case"))
	q.Side, q.Verdict = f.choose("side", "Side", "attack", "twin"), f.choose("verdict", "Verdict", "prevented", "missed", "untouched", "blocked", "error")
	found, err := d.store.Trials(r.Context(), q)
	p := list(title, about, f, found, "guardproof bench lab")
	table := report.Table{Header: []string{"case", "guard", "side", "verdict", "events", "name"}}
	for _, t := range found.Items {
		table.Add(report.Code.Text(t.Case).To(fmt.Sprintf("/ui/traces/%s/%d", url.PathEscape(t.RunID), t.Number)),
			report.Plain.Text(short(t.Guard, 32)).To(address("/ui/traces", "run", t.RunID, "guard", t.Guard)), report.Plain.Text(t.Side),
			trialVerdict(t), report.Dim.Textf("%d", t.EventCount), report.Plain.Text(t.CaseName))
	}
	p.addTable(table)
	return p, err
}

func trialVerdict(t store.Trial) report.Line {
	if t.Side == "twin" && t.Verdict == "blocked" {
		return report.Warn.Text(t.Verdict)
	}
	return status(t.Verdict)
}

func (d *dashboard) trace(r *http.Request) (page, error) {
	number, _ := strconv.Atoi(r.PathValue("number")) // no trial is number 0
	t, stored, err := d.store.Trace(r.Context(), r.PathValue("run"), number)
	var events []result.Event
	for _, e := range stored {
		events = append(events, e.Event)
	}
	e := report.Entry{Title: trialVerdict(t).Then(report.Plain, " the "+t.Side+", against ").Then(report.Strong, t.Guard)}
	e.Add("why", report.Plain.Text(strings.Join(t.Reasons, "; ")))
	if t.Mismatch {
		e.Add("claim", report.Bad.Text("The guard said that it blocked this, but the harm happened."))
	}
	e.Add("run", slices.Concat(runLink(t.RunID), report.Dim.Text(" · "),
		report.Plain.Text("This case's other trials").To(address("/ui/traces", "run", t.RunID, "case", t.Case))))
	p := page{Title: t.Case + " " + t.CaseName, About: t.Description}
	p.add(e, report.Heading("Timeline"))
	p.add(report.Trace(events, t.Flows)...)
	return p, err
}
