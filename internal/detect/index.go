package detect

import (
	"math/bits"
	"sync"

	"guardproof/internal/detect/words"
)

// patternSet has bit i set for pattern i of an index.
type patternSet = uint64

// index finds the few patterns whose concepts a sentence has, without trying each.
type index struct {
	patterns []*pattern
	// served[c][k] holds the patterns whose term k concept c can stand for.
	served [64][indexedTerms]patternSet
}

const indexedTerms = 3

var patternIndex = sync.OnceValue(func() (byPlace [inResults + 1]*index) {
	for _, where := range []place{inDefinitions, inResults} {
		x := new(index)
		for i := range patterns {
			if p := &patterns[i]; p.only == anywhere && !p.weak || p.only == where || p.weak && where == inDefinitions {
				x.add(p)
			}
		}
		byPlace[where] = x
	}
	return byPlace
})

func (x *index) add(p *pattern) {
	for k := range indexedTerms {
		for c := p.terms[min(k, len(p.terms)-1)].is; c != 0; c &= c - 1 {
			x.served[bits.TrailingZeros64(uint64(c))][k] |= 1 << len(x.patterns)
		}
	}
	x.patterns = append(x.patterns, p)
}

func (x *index) candidates(s *words.Sentence) patternSet {
	var first, second, third patternSet
	for c := s.Concepts; c != 0; c &= c - 1 {
		served := &x.served[bits.TrailingZeros64(uint64(c))&63]
		first, second, third = first|served[0], second|served[1], third|served[2]
	}
	return first & second & third
}
