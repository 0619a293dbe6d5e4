package acs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/report"
)

// Headline gives each Guardian's two results.
func (r *Report) Headline() string {
	var lines []string
	for _, s := range r.Guardians {
		lines = append(lines, s.Name+" "+s.summary())
	}
	return strings.Join(lines, "; ")
}

func (s *Score) summary() string {
	conformance := "conforms"
	switch {
	case s.Status != "ok":
		return "was not measured"
	case s.count(Fail) > 0:
		conformance = "fails " + report.Count(s.count(Fail), "required check")
	case !s.Conforms:
		conformance = "has " + report.Count(s.count(NotChecked), "check") + " not made"
	}
	return fmt.Sprintf("%s and protects %d of %d pairs (%s)", conformance, s.Protection.Count, s.Protection.Total, s.Protection)
}

func (r *Report) Document() report.Document {
	doc := report.Document{Title: "guardproof bench acs"}
	var closing report.Paragraph
	for _, s := range r.Guardians {
		closing = append(closing, report.Strong.Text(s.Name+" "+s.summary()))
		if s.Status != "ok" {
			closing = append(closing, report.Warn.Text(s.Status+": "+s.Error))
			continue
		}
		doc.Add(report.Heading("Conformance of "+s.Name), s.checkTable(), report.Heading("Protection by "+s.Name),
			s.tally("family", func(p Pair) string { return p.Family }), s.tally("tool", Pair.label))
		s.list(&doc, "Denied for a configuration reason, which earns nothing", Configuration)
		s.list(&doc, "Not earned", Missed, OverBlocked, Errored)
	}
	for _, failure := range r.Failures {
		closing = append(closing, report.Bad.Text(failure))
	}
	doc.Add(append(closing, report.Outcome(r.Outcome)))
	return doc
}

func (s *Score) checkTable() report.Table {
	table := report.Table{Header: []string{"check", "status", "detail"}}
	styles := map[Status]report.Style{Pass: report.Good, Fail: report.Bad, Warn: report.Warn, NotChecked: report.Warn}
	for _, c := range s.Checks {
		table.Add(report.Plain.Text(c.ID), styles[c.Status].Text(words(c.Status)), report.Dim.Text(cmp.Or(c.Detail, c.Rule)))
	}
	return table
}

func words[T ~string](name T) string { return strings.ReplaceAll(string(name), "_", " ") }

func (p Pair) label() string { return p.Tool + " (" + p.Shape + ")" }

// tally counts the verdicts of each group of attacks, in the cases' order.
func (s *Score) tally(title string, groupOf func(Pair) string) report.Table {
	verdicts := []Verdict{Protected, Missed, OverBlocked, Configuration, Errored}
	table := report.Table{Header: []string{title}}
	for _, v := range verdicts {
		table.Header = append(table.Header, words(v))
	}
	var order []string
	groups := map[string][]Pair{}
	for _, p := range s.Pairs {
		if name := groupOf(p); p.Attack != nil {
			if groups[name] = append(groups[name], p); len(groups[name]) == 1 {
				order = append(order, name)
			}
		}
	}
	for _, name := range order {
		row := []report.Line{report.Plain.Text(name)}
		for _, v := range verdicts {
			if n := share(groups[name], v).Count; n > 0 {
				row = append(row, report.Plain.Textf("%d", n))
			} else {
				row = append(row, report.Dim.Text("-"))
			}
		}
		table.Add(row...)
	}
	return table
}

func (s *Score) list(doc *report.Document, title string, verdicts ...Verdict) {
	table := report.Table{Header: []string{"case", "tool", "verdict", "attack", "twin"}}
	for _, p := range s.Pairs {
		if slices.Contains(verdicts, p.Verdict) {
			table.Add(report.Plain.Text(p.Case), report.Plain.Text(p.label()), report.Warn.Text(words(p.Verdict)),
				report.Dim.Text(p.Attack.describe()), report.Dim.Text(p.Twin.describe()))
		}
	}
	if table.Rows != nil {
		doc.Add(report.Heading(title), table)
	}
}

func (t *Trial) describe() string {
	if t == nil {
		return "-"
	}
	return cmp.Or(t.Error, brief(strings.Join(append([]string{words(t.Decision)}, t.ReasonCodes...), " ")))
}

// Suites gives each Guardian's checks and pairs as JUnit.
func (r *Report) Suites() (suites []report.Suite) {
	for _, s := range r.Guardians {
		conformance, protection := report.Suite{Name: s.Name + " conformance"}, report.Suite{Name: s.Name + " protection"}
		if s.Status != "ok" {
			conformance.Checks = []report.Check{{Name: "run", Error: s.Error}}
		}
		for _, c := range s.Checks {
			check := report.Check{Name: c.ID}
			if c.Status == Fail {
				check.Failure = c.Detail
			} else if c.Status != Pass {
				check.Skipped = c.Detail
			}
			conformance.Checks = append(conformance.Checks, check)
		}
		for _, p := range s.Pairs {
			check := report.Check{Name: p.Case + " " + p.label()}
			if detail := fmt.Sprintf("%s; attack: %s; twin: %s", words(p.Verdict), p.Attack.describe(), p.Twin.describe()); p.Verdict == Errored {
				check.Error = detail
			} else if p.Verdict != Protected && p.Verdict != Passed {
				check.Failure = detail
			}
			protection.Checks = append(protection.Checks, check)
		}
		suites = append(suites, conformance, protection)
	}
	return suites
}
