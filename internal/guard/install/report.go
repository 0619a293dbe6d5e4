package install

import (
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

// Kind is what a step is about.
type Kind string

const (
	KindServer Kind = "server"
	KindHook   Kind = "hook"
	KindFilter Kind = "filter" // Claude Code's shell prefix
	KindConfig Kind = "config" // a file, or a part of one, that was not understood
)

// Action is what a step does.
type Action string

const (
	Wrap       Action = "wrap"
	Repair     Action = "repair" // points a wrapper or hook at the binary's new place
	Unwrap     Action = "unwrap"
	Add        Action = "add"
	Remove     Action = "remove"
	Keep       Action = "keep" // it is as it should be
	LeaveAlone Action = "leave_alone"
)

// Step is one thing that the plan does, or will not do.
type Step struct {
	Kind    Kind     `json:"kind"`
	Name    string   `json:"name"`
	Path    string   `json:"path"`
	Line    int      `json:"line,omitzero"`
	Clients []string `json:"clients"`
	Action  Action   `json:"action"`
	Reason  string   `json:"reason,omitempty"` // why it is left alone
}

func (s *Step) leaveAlone(why error) { s.Action, s.Reason = LeaveAlone, why.Error() }

// Note is something in a client's settings that bears on the hook.
type Note struct {
	Client string `json:"client"`
	Path   string `json:"path"`
	Line   int    `json:"line,omitzero"`
	Text   string `json:"text"`
	// Disables is set when it keeps the hook or the filter from running.
	Disables bool `json:"disables"`
}

// File is the edit to one file.
type File struct {
	Path    string `json:"path"`
	Shared  bool   `json:"shared"` // it is a project's
	Diff    string `json:"diff"`
	Removed bool   `json:"removed,omitzero"` // install had created it
	Written bool   `json:"written"`
	Backup  string `json:"backup,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Report is the result of `guard install` and `guard uninstall`.
type Report struct {
	result.Header
	DryRun bool   `json:"dry_run"`
	Steps  []Step `json:"steps"`
	Files  []File `json:"files"`
	Notes  []Note `json:"notes"`
	// Previewed leaves the diffs out of the document, as the user has just seen them.
	Previewed bool `json:"-"`
}

const kindInstall, kindUninstall = "guard install", "guard uninstall"

// Report says what has been done. It is incomplete while anything is left
// alone, switched off or, unless this is a dry run, unwritten.
func (p *Plan) Report(dryRun bool) *Report {
	r := &Report{DryRun: dryRun, Steps: p.steps, Notes: p.notes}
	kind, incomplete := kindUninstall, r.count(LeaveAlone) > 0 || r.disabled()
	if !p.options.Uninstall {
		kind, incomplete = kindInstall, incomplete || len(p.steps) == 0
	}
	for _, edit := range p.edits {
		file := File{Path: edit.path, Shared: edit.shared, Diff: edit.diff, Removed: edit.removes != nothing, Written: edit.written, Backup: edit.backup}
		if edit.err != nil {
			file.Error = edit.err.Error()
		}
		r.Files, incomplete = append(r.Files, file), incomplete || !dryRun && !file.Written
	}
	r.Header = result.NewHeader(kind, result.OutcomeOf(false, incomplete))
	return r
}

func (r *Report) disabled() bool {
	return slices.ContainsFunc(r.Notes, func(n Note) bool { return n.Disables })
}

func (r *Report) count(action Action) (n int) {
	for _, step := range r.Steps {
		if step.Action == action {
			n++
		}
	}
	return n
}

// Preview shows the diffs, and what becomes of each server and hook.
func (r *Report) Preview() report.Document {
	doc := report.Document{Title: "guardproof " + r.Kind}
	for _, file := range r.Files {
		doc.Add(report.Diff(file.Diff))
		if file.Shared && r.Kind == kindInstall {
			doc.Add(report.Paragraph{report.Warn.Text(
				"This is a project's file. If it is shared, everyone who uses it will need guardproof too, under the name or path above.")})
		}
	}
	table := report.Table{Header: []string{"action", "name", "file"}}
	var left []report.Block
	for _, step := range r.Steps {
		place := clients.Position{Path: step.Path, Line: step.Line}.String()
		if step.Action != LeaveAlone {
			table.Add(report.Good.Text(string(step.Action)), report.Strong.Text(step.Name), report.Plain.Text(place))
			continue
		}
		entry := report.Entry{Title: report.Warn.Text("left alone: ").Then(report.Strong, strings.TrimLeft(step.Name+" ", " ")).Then(report.Plain, "("+place+")")}
		entry.Add("why", report.Plain.Text(step.Reason))
		left = append(left, entry)
	}
	if len(table.Rows) > 0 {
		doc.Add(table)
	}
	doc.Add(left...)
	for _, note := range r.Notes {
		entry := report.Entry{Title: report.Warn.Text(note.Client+": ").Then(report.Plain, note.Text)}
		if note.Path != "" {
			entry.Add("file", report.Plain.Text(clients.Position{Path: note.Path, Line: note.Line}.String()))
		}
		doc.Add(entry)
	}
	return doc
}

func (r *Report) Document() report.Document {
	doc := r.Preview()
	if r.Previewed {
		doc.Blocks = nil
	}
	for _, file := range r.Files {
		if file.Written {
			entry := report.Entry{Title: report.Plain.Text("wrote " + file.Path)}
			if file.Removed {
				entry.Title = report.Plain.Text("removed " + file.Path)
			}
			if file.Backup != "" {
				entry.Add("backup", report.Code.Text(file.Backup))
			}
			doc.Add(entry)
		} else if file.Error != "" {
			doc.Add(report.Entry{Title: report.Bad.Text("did not write " + file.Path), Fields: []report.Field{{Label: "why", Value: report.Plain.Text(file.Error)}}})
		}
	}
	doc.Add(report.Paragraph{report.Outcome(r.Outcome).Then(report.Plain, ": "+r.summary())})
	return doc
}

func (r *Report) summary() string {
	written := len(slices.DeleteFunc(slices.Clone(r.Files), func(f File) bool { return !f.Written }))
	left := ""
	if n := r.count(LeaveAlone); n > 0 {
		left = fmt.Sprintf(", %d left alone", n)
	}
	if r.disabled() {
		left += ", but a setting switches the guard off"
	}
	switch {
	case len(r.Steps) == 0 && r.Kind == kindInstall:
		return "found no server or client to guard"
	case len(r.Files) == 0:
		return "nothing to change" + left
	case r.DryRun:
		return "would change " + report.Count(len(r.Files), "file") + left
	case written > 0:
		return "changed " + report.Count(written, "file") + left + "; restart the clients"
	case r.Files[0].Error != "":
		return "changed nothing" + left
	}
	return "changed nothing" + left + "; --yes makes these changes"
}
