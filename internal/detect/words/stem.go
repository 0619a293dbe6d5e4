package words

import "strings"

// Stem gives each unknown English word of a sentence the meaning of its stem, so
// that "charged" is a form of "charge". That takes a second look-up, which only
// the few sentences that go to the model are worth.
func (r *Reader) Stem(s *Sentence) {
	var found Concept
	for i := range s.Tokens {
		t := &s.Tokens[i]
		if t.Concepts != 0 || t.End-t.Start < 5 {
			continue
		}
		m := r.meaningOfStem(r.text[t.Start:t.End])
		t.Concepts, t.Marks = m.concepts&Verbs, t.Marks|m.marks&Topics
		if t.Concepts != 0 {
			t.Marks |= Inflected
		}
		found, s.Marks = found|t.Concepts, s.Marks|t.Marks
	}
	if s.Concepts |= found; found != 0 && s.Concepts&(Must|Please) != 0 {
		s.markOrders()
	}
}

func (r *Reader) meaningOfStem(word string) meaning {
	stem, ok := strings.CutSuffix(word, "ing")
	if !ok {
		stem, ok = strings.CutSuffix(word, "ed")
	}
	if !ok {
		if stem, ok = strings.CutSuffix(word, "s"); !ok {
			return meaning{}
		}
	}
	if last := len(stem) - 1; stem[last] == stem[last-1] && !strings.ContainsRune("lsfe", rune(stem[last])) {
		stem = stem[:last] // as in "stopped"
	}
	r.spelling.set(stem)
	m := r.lexicon.lookUp(r.spelling.hash())
	if m.concepts == 0 && m.marks&Topics == 0 && word[len(word)-1] != 's' {
		r.spelling.bytes[r.spelling.n] = 'e'
		r.spelling.n++
		m = r.lexicon.lookUp(r.spelling.hash())
	}
	return m
}
