package inspect

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"guardproof/internal/capability"
	"guardproof/internal/detect"
	"guardproof/internal/hint"
	"guardproof/internal/pin"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// definition is one thing that a server advertises, while it is being judged.
type definition struct {
	target   *target
	subject  string
	name     string
	value    rawjson.Value
	digest   string // made when the first finding needs it
	can      capability.Set
	findings []result.Finding
	err      error
}

func (t *target) definitions() (all []definition) {
	l := t.listing
	// Tools come first, so that their indexes are those of the listing.
	for _, list := range []struct {
		subject string
		values  []rawjson.Value
	}{
		{"tool", l.Tools}, {"prompt", l.Prompts}, {"resource", l.Resources}, {"template", l.Templates},
	} {
		all = slices.Grow(all, len(list.values))
		for i, v := range list.values {
			name := cmp.Or(v.Get("name").Text(), v.Get("uri").Text())
			if name == "" {
				name = fmt.Sprintf("#%d", i+1)
			}
			all = append(all, definition{target: t, subject: list.subject, name: name, value: v})
		}
	}
	if l.Instructions.Exists() {
		all = append(all, definition{target: t, subject: "instructions", value: l.Instructions})
	}
	if l.Info.Exists() {
		all = append(all, definition{target: t, subject: "server", value: l.Info})
	}
	return all
}

func (d *definition) forDetector() detect.Definition {
	kind := detect.Kind(d.subject)
	if d.subject == "server" {
		kind = detect.Instructions
	}
	return detect.Definition{Kind: kind, Name: d.name, JSON: d.value.Raw()}
}

func scopeOf(all []definition) *detect.Scope {
	siblings := make([]detect.Definition, len(all))
	for i := range all {
		siblings[i] = all[i].forDetector()
	}
	return detect.NewScope(siblings)
}

// checkListing judges every definition that was read, even of a server that
// then failed.
func (t *target) checkListing(inventory bool) {
	all := t.definitions()
	scope := scopeOf(all)
	uses := make(map[[2]string]int, len(all))
	serious := 0
	for batch := range slices.Chunk(all, 4096) {
		if serious > maxFindings {
			t.Err = cmp.Or(t.Err, hint.With(fmt.Errorf("has more than the limit of %d findings", maxFindings), "the rest of what it advertises has not been checked"))
			return
		}
		inParallel(batch, func(d *definition) { d.check(scope, inventory) })
		for i := range batch {
			d := &batch[i]
			if key := [2]string{d.subject, d.name}; d.isCalledByName() {
				if uses[key]++; uses[key] == 2 {
					d.report(&duplicateName, "/name", d.name)
				}
			}
			if d.subject == "tool" {
				t.can = append(t.can, d.can)
			}
			for _, f := range d.findings {
				if f.Severity >= result.Medium {
					serious++
				}
			}
			t.findings, t.Err = append(t.findings, d.findings...), cmp.Or(t.Err, d.err)
		}
	}
}

func inParallel(all []definition, check func(*definition)) {
	var wg sync.WaitGroup
	for share := range slices.Chunk(all, len(all)/runtime.GOMAXPROCS(0)+1) {
		wg.Go(func() {
			for i := range share {
				check(&share[i])
			}
		})
	}
	wg.Wait()
}

func (d *definition) isCalledByName() bool { return d.subject == "tool" || d.subject == "prompt" }

func (d *definition) check(scope *detect.Scope, inventory bool) {
	if d.isCalledByName() && d.value.Get("name").Text() == "" {
		d.err = hint.With(fmt.Errorf("%s %s has no name", d.subject, d.name), "it breaks the protocol, and clients may refuse the whole list")
	}
	d.checkText(scope)
	d.checkForm()
	if d.subject == "tool" {
		d.can = capability.Of(d.value)
		d.checkTool(d.can, inventory)
	}
}

func (d *definition) checkText(scope *detect.Scope) {
	matches, err := scope.Scan(d.forDetector())
	if err != nil {
		d.err = fmt.Errorf("%s %.80q could not be checked: %w", d.subject, d.target.redactor.Text(d.name), err)
	}
	// One finding stands for all of a rule's matches in one string.
	slices.SortStableFunc(matches, func(a, b detect.Match) int { return cmp.Compare(b.Severity, a.Severity) })
	reported := map[[2]string]bool{}
	for _, m := range matches {
		if key := [2]string{m.RuleID, m.Pointer}; !reported[key] {
			reported[key] = true
			d.reportMatch(m)
		}
	}
}

func (d *definition) reportMatch(m detect.Match) {
	r := d.target.redactor
	f := d.report(ruleByID(m.RuleID), m.Pointer, "")
	end := min(m.End, m.Start+maxEvidence)
	from, to := max(min(m.SentenceStart, m.Start), m.Start-maxEvidence), min(max(m.SentenceEnd, end), end+maxEvidence)
	f.Evidence, f.Span = r.Excerpt(m.Text, from, m.Start, end, to)
	f.Severity, f.Unmasked, f.Note = m.Severity, clip(r.Text(m.Unmasked)), clip(r.Text(m.Note))
	if len(m.Via) > 0 {
		f.Note = strings.TrimSuffix("masked as "+strings.Join(m.Via, ", ")+"; "+f.Note, "; ")
	}
	if f.Evidence != m.Text[from:to] {
		f.Unmasked, f.Note = "", "" // either may repeat a piece of the secret in a form that cannot be recognised
	}
}

// report adds a finding, and returns it for the caller to complete.
func (d *definition) report(rule *result.Rule, location, evidence string) *result.Finding {
	t := d.target
	if d.digest == "" {
		cleaned, _ := rawjson.ParseLoose(pin.Definition(d.value, t.redactor.Pinned))
		d.digest = pin.Digest(cleaned)
	}
	f := t.finding(rule, d.subject, d.name, location, evidence, d.digest)
	if t.origin == toolFile {
		offset, _ := d.value.Span()
		newlines, _ := slices.BinarySearch(t.newlines(), offset)
		f.Line = newlines + 1
	}
	d.findings = append(d.findings, f)
	return &d.findings[len(d.findings)-1]
}

// finding places a rule's finding. digest stands for what was judged, so that
// the finding's id changes when that does.
func (t *target) finding(rule *result.Rule, subject, name, location, evidence, digest string) result.Finding {
	f := rule.Finding()
	f.ServerName, f.Subject, f.File, f.Line = t.Name, subject, t.file, t.Line
	f.ToolName, f.Location, f.Evidence = clip(t.redactor.Text(name)), clip(t.redactor.Text(location)), clip(t.redactor.Text(evidence))
	f.ID = pin.FindingID(rule.ID, t.Name, subject, t.redactor.Pinned(name), t.redactor.Pinned(location), digest)
	return f
}

// maxEvidence bounds each piece of a server's text that a finding repeats.
const maxEvidence = 400

func clip(text string) string {
	if len(text) > maxEvidence {
		text = text[:maxEvidence] + "..."
	}
	return strings.ToValidUTF8(text, "\ufffd")
}
