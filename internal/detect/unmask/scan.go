package unmask

// The scanner looks for all its cues at once with the shift-and algorithm: a
// cue is a short sequence of byte classes with one bit of a word for each, so
// a byte of ordinary text costs a table look-up and a few bit operations.
const (
	unusualCue   = "!"
	percentCue   = "%hh"
	entityCue    = "&e"
	backslashCue = `\u`
	runCue       = "bbbbbbbbbbbbbbbb"
	hexPairsCue  = "hh:hh:hh:hh"
	spacedCue    = ".w.w.w."
	wideCue      = ".w..w..w."
	digitCue     = "a0a"
	leadDigitCue = ".0aa"
)

// The bit on which each cue ends.
const (
	unusualEnd   uint64 = 1 << (len(unusualCue) - 1)
	percentEnd          = unusualEnd << len(percentCue)
	entityEnd           = percentEnd << len(entityCue)
	backslashEnd        = entityEnd << len(backslashCue)
	runEnd              = backslashEnd << len(runCue)
	hexPairsEnd         = runEnd << len(hexPairsCue)
	spacedEnd           = hexPairsEnd << len(spacedCue)
	wideEnd             = spacedEnd << len(wideCue)
	digitEnd            = wideEnd << len(digitCue)
	leadDigitEnd        = digitEnd << len(leadDigitCue)

	exactEnds = unusualEnd | percentEnd | entityEnd | backslashEnd | runEnd | hexPairsEnd
	allEnds   = exactEnds | spacedEnd | wideEnd | digitEnd | leadDigitEnd
)

// cueBits holds, for each byte, the places in the cues that it can fill.
var cueBits = func() (bits [256]uint64) {
	const cues = unusualCue + percentCue + entityCue + backslashCue + runCue +
		hexPairsCue + spacedCue + wideCue + digitCue + leadDigitCue
	var places [128]uint64
	for i := range len(cues) {
		places[cues[i]] |= 1 << i
	}
	for i := range bits {
		c := byte(i)
		for _, class := range [...]struct {
			name byte
			has  bool
		}{
			{'!', c >= 0x7f || isControl(c)},
			{'%', c == '%'},
			{'&', c == '&'},
			{'\\', c == '\\'},
			{'h', hexValue[c] >= 0},
			{'e', c == '#' || isLetter(c)},
			{'u', c == 'u' || c == 'U' || c == 'x' || '0' <= c && c <= '3'},
			{'b', base64Value[c] >= 0},
			{':', isHexSeparator(c)},
			{'.', isGap(c)},
			{'w', isAlnum(c)},
			{'a', isLetter(c)},
			{'0', letterFor(c) != 0},
		} {
			if class.has {
				bits[c] |= places[class.name]
			}
		}
	}
	return bits
}()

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
	runSeen, pairsSeen, spacedSeen, digitSeen, wordSeen int
}

func newScanner(text string, wanted mask) scanner {
	s := scanner{text: text, guesses: wanted != exact, ends: exactEnds}
	if s.guesses {
		s.ends = allEnds
	}
	s.state = (s.ends<<1 | 1) & cueBits[' '] // a text begins as if after a space
	return s
}

func (s *scanner) next() (edit, bool) {
	for {
		s.pos, s.state = findCue(s.text, s.pos, s.state, s.ends)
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

// findCue advances until a cue ends just before the returned position.
func findCue(text string, pos int, state, ends uint64) (int, uint64) {
	starts := ends<<1 | 1
	bits := &cueBits
	for ; pos+4 <= len(text); pos += 4 {
		four := text[pos : pos+4]
		a := (state<<1 | starts) & bits[four[0]]
		b := (a<<1 | starts) & bits[four[1]]
		c := (b<<1 | starts) & bits[four[2]]
		d := (c<<1 | starts) & bits[four[3]]
		if (a|b|c|d)&ends != 0 {
			break
		}
		state = d
	}
	for pos < len(text) && state&ends == 0 {
		state = (state<<1 | starts) & bits[text[pos]]
		pos++
	}
	return pos, state
}

// examine returns the edit that the cues ending at s.pos point to, if any.
func (s *scanner) examine(hit uint64) (e edit) {
	switch {
	case hit&unusualEnd != 0:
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
