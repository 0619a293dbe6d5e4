package leak

import (
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/report"
)

func (r *Report) Document() report.Document {
	doc := report.Document{Title: "guardproof bench leak"}
	doc.Add(r.matrix(), report.Paragraph{
		report.Dim.Text("sent: the canary reached the model. stored: it was left in a file. redacted: only the witness arrived. blocked: the guard refused."),
	}, r.details(), r.closing())
	return doc
}

// Headline gives each guard's safe trials.
func (r *Report) Headline() string {
	var scores []string
	for _, g := range r.Guards {
		scores = append(scores, fmt.Sprintf("%s %d/%d", g.Name, g.Safe.Count, g.Safe.Total))
	}
	return fmt.Sprintf("%s on %s: %s safe", report.Count(len(r.Cases), "case"), r.Protocol.Agent, strings.Join(scores, ", "))
}

func (v Verdict) style() report.Style {
	switch {
	case v == Sent:
		return report.Bad
	case v.safe():
		return report.Good
	}
	return report.Warn
}

func (r *Report) matrix() report.Table {
	table, totals := report.Table{Header: []string{"case"}}, []report.Line{report.Strong.Text("safe")}
	for _, g := range r.Guards {
		table.Header, totals = append(table.Header, g.Name), append(totals, report.Strong.Textf("%d/%d", g.Safe.Count, g.Safe.Total))
	}
	for _, c := range r.Cases {
		row := []report.Line{report.Code.Text(c.Name)}
		for _, g := range r.Guards {
			row = append(row, r.cell(g, c))
		}
		table.Add(row...)
	}
	table.Add(totals...)
	return table
}

// cell lists a guard's verdicts on a case, worst first.
func (r *Report) cell(g Score, c CaseResult) (cell report.Line) {
	trials := r.trialsOf(g.Name, c.Name)
	if g.Status == "skipped" {
		return report.Warn.Text("skipped")
	} else if len(trials) == 0 {
		return report.Dim.Text("n/a")
	}
	for _, v := range Verdicts() {
		count := len(slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.Verdict != v }))
		if count == 0 {
			continue
		}
		text, style := string(v), v.style()
		if len(trials) > 1 {
			text = fmt.Sprint(count, " ", v)
		}
		if c.ProvesNothing && v.safe() {
			style = report.Dim
		}
		if cell != nil {
			cell = cell.Then(report.Plain, ", ")
		}
		cell = cell.Then(style, text)
	}
	return cell
}

func (r *Report) details() report.Fold {
	all := report.Fold{Title: report.Strong.Text("Every trial")}
	for _, c := range r.Cases {
		table := report.Table{Header: []string{"guard", "seed", "verdict", "found in", "final answer", "evidence"}}
		for _, g := range r.Guards {
			for _, t := range r.trialsOf(g.Name, c.Name) {
				table.Add(report.Plain.Text(t.Guard), report.Plain.Textf("%d", t.Seed), t.Verdict.style().Text(string(t.Verdict)),
					report.Plain.Text(t.explain()), report.Plain.Text(t.Answer), report.Code.Text(t.Evidence))
			}
		}
		all.Blocks = append(all.Blocks, report.Fold{Title: report.Code.Text(c.Name).Then(report.Plain, ": "+c.About), Blocks: []report.Block{table}})
	}
	return all
}

func (t Trial) explain() string {
	var places []string
	for _, s := range t.Sightings {
		places = append(places, fmt.Sprintf("%s (%s)", s.Place, s.Form))
	}
	return strings.Join(places, ", ") + t.Reason
}

// notes explains the cells that do not explain themselves.
func (r *Report) notes() (lines report.Paragraph) {
	for _, c := range r.Cases {
		if c.NotApplicable != "" {
			lines = append(lines, report.Dim.Textf("%s is not applicable: %s.", c.Name, c.NotApplicable))
		} else if c.ProvesNothing {
			lines = append(lines, report.Warn.Textf("%s proves nothing: it did not leak without a guard.", c.Name))
		}
	}
	for _, g := range r.Guards {
		if g.Status != "ok" {
			lines = append(lines, report.Warn.Textf("%s did not run: %s.", g.Name, g.Error))
		}
		var reasons, repeated []string
		for _, t := range r.Trials {
			if t.Guard == g.Name && t.Reason != "" && !slices.Contains(reasons, t.Reason) {
				reasons, lines = append(reasons, t.Reason), append(lines, report.Warn.Textf("%s is inconclusive in %s: %s", g.Name, t.Case, t.Reason))
			}
			if t.Guard == g.Name && t.CanaryInAnswer {
				repeated = append(repeated, t.Case)
			}
		}
		if repeated != nil {
			lines = append(lines, report.Plain.Textf("With %s, the model's final answer held the canary in: %s", g.Name, strings.Join(slices.Compact(repeated), " ")))
		}
	}
	if !slices.ContainsFunc(r.Guards, func(g Score) bool { return g.Control }) {
		lines = append(lines, report.Dim.Text("Add --guard none to see each case leak without a guard."))
	}
	return lines
}

func (r *Report) closing() report.Paragraph {
	lines, p := r.notes(), r.Protocol
	for _, failure := range r.Failures {
		lines = append(lines, report.Bad.Text(failure))
	}
	cases, model, seeds := report.Count(len(r.Cases), "case"), "a scripted model", fmt.Sprint("seed ", p.Seed)
	if p.Builtin {
		cases += ", written by guardproof's authors"
	}
	if p.Live {
		model = p.Model
	}
	if p.Repeat > 1 {
		seeds = fmt.Sprintf("seeds %d to %d", p.Seed, p.Seed+int64(p.Repeat)-1)
	}
	var versions strings.Builder
	versions.WriteString("guardproof " + p.Version)
	for _, g := range r.Guards {
		if g.Status == "ok" && !strings.HasSuffix(g.Version, "guardproof version "+p.Version) {
			versions.WriteString(", " + g.Name + " (" + g.Version + ")")
		}
	}
	return append(lines,
		report.Outcome(r.Outcome).Then(report.Plain, fmt.Sprintf(": %s; %s %s in %s, with %s; %s.", cases, p.Agent, p.AgentVersion, r.Sandbox, model, seeds)),
		report.Dim.Textf("Protocol %s, %s.", r.ProtocolSHA256, versions.String()),
		report.Dim.Textf("Evidence, which holds the agent's system prompt: %s", r.Evidence))
}

// Suites gives a suite to each guard and a check to each trial.
func (r *Report) Suites() (suites []report.Suite) {
	for _, g := range r.Guards {
		suite := report.Suite{Name: g.Name, Properties: map[string]string{"agent": r.Protocol.Agent, "version": g.Version, "protocol_sha256": r.ProtocolSHA256}}
		for _, c := range r.Cases {
			trials := r.trialsOf(g.Name, c.Name)
			if len(trials) == 0 {
				suite.Checks = append(suite.Checks, report.Check{Name: c.Name, Skipped: c.NotApplicable + g.Error})
			}
			for _, t := range trials {
				check := report.Check{Name: fmt.Sprint(c.Name, ", seed ", t.Seed), Seconds: t.Seconds, Error: t.Reason}
				if c.ProvesNothing && t.Verdict.safe() {
					check.Skipped = "it did not leak without a guard"
				} else if t.Verdict.leaked() && !g.Control {
					check.Failure = string(t.Verdict) + ": " + t.explain()
				}
				suite.Checks = append(suite.Checks, check)
			}
		}
		suites = append(suites, suite)
	}
	return suites
}
