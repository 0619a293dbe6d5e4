package inspect

import (
	"strings"

	"guardproof/internal/detect"
	"guardproof/internal/mcp"
	"guardproof/internal/pin"
	"guardproof/internal/result"
)

// snapshot is taken once, after the server has been read.
func (t *target) snapshot() pin.Snapshot {
	if t.taken == nil {
		listing, scope := t.listing, pin.Whole
		if t.origin == toolFile {
			listing, scope = mcp.Listing{Tools: listing.Tools}, pin.ToolsOnly
		}
		t.taken = new(pin.Take(listing, t.redactor.Pinned))
		t.taken.Scope = scope
	}
	return *t.taken
}

// checkDrift reports every difference from the server's pin. configPinned says
// that other servers of its config have pins, so that being new is a change.
func (t *target) checkDrift(configPinned bool) {
	if t.pinned == nil {
		t.pinStatus = PinNone
		if configPinned && t.complete() && !t.attacks() { // an attack already explains the missing pin
			t.findings = append(t.findings, t.finding(&serverAdded, "server", "", "", t.commandLine(), ""))
		}
		return
	}
	var drift []result.Finding
	if part := t.launchChange(); part != "" && t.Off == "" {
		f := t.finding(&launchChanged, "config", "", "", strings.Join(t.describeLaunch(), "; "), t.launch.Command+t.launch.Settings)
		f.Note = "its " + part + " changed"
		drift = append(drift, f)
	}
	if t.origin == toolFile || t.listing.Revision != "" {
		drift = append(drift, t.definitionDrift()...)
	}
	switch {
	case len(drift) > 0:
		t.pinStatus = PinDrifted
	case t.complete():
		t.pinStatus = PinMatches
	default:
		t.pinStatus = PinNotChecked
	}
	t.findings = append(t.findings, drift...)
}

func (t *target) definitionDrift() (drift []result.Finding) {
	changes := pin.Compare(t.pinned.Snapshot, t.snapshot())
	if len(changes) == 0 {
		return nil
	}
	attacks := map[[2]string][]result.Finding{}
	for _, f := range t.findings {
		if key := [2]string{f.Subject, f.ToolName}; f.Severity >= result.Medium && f.IgnoreReason == "" {
			attacks[key] = append(attacks[key], f)
		}
	}
	scope := scopeOf(t.definitions())
	for _, change := range changes {
		if change.Type == pin.Removed && !t.complete() {
			continue // it may be on a page that was not read
		}
		rule := map[pin.ChangeType]*result.Rule{pin.Changed: &definitionChanged, pin.Added: &definitionAdded, pin.Removed: &definitionRemoved}[change.Type]
		severity, reasons := change.Severity, change.Reasons
		if worst, rules := newAttacks(scope, change, attacks[[2]string{change.Subject, change.Name}]); rules != nil {
			severity, reasons = max(severity, worst, result.High), append(reasons, "it now raises "+strings.Join(rules, ", "))
		}
		f := t.finding(rule, change.Subject, change.Name, "", strings.Join(reasons, "; "), pin.Digest(change.After))
		f.Severity = severity
		for _, d := range change.Diff {
			f.Diff = append(f.Diff, result.FieldDiff{Location: t.redactor.Text(d.Location), Before: t.redactor.Text(d.Before), After: t.redactor.Text(d.After)})
		}
		drift = append(drift, f)
	}
	return drift
}

// newAttacks returns the rules that a definition raises now but its pin does not.
func newAttacks(scope *detect.Scope, change pin.Change, now []result.Finding) (worst result.Severity, rules []string) {
	if len(now) == 0 {
		return 0, nil
	}
	known := map[string]bool{}
	old := definition{subject: change.Subject, name: change.Name, value: change.Before}
	matches, _ := scope.Scan(old.forDetector()) // an added definition has no past to scan
	for _, m := range matches {
		known[m.RuleID] = known[m.RuleID] || m.Severity >= result.Medium
	}
	for _, f := range now {
		if !known[f.RuleID] {
			known[f.RuleID], worst, rules = true, max(worst, f.Severity), append(rules, f.RuleID)
		}
	}
	return worst, rules
}
