package secrets

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	// MinScrubbed is the length below which a [Scrubber] ignores a value,
	// because replacing every "1" or "on" would destroy the text.
	MinScrubbed = 4

	// An encoding shorter than minEncoded turns up in other data by chance.
	minEncoded = 7

	// A value that was cut off is recognised by half of it, within these bounds.
	minCutOff = 12
	maxCutOff = 24
)

// Scrubber removes values that the caller holds in clear. A nil Scrubber
// removes nothing.
type Scrubber struct {
	forms []form // longest value first
}

// A form is one way to write a value.
type form struct {
	label, text, via string
	size             int // of the value
}

// NewScrubber returns a Scrubber of values, which are keyed by their labels.
func NewScrubber(values map[string]string) *Scrubber {
	s := &Scrubber{}
	for label, value := range values {
		if len(value) < MinScrubbed {
			continue
		}
		for _, f := range formsOf(value) {
			f.label, f.size = label, len(value)
			s.forms = append(s.forms, f)
		}
	}
	slices.SortStableFunc(s.forms, func(a, b form) int {
		return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(a.label, b.label))
	})
	return s
}

// formsOf returns value and its usual encodings. Decoding the text finds the
// others, but not these when they are short or amid binary data.
func formsOf(value string) []form {
	forms := []form{{text: value}}
	add := func(via string, texts ...string) {
		for _, text := range texts {
			if len(text) >= min(minEncoded, len(value)+1) && !slices.ContainsFunc(forms, func(f form) bool { return f.text == text }) {
				forms = append(forms, form{text: text, via: via})
			}
		}
	}
	escaped := escape(value)
	add("backslash-escape", escaped, escape(escaped), strings.ReplaceAll(escaped, "/", `\/`))
	add("percent", url.QueryEscape(value), url.PathEscape(value))
	inHex := hex.EncodeToString([]byte(value))
	add("hex", inHex, strings.ToUpper(inHex))
	for _, encoding := range [...]*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for shift := range 3 {
			// Only the digits that the value's neighbours have no bits in.
			digits := encoding.EncodeToString(append(make([]byte, shift), value...))
			add("base64", digits[(8*shift+5)/6:8*(shift+len(value))/6])
		}
	}
	return forms
}

// escape writes s as inside a JSON string, as far as ordinary values need.
func escape(s string) string {
	quoted := strconv.Quote(s)
	return quoted[1 : len(quoted)-1]
}

// Scrub replaces each value in text with [REDACTED:label]: plain, escaped,
// encoded, or cut off at either end.
func (s *Scrubber) Scrub(text string) string { return Replace(text, s.Spans(text)) }

// Spans returns what Scrub would replace, with each label as the Kind.
func (s *Scrubber) Spans(text string) []Match {
	if s == nil || len(s.forms) == 0 {
		return nil
	}
	return merge(inEveryReading(text, func(reading string) (matches []Match) {
		for _, f := range s.forms {
			matches = f.appendMatches(matches, reading)
		}
		return matches
	}))
}

func (f form) appendMatches(matches []Match, text string) []Match {
	n := len(f.text)
	enough := min(n, max(minCutOff, min(n/2, maxCutOff)))
	// From the head forwards, then from the tail backwards.
	for _, offset := range slices.Compact([]int{0, n - enough}) {
		for done := 0; ; {
			i := strings.Index(text[done:], f.text[offset:offset+enough])
			if i < 0 {
				break
			}
			origin := done + i - offset // where the whole form would begin
			start, end := done+i, done+i+enough
			for start > max(origin, done) && text[start-1] == f.text[start-1-origin] {
				start--
			}
			for end < min(origin+n, len(text)) && text[end] == f.text[end-origin] {
				end++
			}
			matches, done = append(matches, f.match(text, start, end)), end
		}
	}
	return matches
}

func (f form) match(text string, start, end int) Match {
	m := Match{Kind: f.label, Class: KnownValue, Start: start, End: end, Partial: end-start < len(f.text)}
	if f.via != "" {
		m.Via = []string{f.via}
	}
	if f.via == "base64" { // the digit on each side holds a few of the value's bits
		if tokenChars.at(text, start-1) {
			m.Start--
		}
		if tokenChars.at(text, end) {
			m.End++
		}
	}
	return m
}
