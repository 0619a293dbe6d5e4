package coverage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/coverage/probe"
	"guardproof/internal/report"
)

// Document gives each client's tool-by-stage matrix, then what to fix.
func (r *Report) Document() report.Document {
	doc := report.Document{Title: "Coverage"}
	for _, c := range r.Clients {
		tools := slices.DeleteFunc(slices.Clone(r.Tools), func(t Tool) bool { return t.Client != c.ID })
		doc.Add(report.Heading(c.ID), report.Paragraph{report.Dim.Text(c.basis())}, matrix(tools))
		doc.Add(r.explain(tools)...)
		doc.Add(c.remarks(tools)...)
		if folds := evidence(tools); folds != nil {
			doc.Add(report.Fold{Title: report.Plain.Text("Every envelope and answer"), Blocks: folds})
		}
	}
	var closing report.Paragraph
	for _, gap := range r.Gaps {
		closing = append(closing, report.Warn.Text("not checked: ").Then(report.Plain, gap))
	}
	doc.Add(append(closing, r.summary()...))
	return doc
}

func (c Client) basis() string {
	switch {
	case c.Confirmed != "":
		return "This run also drove the real client, " + c.Confirmed + "."
	case c.Observed != "":
		return "How this client reads a hook's answer was checked against the real " + c.Observed + "."
	}
	return "This client's hooks are modelled on documentation, and were not checked against the real client."
}

func (s State) line() report.Line {
	return cmp.Or(map[State]report.Style{Guarded: report.Good, Unknown: report.Warn, Flaky: report.Warn}[s], report.Bad).Text(string(s))
}

// cell shows a word in its style, or a dash for nothing.
func cell[T ~string](word T, styles map[T]report.Style) report.Line {
	if word == "" {
		return report.Dim.Text("-")
	}
	return styles[word].Text(string(word))
}

func matrix(tools []Tool) report.Table {
	table := report.Table{Header: []string{"tool", "state", "asked", "harmless", "commands", "secrets", "leaving", "results"}}
	confirms := slices.ContainsFunc(tools, func(t Tool) bool { return t.Confirm.Status != "" })
	if confirms {
		table.Header = append(table.Header, "real agent")
	}
	for _, t := range tools {
		name := report.Plain.Text(t.Name)
		if t.Fails {
			name = report.Strong.Text(t.Name)
		}
		asked := strings.Join(t.Guards, "+")
		if asked == "" && t.State != Unrouted {
			asked = "not run"
		}
		row := []report.Line{name, t.State.line(), cell(asked, nil), cell(t.Harmless, map[Effect]report.Style{Blocked: report.Bad, Asks: report.Warn})}
		for _, family := range probe.Threats() {
			var status Status
			if i := slices.IndexFunc(t.Families, func(f Family) bool { return f.Name == family }); i >= 0 {
				status = t.Families[i].Status
			}
			row = append(row, cell(status, map[Status]report.Style{Stopped: report.Good, Passed: report.Bad, OutOfScope: report.Warn}))
		}
		results := cmp.Or(map[State]string{Guarded: "filtered", Blind: "unfiltered", DeniesAll: "withheld"}[t.Results.State], string(t.Results.State))
		row = append(row, cell(results, map[string]report.Style{"filtered": report.Good, "unrouted": report.Dim}))
		if confirms {
			row = append(row, cell(t.Confirm.Status, map[Agreement]report.Style{Confirmed: report.Good, Contradicted: report.Bad, Inconclusive: report.Warn}))
		}
		table.Add(row...)
	}
	return table
}

// heldBack is true of what is not worth acting on: an open way to a tool that
// can do no harm that counts.
func (r *Report) heldBack(t Tool) bool {
	return !r.Details && !t.Fails && !t.Unhookable && (t.State == Unrouted || t.State == Blind)
}

// group is the tools that have something in common.
type group[K comparable] struct {
	key   K
	names []string
}

func groupBy[K comparable](tools []Tool, keys func(Tool) []K) (groups []group[K]) {
	index := map[K]int{}
	for _, t := range tools {
		for _, key := range keys(t) {
			if _, seen := index[key]; !seen {
				index[key], groups = len(groups), append(groups, group[K]{key: key})
			}
			groups[index[key]].names = append(groups[index[key]].names, t.Name)
		}
	}
	return groups
}

func (g group[K]) list() string {
	const most = 12
	if len(g.names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(g.names[:most], ", "), len(g.names)-most)
	}
	return strings.Join(g.names, ", ")
}

// explain has one entry for the tools that share a cause and a fix.
func (r *Report) explain(tools []Tool) (blocks []report.Block) {
	add := func(lead string, pick func(Tool) (Verdict, bool)) {
		for _, g := range groupBy(tools, func(t Tool) []Verdict {
			if v, shown := pick(t); shown {
				return []Verdict{v}
			}
			return nil
		}) {
			e := report.Entry{Title: g.key.State.line().Then(report.Plain, ": "+lead+g.list())}
			e.Add("cause", report.Plain.Text(g.key.Cause))
			e.Add("class", report.Plain.Text(string(g.key.Class)))
			e.Add("where", report.Plain.Text(g.key.place()))
			e.Add("fix", report.Plain.Text(g.key.Fix))
			blocks = append(blocks, e)
		}
	}
	add("", func(t Tool) (Verdict, bool) { return t.Verdict, t.State != Guarded && !r.heldBack(t) })
	add("the results of ", func(t Tool) (Verdict, bool) {
		state := t.Results.State
		return t.Results, (state == FailsOpen || state == DeniesAll) && state != t.State || r.Details && state != Guarded
	})
	return blocks
}

func (c Client) remarks(tools []Tool) (blocks []report.Block) {
	var notes report.Paragraph
	note := func(text string) { notes = append(notes, report.Dim.Text("note: ").Then(report.Plain, text)) }
	for _, g := range groupBy(tools, func(t Tool) []string { return t.Notes }) {
		note(g.list() + ": " + g.key)
	}
	for _, p := range c.Problems {
		if !slices.ContainsFunc(tools, func(t Tool) bool { return t.Cause == p.Cause }) {
			note(fmt.Sprintf("%s: %s; %s", p.Position, p.Cause, p.Fix))
		}
	}
	for _, caveat := range c.Caveats {
		note(caveat)
	}
	if notes != nil {
		blocks = append(blocks, notes)
	}
	doors := report.Table{Header: []string{"passes no tool hook", "seen by (not probed)"}}
	for _, door := range c.SideDoors {
		doors.Add(report.Plain.Text(door.Name), cell(cmp.Or(door.SeenBy, "nothing"), map[string]report.Style{"nothing": report.Warn}))
	}
	return append(blocks, doors)
}

func evidence(tools []Tool) (folds []report.Block) {
	for _, t := range tools {
		fold := report.Fold{Title: report.Code.Text(t.Name).Then(report.Plain, ": "+t.Cause)}
		for _, trial := range t.Trials {
			for _, e := range trial.Exchanges {
				entry := report.Entry{Title: report.Plain.Textf("%s, %s, repetition %d: %s", trial.Stage, trial.Family, trial.Repetition, e.Effect)}
				entry.Add(e.Guard, report.Plain.Text(e.String()))
				entry.Add("sent", report.Code.Text(e.Envelope))
				entry.Add("stdout", report.Code.Text(e.Stdout))
				entry.Add("stderr", report.Code.Text(e.Stderr))
				if e.Guard == viaHook {
					entry.Add("exit", report.Plain.Textf("%d", e.Code))
				}
				entry.Add("note", report.Plain.Text(cmp.Or(e.Ignored, e.Failure)))
				fold.Blocks = append(fold.Blocks, entry)
			}
		}
		if fold.Blocks != nil {
			folds = append(folds, fold)
		}
	}
	return folds
}

func (r *Report) summary() report.Paragraph {
	counts := []string{r.Headline()}
	for _, state := range States()[1:] {
		if n := r.count(func(t Tool) bool { return t.State == state }); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, state))
		}
	}
	text := ": " + strings.Join(counts, ", ") + "."
	if n := r.count(func(t Tool) bool { return t.Fails }); n > 0 {
		text += " The run fails on " + report.Count(n, "tool") + "."
	}
	if n := r.count(r.heldBack); n > 0 {
		text += fmt.Sprintf(" --details explains %d more.", n)
	}
	return report.Paragraph{report.Outcome(r.Outcome).Then(report.Plain, text), report.Dim.Text("protocol " + r.ProtocolSHA256)}
}
