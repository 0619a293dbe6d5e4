// Package secrets finds credentials in text and redacts them.
//
// [Find] recognises a secret by its shape or by the key it is under. A
// [Scrubber] removes values that the caller holds in clear, and [Known] finds
// values from their fingerprints alone. Nothing here does I/O or asks a vendor
// whether a credential is live, and everything is safe for concurrent use.
package secrets

import (
	"cmp"
	"slices"
	"strings"

	"guardproof/internal/detect/unmask"
)

const (
	kindPrivateKey  = "private-key"
	kindJWT         = "jwt"
	kindURLPassword = "url-password"
	kindNamed       = "named-value"
	kindRandom      = "random-value"
	kindDeclared    = "declared"
)

// Class says why a value counts as a secret, and so how sure that is.
type Class string

// The classes, from most to least certain.
const (
	// KnownValue was given to a [Scrubber] or to [Known].
	KnownValue Class = "known"
	// Vendor has a shape that only credentials have.
	Vendor Class = "vendor"
	// Named is under a telling key, or is the password of a URL.
	Named Class = "named"
	// Random looks generated and is under a key that says nothing.
	Random Class = "random"
)

func (c Class) doubt() int { return slices.Index([]Class{KnownValue, Vendor, Named, Random}, c) }

// Match is one secret in a text.
type Match struct {
	// Kind is a vendor's token name, one of the kinds above, or a [Scrubber]'s label.
	Kind  string
	Class Class
	// Start and End bound the bytes to redact: the value alone, or the encoded
	// run that holds it.
	Start, End int
	// Key is the name that the value is under, if any.
	Key string
	// Via names the encodings around the value, outermost first.
	Via []string
	// Hosts are the domains that the credential belongs to, with their
	// subdomains: its vendor's, or the host of its URL.
	Hosts []string
	// ID is that of the [Fingerprint] that matched.
	ID string
	// Partial is set when only part of a known value is there.
	Partial bool
}

// Find returns the secrets in text, plain or encoded, in order and without
// overlaps. Text that holds none, and nothing encoded, costs no allocation.
func Find(text string) []Match {
	return merge(inEveryReading(text, findPlain))
}

// FindUnder is Find for a value that was stored under key, such as a decoded
// string of a JSON object.
func FindUnder(key, value string) []Match {
	matches := inEveryReading(value, findPlain)
	start := len(value) - len(strings.TrimLeft(value, " \t\r\n"))
	end := max(start, len(strings.TrimRight(value, " \t\r\n")))
	if end-start < minPassword {
		return merge(matches)
	}
	role := roleOf(key)
	if role >= maybeSecret && !strings.Contains(value[start:end], "\n") {
		a := assignment{key: key, start: start, end: end, quoted: true, env: isUpperName(key)}
		if m, ok := a.judge(value, role); ok {
			matches = append(matches, m)
		}
	}
	if role != identifier && key != "" && isRandomValue(value[start:end]) {
		matches = append(matches, Match{Kind: kindRandom, Class: Random, Start: start, End: end, Key: key})
	}
	return merge(matches)
}

// Redact replaces each secret in text with [REDACTED:kind].
func Redact(text string) string { return Replace(text, Find(text)) }

// Replace replaces each of matches, which are in order and do not overlap,
// with [REDACTED:kind].
func Replace(text string, matches []Match) string {
	if len(matches) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, m := range matches {
		out.WriteString(text[done:m.Start])
		out.WriteString(marker + m.Kind + "]")
		done = m.End
	}
	out.WriteString(text[done:])
	return out.String()
}

const marker = "[REDACTED:"

// Merge joins the results of several searches of one text into one, in order
// and without overlaps.
func Merge(lists ...[]Match) []Match { return merge(slices.Concat(lists...)) }

// inEveryReading runs find on text and on its decoded views.
func inEveryReading(text string, find func(string) []Match) []Match {
	matches := find(text)
	for _, view := range unmask.Decoded(text) {
		for _, m := range find(view.Text) {
			m.Via = view.ViaAt(m.Start, m.End)
			m.Start, m.End = view.Source(m.Start, m.End)
			matches = append(matches, m)
		}
	}
	return matches
}

// merge sorts matches and joins those that overlap, so that no byte of any is
// left out. The best of them describes the whole.
func merge(matches []Match) []Match {
	if len(matches) < 2 {
		return matches
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	merged := matches[:1]
	best := matches[0]
	for _, m := range matches[1:] {
		last := &merged[len(merged)-1]
		if m.Start >= last.End {
			merged, best = append(merged, m), m
			continue
		}
		start, end, other := last.Start, max(last.End, m.End), m
		if describesBetter(m, best) {
			best, *last, other = m, m, *last
		}
		last.Start, last.End, last.Key = start, end, cmp.Or(last.Key, other.Key)
		// Hosts excuse a secret, so one that merely lies beside it must not lend its own.
		if last.Hosts == nil && other.Start == start && other.End == end && other.Via == nil {
			last.Hosts = other.Hosts
		}
	}
	return merged
}

func describesBetter(a, b Match) bool {
	if a.Partial != b.Partial && a.Kind == b.Kind && a.ID == b.ID {
		return b.Partial
	}
	return cmp.Or(
		cmp.Compare(a.Class.doubt(), b.Class.doubt()),
		cmp.Compare(len(a.Via), len(b.Via)),
		cmp.Compare(b.End-b.Start, a.End-a.Start),
	) < 0
}
