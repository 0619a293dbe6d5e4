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

// table is a cuckoo hash table small enough to stay in cache. A word is in one
// of two slots, so looking it up takes no branch. A slot holds the bits of the
// hash that did not choose it, above an index of meanings.
type table struct {
	slots    [1 << slotBits]uint32
	meanings [1 << (slotBits - 1)]meaning // the first is that of an unknown word
	count    uint32
}

// otherSlot maps each of the two places for a slot's content to the other.
func otherSlot(place, content uint32) uint32 {
	return (place ^ (content>>slotBits | 1)) & indexMask
}

func (t *table) indexOf(hash uint32) uint32 {
	place, check := hash>>(32-slotBits), hash<<slotBits
	a, b := t.slots[place]^check, t.slots[otherSlot(place, check)]^check
	index := uint64(min(a, b))
	return uint32(index & ((index - indexMask - 1) >> 32)) // zero unless the check cancelled out
}

func (t *table) lookUp(hash uint32) meaning { return t.meanings[t.indexOf(hash)&(indexMask>>1)] }

func (t *table) add(hash uint32, concepts Concept, marks Mark) {
	index := t.indexOf(hash)
	if index == 0 {
		t.count++
		index = t.count
		// The table is under half full, so each evicted word soon finds room.
		for place, content := hash>>(32-slotBits), hash<<slotBits|index; content != 0; place = otherSlot(place, content) {
			t.slots[place], content = content, t.slots[place]
		}
	}
	m := &t.meanings[index]
	m.concepts |= concepts
	m.marks |= marks
}

// entry gives a meaning to a list of words and phrases. Spaces separate them,
// "+" joins the words of a phrase, and "~" opens an inflected verb.
type entry struct {
	concepts Concept
	words    string
}

var lexicon = sync.OnceValue(buildLexicon)

func buildLexicon() *table {
	t := new(table)
	for _, entries := range [][]entry{verbs, grammar, nouns, overrideWords} {
		for _, e := range entries {
			for phrase := range strings.FieldsSeq(e.words) {
				t.addPhrase(phrase, e.concepts, 0)
			}
		}
	}
	for _, e := range topics {
		for phrase := range strings.FieldsSeq(e.words) {
			t.addPhrase(phrase, 0, e.mark)
		}
	}
	for word := range strings.FieldsSeq(lateWords) {
		t.add(Hash(word), 0, FreeOrder)
	}
	for word := range strings.FieldsSeq(imperatives) {
		t.add(Hash(word), 0, Order)
	}
	for word := range strings.FieldsSeq(telltales) {
		t.addScrambled(word)
	}
	return t
}

func (t *table) addPhrase(phrase string, concepts Concept, marks Mark) {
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
