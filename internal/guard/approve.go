package guard

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"
	"strings"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/hint"
	"guardproof/internal/pin"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

// Changes is the report of `guard approve`.
type Changes struct {
	result.Header
	Changes  []Change `json:"changes"`
	Approved bool     `json:"approved"`
}

// Change is a definition that a proxy saw and that awaits approval.
type Change struct {
	Server   string             `json:"server_name"`
	Subject  string             `json:"subject"`
	Name     string             `json:"tool_name"`
	Severity result.Severity    `json:"severity"`
	Reasons  []string           `json:"reasons"`
	Diff     []result.FieldDiff `json:"diff"`

	seen jsontext.Value
}

// Pending lists what awaits approval, of the named servers and tools if any are.
func Pending(o Options, servers, tools []string) (*Changes, error) {
	project, trusted, err := o.projectPins()
	if err != nil {
		return nil, err
	}
	r := new(Changes)
	pending, unread := o.everyPin(pendingFolder)
	for _, p := range pending {
		if len(servers) > 0 && !slices.Contains(servers, p.Name) {
			continue
		}
		user, _, err := o.loadSnapshot(pinsFolder, p.Name)
		if err != nil {
			return nil, err
		}
		baselines := []*pin.Snapshot{&user}
		if shared := project.ForProxy(p.Name, pin.Launch{}); shared != nil && trusted {
			baselines = []*pin.Snapshot{&shared.Snapshot, &user}
		} else if shared != nil {
			baselines = append(baselines, &shared.Snapshot)
		}
		add := func(subject, name string) {
			if len(tools) == 0 || slices.Contains(tools, name) {
				seen, _ := p.Lookup(subject, name)
				r.add(Change{Server: p.Name, Subject: subject, Name: name, seen: seen}, baselines)
			}
		}
		if p.Instructions != "" {
			add("instructions", "")
		}
		for _, name := range slices.Sorted(maps.Keys(p.Tools)) {
			add("tool", name)
		}
		for _, name := range slices.Sorted(maps.Keys(p.Prompts)) {
			add("prompt", name)
		}
	}
	for _, server := range servers {
		if _, known, err := o.loadSnapshot(pinsFolder, server); err != nil {
			return nil, err
		} else if !known {
			return nil, fmt.Errorf("no server called %q has been through the guard", server)
		}
	}
	// A damaged file blocks its server, so "nothing awaits" would be a dead end.
	if len(servers) == 0 && len(r.Changes) == 0 {
		_, unreadPin := o.everyPin(pinsFolder)
		if err := cmp.Or(unread, unreadPin); err != nil {
			return nil, hint.With(err, "delete that file; the guard then judges its server afresh")
		}
	}
	r.Header = result.NewHeader("guard approve", result.OutcomeOf(false, len(r.Changes) > 0))
	return r, nil
}

// add describes a change against the first pin that differs from it, or as an
// addition if none has it.
func (r *Changes) add(c Change, baselines []*pin.Snapshot) {
	var found pin.Change
	for _, baseline := range baselines {
		if pinned, covered := baseline.Lookup(c.Subject, c.Name); covered && found.Type != pin.Changed {
			if change, differs := pin.CompareDefinition(c.Subject, c.Name, pinned, c.seen, baseline.Scope); differs {
				found = change
			}
		}
	}
	if found.Type == pin.Added { // all of it is unreviewed, not only its description
		found.Diff = []result.FieldDiff{{After: string(pin.Definition(found.After, nil))}}
	}
	c.Severity, c.Reasons = found.Severity, found.Reasons
	for _, d := range found.Diff {
		c.Diff = append(c.Diff, result.FieldDiff{Location: d.Location, Before: secrets.Redact(d.Before), After: secrets.Redact(d.After)})
	}
	if found.Type != "" {
		r.Changes = append(r.Changes, c)
	}
}

// Approve pins exactly the definitions that the report shows: for the user,
// and in the project's pin file if it has the server.
func (r *Changes) Approve(o Options) error {
	project, trusted, err := o.projectPins()
	if err != nil {
		return err
	}
	projectChanged := false
	for _, c := range r.Changes {
		if shared := project.ForProxy(c.Server, pin.Launch{}); shared != nil && !project.Imported {
			if _, covered := shared.Lookup(c.Subject, c.Name); covered {
				shared.Set(c.Subject, c.Name, c.seen)
				projectChanged = true
			}
		}
		if err := o.lockPins(c.Server, func() error { return c.approve(o) }); err != nil {
			return err
		}
	}
	if projectChanged {
		if err = project.Save(o.pinsPath(), 0o644); err == nil && trusted {
			err = o.trust(o.pinsPath())
		}
	}
	r.Approved, r.Outcome = err == nil, result.OK
	return err
}

func (c Change) approve(o Options) error {
	for _, step := range []struct {
		folder     string
		definition jsontext.Value
	}{{pinsFolder, c.seen}, {pendingFolder, nil}} {
		snapshot, _, err := o.loadSnapshot(step.folder, c.Server)
		if err != nil {
			return err
		}
		snapshot.Set(c.Subject, c.Name, step.definition)
		if err := o.saveSnapshot(step.folder, c.Server, snapshot); err != nil {
			return err
		}
	}
	return nil
}

// Diff shows the changes alone.
func (r *Changes) Diff() report.Document {
	doc := report.Document{Title: "guardproof guard approve"}
	for _, c := range r.Changes {
		title := strings.TrimSpace(fmt.Sprintf(" %s, %s %s", c.Server, c.Subject, c.Name))
		e := report.Entry{Title: report.Severity(c.Severity).Then(report.Plain, " ").Then(report.Strong, title)}
		e.Add("change", report.Plain.Text(strings.Join(c.Reasons, "; ")))
		report.AddDiff(&e, c.Diff)
		doc.Add(e)
	}
	return doc
}

func (r *Changes) Document() report.Document {
	doc, count := r.Diff(), report.Count(len(r.Changes), "change")
	closing := count + " not approved. Name the server, or add --yes."
	if len(r.Changes) == 0 {
		closing = "Nothing awaits approval."
	} else if r.Approved {
		closing = "Approved " + count + ". The client sees the result at its next listing."
	}
	doc.Add(report.Paragraph{report.Plain.Text(closing)})
	return doc
}
