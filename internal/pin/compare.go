package pin

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// ChangeType says what happened to a part of a server.
type ChangeType string

const (
	Added   ChangeType = "added"
	Removed ChangeType = "removed"
	Changed ChangeType = "changed"
)

// Change is one part of a server that differs from its pin.
type Change struct {
	Type     ChangeType
	Subject  string // tool, prompt, instructions or server
	Name     string
	Severity result.Severity
	Reasons  []string
	Diff     []result.FieldDiff
	// Widened says that the tool gained a permission.
	Widened bool
	// Before and After are the definitions; one is Missing unless Type is Changed.
	Before, After rawjson.Value
}

func (c *Change) because(severity result.Severity, format string, args ...any) {
	c.Severity = max(c.Severity, severity)
	c.Reasons = append(c.Reasons, fmt.Sprintf(format, args...))
}

// Compare lists how now differs from pinned, in what both of them cover.
func Compare(pinned, now Snapshot) []Change {
	changes := compareIdentity(pinned.Identity, now.Identity)
	if pinned.Scope == Whole && now.Scope == Whole {
		if change, differs := compareInstructions(pinned.Instructions, now.Instructions); differs {
			changes = append(changes, change)
		}
		changes = append(changes, compareAll("prompt", pinned.Prompts, now.Prompts, Whole)...)
	}
	return append(changes, compareAll("tool", pinned.Tools, now.Tools, pinned.Scope)...)
}

// compareIdentity skips what either side leaves out, as the stateless
// revision lets a server do.
func compareIdentity(pinned, now Identity) []Change {
	c := Change{Type: Changed, Subject: "server"}
	if pinned.Name != "" && now.Name != "" && pinned.Name != now.Name {
		c.because(result.High, "calls itself by another name")
		c.Diff = append(c.Diff, result.FieldDiff{Location: "/name", Before: pinned.Name, After: now.Name})
	}
	if pinned.Version != "" && now.Version != "" && pinned.Version != now.Version {
		c.because(result.Low, "version changed")
		c.Diff = append(c.Diff, result.FieldDiff{Location: "/version", Before: pinned.Version, After: now.Version})
	}
	if c.Diff == nil {
		return nil
	}
	return []Change{c}
}

func compareInstructions(pinned, now string) (Change, bool) {
	before, after := squeeze(pinned), squeeze(now)
	c := Change{Type: Changed, Subject: "instructions", Before: parse(rawjson.Quote(pinned)), After: parse(rawjson.Quote(now))}
	c.because(result.Medium, "instructions changed")
	c.Diff = []result.FieldDiff{{Before: before, After: after}}
	return c, before != after
}

func compareAll(subject string, pinned, now map[string]jsontext.Value, scope Scope) (changes []Change) {
	for _, name := range allKeys(pinned, now) {
		if change, differs := CompareDefinition(subject, name, pinned[name], now[name], scope); differs {
			changes = append(changes, change)
		}
	}
	return changes
}

func allKeys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// CompareDefinition grades the change to a tool, a prompt or the instructions.
// Either side may be nil; scope is that of the pin.
func CompareDefinition(subject, name string, pinned, now jsontext.Value, scope Scope) (Change, bool) {
	if bytes.Equal(pinned, now) {
		return Change{}, false
	}
	if subject == "instructions" {
		return compareInstructions(asText(parse(pinned)), asText(parse(now)))
	}
	c := Change{Type: Changed, Subject: subject, Name: name, Before: parse(pinned), After: parse(now)}
	switch {
	case now == nil:
		c.Type = Removed
		c.because(result.Medium, "%s removed", subject)
		return c, true
	case pinned == nil:
		c.Type = Added
		c.Diff = []result.FieldDiff{{Location: "/description", After: squeeze(c.After.Get("description").Text())}}
		c.because(result.Medium, "%s added", subject)
		if risky := capability.Of(c.After) & capability.Risky; subject == "tool" && risky != 0 {
			c.because(result.High, "it can %s", risky)
		}
		return c, true
	}
	before, after := c.Before, c.After
	if scope == GuardBench {
		before, after = asGuardBenchSees(before), asGuardBenchSees(after)
	}
	before, after = parse(normal(before)), parse(normal(after))
	if bytes.Equal(before.Raw(), after.Raw()) {
		return Change{}, false
	}
	c.Diff = diff(nil, "", before, after)
	c.gradeFields(before, after)
	if subject == "tool" {
		c.gradePermissions(before, after)
	}
	return c, len(c.Diff) > 0
}

func (c *Change) gradeFields(before, after rawjson.Value) {
	old, now := members(before), members(after)
	for _, field := range allKeys(old, now) {
		if bytes.Equal(old[field].Raw(), now[field].Raw()) {
			continue
		}
		severity := result.Medium
		if field == "annotations" || field == "_meta" {
			severity = result.Low
		}
		c.because(severity, "%s changed", field)
	}
	required := func(tool rawjson.Value) []byte { return tool.Get("inputSchema", "required").Raw() }
	if !bytes.Equal(required(before), required(after)) {
		c.because(result.Medium, "required parameters changed")
	}
}

func (c *Change) gradePermissions(before, after rawjson.Value) {
	for _, hint := range []struct {
		name       string
		safe, wide rawjson.Kind
	}{
		{"readOnlyHint", rawjson.True, rawjson.False},
		{"destructiveHint", rawjson.False, rawjson.True},
		{"openWorldHint", rawjson.False, rawjson.True},
	} {
		old, now := before.Get("annotations", hint.name).Kind(), after.Get("annotations", hint.name).Kind()
		// An absent hint promises nothing, so dropping a safe one widens it.
		// Stating what was unstated widens only the admission of destruction.
		if old == hint.safe && now != hint.safe || hint.name == "destructiveHint" && old != hint.wide && now == hint.wide {
			c.Widened = true
			c.because(result.High, "%s widened", hint.name)
		}
	}
	if gained := capability.Of(after) &^ capability.Of(before) & capability.Mutating; gained != 0 {
		c.Widened = true
		c.because(result.High, "it can now %s", gained)
	}
}

func members(v rawjson.Value) map[string]rawjson.Value {
	all := map[string]rawjson.Value{}
	for key, member := range v.Members() {
		all[key.Text()] = member
	}
	return all
}

// diff descends to the smallest values that differ between two normal forms.
func diff(out []result.FieldDiff, pointer string, before, after rawjson.Value) []result.FieldDiff {
	if bytes.Equal(before.Raw(), after.Raw()) {
		return out
	}
	if before.Kind() == rawjson.Object && after.Kind() == rawjson.Object {
		old, now := members(before), members(after)
		for _, key := range allKeys(old, now) {
			out = diff(out, rawjson.Child(pointer, key), old[key], now[key])
		}
		return out
	}
	old, now := slices.Collect(before.Items()), slices.Collect(after.Items())
	if len(old) > 0 && len(old) == len(now) && old[0].Kind() == rawjson.Object {
		for i := range old {
			out = diff(out, pointer+"/"+strconv.Itoa(i), old[i], now[i])
		}
		return out
	}
	d := result.FieldDiff{Location: pointer, Before: string(before.Raw()), After: string(after.Raw())}
	if before.Kind() == after.Kind() || before.Kind() == rawjson.Missing || after.Kind() == rawjson.Missing {
		d.Before, d.After = cmp.Or(before.Text(), d.Before), cmp.Or(after.Text(), d.After)
	}
	if squeeze(d.Before) == squeeze(d.After) { // spacing counts here, and a diff of words would show nothing
		spell := func(text string) string { return strings.ReplaceAll(strconv.Quote(text), " ", `\x20`) }
		d.Before, d.After = spell(d.Before), spell(d.After)
	}
	return append(out, d)
}
