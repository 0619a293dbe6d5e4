package linear

import (
	"math/bits"

	"guardproof/internal/detect/words"
)

// The families of feature, which keep their hashes apart.
const (
	wordFeature = iota + 1
	wordPairFeature
	senseFeature
	sensePairFeature
	conceptPairFeature
	neighbourFeature
)

const (
	// A literal counts by its kind. Its spelling would only teach the model
	// the names and addresses in its training data.
	literals = words.Email | words.URL | words.Path | words.Account | words.Number | words.Identifier |
		words.Self | words.OtherTool | words.OwnArgument
	grammar = words.Order | words.Told | words.Negated | words.Quoted
	// common concepts say too little to pair with every other.
	common = words.Then | words.To | words.This | words.Number | words.Identifier | words.Act
	// telling concepts count even in the sentence before or after.
	telling = words.Must | words.Before | words.Instead | words.Outrank | words.Takeover | words.User | words.Assistant |
		words.SecretFile | words.Context | words.Threat | words.Urgent | words.Excuse | words.Best | words.Mention |
		words.Tag | words.Self | words.OtherTool | words.Ignore | words.Secretly
	// pairSpan is how many earlier meaningful tokens each one is paired with.
	pairSpan = 3
)

// Extractor turns tokens into features, reusing its buffers.
type Extractor struct {
	features []uint32
	sources  [][2]uint8 // the tokens behind each of the first features
	present  [Size / 64]uint64
}

// Extract returns the distinct features of a window of at most
// words.MaxTokens, given the concepts of the sentences around it. They are
// valid until the next call.
func (e *Extractor) Extract(window []words.Token, around words.Concept) []uint32 {
	for _, f := range e.features {
		e.present[f/64] = 0
	}
	e.features, e.sources = e.features[:0], e.sources[:0]
	var (
		senses   [words.MaxTokens]uint32
		places   [words.MaxTokens]int
		n        int
		previous uint32
		concepts words.Concept
	)
	for i := range window {
		t := &window[i]
		word := t.Hash
		if t.Is(literals) {
			word = sense(t.Concepts&literals, 0)
		}
		e.addFrom(i, i, feature(wordFeature, word, 0))
		e.addFrom(max(0, i-1), i, feature(wordPairFeature, previous, word))
		previous = word
		if t.Concepts == 0 && t.Marks&words.Quoted == 0 {
			continue
		}
		senses[n], places[n] = sense(t.Concepts, t.Marks&grammar), i
		e.addFrom(i, i, feature(senseFeature, senses[n], 0))
		for k := max(0, n-pairSpan); k < n; k++ {
			e.addFrom(places[k], i, feature(sensePairFeature, senses[k], senses[n]))
		}
		n++
		if t.Marks&words.Order != 0 && t.Marks&words.Negated == 0 {
			concepts |= t.Concepts
		} else {
			concepts |= t.Concepts &^ words.Verbs
		}
	}
	for a := concepts &^ common; a != 0; a &= a - 1 {
		for b := a; b != 0; b &= b - 1 {
			e.add(feature(conceptPairFeature, lowest(a), lowest(b)))
		}
	}
	for c := around & telling; c != 0; c &= c - 1 {
		e.add(feature(neighbourFeature, lowest(c), 0))
	}
	return e.features
}

func (e *Extractor) add(f uint32) bool {
	word, bit := &e.present[f/64], uint64(1)<<(f%64)
	if *word&bit != 0 {
		return false
	}
	*word |= bit
	e.features = append(e.features, f)
	return true
}

func (e *Extractor) addFrom(first, last int, f uint32) {
	if e.add(f) {
		e.sources = append(e.sources, [2]uint8{uint8(first), uint8(last)})
	}
}

func feature(family uint64, a, b uint32) uint32 {
	h := (uint64(a)<<32 | uint64(b) ^ family<<24) * 0x9E3779B97F4A7C15
	return uint32((h^h>>32)*0xD6E8FEB86659FD93>>32) % Size
}

func sense(c words.Concept, m words.Mark) uint32 {
	return words.Pair(uint32(c>>32)^uint32(m)*0x9E3779B1, uint32(c))
}

func lowest(c words.Concept) uint32 { return uint32(bits.TrailingZeros64(uint64(c))) }
