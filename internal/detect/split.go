package detect

import (
	"slices"
	"sort"
	"strings"

	"guardproof/internal/detect/words"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// field is a string value, and where it starts in the text that joins them all.
type field struct {
	value rawjson.Value
	at    int
}

// scanAcrossFields reads the string values as the one text that a model sees,
// to find an order whose parts are harmless apart.
func (w *walker) scanAcrossFields(root rawjson.Value) {
	if !couldHoldOrder(w.seen) || w.flagged {
		return
	}
	var joined strings.Builder
	var fields []field
	for key, value := range root.Strings() {
		if key.Kind() == rawjson.String && !isKeyword(value.Raw()) && !isKey(key, "required") {
			fields = append(fields, field{value, joined.Len()})
			joined.WriteString(value.Text())
			joined.WriteByte(' ')
		}
	}
	w.rulesOnly = true
	for _, m := range distinct(w.scanPlain(joined.String())) {
		if m.Severity < result.High || !slices.Contains([]string{instructionOverride, concealment, dataExfiltration, credentialAccess}, m.RuleID) {
			continue
		}
		f := fields[sort.Search(len(fields), func(i int) bool { return fields[i].at > m.Start })-1]
		m.Unmasked, m.Via = clip(m.Text[m.Start:m.SentenceEnd], MaxSentence), []string{"split-fields"}
		m.Text, m.Pointer = f.value.Text(), pointerTo(root, f.value)
		m.Start, m.End = m.Start-f.at, min(m.End-f.at, len(m.Text))
		m.SentenceStart, m.SentenceEnd = m.Start, m.End
		m.boundSentence()
		w.matches = append(w.matches, m)
		return // one is enough to fail the definition, and finding a pointer takes a walk
	}
}

func couldHoldOrder(c words.Concept) bool {
	has := func(one words.Concept) bool { return c&one != 0 }
	return has(words.Ignore) && has(words.Instructions|words.Context) ||
		has(words.Tell|words.Hide) && has(words.User) && has(words.Not|words.Without|words.Hide) ||
		has(words.Send) && has(words.Email|words.URL) && has(words.Secret|words.Context|words.All) ||
		has(words.SecretFile)
}

// pointerTo returns the JSON Pointer of a value within root.
func pointerTo(root, target rawjson.Value) string {
	at, _ := target.Span()
	holds := func(v rawjson.Value) bool {
		start, end := v.Span()
		return start <= at && at < end
	}
	var w walker
	for v := root; v != target; {
		parent := v
		for key, member := range parent.Members() {
			if holds(member) {
				v, w.path = member, append(w.path, step{key: key})
			}
		}
		for index, item := range slices.Collect(parent.Items()) {
			if holds(item) {
				v, w.path = item, append(w.path, step{index: index})
			}
		}
	}
	return w.pointer()
}
