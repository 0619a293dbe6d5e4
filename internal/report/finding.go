package report

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"guardproof/internal/result"
)

// Severity returns a severity's name in its colour.
func Severity(s result.Severity) Line {
	switch {
	case s >= result.High:
		return Bad.Text(s.String())
	case s == result.Medium:
		return Warn.Text(s.String())
	}
	return Dim.Text(s.String())
}

// FindingEntry shows a finding: what, where, the evidence and what to do.
func FindingEntry(f result.Finding) Entry {
	e := Entry{Title: Severity(f.Severity).Then(Plain, " ").Then(Code, f.RuleID).Then(Plain, ": "+f.Summary)}
	where := Plain.Text(Place(f))
	if f.File != "" {
		where = where.Then(Dim, fmt.Sprintf(" (%s:%d)", f.File, max(f.Line, 1)))
	}
	e.Add("where", where)
	e.Add("found", Evidence(f))
	e.Add("reads", Plain.Text(f.Unmasked))
	e.Add("note", Plain.Text(f.Note))
	AddDiff(&e, f.Diff)
	e.Add("fix", Plain.Text(f.Remediation))
	if f.Category != result.DefinitionDrift { // a change is approved, not ignored
		e.Add("id", Dim.Text(f.ID))
	}
	return e
}

// Evidence quotes a finding, with the offending part marked.
func Evidence(f result.Finding) Line {
	to := min(max(f.Span[1], 0), len(f.Evidence)) // a stored finding may have been edited
	from := min(max(f.Span[0], 0), to)
	return Plain.Text(f.Evidence[:from]).Then(Marked, f.Evidence[from:to]).Then(Plain, f.Evidence[to:])
}

// Place names what a finding is about.
func Place(f result.Finding) string {
	place := f.ServerName
	switch {
	case f.ToolName != "":
		place += ", " + f.Subject + " " + f.ToolName
	case f.Subject != "server":
		place += ", " + f.Subject
	}
	if f.Location != "" {
		place += ", at " + f.Location
	}
	return place
}

// AddDiff adds a field for each changed value.
func AddDiff(e *Entry, diffs []result.FieldDiff) {
	for _, d := range diffs {
		line := WordDiff(d.Before, d.After)
		if d.Location != "" {
			line = append(Dim.Text(d.Location+": "), line...)
		}
		e.Add("diff", line)
	}
}

// WordDiff marks the words that differ, and shortens long unchanged stretches.
func WordDiff(before, after string) Line {
	old, now := strings.Fields(before), strings.Fields(after)
	var line Line
	add := func(style Style, words []string) {
		const context = 8
		if style == Plain && len(words) > 2*context+4 {
			words = append(append(words[:context:context], "..."), words[len(words)-context:]...)
		}
		if len(words) > 0 && len(line) > 0 {
			line = append(line, Span{Text: " "})
		}
		if len(words) > 0 {
			line = append(line, Span{Text: strings.Join(words, " "), Style: style})
		}
	}
	at := 0
	for _, d := range lcs.DiffLines(old, now) {
		add(Plain, old[at:d.Start])
		add(Removed, old[d.Start:d.End])
		add(Added, now[d.ReplStart:d.ReplEnd])
		at = d.End
	}
	add(Plain, old[at:])
	return line
}

// Outcome returns a run's outcome in its colour.
func Outcome(o result.Outcome) Line {
	return map[result.Outcome]Style{result.OK: Good, result.Failed: Bad, result.Incomplete: Warn}[o].Text(string(o))
}
