package inspect

import (
	"slices"
	"strings"

	"guardproof/internal/detect/secrets"
)

// redactor removes one server's configured values, and anything else that
// looks like a secret, from text on its way out. Judging always comes first:
// otherwise a config could hide an attack by declaring its words as a value.
type redactor struct{ scrubber *secrets.Scrubber }

func newRedactor(lists ...[]credential) *redactor {
	labels := map[string]string{} // by value; a later list names it better
	for _, list := range lists {
		for _, c := range slices.Backward(list) {
			if c.private() {
				labels[c.value] = c.name
			}
		}
	}
	values := map[string]string{}
	for _, list := range slices.Backward(lists) {
		for _, c := range list {
			if label, pending := labels[c.value]; pending {
				for values[label] != "" {
					label += "'"
				}
				values[label] = c.value
				delete(labels, c.value)
			}
		}
	}
	return &redactor{secrets.NewScrubber(values)}
}

func (r *redactor) text(text string) string { return secrets.Redact(r.scrubber.Scrub(text)) }

// pinned is narrower than text: a value that is merely random stays, so that
// a pin still notices it changing.
func (r *redactor) pinned(text string) string {
	text = r.scrubber.Scrub(text)
	return secrets.Replace(text, slices.DeleteFunc(secrets.Find(text), func(m secrets.Match) bool { return m.Class != secrets.Vendor }))
}

// excerpt returns text[from:to] redacted, and where text[start:end] now lies
// in it. It looks beyond the excerpt, whose edge may cut a secret in two.
func (r *redactor) excerpt(text string, from, start, end, to int) (string, [2]int) {
	const margin = 4096
	offset := max(from-margin, 0)
	window := text[offset:min(to+margin, len(text))]
	hidden := secrets.Merge(r.scrubber.Spans(window), secrets.Find(window))

	var out strings.Builder
	at := from - offset
	copyUpTo := func(limit int) int {
		for limit -= offset; len(hidden) > 0 && hidden[0].Start < limit; hidden = hidden[1:] {
			if m := hidden[0]; m.End > at {
				out.WriteString(window[at:max(at, m.Start)] + "[REDACTED]")
				at = m.End
			}
		}
		if at < limit {
			out.WriteString(strings.ToValidUTF8(window[at:limit], "\ufffd"))
			at = limit
		}
		return out.Len()
	}
	span := [2]int{copyUpTo(start), copyUpTo(end)}
	copyUpTo(to)
	return out.String(), span
}
