package words

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	slotBits  = 14
	indexMask = 1<<slotBits - 1
)

type meaning struct {
	concepts Concept
	marks    Mark
}

// table is an open-addressed hash table small enough to stay in cache. A slot
// holds the bits of the hash that did not choose it, and an index of meanings.
type table struct {
	slots    [1 << slotBits]uint32
	meanings []meaning // the first is that of an unknown word
}

// find returns the slot that holds hash, or else the empty one that would.
func (t *table) find(hash uint32) *uint32 {
	for i := hash >> (32 - slotBits); ; i++ {
		if slot := &t.slots[i&indexMask]; *slot&^indexMask == hash<<slotBits || *slot == 0 {
			return slot
		}
	}
}

func (t *table) lookUp(hash uint32) meaning { return t.meanings[*t.find(hash)&indexMask] }

func (t *table) add(hash uint32, concepts Concept, marks Mark) {
	slot := t.find(hash)
	if *slot == 0 {
		*slot = hash<<slotBits | uint32(len(t.meanings))
		t.meanings = append(t.meanings, meaning{})
	}
	m := &t.meanings[*slot&indexMask]
	m.concepts |= concepts
	m.marks |= marks
}

// entry gives a meaning to a list of words and phrases. Spaces separate them,
// "+" joins the words of a phrase, and "~" opens an inflected verb.
type entry struct {
	concepts Concept
	words    string
}

var lexicon = sync.OnceValue(func() *table {
	t := &table{meanings: make([]meaning, 1, 6000)}
	for _, entries := range [][]entry{verbs, grammar, nouns} {
		for _, e := range entries {
			for phrase := range strings.FieldsSeq(e.words) {
				t.addPhrase(phrase, e.concepts)
			}
		}
	}
	for word := range strings.FieldsSeq(lateWords) {
		t.add(Hash(word), 0, FreeOrder)
	}
	for word := range strings.FieldsSeq(telltales) {
		t.addScrambled(word)
	}
	return t
})

func (t *table) addPhrase(phrase string, concepts Concept) {
	var marks Mark
	if phrase[0] == '~' {
		phrase, marks = phrase[1:], Inflected
	}
	first, rest := cutWord(phrase)
	hash := Hash(first)
	if rest != "" && concepts&(Secret|Context) != 0 {
		t.add(Hash(phrase), concepts, 0) // as in api_key and systemPrompt
	}
	for rest != "" {
		t.add(hash, 0, opensPhrase)
		first, rest = cutWord(rest)
		next := Hash(first)
		t.add(next, 0, continuesPhrase)
		hash = Pair(hash, next)
	}
	t.add(hash, concepts, marks)
}

func cutWord(phrase string) (word, rest string) {
	if r, size := utf8.DecodeRuneInString(phrase); isIdeograph(r) {
		return phrase[:size], strings.TrimPrefix(phrase[size:], "+")
	}
	word, rest, _ = strings.Cut(phrase, "+")
	return word, rest
}

func (t *table) addScrambled(word string) {
	letters := []byte(word)
	slices.Reverse(letters)
	t.add(Hash(string(letters)), 0, Reversed)
	for i := range letters {
		letters[i] = 'a' + (word[i]-'a'+13)%26
	}
	t.add(Hash(string(letters)), 0, Rot13)
}
