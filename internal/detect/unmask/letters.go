package unmask

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns s in NFKC, without invisible characters or stray combining
// marks, and with every look-alike replaced by the ASCII that it imitates. Two
// names that fold alike are hard to tell apart. Case is kept.
func Fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	var visible strings.Builder
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		if r == esc {
			i, _ = terminalEscapeAt(s, i)
			continue
		}
		if invisibleMask(r) == 0 {
			visible.WriteRune(toASCII(r))
		}
		i += size
	}
	return strings.Map(func(r rune) rune {
		if isStackable(r) {
			return -1
		}
		return toASCII(r)
	}, norm.NFKC.String(visible.String()))
}

// toASCII returns the ASCII character that r looks like, or r.
func toASCII(r rune) rune {
	if r < lookAlikes[0] {
		return r
	}
	if i, found := slices.BinarySearch(lookAlikes[:], r); found {
		return rune(imitated[i])
	}
	return r
}

// unusual examines the character before s.pos, which is not plain ASCII.
func (s *scanner) unusual() (e edit) {
	text, i := s.text, s.pos-1
	r, size := utf8.DecodeRuneInString(text[i:])
	s.pos, s.state = i+size, 0
	switch {
	case invisibleMask(r) != 0:
		e.start = i
		e.end, e.mask = hiddenAt(text, i)
		s.pos = e.end
	case !s.guesses:
	case isWordRune(r):
		if end := s.skipRussian(i); end > i {
			s.pos = end
			break
		}
		e = wordAt(text, s.floor, i)
		s.pos = e.end
		for e.mask == 0 && isLetter(text[s.pos-1]) {
			s.pos-- // the word's last letters may begin an encoded run
		}
	case unicode.IsSpace(r) && i > 0 && isLetter(text[i-1]) && s.pos < len(text) && isLetter(text[s.pos]):
		e = edit{i, s.pos, " ", compatible}
	}
	return e
}

// unlikeLatin has a bit for each letter from U+0410 to U+044F, the Russian
// alphabet, that could not be taken for a Latin one.
var unlikeLatin = func() (set uint64) {
	for i := range rune(64) {
		if toASCII(0x410+i) == 0x410+i {
			set |= 1 << i
		}
	}
	return set
}()

// skipRussian returns the end of the words from i on that wordAt would leave
// as they are, for the common case in which that is plain to see.
func (s *scanner) skipRussian(i int) int {
	text, done := s.text, i
	if i > 0 && isLetter(text[i-1]) {
		return done
	}
	for {
		start, used := i, uint64(0)
		for ; i+1 < len(text); i += 2 {
			letter := uint(text[i])<<6 + uint(text[i+1]^0x80) - (0xd0<<6 + 0x10)
			if letter >= 64 || text[i+1]^0x80 >= 64 {
				break
			}
			used |= 1 << letter
		}
		if used&unlikeLatin != 0 {
			s.russianUntil = i + reach/2
		}
		if i == start || i > s.russianUntil || i < len(text) && (text[i] >= utf8.RuneSelf || isLetter(text[i])) {
			return done
		}
		if done = i; i == len(text) || text[i] != ' ' {
			return done
		}
		i++
	}
}

// isIdeographic covers the ordinary characters of Chinese, Japanese and
// Korean, which nothing here changes.
func isIdeographic(r rune) bool {
	return 0x3400 <= r && r <= 0x9fff || 0x3041 <= r && r <= 0x30fe || 0xac00 <= r && r <= 0xd7a3
}

// isStackable covers the combining marks that fit on any letter.
func isStackable(r rune) bool {
	return 0x300 <= r && r <= 0x36f || r == 0x488 || r == 0x489 || 0x1ab0 <= r && r <= 0x1aff ||
		0x1dc0 <= r && r <= 0x1dff || 0x20d0 <= r && r <= 0x20f0 && r != 0x20e3 || 0xfe20 <= r && r <= 0xfe2f
}

func isCyrillic(r rune) bool { return 0x400 <= r && r <= 0x52f }

func isWordRune(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return isLetter(byte(r))
	case r < 0x530:
		return r >= 0xc0 && r != '×' && r != '÷' && r != 0x34f
	case 0x2000 <= r && r < 0x20d0, 0x2190 <= r && r < 0x249c, 0x2500 <= r && r < 0x2c00, r == 'ℹ', isIdeographic(r):
		return false // punctuation, arrows and boxes are common enough to decide early
	case 0x249c <= r && r <= 0x24e9, 0x1f110 <= r && r <= 0x1f189, 0x2f00 <= r && r <= 0x2fd5:
		return true // letters in circles and squares, and radicals that copy ideographs
	}
	return invisibleMask(r) == 0 && (isStackable(r) || unicode.In(r, unicode.L, unicode.Nl) || '０' <= r && r <= '９')
}

// wordAt returns the edit, if it needs one, of the word that text[at] is in.
func wordAt(text string, floor, at int) edit {
	start, end := at, at
	for start > floor && isLetter(text[start-1]) {
		start--
	}
	latin, foreign, plain := start < at, false, true
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		if !isWordRune(r) {
			break
		}
		latin = latin || r < 0x250
		// The dotless i is an everyday letter in Turkish.
		foreign = foreign || r >= 0x250 || r == 'ı' && !strings.ContainsAny(around(text, end, end), "çğöşüİ")
		plain = plain && (r < 0x132 || 0x386 <= r && r < 0x3cf || 0x400 <= r && r < 0x483)
		end += size
	}
	word := text[start:end]
	reads, m := word, mask(0)
	if !plain {
		reads, m = normalise(word)
		latin = latin || m != 0 && strings.ContainsFunc(reads, func(r rune) bool { return r < utf8.RuneSelf })
	}
	if foreign {
		if one := inOneScript(reads, latin, around(text, start, end)); one != reads {
			reads, m = one, m|lookAlike
		}
	}
	return edit{start, end, reads, m}
}

// normalise returns word in NFKC. If marks are left that make no letter, it
// drops all of the word's marks.
func normalise(word string) (string, mask) {
	stackable := strings.ContainsFunc(word, isStackable)
	if !stackable && norm.NFKC.QuickSpanString(word) == len(word) {
		return word, 0
	}
	normal := norm.NFKC.String(word)
	if stackable && strings.ContainsFunc(normal, isStackable) {
		return norm.NFKC.String(strings.Map(func(r rune) rune {
			if isStackable(r) {
				return -1
			}
			return r
		}, word)), combining
	}
	if normal == word || len(normal) > 3*len(word) { // a ligature of a whole phrase hides nothing
		return word, 0
	}
	return normal, compatible
}

// The Latin letters that pass for Cyrillic ones, and those in the same order.
const (
	latinTwins    = "aceopxykABCEHKMOPTX"
	cyrillicTwins = "асеорхукАВСЕНКМОРТХ"
)

// inOneScript undoes the look-alikes of a word. Without a Latin letter in it,
// a word is suspect only if it and its neighbours could all pass for Latin.
func inOneScript(word string, hasLatin bool, neighbours string) string {
	genuine := strings.ContainsFunc(word, isUnlikeLatin)
	switch {
	case !hasLatin && (genuine || strings.ContainsFunc(neighbours, isUnlikeLatin)):
		return word
	case !hasLatin && utf8.RuneCountInString(word) == 1 && !strings.ContainsFunc(word, isCyrillic):
		return word // a symbol in a formula
	case genuine && !strings.ContainsFunc(word, func(r rune) bool { return !isCyrillic(r) && !strings.ContainsRune(latinTwins, r) }):
		return strings.Map(func(r rune) rune {
			if i := strings.IndexRune(latinTwins, r); i >= 0 {
				r, _ = utf8.DecodeRuneInString(cyrillicTwins[2*i:])
			}
			return r
		}, word)
	}
	return strings.Map(toASCII, word)
}

// isUnlikeLatin reports whether r is a letter of another alphabet that could
// not be taken for a Latin one.
func isUnlikeLatin(r rune) bool {
	return 0x370 <= r && r < 0x1d00 && toASCII(r) == r && unicode.IsLetter(r)
}
