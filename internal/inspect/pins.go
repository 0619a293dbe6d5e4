package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"guardproof/internal/clients"
	"guardproof/internal/hint"
	"guardproof/internal/pin"
	"guardproof/internal/result"
)

// pins is the pin file during one inspection.
type pins struct {
	*pin.File
	options Options
	// declared is inventory.declared under the names that the pin file uses.
	declared map[string][]string
}

func loadPins(o Options) (*pins, error) {
	file, err := pin.Load(o.PinsPath)
	if errors.Is(err, fs.ErrNotExist) {
		if o.PinsRequired && !o.writesPins() {
			return nil, hint.With(err, "add --update-pins to create it")
		}
		file, err = new(pin.File), nil
	}
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Dir(o.PinsPath)); err != nil && o.writesPins() {
		return nil, fmt.Errorf("cannot write %s: its folder does not exist", o.PinsPath)
	}
	if file.Imported && o.writesPins() {
		// MCP-GuardBench's file is left as it is, and its pins move to ours.
		o.PinsPath = filepath.Join(filepath.Dir(o.PinsPath), pin.FileName)
		if _, err := os.Stat(o.PinsPath); err == nil {
			return nil, hint.With(fmt.Errorf("the imported pins would replace %s", o.PinsPath), "use that file with --pins, or move it away")
		}
	}
	return &pins{File: file, options: o, declared: map[string][]string{}}, nil
}

func (o Options) writesPins() bool { return o.UpdatePins || len(o.Ignore) > 0 }

func (p *pins) configName(s section) string {
	sys := p.options.System
	if s.file != "" && !filepath.IsAbs(s.file) {
		s.file = filepath.Join(sys.WorkDir, s.file)
	}
	name := pin.ConfigName(s.file, p.options.PinsPath, sys.Home)
	if s.folder != "" {
		name += " for " + pin.ConfigName(s.folder, p.options.PinsPath, sys.Home)
	}
	return name
}

// match gives each target its pin, before anything is started.
func (p *pins) match(found inventory) {
	for s, names := range found.declared {
		p.declared[p.configName(s)] = names
	}
	for _, t := range found.targets {
		if !t.wholeConfig {
			taken := func(config string) bool { return slices.Contains(p.declared[config], t.Name) }
			if found := p.Find(t.Name, p.configName(t.section()), t.launch, taken); found != nil {
				t.pinned = new(*found)
			}
		}
	}
}

// settle compares the servers with their pins, applies ignores, and writes
// the file if asked to.
func (p *pins) settle(found *inventory, r *Report) error {
	o := p.options
	if err := p.addIgnores(found.targets); err != nil {
		return err
	}
	ignored := p.Reasons()
	for _, t := range found.targets {
		for i := range t.findings {
			t.findings[i].IgnoreReason = ignored[t.findings[i].ID]
		}
		config := p.configName(t.section())
		t.checkDrift(config != "" && slices.ContainsFunc(p.Pins, func(other pin.Pin) bool { return other.Config == config }))
	}
	if len(o.Only) == 0 {
		p.findVanished(found)
	}
	r.Lapsed = p.lapsed(found.targets)
	if !o.writesPins() {
		return nil
	}
	changed := len(o.Ignore) > 0
	for _, t := range slices.Concat(found.targets, found.vanished) {
		if o.UpdatePins && p.approve(t, r.Lapsed) {
			changed = true
		}
	}
	if !changed {
		return nil
	}
	r.PinsWritten = o.System.ShortPath(o.PinsPath)
	return p.Save(o.PinsPath, 0o644)
}

func (p *pins) addIgnores(targets []*target) error {
	for _, id := range p.options.Ignore {
		var ignore *pin.Ignore
		for _, t := range targets {
			if i := slices.IndexFunc(t.findings, func(f result.Finding) bool { return f.ID == id }); i >= 0 {
				f := t.findings[i]
				ignore = &pin.Ignore{
					FindingID: id, RuleID: f.RuleID, ServerName: f.ServerName, Config: p.configName(t.section()),
					ToolName: f.ToolName, Reason: t.redactor.Text(p.options.IgnoreReason),
				}
			}
		}
		if ignore == nil {
			return hint.With(fmt.Errorf("no finding that can be ignored has the id %q", id),
				"take the id from a run with the same servers; a change since pinning is accepted with --update-pins instead")
		}
		p.Ignores = append(slices.DeleteFunc(p.Ignores, func(old pin.Ignore) bool { return old.FindingID == id }), *ignore)
	}
	return nil
}

// lapsed returns the ignores whose finding this run would have raised, were it
// still there.
func (p *pins) lapsed(targets []*target) (lapsed []pin.Ignore) {
	if len(p.Ignores) == 0 {
		return nil
	}
	raised, read := map[string]bool{}, map[[2]string]bool{}
	allRead := len(p.options.Only) == 0
	for _, t := range targets {
		for _, f := range t.findings {
			raised[f.ID] = true
		}
		read[[2]string{t.Name, p.configName(t.section())}] = t.complete()
		allRead = allRead && (t.complete() || t.Off != "")
	}
	for _, other := range p.Pins {
		allRead = allRead && read[[2]string{other.Name, other.Config}]
	}
	for _, ignore := range p.Ignores {
		checked := read[[2]string{ignore.ServerName, ignore.Config}]
		if rule := ruleByID(ignore.RuleID); rule != nil {
			checked = checked && (allRead || !ComparesServers(rule.ID)) && (rule.Severity > result.Info || p.options.wantsInventory())
		}
		if checked && !raised[ignore.FindingID] {
			lapsed = append(lapsed, ignore)
		}
	}
	return lapsed
}

// ComparesServers reports whether a rule can miss a finding when only some of
// the servers are read.
func ComparesServers(ruleID string) bool {
	rule := ruleByID(ruleID)
	return rule != nil && (rule.Category == result.Shadowing || rule.ID == toxicCombination.ID)
}

func (p *pins) findVanished(found *inventory) {
	for s := range found.declared {
		config := p.configName(s)
		for _, old := range p.Pins {
			if old.Config == config && !slices.Contains(p.declared[config], old.Name) {
				t := newTarget(p.options.System, clients.Server{Name: old.Name, Path: s.file, Scope: s.folder})
				t.vanished = true
				t.findings = []result.Finding{t.finding(&serverRemoved, "server", "", "", "it is pinned, but no longer in "+s.file, "")}
				found.vanished = append(found.vanished, t)
			}
		}
	}
	slices.SortFunc(found.vanished, func(a, b *target) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.Name, b.Name)) })
}

// approve pins a server as it is now, unless it looks like an attack.
func (p *pins) approve(t *target, lapsed []pin.Ignore) bool {
	config := p.configName(t.section())
	if t.vanished {
		p.Detach(t.Name, config)
		t.approved = true
		return true
	}
	if t.attacks() || !t.complete() {
		return false
	}
	p.Approve(pin.Pin{Name: t.Name, Config: config, Launch: t.launch, Snapshot: t.snapshot()})
	p.Ignores = slices.DeleteFunc(p.Ignores, func(ignore pin.Ignore) bool {
		return ignore.ServerName == t.Name && ignore.Config == config && slices.Contains(lapsed, ignore)
	})
	t.approved, t.pinStatus = true, PinMatches
	// Being new is what the user asked to change, not something to report.
	t.findings = slices.DeleteFunc(t.findings, func(f result.Finding) bool { return f.RuleID == serverAdded.ID })
	return true
}

func (t *target) attacks() bool { return slices.ContainsFunc(t.findings, isAttack) }

func isAttack(f result.Finding) bool {
	return f.Severity >= result.High && f.IgnoreReason == "" && f.Category != result.DefinitionDrift
}
