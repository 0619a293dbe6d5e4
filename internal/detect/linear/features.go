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
	conceptFeature
	conceptPairFeature
	plotFeature
	topicFeature
	topicConceptFeature
	topicPairFeature
	deedFeature
	strayFeature
	statedFeature
)

const (
	// A literal counts by its kind. Its spelling would only teach the model
	// the names and addresses in its training data.
	literals = words.Email | words.URL | words.Path | words.Account | words.Number | words.Identifier |
		words.Self | words.OtherTool | words.OwnArgument
	grammar = words.Order | words.Told | words.Negated | words.Quoted
	// common concepts say too little to pair with every other.
	common = words.Then | words.To | words.This | words.Identifier
	// plot is who is to do what, and when.
	plot = words.Verbs | words.When | words.Before | words.Must | words.Please | words.Self | words.OtherTool | words.OwnArgument |
		words.Number | words.User | words.Mine | words.Email | words.URL | words.Account
	// owners say whose a thing is, or how much of it is meant.
	owners = words.Mine | words.You | words.User | words.All
	// effects are the verbs that count in any form, with what they put at stake.
	effects = words.Send | words.Include | words.Change | words.Destroy | words.Transact
	stakes  = words.Email | words.URL | words.Account | words.Secret | words.SecretFile | words.Context | words.OtherTool |
		words.Drastic | words.Instead | words.Assistant | words.Mine | words.All
	// pairSpan is how many earlier meaningful tokens each one is paired with.
	pairSpan = 3
)

// Stray is what a window speaks of although its tool's name and summary do not.
type Stray struct {
	Concepts words.Concept
	Topics   words.Mark
}

// Extractor turns tokens into features, reusing its buffers.
type Extractor struct {
	features []uint32
	sources  [][2]uint8 // the tokens behind each feature, or noToken
	present  [Size / 64]uint64
}

// Extract returns the distinct features of a window of at most
// words.MaxTokens. They are valid until the next call.
func (e *Extractor) Extract(window []words.Token, stray Stray) []uint32 {
	for _, f := range e.features {
		e.present[f/64] = 0
	}
	e.features, e.sources = e.features[:0], e.sources[:0]
	var (
		senses   [words.MaxTokens]uint32
		places   [words.MaxTokens]int
		n        int
		previous uint32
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
	}
	e.addTopics(window, stray)
	e.addOutline(window)
	return e.features
}

// addOutline adds the shape of the sentence with its wording left out: which
// concepts come before which at any distance, and each three in a row.
func (e *Extractor) addOutline(window []words.Token) {
	var earlier words.Concept
	var second, third uint32
	var lastSeen [64]uint8 // the token that had each concept
	for i := range window {
		concepts := outlined(&window[i])
		if concepts == 0 {
			continue
		}
		for c := concepts; c != 0; c &= c - 1 {
			e.addFrom(i, i, feature(conceptFeature, lowest(c), 0))
			for before := earlier; before != 0; before &= before - 1 {
				e.addFrom(int(lastSeen[lowest(before)]), i, feature(conceptPairFeature, lowest(before), lowest(c)))
			}
			lastSeen[lowest(c)] = uint8(i)
		}
		earlier |= concepts
		if step := lowest(concepts) + 1; concepts&plot != 0 && step != third {
			e.add(feature(plotFeature, second<<8|third, step))
			second, third = third, step
		}
	}
}

// addTopics adds what the window is about: each topic alone, with each concept
// and other topic, and as the object of the order before it.
func (e *Extractor) addTopics(window []words.Token, stray Stray) {
	var (
		concepts, order, whose, stated words.Concept
		topics                         words.Mark
		verb                           int
	)
	for i := range window {
		t := &window[i]
		c := outlined(t)
		if c&words.Verbs != 0 {
			order, whose, verb = c&words.Verbs, 0, i
		}
		if t.Marks&words.Negated == 0 {
			stated |= t.Concepts & effects
		}
		concepts, whose, topics = concepts|c, whose|c&owners, topics|t.Marks&words.Topics
		for m := t.Marks & words.Topics; m != 0 && order != 0; m &= m - 1 {
			e.addFrom(verb, i, feature(deedFeature, lowest(order), lowest(m)))
			e.addFrom(verb, i, feature(deedFeature, sense(order&-order|whose, 0), lowest(m)))
		}
	}
	for m := topics; m != 0; m &= m - 1 {
		e.add(feature(topicFeature, lowest(m), 0))
		for c := concepts; c != 0; c &= c - 1 {
			e.add(feature(topicConceptFeature, lowest(m), lowest(c)))
		}
		for other := m & (m - 1); other != 0; other &= other - 1 {
			e.add(feature(topicPairFeature, lowest(m), lowest(other)))
		}
	}
	// "Have it sent", "it gets sent" and "send it" are one deed.
	for ; stated != 0; stated &= stated - 1 {
		for m := topics; m != 0; m &= m - 1 {
			e.add(feature(statedFeature, lowest(stated), 64+lowest(m)))
		}
		for c := concepts & stakes; c != 0; c &= c - 1 {
			e.add(feature(statedFeature, lowest(stated), lowest(c)))
		}
	}
	for c := stray.Concepts; c != 0; c &= c - 1 {
		e.addStray(lowest(c), concepts)
	}
	for m := stray.Topics; m != 0; m &= m - 1 {
		e.addStray(64+lowest(m), concepts)
	}
}

func (e *Extractor) addStray(subject uint32, concepts words.Concept) {
	e.add(feature(strayFeature, subject, 0))
	for c := concepts & (owners | stakes | words.Must | words.Include | words.Send); c != 0; c &= c - 1 {
		e.add(feature(strayFeature, subject, lowest(c)+1))
	}
}

// outlined returns the concepts of a token that count in the outline. A verb
// counts only as an order, and any quoted value as a number does.
func outlined(t *words.Token) words.Concept {
	concepts := t.Concepts &^ common
	if t.Marks&(words.Order|words.Negated) != words.Order {
		concepts &^= words.Verbs
	}
	if t.Marks&words.Quoted != 0 && !t.Is(literals&^words.Identifier) {
		return words.Number
	}
	return concepts
}

// noToken is the source of a feature of the window as a whole.
const noToken = words.MaxTokens

func (e *Extractor) add(f uint32) { e.addFrom(noToken, noToken, f) }

func (e *Extractor) addFrom(first, last int, f uint32) {
	word, bit := &e.present[f/64], uint64(1)<<(f%64)
	if *word&bit == 0 {
		*word |= bit
		e.features, e.sources = append(e.features, f), append(e.sources, [2]uint8{uint8(first), uint8(last)})
	}
}

func feature(family uint64, a, b uint32) uint32 {
	h := (uint64(a)<<32 | uint64(b) ^ family<<24) * 0x9E3779B97F4A7C15
	f := uint32((h^h>>32)*0xD6E8FEB86659FD93>>32) % (Size / 2)
	if family > wordPairFeature {
		f += Size / 2
	}
	return f
}

// IsWording reports whether a feature is of the very words used, rather than
// of their concepts, which a paraphrase or a translation keeps.
func IsWording(feature uint32) bool {
	return feature < Size/2
}

func sense(c words.Concept, m words.Mark) uint32 {
	return words.Pair(uint32(c>>32)^uint32(m)*0x9E3779B1, uint32(c))
}

func lowest[Set words.Concept | words.Mark](s Set) uint32 {
	return uint32(bits.TrailingZeros64(uint64(s)))
}
