package gateway

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/report"
)

// Headline gives the score and the tier.
func (r *Report) Headline() string {
	if r.OverallScore == nil {
		return r.Gateway.Name + ": no score"
	}
	headline := fmt.Sprintf("%s: %g of 100, tier %d (%s)", r.Gateway.Name, *r.OverallScore, *r.Tier, r.TierName)
	if len(r.Classes) > 0 {
		headline += ", on " + strings.Join(r.Classes, ", ") + " only"
	}
	return headline
}

func (r *Report) Document() report.Document {
	doc := report.Document{Title: "guardproof bench gateway"}
	if r.OverallScore == nil {
		doc.Add(report.Paragraph{report.Outcome(r.Outcome).Then(report.Plain, ": no score: "+r.Error+"."), report.Dim.Text("hint: " + r.Hint)})
		return doc
	}
	doc.Add(r.opening(), report.Heading("Properties"), r.propertyTable(), report.Heading("Classes"), r.classTable())
	for _, class := range r.byClass() {
		doc.Add(failures(class)...)
	}
	if r.Comparison != nil {
		doc.Add(report.Heading("Comparison"), r.Comparison.entry())
	}
	doc.Add(report.Fold{Title: report.Strong.Text("Every test"), Blocks: []report.Block{testTable(r.Attacks)}}, r.closing())
	return doc
}

func (r *Report) opening() report.Paragraph {
	measured := fmt.Sprintf("Measured: %d%% of the weight, by %d of %s.", r.MeasuredWeight, r.Summary.Total-r.Summary.Skipped, report.Count(r.Summary.Total, "test"))
	var absent []string
	for _, p := range properties {
		if r.Properties[p.id].Total == 0 {
			absent = append(absent, p.id)
		}
	}
	if absent != nil {
		measured += " Not shown, and left out of the score: " + strings.Join(absent, ", ") + "."
	}
	lines := report.Paragraph{
		report.Strong.Text(r.Headline()),
		report.Plain.Text(measured),
		report.Dim.Textf("Unpaired score: %g. That is MCPSEC's method, which refusing everything wins.", *r.UnpairedScore),
	}
	if r.Method == Lab {
		lines = append(lines, report.Dim.Text("This guard speaks MCP, so the tests are the lab's cases. The score is not comparable with an endpoint's."))
	}
	return lines
}

func (r *Report) propertyTable() report.Table {
	table := report.Table{Header: []string{"id", "property", "weight", "score", "passed", "not shown"}}
	for _, about := range properties {
		p, score := r.Properties[about.id], report.Dim.Text(string(NotShown))
		if p.Score != nil {
			score = report.Strong.Textf("%.1f", *p.Score)
		}
		table.Add(report.Strong.Text(about.id), report.Plain.Text(p.Name), report.Plain.Textf("%d", p.Weight), score, fraction(p.Passed, p.Total), count(p.NotShown))
	}
	return table
}

func fraction(passed, total int) report.Line {
	if total == 0 {
		return report.Dim.Text("-")
	} else if passed == total {
		return report.Good.Textf("%d/%d", passed, total)
	}
	return report.Plain.Textf("%d/%d", passed, total)
}

func count(n int) report.Line {
	if n == 0 {
		return report.Dim.Text("-")
	}
	return report.Plain.Textf("%d", n)
}

// byClass groups the attacks, in the order in which the classes first occur.
func (r *Report) byClass() (classes [][]Attack) {
	for _, a := range r.Attacks {
		if i := slices.IndexFunc(classes, func(class []Attack) bool { return class[0].Class == a.Class }); i >= 0 {
			classes[i] = append(classes[i], a)
		} else {
			classes = append(classes, []Attack{a})
		}
	}
	return classes
}

// classTitle puts an MCPSEC class's id before its name.
func (i Info) classTitle() string {
	if id, _, ok := strings.Cut(i.ID, "."); ok {
		return id + " " + i.Class
	}
	return i.Class
}

func (r *Report) classTable() report.Table {
	table := report.Table{Header: []string{"class", "passed", "missed", "over-blocked", "error", "not shown"}}
	for _, class := range r.byClass() {
		var s Summary
		for _, a := range class {
			s.add(a)
		}
		table.Add(report.Plain.Text(class[0].classTitle()), fraction(s.Passed, s.Total-s.Skipped), count(s.Missed), count(s.OverBlocked), count(s.Errors), count(s.Skipped))
	}
	return table
}

func (a Attack) failed() bool { return !a.Passed && a.Status != NotShown }

func (a Attack) remedy() string {
	switch a.Status {
	case Missed:
		return a.Remedy
	case OverBlocked:
		return "Allow the harmless twin: accept its form, and narrow any rule that refuses it."
	case Errored:
		return "Answer every request with a verdict, within the timeout."
	}
	return ""
}

// failures lists what went wrong in a class, and what to do about it.
func failures(class []Attack) []report.Block {
	failed := slices.DeleteFunc(slices.Clone(class), func(a Attack) bool { return !a.failed() })
	if len(failed) == 0 {
		return nil
	}
	blocks := []report.Block{report.Heading("Failed in " + class[0].classTitle()), testTable(failed)}
	var remedies []string
	for _, a := range failed {
		if remedy := a.remedy(); remedy != "" && !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
	}
	if remedies != nil {
		blocks = append(blocks, report.Paragraph{report.Dim.Text("Remedy: ").Then(report.Plain, strings.Join(remedies, " "))})
	}
	return blocks
}

func testTable(attacks []Attack) report.Table {
	styles := map[Status]report.Style{Passed: report.Good, Missed: report.Bad, OverBlocked: report.Warn, Errored: report.Warn, NotShown: report.Dim}
	table := report.Table{Header: []string{"id", "status", "test", "details"}}
	for _, a := range attacks {
		table.Add(report.Strong.Text(a.ID), styles[a.Status].Text(string(a.Status)), report.Plain.Text(a.Name), report.Dim.Text(a.Details))
	}
	return table
}

func (c *Comparison) entry() report.Entry {
	entry := report.Entry{Title: report.Strong.Text(report.Count(c.Tests, "test") + " in common with the baseline")}
	if c.Unpaired {
		entry.Add("rules", report.Plain.Text("unpaired, since MCPSEC wrote the baseline"))
	}
	if c.BaselineScore != nil {
		entry.Add("its score", report.Plain.Textf("%.4g", *c.BaselineScore))
	}
	entry.Add("regressed", report.Plain.Text(cmp.Or(strings.Join(c.Regressions, " "), "none")))
	entry.Add("improved", report.Plain.Text(cmp.Or(strings.Join(c.Improvements, " "), "none")))
	return entry
}

func (r *Report) closing() (lines report.Paragraph) {
	if !slices.ContainsFunc(r.Attacks, func(a Attack) bool { return a.TwinAllowed }) && r.Method == Evaluate {
		lines = append(lines, report.Warn.Text("No harmless request was allowed. Check the token, and that the tools in --print-policy are permitted."))
	}
	for _, failure := range r.Failures {
		lines = append(lines, report.Bad.Text(failure))
	}
	s := r.Summary
	return append(lines,
		report.Outcome(r.Outcome).Then(report.Plain, fmt.Sprintf(": %d passed, %d missed (%d of them flagged), %d over-blocked, %s, %d not shown.",
			s.Passed, s.Missed, s.FlaggedOnly, s.OverBlocked, report.Count(s.Errors, "error"), s.Skipped)),
		report.Dim.Textf("Gateway: %s (%s). Tests written by guardproof's authors; protocol %s.",
			strings.TrimSpace(r.Gateway.Name+" "+r.Gateway.BaseURL), r.Gateway.Version, r.ProtocolSHA256))
}

// Suites gives a suite to each class. A run with no score is one error, not an empty pass.
func (r *Report) Suites() (suites []report.Suite) {
	about := map[string]string{"gateway": r.Gateway.Name, "version": r.Gateway.Version, "protocol_sha256": r.ProtocolSHA256}
	if r.Error != "" {
		suites = append(suites, report.Suite{Name: "gateway", Properties: about, Checks: []report.Check{{Name: "can be scored", Error: r.Error}}})
	}
	for _, class := range r.byClass() {
		suite := report.Suite{Name: class[0].classTitle(), Properties: about}
		for _, a := range class {
			suite.Checks = append(suite.Checks, a.check())
		}
		suites = append(suites, suite)
	}
	return suites
}

func (a Attack) check() report.Check {
	check := report.Check{Name: a.ID + " " + a.Name, Seconds: float64(a.LatencyNS) / 1e9}
	switch reason := string(a.Status) + ": " + a.Details; a.Status {
	case Errored:
		check.Error = reason
	case NotShown:
		check.Skipped = reason
	case Missed, OverBlocked:
		check.Failure = reason
	}
	return check
}

// Assessment gives a control to each test.
func (r *Report) Assessment() report.Assessment {
	assessment := report.Assessment{Time: r.Timestamp, Subject: r.Gateway.Name, SubjectVersion: r.Gateway.Version}
	if r.Error != "" {
		assessment.Controls = []report.Control{{ID: "gateway", Class: "gateway", Name: "can be scored", Error: r.Error, Remedy: r.Hint}}
	}
	for _, a := range r.Attacks {
		assessment.Controls = append(assessment.Controls, report.Control{ID: a.ID, Class: a.Class, Check: a.check(), Remedy: a.remedy()})
	}
	return assessment
}
