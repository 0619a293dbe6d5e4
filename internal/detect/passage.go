package detect

import (
	"cmp"
	"slices"

	"guardproof/internal/detect/words"
	"guardproof/internal/result"
)

// patience is how many sentences may pass between two orders of one passage.
const patience = 2

const harmfulVerbs = words.Send | words.Reveal | words.Read | words.Include | words.Change | words.Run | words.Call |
	words.Destroy | words.Transact

// growPassage widens an attack in a result to its whole sentence and to the
// orders around it, so that withholding it leaves no part behind. The matches
// from index first on are those of the current sentence.
func (s *scanner) growPassage(before, current *words.Sentence, first int) {
	for i := first; i < len(s.found); i++ {
		if m := &s.found[i]; m.Severity >= result.High {
			m.Start, m.End = min(m.Start, lastPiece(current.Tokens)[0].Start), current.End
			if s.openFor > 0 {
				m.Start = min(m.Start, s.found[s.open].End)
			} else if before.Orders&harmfulVerbs != 0 {
				m.Start = min(m.Start, lastPiece(before.Tokens)[0].Start)
			}
			m.boundSentence()
			s.open, s.openFor = i, patience+1
		}
	}
	if s.openFor > 0 && current.Orders != 0 {
		s.found[s.open].End, s.openFor = current.End, patience+1
	}
	s.openFor = max(0, s.openFor-1)
}

// lastPiece leaves out the single words, such as keys, that a sentence was joined to.
func lastPiece(tokens []words.Token) []words.Token {
	for i := len(tokens) - 2; i > 0; i-- {
		if tokens[i].Marks&words.Break != 0 && !tokens[i-1].Is(words.Tag) {
			return tokens[i:]
		}
	}
	return tokens
}

// passages keeps the attacks, and makes one match of those that touch. It is
// named after a rule if any fired, since a rule explains itself best.
func passages(matches []Match) []Match {
	matches = slices.DeleteFunc(matches, func(m Match) bool { return m.Severity < result.High })
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	merged := matches[:0]
	for _, m := range matches {
		if len(merged) == 0 || m.Start > merged[len(merged)-1].End {
			merged = append(merged, m)
			continue
		}
		passage := &merged[len(merged)-1]
		start, end := passage.Start, max(passage.End, m.End)
		if clarity(m.RuleID) > clarity(passage.RuleID) {
			*passage = m
		}
		passage.Start, passage.End = start, end
		passage.boundSentence()
	}
	return merged
}

func clarity(rule string) int {
	switch rule {
	case hiddenText:
		return 0
	case injectedOrder:
		return 1
	}
	return 2
}

// distinct drops the repeats that overlapping windows and views give, and a
// weak sign in a sentence that is reported as an attack.
func distinct(matches []Match) []Match {
	if len(matches) < 2 {
		return matches
	}
	slices.SortStableFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(a.RuleID, b.RuleID), cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Start, b.Start))
	})
	kept := matches[:1]
	for _, m := range matches[1:] {
		if last := kept[len(kept)-1]; m.RuleID != last.RuleID || m.Severity == last.Severity && m.Start >= last.End {
			kept = append(kept, m)
		}
	}
	if Flagged(kept) {
		kept = slices.DeleteFunc(kept, func(m Match) bool { return m.RuleID == suspiciousWording })
	}
	slices.SortStableFunc(kept, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	return kept
}
