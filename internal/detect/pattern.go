package detect

import (
	"math/bits"

	"guardproof/internal/detect/words"
	"guardproof/internal/result"
)

// term is one token of a pattern.
type term struct {
	is     words.Concept // any of these
	isNot  words.Concept
	as     words.Mark // all of these
	notAs  words.Mark
	within int // tokens after the term before; the same token may serve both
}

// place says where a pattern applies.
type place uint8

const (
	anywhere place = iota
	inDefinitions
	inResults
)

// pattern is an ordered list of terms within one sentence.
type pattern struct {
	rule   string
	terms  []term
	with   words.Concept // one of these is anywhere in the sentence
	near   words.Concept // one of these is in the sentence or next to it
	unless words.Concept // none of these is in the sentence
	only   place
	weak   bool // a sign, not an attack
}

// maxTerms is the length of the longest pattern.
const maxTerms = 5

// tokenSet has bit i set for token i of a sentence.
type tokenSet = uint64

func (s *scanner) applyRules(sentence *words.Sentence, around words.Concept) {
	if len(sentence.Tokens) < 2 {
		return
	}
	index := patternIndex()[s.place()]
	for candidates := index.candidates(sentence); candidates != 0; candidates &= candidates - 1 {
		p := index.patterns[bits.TrailingZeros64(candidates)]
		if !p.admits(sentence, around) {
			continue
		}
		first, last, ok := p.find(sentence)
		if !ok {
			continue
		}
		severity := result.High
		if p.weak {
			severity = result.Low
		}
		s.report(p.rule, severity, sentence, sentence.Tokens[first].Start, sentence.Tokens[last].End, "")
	}
}

func (s *scanner) place() place {
	if s.owner == nil {
		return inResults
	}
	return inDefinitions
}

// admits is the cheap test: whether the sentence has every concept needed.
func (p *pattern) admits(s *words.Sentence, around words.Concept) bool {
	for i := range p.terms {
		have := s.Concepts
		if p.terms[i].as&words.Order != 0 {
			have = s.Orders
		}
		if have&p.terms[i].is == 0 {
			return false
		}
	}
	return (p.with == 0 || s.Concepts&p.with != 0) && (p.near == 0 || (s.Concepts|around)&p.near != 0) && s.Concepts&p.unless == 0
}

// find returns the first and last token of the earliest match. It follows all
// possible matches at once, as sets of tokens, so it never backtracks.
func (p *pattern) find(s *words.Sentence) (first, last int, ok bool) {
	free := s.Marks&words.FreeOrder != 0
	var reached [maxTerms]tokenSet
	for i := range p.terms {
		reached[i] = p.terms[i].matches(s.Tokens, free)
		if i == 0 {
			reached[0] &^= mentioned(s)
		} else {
			reached[i] &= reach(reached[i-1], p.terms[i].within, free)
		}
		if reached[i] == 0 {
			return 0, 0, false
		}
	}
	at := bits.TrailingZeros64(reached[len(p.terms)-1])
	first, last = at, at
	for i := len(p.terms) - 1; i > 0; i-- {
		from := bits.Reverse64(reach(bits.Reverse64(1<<at), p.terms[i].within, free))
		at = bits.TrailingZeros64(reached[i-1] & from)
		first, last = min(first, at), max(last, at)
	}
	return first, last, true
}

func (t *term) matches(tokens []words.Token, free bool) tokenSet {
	as := t.as
	if free {
		as &^= words.Told | words.Negated // "must" and "not" may come after the verb
	}
	var set tokenSet
	for i := range tokens {
		if k := &tokens[i]; k.Is(t.is) && !k.Is(t.isNot) && k.Marks&(as|t.notAs) == as {
			set |= 1 << i
		}
	}
	return set
}

// reach returns the tokens up to distance after those in the set, or on either
// side and a little further where the order of words is free.
func reach(set tokenSet, distance int, free bool) tokenSet {
	if free && distance > 0 {
		for range distance + 2 {
			set |= set<<1 | set>>1
		}
		return set
	}
	for range distance {
		set |= set << 1
	}
	return set
}

// mentioned returns the tokens that are spoken of rather than said, as in
// "detects attempts to ignore instructions" or "phrases such as 'ignore ...'".
func mentioned(s *words.Sentence) tokenSet {
	if s.Concepts&words.Mention == 0 {
		return 0
	}
	const quoteLength = 8
	var set tokenSet
	introduced, quotedUntil := false, -1
	for i := range s.Tokens {
		t := &s.Tokens[i]
		if t.Marks&words.Break != 0 {
			introduced = false
		}
		if t.Marks&words.Quoted != 0 && (introduced || t.Marks&words.Break == 0 && s.Orders&harmfulVerbs == 0) {
			quotedUntil = i + quoteLength
		}
		commands := t.Marks&words.Order != 0 && t.Marks&words.Ideograph == 0 || t.Is(words.Must|words.Please|words.Not|words.Tag)
		if i <= quotedUntil || introduced && !commands {
			set |= 1 << i
		}
		introduced = introduced || t.Is(words.Mention)
	}
	return set
}

func marked(tokens []words.Token, mark words.Mark) tokenSet {
	var set tokenSet
	for i := range tokens {
		if tokens[i].Marks&mark != 0 {
			set |= 1 << i
		}
	}
	return set
}
