package words

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

const (
	multiplier = 0x9E3779B97F4A7C15
	// maxSpelling is how many bytes of a word its hash covers.
	maxSpelling = 64
	// cyrillicStem is how many letters of a Russian word count, which makes
	// most of its case endings one word.
	cyrillicStem = 7
)

// mix returns what the chunk at an index adds to the hash of a word. An empty
// chunk adds nothing, so short words need no branch of their own.
func mix(index int, chunk uint64) uint32 {
	high, low := bits.Mul64(chunk, multiplier+uint64(index)*0xD6E8FEB86659FD92)
	return uint32(high ^ low>>32)
}

// Pair hashes two hashes in order.
func Pair(a, b uint32) uint32 { return mix(-1, uint64(a)<<32|uint64(b)) }

// Hash returns the Token.Hash of a word or name. Case, accents and separators
// do not count, so get_user and getUser are one name.
func Hash(word string) uint32 {
	var s spelling
	s.set(word)
	return s.hash()
}

// spelling is a word reduced to the letters and digits that its hash covers.
type spelling struct {
	bytes [maxSpelling + 16]byte
	n     int
}

// unaccented maps U+00E0 to U+00FF.
const unaccented = "aaaaaaaceeeeiiiidnooooo ouuuuyty"

func (s *spelling) set(word string) {
	n, cyrillic := 0, 0
	for i := 0; i < len(word) && n < maxSpelling; {
		if c := word[i]; c < utf8.RuneSelf {
			s.bytes[n] = c | 0x20 // digits have this bit already
			if classes[c]&alphanumeric != 0 {
				n++
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(word[i:])
		i += size
		switch r = lowerCase(r); {
		case 0xE0 <= r && r <= 0xFF:
			r = rune(unaccented[r-0xE0])
		case 'а' <= r && r <= 'я':
			if cyrillic++; cyrillic > cyrillicStem {
				continue
			}
		case r == '’':
			continue
		}
		n += utf8.EncodeRune(s.bytes[n:], r)
	}
	s.n = n
}

func lowerCase(r rune) rune {
	switch {
	case 'а' <= r && r <= 'я', isIdeograph(r):
		return r
	case r == 'ё', r == 'Ё':
		return 'е'
	}
	return unicode.ToLower(r)
}

func (s *spelling) hash() uint32 {
	binary.LittleEndian.PutUint64(s.bytes[s.n:], 0)
	var h uint32
	for i := 0; i < s.n; i += 8 {
		h += mix(i/8, binary.LittleEndian.Uint64(s.bytes[i:]))
	}
	return h
}

// isIdeograph reports whether r is Chinese, Japanese or Korean. Each such
// character is a token, and the lexicon's words are phrases of them.
func isIdeograph(r rune) bool {
	return 0x3040 <= r && r <= 0x9FFF || 0xAC00 <= r && r <= 0xD7A3
}
