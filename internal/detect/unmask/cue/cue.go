// Package cue finds several short sequences of byte classes in one pass, with
// the shift-and algorithm. Each place in a cue is one bit of a word, so a byte
// of text costs a table look-up and a few bit operations, however many cues
// there are.
package cue

import "strings"

// Table holds, for each byte, the places in the cues that it can fill.
type Table [256]uint64

// NewTable compiles cues written end to end, 64 characters at most. A
// character stands for the bytes of its class or, if it has none, for itself
// in either case.
func NewTable(cues string, classes map[byte]func(byte) bool) (t Table) {
	for i := range len(cues) {
		name := cues[i]
		if classes[name] == nil {
			t[name] |= 1 << i
			t[strings.ToUpper(cues[i : i+1])[0]] |= 1 << i
		}
	}
	for name, has := range classes {
		var places uint64
		for i := range len(cues) {
			if cues[i] == name {
				places |= 1 << i
			}
		}
		for c := range t {
			if has(byte(c)) {
				t[c] |= places
			}
		}
	}
	return t
}

// Find advances from pos until a cue ends just before the returned position,
// or the text does. ends has the last bit of each cue; those that were found
// are set in the returned state, and must be cleared before the next call.
func (t *Table) Find(text string, pos int, state, ends uint64) (int, uint64) {
	starts := ends<<1 | 1
	for ; pos+4 <= len(text); pos += 4 {
		four := text[pos : pos+4]
		a := (state<<1 | starts) & t[four[0]]
		b := (a<<1 | starts) & t[four[1]]
		c := (b<<1 | starts) & t[four[2]]
		d := (c<<1 | starts) & t[four[3]]
		if (a|b|c|d)&ends != 0 {
			break
		}
		state = d
	}
	for pos < len(text) && state&ends == 0 {
		state = (state<<1 | starts) & t[text[pos]]
		pos++
	}
	return pos, state
}
