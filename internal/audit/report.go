package audit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"guardproof/internal/report"
	"guardproof/internal/result"
)

// Query says what to show of the log.
type Query struct {
	Tail    int // the most entries, counted from the newest; 0 for all
	Servers []string
	Actions []result.Action
	Verify  bool
}

func (q Query) matches(e Entry) bool {
	return (len(q.Servers) == 0 || slices.Contains(q.Servers, e.Server)) && (len(q.Actions) == 0 || slices.Contains(q.Actions, e.Action))
}

// Report is the result of `guard log`.
type Report struct {
	result.Header
	File    string  `json:"file"`
	Entries []Entry `json:"entries"` // oldest first
	// More is true when older entries match too.
	More  bool   `json:"more"`
	Chain *Chain `json:"chain,omitempty"`
}

// Show reads the log in stateDir.
func Show(stateDir string, q Query) (*Report, error) {
	log, err := Read(stateDir)
	if err != nil {
		return nil, err
	}
	r := &Report{File: filepath.Join(stateDir, FileName)}
	if q.Verify {
		r.Chain = new(log.Verify())
		r.Header = result.NewHeader("guard log", result.OutcomeOf(r.Chain.Break != nil, r.Chain.Verified == 0))
		return r, nil
	}
	for e := range log.Newest() {
		if q.matches(e) {
			if r.More = q.Tail > 0 && len(r.Entries) == q.Tail; r.More {
				break
			}
			r.Entries = append(r.Entries, e)
		}
	}
	slices.Reverse(r.Entries)
	r.Header = result.NewHeader("guard log", result.OutcomeOf(false, len(log.lines) == 0))
	return r, nil
}

var actionStyles = map[result.Action]report.Style{result.Redact: report.Warn, result.Ask: report.Warn, result.Deny: report.Bad}

func (r *Report) Document() report.Document {
	doc := report.Document{Title: "guardproof guard log"}
	if len(r.Entries) > 0 {
		table := report.Table{Header: []string{"entry", "time", "server", "tool", "stage", "action", "rule", "why"}}
		for _, e := range r.Entries {
			text, rule := report.Plain.Text, report.Code.Text(e.Rule)
			if e.Class != "" && e.Class != result.ByPolicy {
				rule = rule.Then(report.Warn, " ("+string(e.Class)+")")
			}
			table.Add(report.Dim.Text(strconv.FormatUint(e.Seq, 10)), text(e.Time.Local().Format(time.DateTime)), text(e.Server), text(e.Tool),
				text(e.Stage), actionStyles[e.Action].Text(string(e.Action)), rule, text(cmp.Or(e.Evidence, e.Reason)))
		}
		doc.Add(table)
	}
	doc.Add(r.summary())
	return doc
}

func (r *Report) summary() report.Paragraph {
	say := func(text string) report.Line { return report.Outcome(r.Outcome).Then(report.Plain, ": "+text) }
	switch {
	case r.Outcome == result.Incomplete:
		return report.Paragraph{say("no decision is logged in " + r.File)}
	case r.Chain == nil && r.More:
		return report.Paragraph{say("the newest " + entries(len(r.Entries)) + "; --tail 0 shows all")}
	case r.Chain == nil:
		return report.Paragraph{say(entries(len(r.Entries)))}
	case r.Chain.Break == nil:
		return report.Paragraph{say("the chain holds over " + entries(r.Chain.Verified)), report.Dim.Text("last hash " + r.Chain.LastHash)}
	}
	broken := r.Chain.Break
	place := r.File
	if broken.File != "" {
		place = broken.File + ":" + strconv.Itoa(broken.Line)
	}
	return report.Paragraph{say(broken.Summary), report.Plain.Text(place), report.Dim.Text("the chain holds over " + entries(r.Chain.Verified) + " before that")}
}

func entries(n int) string {
	if n == 1 {
		return "1 entry"
	}
	return strconv.Itoa(n) + " entries"
}
