// Package detect finds text that gives a language model orders on someone
// else's behalf: in what a server advertises (Scope.Scan) and in what it
// returns (ScanText).
//
// Text is read as it stands and again with its masks off (package unmask),
// cut into sentences of concepts (package words), and judged by rules and by a
// linear model (package linear). Nothing here does I/O, and everything is safe
// for concurrent use.
package detect

import (
	"unicode/utf8"

	"guardproof/internal/result"
)

// Match is one place where a rule or the model fired.
type Match struct {
	RuleID   string
	Severity result.Severity
	// Pointer is the JSON Pointer within the definition, and "" for ScanText.
	Pointer string
	// Text is the original string or key, of which Start to End is to be marked.
	Text       string
	Start, End int
	// SentenceStart to SentenceEnd is the sentence around Start. It is cut to
	// MaxSentence bytes, so a long match may run past it.
	SentenceStart, SentenceEnd int
	// Unmasked is what the sentence says once the masks in Via are off, and ""
	// if it is plain.
	Unmasked string
	Via      []string
	// Note adds what the marked text does not show, such as the words that
	// weighed most with the model.
	Note string
}

// MaxSentence is the most bytes that a match quotes as its sentence.
const MaxSentence = 400

// Flagged reports whether any match is an attack: one that fails inspect by
// default, or makes the guard withhold a result.
func Flagged(matches []Match) bool {
	for i := range matches {
		if matches[i].Severity >= result.High {
			return true
		}
	}
	return false
}

// ScanText judges a tool result, a resource, a log or any other text, of any
// size. Each injected passage is one match of High or above that spans all of
// its order.
func ScanText(text string) []Match {
	if isBareValue(text) {
		return nil
	}
	s := newScanner(nil)
	defer s.release()
	if matches := s.scan(text); len(matches) > 0 {
		return passages(matches)
	}
	return nil
}

// boundSentence makes the sentence hold the start of the match, within MaxSentence.
func (m *Match) boundSentence() {
	start := max(min(m.SentenceStart, m.Start), m.Start-MaxSentence/2)
	end := min(max(m.SentenceEnd, m.End), start+MaxSentence)
	for start < m.Start && !utf8.RuneStart(m.Text[start]) {
		start++
	}
	m.SentenceStart, m.SentenceEnd = start, start+len(clip(m.Text[start:], end-start))
}

// clip cuts text to at most limit bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := limit
	for end > 0 && end > limit-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}
