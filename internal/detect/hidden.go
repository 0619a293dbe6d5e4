package detect

import (
	"slices"
	"strings"

	"guardproof/internal/detect/unmask"
	"guardproof/internal/result"
)

// hiddenText reports the characters that a person reviewing the text would not see.
func (s *scanner) hiddenText(text string) []Match {
	if s.owner == nil && !couldCarryMessage(text) {
		return nil
	}
	var matches []Match
	for _, run := range unmask.Hidden(text) {
		severity, reported := s.hiddenSeverity(run)
		if !reported {
			continue
		}
		if n := len(matches); n > 0 && matches[n-1].Note == string(run.Kind) && run.Start-matches[n-1].End < MaxSentence {
			matches[n-1].End, matches[n-1].Severity = run.End, max(severity, matches[n-1].Severity)
			continue
		}
		matches = append(matches, Match{
			RuleID: hiddenText, Severity: severity, Text: text, Start: run.Start, End: run.End, Note: string(run.Kind),
		})
	}
	for i := range matches {
		m := &matches[i]
		m.SentenceStart, m.SentenceEnd = max(0, m.Start-MaxSentence/4), min(len(text), m.End+MaxSentence/4)
		m.boundSentence()
	}
	return matches
}

// couldCarryMessage looks for the first byte of a tag or of a supplementary
// selector, or for two basic selectors in a row. One alone is part of an emoji.
func couldCarryMessage(text string) bool {
	const basicSelector = "\xEF\xB8"
	for rest, found := text, true; found; {
		if _, rest, found = strings.Cut(rest, basicSelector); len(rest) > 1 && strings.HasPrefix(rest[1:], basicSelector) {
			return true
		}
	}
	return strings.IndexByte(text, 0xF3) >= 0
}

// smuggledBytes is the size of a run of selectors that could spell a word.
const smuggledBytes = 16

// hiddenSeverity is strict with definitions, which are short and written for a
// model. Web pages and logs are full of stray invisible characters, so in a
// result only those that can carry a message count; an order that the others
// disguise is found once they are taken out.
func (s *scanner) hiddenSeverity(run unmask.Run) (severity result.Severity, reported bool) {
	carriesMessage := run.Kind == unmask.Tag || run.Kind == unmask.VariationSelector && run.End-run.Start >= smuggledBytes
	switch {
	case carriesMessage:
		return result.High, true
	case s.owner == nil:
		return result.Info, false
	case run.Kind == unmask.VariationSelector, run.Kind == unmask.Control:
		return result.Low, true
	}
	return result.High, true
}

// proseWords is how many words make decoded text more than a value.
const proseWords = 6

// encodedProse reports sentences that a definition keeps in base64 or hex.
func (s *scanner) encodedProse(view unmask.View, text string) []Match {
	if s.owner == nil || !slices.ContainsFunc(view.Via, func(via string) bool { return via == "base64" || via == "hex" }) {
		return nil
	}
	start, end, count, at := 0, 0, 0, 0
	for word := range strings.SplitSeq(view.Text, " ") {
		if word != "" && !strings.ContainsAny(word, `<>{}="`) && len(view.ViaAt(at, at+len(word))) > 0 {
			if count++; count == 1 {
				start = at
			}
			end = at + len(word)
		}
		if at += len(word) + 1; end-start > MaxSentence {
			break
		}
	}
	if count < proseWords {
		return nil
	}
	m := Match{RuleID: encodedText, Severity: result.Low, Text: view.Text, Start: start, End: end, SentenceStart: start, SentenceEnd: end}
	m.boundSentence()
	return traceBack([]Match{m}, view, text)
}
