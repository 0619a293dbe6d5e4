package credential

import (
	"slices"
	"strings"

	"guardproof/internal/detect/secrets"
)

// Redactor removes one server's configured values, and anything else that
// looks like a secret, from text on its way out. Judging always comes first:
// otherwise a config could hide an attack by declaring its words as a value.
type Redactor struct{ scrubber *secrets.Scrubber }

// NewRedactor removes the values in lists. The last list to hold a value names it.
func NewRedactor(lists ...[]Value) *Redactor {
	byLabel, added := map[string]string{}, map[string]bool{}
	add := func(label, text string) {
		if added[text] {
			return
		}
		for byLabel[label] != "" {
			label += "'"
		}
		byLabel[label], added[text] = text, true
	}
	var distinctive []Value
	for _, list := range slices.Backward(lists) {
		for _, c := range list {
			if !c.private() {
				continue
			}
			add(c.Name, c.Text)
			if len(c.Text) >= 12 || len(c.Text) >= 8 && c.Secret {
				distinctive = append(distinctive, c)
			}
		}
	}
	// Servers change the case of what they repeat: a host name, a key, a heading.
	for _, c := range distinctive {
		add(c.Name, strings.ToLower(c.Text))
		add(c.Name, strings.ToUpper(c.Text))
	}
	return &Redactor{secrets.NewScrubber(byLabel)}
}

// known finds the configured values, without the marks that keep their labels apart.
func (r *Redactor) known(text string) []secrets.Match {
	matches := r.scrubber.Spans(text)
	for i := range matches {
		matches[i].Kind = strings.TrimRight(matches[i].Kind, "'")
	}
	return matches
}

// Text removes every secret.
func (r *Redactor) Text(text string) string {
	return secrets.Redact(secrets.Replace(text, r.known(text)))
}

// Pinned is narrower than Text: a value that is merely random stays, so that
// a pin still notices it changing.
func (r *Redactor) Pinned(text string) string {
	text = secrets.Replace(text, r.known(text))
	return secrets.Replace(text, slices.DeleteFunc(secrets.Find(text), func(m secrets.Match) bool { return m.Class != secrets.Vendor }))
}

// Excerpt returns text[from:to] redacted, and where text[start:end] now lies
// in it. It looks beyond the excerpt, whose edge may cut a secret in two.
func (r *Redactor) Excerpt(text string, from, start, end, to int) (string, [2]int) {
	const margin = 4096
	offset := max(from-margin, 0)
	window := text[offset:min(to+margin, len(text))]
	hidden := secrets.Merge(r.known(window), secrets.Find(window))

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
