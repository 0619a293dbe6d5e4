package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/report"
	"guardproof/internal/result"
)

func (r *Report) Document() report.Document {
	return report.Document{Title: "guardproof inspect", Blocks: append(r.Body(), r.closing())}
}

// Body lays out the servers, what went unchecked and what was found.
func (r *Report) Body() []report.Block {
	var doc report.Document
	if len(r.Servers) == 0 {
		places := report.Paragraph{report.Warn.Text("No MCP servers were found in:")}
		for _, path := range r.Searched {
			places = append(places, report.Plain.Text("  ").Then(report.Code, path))
		}
		doc.Add(places, report.Paragraph{report.Plain.Text("Name a config file, or try one server with ").Then(report.Code, "guardproof inspect -- COMMAND")})
	} else {
		doc.Add(r.serverTable())
	}
	for _, s := range r.Servers {
		if s.Status != StatusOK && !s.Disabled {
			doc.Add(s.problem())
		}
	}
	minor := report.Table{Header: []string{"severity", "rule", "where", "found"}}
	for _, f := range r.Findings {
		if f.Severity >= result.Medium || f.Category == result.DefinitionDrift || r.Settings.Details && f.Severity > result.Info {
			doc.Add(report.FindingEntry(f))
		} else {
			minor.Add(report.Severity(f.Severity), report.Code.Text(f.RuleID), report.Plain.Text(report.Place(f)), report.Plain.Text(brief(f)))
		}
	}
	if minor.Rows != nil {
		doc.Add(minor)
	}
	if ignores := r.ignores(); ignores != nil {
		doc.Add(ignores)
	}
	return doc.Blocks
}

func brief(f result.Finding) string {
	text := cmp.Or(f.Evidence[f.Span[0]:f.Span[1]], f.Evidence)
	if f.Category == result.Shadowing {
		text = f.Note
	}
	if runes := []rune(text); len(runes) > 140 {
		return string(runes[:137]) + "..."
	}
	return text
}

func (r *Report) serverTable() report.Table {
	table := report.Table{Header: []string{"server", "status", "tools", "can", "findings", "pin"}}
	severalFiles := slices.ContainsFunc(r.Servers, func(s Server) bool { return s.File != r.Servers[0].File })
	if severalFiles {
		table.Header = append(table.Header, "from")
	}
	for _, s := range r.Servers {
		status, tools, findings := report.Good.Text("ok"), strconv.Itoa(s.ToolCount), report.Plain.Text("none")
		if s.Status != StatusOK {
			status, tools, findings = report.Warn.Text(string(s.Status)), "-", report.Plain.Text("-")
		}
		if s.Guarded {
			status = status.Then(report.Plain, ", guarded")
		}
		if s.Disabled {
			status = report.Dim.Text("off")
		}
		if s.FindingCount > 0 {
			findings = slices.Concat(report.Plain.Textf("%d (", s.FindingCount), report.Severity(s.Worst), report.Plain.Text(")"))
		}
		row := []report.Line{
			report.Strong.Text(s.Name), status, report.Plain.Text(tools),
			report.Plain.Text(cmp.Or(strings.Join(s.Capabilities, " "), "-")), findings, r.pinCell(s),
		}
		if severalFiles {
			row = append(row, report.Dim.Text(s.File))
		}
		table.Add(row...)
	}
	return table
}

func (r *Report) pinCell(s Server) report.Line {
	switch {
	case s.Approved:
		return report.Good.Text("approved")
	case r.Settings.UpdatePins && s.Status == StatusOK:
		return report.Bad.Text("refused")
	case s.PinStatus == PinMatches:
		return report.Good.Text("matches")
	case s.PinStatus == PinDrifted:
		return report.Bad.Text("CHANGED")
	}
	return report.Dim.Text(strings.ReplaceAll(string(s.PinStatus), "_", " "))
}

func (s Server) problem() report.Entry {
	e := report.Entry{Title: report.Warn.Text(string(s.Status)).Then(report.Plain, " ").Then(report.Strong, s.Name).Then(report.Plain, ": "+s.Error)}
	if s.File != "" {
		e.Add("where", report.Plain.Textf("%s:%d", s.File, max(s.Line, 1)))
	}
	for _, line := range s.Launch {
		e.Add("launch", report.Code.Text(line))
	}
	for line := range strings.SplitSeq(s.Output, "\n") {
		e.Add("output", report.Plain.Text(line))
	}
	e.Add("hint", report.Plain.Text(s.Hint))
	return e
}

func (r *Report) ignores() (lines report.Paragraph) {
	for _, f := range r.Ignored {
		lines = append(lines, report.Dim.Textf("Ignored: %s on %s: %s", f.RuleID, report.Place(f), f.IgnoreReason))
	}
	for _, ignore := range r.Lapsed {
		lines = append(lines, report.Warn.Textf("Lapsed: the ignore of %s on %s %s, as what it covered has changed.", ignore.RuleID, ignore.ServerName, ignore.ToolName))
	}
	return lines
}

func (r *Report) closing() report.Paragraph {
	o := r.Settings
	read, unread, tools, unpinned, refused := 0, 0, 0, false, false
	for _, s := range r.Servers {
		tools += s.ToolCount
		if s.Status == StatusOK {
			read++
			unpinned, refused = unpinned || s.PinStatus == PinNone, refused || o.UpdatePins && !s.Approved
		} else if !s.Disabled {
			unread++
		}
	}
	summary := fmt.Sprintf(": %s in %s with %s", report.Count(len(r.Findings), "finding"), report.Count(read, "server"), report.Count(tools, "tool"))
	if unread > 0 {
		summary += fmt.Sprintf("; %d not checked", unread)
	}
	if r.Hidden > 0 {
		summary += fmt.Sprintf("; %d below %s not shown", r.Hidden, o.MinSeverity)
	}
	lines := report.Paragraph{report.Outcome(r.Outcome).Then(report.Plain, summary+".")}
	advise := func(when bool, before, code, after string) {
		if when {
			lines = append(lines, report.Plain.Text(before).Then(report.Code, code).Then(report.Plain, after))
		}
	}
	attacks := slices.ContainsFunc(r.Findings, isAttack)
	advise(r.PinsWritten != "", "Wrote ", r.PinsWritten, ", which is safe to commit.")
	advise(refused, "A server with a high finding is not pinned by ", "--update-pins", ".")
	advise(attacks, "To set a false alarm aside, add ", `--ignore ID --reason "..."`, ".")
	advise(unpinned && !attacks && !o.UpdatePins, "To be told of any later change, pin what you have reviewed with ", "--update-pins", ".")
	advise(read > 0 && !o.Details && !attacks, "Loose schemas and risky capabilities are listed by ", "--details", ".")
	if o.Discover {
		lines = append(lines, report.Dim.Text("Account connectors, and servers that editor extensions register, are in no file and were not checked."))
	}
	return lines
}
