package words

import "math/bits"

// plainWord returns the end and hash of the ASCII letter at start and the
// lower-case letters after it.
func plainWord(text string, start int) (end int, hash uint32) {
	fold := uint64(0x20)
	for end = start; ; fold = 0 {
		chunk := load(text[end:]) | fold
		mask := lowerPrefix(chunk)
		hash += mix((end-start)/8, chunk&mask)
		n := bits.Len64(mask) >> 3
		if end += n; n < 8 {
			return end, hash
		}
	}
}

// lowerPrefix returns a mask of the bytes of chunk before the first that is no
// lower-case ASCII letter.
func lowerPrefix(chunk uint64) uint64 { return prefixOf(inRange(chunk, 'a', 'z')) }

const ones = 0x0101010101010101

// inRange sets the high bit of each byte of chunk that is from first to last.
func inRange(chunk, first, last uint64) uint64 {
	low := chunk & (0x7F * ones)
	return (low + (0x80-first)*ones) &^ (low + (0x7F-last)*ones) &^ chunk & (0x80 * ones)
}

// prefixOf returns a mask of the bytes before the first whose high bit is clear.
func prefixOf(set uint64) uint64 {
	others := set ^ 0x80*ones
	return (others&-others)>>7 - 1
}

func load8(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// load is load8 for a string that may be shorter.
func load(s string) uint64 {
	if len(s) >= 8 {
		return load8(s)
	}
	var chunk uint64
	for i := range len(s) {
		chunk |= uint64(s[i]) << (8 * i)
	}
	return chunk
}

// readPlain reads the short words, spaces and commas that most text is made
// of, and stops at anything else. It is the detector's inner loop: it takes
// sixteen bytes at a time, and no branch depends on a word's length or meaning.
// It reports whether it stopped at a name, such as sendMail or os.Open.
func (r *Reader) readPlain(i int) (next int, atName bool) {
	text, lexicon, pending := r.text, r.lexicon, r.pending
	tokens, n := (*[MaxTokens]Token)(r.tokens[:MaxTokens]), len(r.tokens)
	for i < len(text) && uint(n) < MaxTokens {
		c := classes[text[i]]
		if c&letter == 0 {
			if c&(blank|pause|slash|underscore|atSign) == 0 {
				break
			}
			pending |= Mark(c&pause/pause) * Clause
			i++
			continue
		}
		if len(text)-i < 18 {
			break
		}
		window := text[i : i+18]
		first, second := load8(window)|0x20, load8(window[8:])
		firstMask := lowerPrefix(first)
		secondMask := lowerPrefix(second) & uint64(int64(firstMask)>>63)
		length := (bits.Len64(firstMask) + bits.Len64(secondMask)) >> 3
		after := window[length]
		if c := classes[after]; c&(alphanumeric|joiner|wide) != 0 && (c&joiner == 0 || window[length+1] > ' ') {
			atName = c&(upper|digit) != 0 || c&(dot|underscore) != 0 && classes[window[length+1]]&alphanumeric != 0
			break
		}
		hash := mix(0, first&firstMask) + mix(1, second&secondMask)
		m := lexicon.lookUp(hash)
		t := &tokens[n]
		t.Concepts, t.Start, t.End, t.Hash = m.concepts, i, i+length, hash
		t.Marks = m.marks | pending | Mark(c&upper/upper)*Capital
		n, pending, i = n+1, 0, i+length+int(classes[after]&blank/blank)
	}
	r.tokens, r.pending = tokens[:n], pending
	return i, atName
}
