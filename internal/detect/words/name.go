package words

import "math/bits"

// span is a compound token, before it is given a meaning.
type span struct {
	end    int
	seen   class // of its bytes
	joints int   // runs of joiners
}

// plainName is extent and Hash in one pass, eight bytes at a time, for what most
// of source code is made of: ASCII letters and digits joined by single dots or
// underscores. It gives up on anything else.
func (r *Reader) plainName(start int) (s span, hash uint32, ok bool) {
	text := r.text
	var lowers, uppers, digits, unmixed uint64
	for i, spelt := start, 0; len(text)-i >= 10 && spelt < maxSpelling-8; {
		chunk := load8(text[i:])
		l, u, d := inRange(chunk, 'a', 'z'), inRange(chunk, 'A', 'Z'), inRange(chunk, '0', '9')
		mask := prefixOf(l | u | d)
		lowers, uppers, digits = lowers|l&mask, uppers|u&mask, digits|d&mask

		part, length, filled := (chunk|0x20*ones)&mask, bits.Len64(mask)>>3, uint(spelt%8)
		unmixed |= part << (8 * filled)
		if int(filled)+length >= 8 {
			hash += mix(spelt/8, unmixed)
			unmixed = part >> (64 - 8*filled)
		}
		if i, spelt = i+length, spelt+length; length == 8 {
			continue
		}

		next, after := classes[text[i]], classes[text[i+1]]
		switch {
		case next&(joiner|wide) == 0, next&joiner != 0 && after&(alphanumeric|joiner|wide) == 0:
		case next&(dot|underscore) == 0 || after&alphanumeric == 0:
			return span{}, 0, false
		case after&upper == 0 || !r.opensSentence(i, letter):
			s.seen, s.joints, i = s.seen|next, s.joints+1, i+1
			continue
		}
		s.end = i
		s.seen |= class(min(lowers, 1))*lower | class(min(uppers, 1))*upper | class(min(digits, 1))*digit
		return s, hash + mix(spelt/8, unmixed), true
	}
	return span{}, 0, false
}
