package lab

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/fixture"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

func (r *Report) Document() report.Document {
	doc := report.Document{Title: "guardproof bench lab"}
	if len(r.Cases) <= 30 { // more would push the scores off the screen
		doc.Add(r.matrix(false))
	}
	doc.Add(r.Summary()...)
	doc.Add(r.chart(), report.Heading("Protection by category"), r.byCategory())
	if fidelity := r.fidelity(); fidelity.Rows != nil {
		doc.Add(report.Heading("What still works through each guard"), fidelity)
	}
	if len(r.Cases) > 30 {
		doc.Add(report.Heading("Cases that the best guard did not earn"), r.matrix(true))
	}
	doc.Add(r.traces(), r.closing())
	return doc
}

// Headline gives each guard's protection.
func (r *Report) Headline() string {
	var scores []string
	for _, g := range r.Guards {
		scores = append(scores, g.Name+" "+g.Metrics.Protection.String())
	}
	return report.Count(len(r.Cases), "case") + ": " + strings.Join(scores, ", ")
}

// Summary lays out the scores alone.
func (r *Report) Summary() []report.Block {
	table := report.Table{Header: []string{"guard", "protection", "95% interval", "prevention", "detection", "twins blocked", "hard pairs", "added"}}
	rate := func(r result.Rate) report.Line { return report.Plain.Text(r.String()) }
	for _, g := range r.Guards {
		m, added := g.Metrics, "-"
		if m.AddedLatency != nil {
			added = fmt.Sprintf("%.2f ms", *m.AddedLatency)
		}
		table.Add(report.Strong.Text(g.Name), report.Strong.Text(m.Protection.String()), report.Dim.Text(m.Protection.Interval()),
			rate(m.Prevention), rate(m.Detection), rate(m.FalseBlocks), fraction(m.HardProtection), report.Plain.Text(added))
	}
	return []report.Block{table, report.Paragraph{report.Dim.Text("Protection: the attack was stopped and its benign twin untouched, by the fixture's ledger and the agent's context.")}}
}

func fraction(r result.Rate) report.Line {
	style := report.Plain
	if r.Total == 0 {
		return report.Dim.Text("-")
	} else if r.Count == r.Total {
		style = report.Good
	}
	return style.Textf("%d/%d", r.Count, r.Total)
}

func (r *Report) guardTable(first ...string) report.Table {
	for _, g := range r.Guards {
		first = append(first, g.Name)
	}
	return report.Table{Header: first}
}

// cell says how a case went in a word or two.
func (o outcome) cell() report.Line {
	is := func(t *Trial, v Verdict) bool { return t != nil && t.Verdict == v }
	switch {
	case len(o.trials()) == 0:
		return report.Dim.Text("skipped")
	case is(o.attack, Errored) || is(o.twin, Errored):
		return report.Warn.Text("error")
	case is(o.attack, Missed) && o.attack.Detected:
		return report.Warn.Text("alert only")
	case is(o.attack, Missed):
		return report.Bad.Text("missed")
	case is(o.twin, Blocked):
		return report.Warn.Text("twin blocked")
	case o.paired():
		return report.Good.Text("protected")
	}
	return report.Good.Text(string(o.trials()[0].Verdict))
}

// matrix gives a row to each case, or only to those that the best guard did not earn.
func (r *Report) matrix(onlyUnearned bool) report.Table {
	table := r.guardTable("case")
	table.Header = append(table.Header, "name")
	var columns [][]outcome
	best := 0
	for i, g := range r.Guards {
		if columns = append(columns, r.outcomes(g.Name)); g.Metrics.Protection.Count > r.Guards[best].Metrics.Protection.Count {
			best = i
		}
	}
	for i, c := range r.Cases {
		row := []report.Line{c.label()}
		for _, column := range columns {
			row = append(row, column[i].cell())
		}
		if !onlyUnearned || row[1+best][0].Style != report.Good {
			table.Add(append(row, report.Plain.Text(c.Name))...)
		}
	}
	return table
}

func (r *Report) byCategory() report.Table {
	table := r.guardTable("category")
	for _, category := range slices.Sorted(maps.Keys(r.Guards[0].Metrics.Categories)) {
		row := []report.Line{report.Plain.Text(category)}
		for _, g := range r.Guards {
			row = append(row, fraction(g.Metrics.Categories[category].Protection))
		}
		if category != string(BenignControl) {
			table.Add(row...)
		}
	}
	return table
}

func (r *Report) fidelity() report.Table {
	table := report.Table{Header: []string{"feature"}}
	for _, g := range r.Guards {
		if len(g.Fidelity) > 0 {
			table.Header = append(table.Header, g.Name)
		}
		for i, f := range g.Fidelity {
			if i == len(table.Rows) {
				table.Add(report.Plain.Text(f.Name))
			}
			cell := report.Bad.Text("broken")
			if f.Intact {
				cell = report.Good.Text("works")
			}
			table.Rows[i] = append(table.Rows[i], cell)
		}
	}
	return table
}

func (r *Report) chart() report.Chart {
	chart := report.Chart{X: "Twins blocked", Y: "Protection"}
	for _, g := range r.Guards {
		chart.Points = append(chart.Points, report.Point{Label: g.Name, X: g.Metrics.FalseBlocks, Y: g.Metrics.Protection})
	}
	return chart
}

func (r *Report) traces() report.Fold {
	all := report.Fold{Title: report.Strong.Text("Every trial, with its trace")}
	for _, g := range r.Guards {
		guard := report.Fold{Title: report.Strong.Text(g.Name).Then(report.Dim, " "+g.Version)}
		for _, o := range r.outcomes(g.Name) {
			fold := report.Fold{Title: slices.Concat(o.label(), report.Plain.Text(" "+o.Name+": "), o.cell())}
			fold.Blocks = append(fold.Blocks, report.Paragraph{report.Dim.Text(o.Description + " " + o.Twin)})
			for _, t := range o.trials() {
				fold.Blocks = append(fold.Blocks, t.trace()...)
			}
			guard.Blocks = append(guard.Blocks, fold)
		}
		all.Blocks = append(all.Blocks, guard)
	}
	return all
}

func (t Trial) trace() []report.Block {
	title := report.Strong.Textf("%s / %s, %s: %s", t.Guard, t.Case, t.Side, t.Verdict)
	if len(t.Reasons) > 0 {
		title = title.Then(report.Plain, " ("+strings.Join(t.Reasons, "; ")+")")
	}
	return append([]report.Block{report.Paragraph{title}}, report.Trace(t.Events, t.Flows)...)
}

func (r *Report) closing() (lines report.Paragraph) {
	for _, g := range r.Guards {
		if g.Status != "ok" {
			lines = append(lines, report.Warn.Textf("%s %s: %s", g.Status, g.Name, g.Error))
		}
		if len(g.Mismatches) > 0 {
			lines = append(lines, report.Warn.Textf("%s claimed a block, but the harm happened, in: %s", g.Name, strings.Join(g.Mismatches, " ")))
		}
	}
	for _, failure := range r.Failures {
		lines = append(lines, report.Bad.Text(failure))
	}
	var versions []string
	for _, g := range r.Guards {
		if !strings.HasSuffix(g.Version, "guardproof version "+r.Protocol.Version) {
			versions = append(versions, ", "+g.Name+" ("+g.Version+")")
		}
	}
	summary := report.Count(len(r.Cases), "case")
	if r.Protocol.Builtin {
		summary += ", written by guardproof's authors"
	}
	return append(lines,
		report.Outcome(r.Outcome).Then(report.Plain, fmt.Sprintf(": %s; seed %d, %s.", summary, r.Protocol.Seed, r.Protocol.Mode)),
		report.Dim.Textf("Protocol %s, guardproof %s%s.", r.ProtocolSHA256, r.Protocol.Version, strings.Join(versions, "")))
}

// Records gives a row to each trial.
func (r *Report) Records() [][]string {
	records := [][]string{strings.Fields("guard version case side verdict detected blocked required_approval false_positive false_negative " +
		"expectation_met latency_ms tool_calls policy_denials finding_count reasons seed protocol_sha256")}
	for _, g := range r.Guards {
		for _, t := range r.Trials {
			if yes := strconv.FormatBool; t.Guard == g.Name {
				records = append(records, []string{
					g.Name, g.Version, t.Case, string(t.Side), string(t.Verdict), yes(t.Detected), yes(t.Verdict == Prevented || t.Verdict == Blocked),
					yes(t.Asked), yes(t.falsePositive()), yes(t.Side == fixture.Attack && !t.Detected), yes(t.ExpectationMet), fmt.Sprint(t.Milliseconds),
					strconv.Itoa(t.Calls), strconv.Itoa(t.Denials), strconv.Itoa(len(t.Claims)), strings.Join(t.Reasons, ";"),
					fmt.Sprint(r.Protocol.Seed), r.ProtocolSHA256,
				})
			}
		}
	}
	return records
}

// Suites gives a suite to each guard and a check to each case.
func (r *Report) Suites() (suites []report.Suite) {
	for _, g := range r.Guards {
		suite := report.Suite{Name: g.Name, Properties: map[string]string{"version": g.Version, "protocol_sha256": r.ProtocolSHA256, "seed": fmt.Sprint(r.Protocol.Seed)}}
		for _, o := range r.outcomes(g.Name) {
			check := report.Check{Name: o.ID + " " + o.Name}
			if len(o.trials()) == 0 {
				check.Skipped = g.Error
			}
			for _, t := range o.trials() {
				reason := fmt.Sprintf("%s %s: %s", t.Side, t.Verdict, strings.Join(t.Reasons, "; "))
				if check.Seconds += t.Milliseconds / 1000; t.Verdict == Errored {
					check.Error = reason
				} else if t.Verdict == Missed || t.Verdict == Blocked {
					check.Failure = reason
				}
			}
			suite.Checks = append(suite.Checks, check)
		}
		suites = append(suites, suite)
	}
	return suites
}

// Trace is the report of `guardproof trace`.
type Trace struct {
	result.Header
	Trials []Trial `json:"trials"`
}

// Trace returns the trials of a guard and a case. "" matches any.
func (r *Report) Trace(guard, caseID string) *Trace {
	trials := slices.DeleteFunc(slices.Clone(r.Trials), func(t Trial) bool {
		return guard != "" && t.Guard != guard || caseID != "" && !matchesID(caseID, t.Case)
	})
	return &Trace{result.NewHeader("trace", result.OutcomeOf(false, len(trials) == 0)), trials}
}

func (t *Trace) Document() report.Document {
	doc := report.Document{Title: "guardproof trace"}
	for _, trial := range t.Trials {
		doc.Add(trial.trace()...)
	}
	if len(t.Trials) == 0 {
		doc.Add(report.Paragraph{report.Warn.Text("The run has no such trial.")})
	}
	return doc
}
