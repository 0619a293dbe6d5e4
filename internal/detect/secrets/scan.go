package secrets

import (
	"strings"

	"guardproof/internal/detect/unmask/cue"
)

// Every secret has a cue: a long run of token characters, a URL's scheme, or a
// piece of a telling name.
const (
	runCue  = "####################"
	urlCue  = "://"
	userCue = "-u "

	runEnd  uint64 = 1 << (len(runCue) - 1)
	urlEnd         = runEnd << len(urlCue)
	userEnd        = urlEnd << len(userCue)
)

var nameCues = [...]string{"pass", "pwd", "secr", "toke", "key", "auth", "cred", "cook", "bear", "_p$"}

var cues = cue.NewSet(
	map[byte]func(byte) bool{
		'#': tokenChars.has,
		'$': func(c byte) bool { return isOneOf(c, "AWw") }, // _PAT and _PW
	},
	append([]string{runCue, urlCue, userCue}, nameCues[:]...)...,
)

var cueEnds = func() uint64 {
	ends, last := runEnd|urlEnd|userEnd, userEnd
	for _, name := range nameCues {
		last <<= len(name)
		ends |= last
	}
	return ends
}()

// A scanner finds the secrets that are written plainly in one text.
type scanner struct {
	text    string
	matches []Match

	// How far each kind of search has read, which keeps the scan linear.
	runSeen, nameSeen, vendorSeen, bareSeen, keySeen int
}

func findPlain(text string) []Match {
	s := scanner{text: text}
	for pos, state := 0, uint64(0); ; state &^= cueEnds {
		pos, state = cues.Find(text, pos, state, cueEnds)
		hit := state & cueEnds
		if hit == 0 {
			return s.matches
		}
		if hit&runEnd != 0 {
			state &^= runEnd - 1 // count the run afresh rather than stop at each byte
			if pos > s.runSeen {
				s.runSeen = tokenChars.skip(text, pos)
				s.run(pos-len(runCue), s.runSeen)
			}
		}
		switch {
		case hit&urlEnd != 0:
			s.urlPassword(pos)
		case hit&userEnd != 0:
			s.userFlag(pos)
		case hit != runEnd && pos > s.nameSeen:
			s.nameSeen = nameChars.skip(text, pos)
			s.name(pos, s.nameSeen)
		}
	}
}

func (s *scanner) add(m Match) { s.matches = append(s.matches, m) }

// run examines a long run of token characters.
func (s *scanner) run(start, end int) {
	s.vendorTokens(max(start-maxLeadIn, 0), end)
	if end-start >= minPEMLine {
		s.bareKey(start)
	}
	if end-start >= minRandom {
		s.randomValue(start, end)
	}
}

// A charset is a set of byte classes.
type charset uint16

const (
	lower charset = 1 << iota
	upper
	digit
	hexLetter
	underscore
	dash
	dot
	plusSlash
	blank

	letter     = lower | upper
	alnum      = letter | digit
	hexChars   = digit | hexLetter
	wordChars  = alnum | underscore
	urlSafe    = wordChars | dash
	base64Std  = alnum | plusSlash
	tokenChars = urlSafe | plusSlash
	nameChars  = urlSafe | dot
)

var classOf = func() (classes [256]charset) {
	for _, set := range [...]struct {
		class charset
		bytes string
	}{
		{lower, "abcdefghijklmnopqrstuvwxyz"}, {upper, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}, {digit, "0123456789"},
		{hexLetter, "abcdefABCDEF"}, {underscore, "_"}, {dash, "-"}, {dot, "."}, {plusSlash, "+/"}, {blank, " \t"},
	} {
		for _, c := range []byte(set.bytes) {
			classes[c] |= set.class
		}
	}
	return classes
}()

func (set charset) has(c byte) bool { return classOf[c]&set != 0 }

// at reports whether there is a byte at text[i] and it is in the set.
func (set charset) at(text string, i int) bool { return 0 <= i && i < len(text) && set.has(text[i]) }

// skip returns the end of the bytes of the set that begin at text[i].
func (set charset) skip(text string, i int) int {
	for i < len(text) && set.has(text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the bytes of the set that end before text[i].
func (set charset) skipBack(text string, i int) int {
	for i > 0 && set.has(text[i-1]) {
		i--
	}
	return i
}

func (set charset) all(s string) bool { return set.skip(s, 0) == len(s) }

func (set charset) any(s string) bool {
	for i := range len(s) {
		if set.has(s[i]) {
			return true
		}
	}
	return false
}

// byteAt returns text[i], or zero outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// isEscapedSpace reports whether text[i:] begins with \n, \r or \t, as in the
// source of a JSON string.
func isEscapedSpace(text string, i int) bool {
	return byteAt(text, i) == '\\' && isOneOf(byteAt(text, i+1), "nrt")
}
