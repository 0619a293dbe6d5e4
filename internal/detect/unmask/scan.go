package unmask

import "guardproof/internal/detect/unmask/cue"

// Cues are the shortest signs that text may be masked, in the byte classes below.
const (
	invisibleCue = "!"
	percentCue   = "%hh"
	entityCue    = "&e"
	backslashCue = `\u`
	runCue       = "bbbbbbbbbbbbbbbb"
	hexPairsCue  = "hh:hh:hh:hh"
	spacedCue    = ".w.w.w."
	wideCue      = ".w..w..w."
	digitCue     = "a0a"
	leadDigitCue = ".0aa"
	letterCue    = "L"
)

// The bit on which each cue ends.
const (
	invisibleEnd uint64 = 1 << (len(invisibleCue) - 1)
	percentEnd          = invisibleEnd << len(percentCue)
	entityEnd           = percentEnd << len(entityCue)
	backslashEnd        = entityEnd << len(backslashCue)
	runEnd              = backslashEnd << len(runCue)
	hexPairsEnd         = runEnd << len(hexPairsCue)
	spacedEnd           = hexPairsEnd << len(spacedCue)
	wideEnd             = spacedEnd << len(wideCue)
	digitEnd            = wideEnd << len(digitCue)
	leadDigitEnd        = digitEnd << len(leadDigitCue)
	letterEnd           = leadDigitEnd << len(letterCue)

	exactEnds = invisibleEnd | percentEnd | entityEnd | backslashEnd | runEnd | hexPairsEnd
	allEnds   = exactEnds | spacedEnd | wideEnd | digitEnd | leadDigitEnd | letterEnd
)

var cues = cue.NewSet(
	map[byte]func(byte) bool{
		'!': mayBeginInvisible,
		'L': mayBeginLetter,
		'h': func(c byte) bool { return hexValue[c] >= 0 },
		'e': func(c byte) bool { return c == '#' || isLetter(c) },
		'u': func(c byte) bool { return c == 'u' || c == 'U' || c == 'x' || '0' <= c && c <= '3' },
		'b': func(c byte) bool { return base64Value[c] >= 0 },
		':': isHexSeparator,
		'.': isGap,
		'w': isAlnum,
		'a': isLetter,
		'0': func(c byte) bool { return letterFor(c) != 0 },
	},
	invisibleCue, percentCue, entityCue, backslashCue, runCue, hexPairsCue,
	spacedCue, wideCue, digitCue, leadDigitCue, letterCue,
)

// A scanner yields the edits of a text from left to right.
type scanner struct {
	text    string
	guesses bool
	ends    uint64 // of the cues in use
	state   uint64
	pos     int
	floor   int // where the last edit ended

	// Each cue ignores text that its reader has already turned down, which
	// keeps the scan linear.
	runSeen, pairsSeen, spacedSeen, digitSeen int

	// russianUntil is as far as the last Russian word vouches for its neighbours.
	russianUntil int
}

func newScanner(text string, wanted mask) scanner {
	s := scanner{text: text, guesses: wanted != exact, ends: exactEnds}
	if s.guesses {
		s.ends = allEnds
	}
	s.state = cues.After(' ') // a text begins as if after a space
	return s
}

func (s *scanner) next() (edit, bool) {
	for {
		s.pos, s.state = cues.Find(s.text, s.pos, s.state, s.ends)
		hit := s.state & s.ends
		if hit == 0 {
			return edit{}, false
		}
		s.state &^= hit
		if e := s.examine(hit); e.mask != 0 {
			s.floor = e.end
			if e.end >= s.pos {
				s.pos, s.state = e.end, 0
			}
			return e, true
		}
	}
}

// examine returns the edit that the cues ending at s.pos point to, if any.
func (s *scanner) examine(hit uint64) (e edit) {
	switch {
	case hit&(invisibleEnd|letterEnd) != 0:
		return s.unusual()
	case hit&percentEnd != 0:
		e = escapedAt(s.text, s.pos-len(percentCue), percent)
	case hit&entityEnd != 0:
		e = entityAt(s.text, s.pos-len(entityCue))
	case hit&backslashEnd != 0:
		e = escapedAt(s.text, s.pos-len(backslashCue), backslash)
	case hit&runEnd != 0:
		return s.encodedRun()
	case hit&hexPairsEnd != 0 && s.pos > s.pairsSeen:
		e, s.pairsSeen = hexAt(s.text, s.pos-len(hexPairsCue))
	case hit&(spacedEnd|wideEnd) != 0 && s.pos > s.spacedSeen:
		e, s.spacedSeen = spacedAt(s.text, s.floor, s.pos-2)
	case hit&(digitEnd|leadDigitEnd) != 0 && s.pos > s.digitSeen:
		e, s.digitSeen = digitWordAt(s.text, s.floor, s.pos-1)
	}
	if e.start < s.floor {
		return edit{}
	}
	return e
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

func isControl(c byte) bool { return c < ' ' && (c < '\t' || c > '\r') || c == 0x7f }

// mayBeginInvisible covers the first bytes of all that invisibleMask knows.
func mayBeginInvisible(c byte) bool {
	switch c {
	case 0xc2, 0xcd, 0xd8, 0xe1, 0xe2, 0xe3, 0xef, 0xf0, 0xf3:
		return true
	}
	return isControl(c)
}

// mayBeginLetter covers all that is not ASCII but most ideographs and Hangul.
func mayBeginLetter(c byte) bool {
	return c >= 0xc2 && (c < 0xe4 || c > 0xe9) && c != 0xeb && c != 0xec
}
