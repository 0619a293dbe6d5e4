package rawjson

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"slices"
)

// Edit replaces one value with other JSON.
type Edit struct {
	Old Value
	New []byte
}

// Edited returns the value's bytes with the edits made and all else untouched.
// Each edit must lie within v; one inside another edit is dropped.
func (v Value) Edited(edits ...Edit) []byte {
	if len(edits) == 0 {
		return v.Raw()
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Old.index, b.Old.index) })
	at, end := v.Span()
	out := make([]byte, 0, end-at)
	for _, edit := range edits {
		if from, to := edit.Old.Span(); from >= at {
			out = append(append(out, v.doc.raw[at:from]...), edit.New...)
			at = to
		}
	}
	return append(out, v.doc.raw[at:end]...)
}

// MapStrings returns the value's bytes with every string and key passed
// through change.
func (v Value) MapStrings(change func(string) string) []byte {
	var edits []Edit
	for _, value := range v.Strings() {
		text := value.Text()
		if changed := change(text); changed != text {
			edits = append(edits, Edit{value, Quote(changed)})
		}
	}
	return v.Edited(edits...)
}

// Memoized returns a change for MapStrings that works out each short text only
// once, as keys and schema words recur. It is not for concurrent use.
func Memoized(change func(string) string) func(string) string {
	known := map[string]string{}
	return func(text string) string {
		changed, found := known[text]
		if !found {
			if changed = change(text); len(text) <= 256 {
				known[text] = changed
			}
		}
		return changed
	}
}

// Without returns an object's bytes without the named members.
func (v Value) Without(names ...string) []byte {
	var members [][]byte
	for key, member := range v.Members() {
		if !slices.Contains(names, key.Text()) {
			members = append(members, slices.Concat(key.Raw(), []byte(":"), member.Raw()))
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}

// Quote returns text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func Quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+len(text)/16+2), text)
	return quoted
}
