// Package cue finds several short sequences of byte classes in one pass, with
// the shift-and algorithm. Each place in a cue is one bit of a word, so a byte
// of text costs a table look-up and a few bit operations, however many cues
// there are.
package cue

import "strings"

// Set is a compiled list of cues.
type Set struct {
	starts uint64
	places [256]uint64 // that each byte can fill
	ahead  [256]uint64 // the same, as seen from the next byte
}

// NewSet compiles cues of 64 characters in all, at most. A character stands
// for the bytes of its class or, if it has none, for itself in either case.
// The characters take the bits of a state in order, from the lowest.
func NewSet(classes map[byte]func(byte) bool, cues ...string) (s Set) {
	var placesOf [256]uint64
	bit := uint64(1)
	for _, cue := range cues {
		s.starts |= bit
		for _, name := range []byte(cue) {
			placesOf[name] |= bit
			bit <<= 1
		}
	}
	for name, places := range placesOf {
		if places == 0 {
			continue
		}
		has := classes[byte(name)]
		if has == nil {
			s.places[name] |= places
			s.places[strings.ToUpper(string(rune(name)))[0]] |= places
			continue
		}
		for c := range s.places {
			if has(byte(c)) {
				s.places[c] |= places
			}
		}
	}
	for c, places := range s.places {
		s.ahead[c] = places<<1 | s.starts
	}
	return s
}

// After returns the state of a search that has read only c.
func (s *Set) After(c byte) uint64 { return s.starts & s.places[c] }

// Find advances from pos until a cue whose last bit is in ends has ended just
// before the returned position, or the text has. Those bits are set in the
// returned state, and must be cleared before the next call.
func (s *Set) Find(text string, pos int, state, ends uint64) (int, uint64) {
	starts := s.starts
	both := starts<<1 | starts
	// Each state waits for the one before, so two bytes are taken in a step.
	for ; pos+4 <= len(text); pos += 4 {
		four := text[pos : pos+4]
		b := (state<<2 | both) & (s.ahead[four[0]] & s.places[four[1]])
		d := (b<<2 | both) & (s.ahead[four[2]] & s.places[four[3]])
		a := (state<<1 | starts) & s.places[four[0]]
		c := (b<<1 | starts) & s.places[four[2]]
		if (a|b|c|d)&ends != 0 {
			break
		}
		state = d
	}
	for pos < len(text) && state&ends == 0 {
		state = (state<<1 | starts) & s.places[text[pos]]
		pos++
	}
	return pos, state
}
