package unmask

import (
	stdbase64 "encoding/base64"
	"strings"
	"unicode/utf8"
)

// How many bytes of text a run must decode to. Random bytes are text for a
// short while by chance, so a stretch inside a longer run needs more than one
// that is delimited on both sides.
const (
	minDelimited = 8
	minEmbedded  = 24

	// A probe tries two quads at each alignment, so this stride cannot step
	// over sixteen digits of text.
	probeStride = 12
)

var (
	base64Value = digitValues("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 62, "-_")
	hexValue    = digitValues("0123456789abcdef", 10, "ABCDEF")
)

// digitValues maps digits to their values, alternatives to the values from
// first on, and other bytes to -1.
func digitValues(digits string, first int, alternatives string) (values [256]int8) {
	for i := range values {
		values[i] = -1
	}
	for i := range len(digits) {
		values[digits[i]] = int8(i)
	}
	for i := range len(alternatives) {
		values[alternatives[i]] = int8(first + i)
	}
	return values
}

// encodedRun looks for hex or base64 text in the run of base64 digits that
// has just reached the length of runCue. The text may begin anywhere, as after
// a URL's path, so every alignment is probed.
func (s *scanner) encodedRun() edit {
	text := s.text
	start := max(s.pos-len(runCue), s.floor)
	end := max(s.pos, s.runSeen)
	for end < len(text) && base64Value[text[end]] >= 0 {
		end++
	}
	s.runSeen = end
	for probe := start; probe+8 <= end; probe += probeStride {
		if e := hexAround(text, start, probe+4); e.mask != 0 {
			return e
		}
		for at := probe; at < probe+4 && at+8 <= end; at++ {
			if textBit(text[at:at+4])&textBit(text[at+4:at+8]) == 0 {
				continue
			}
			from := at
			for from-4 >= max(start, at-len(runCue)) && isASCIIText(text[from-4:from]) {
				from -= 4
			}
			skip := 0
			if from-4 >= start && isAlnum(text[from-1]) { // text may begin inside the quad before
				if _, b, c := decodeQuad(text[from-4 : from]); isPrintable(c) {
					if from, skip = from-4, 2; isPrintable(b) {
						skip = 1
					}
				}
			}
			if e := base64At(text, from, skip); e.mask != 0 {
				return e
			}
		}
	}
	s.pos, s.state = end, 0
	return edit{}
}

func decodeQuad(q string) (a, b, c byte) {
	n := uint32(base64Value[q[0]])<<18 | uint32(base64Value[q[1]])<<12 | uint32(base64Value[q[2]])<<6 | uint32(base64Value[q[3]])
	return byte(n >> 16), byte(n >> 8), byte(n)
}

func isASCIIText(quad string) bool {
	a, b, c := decodeQuad(quad)
	return isPrintable(a) && isPrintable(b) && isPrintable(c)
}

// textBit is 1 if quad decodes to bytes that occur together in text. A long name
// passes by chance too often for a branch on each quad to be predicted.
func textBit(quad string) uint16 {
	a, b, c := decodeQuad(quad)
	return pairs >> (byteKind[a]<<2 | byteKind[b]) & (pairs >> (byteKind[b]<<2 | byteKind[c])) & 1
}

// The roles of bytes in UTF-8 text.
const (
	notText = iota
	ascii
	lead
	continuation

	// pairs has a bit for each role that may follow another.
	pairs uint16 = 1<<(ascii<<2|ascii) | 1<<(ascii<<2|lead) | 1<<(lead<<2|continuation) |
		1<<(continuation<<2|ascii) | 1<<(continuation<<2|lead) | 1<<(continuation<<2|continuation)
)

var byteKind = func() (kinds [256]uint8) {
	for i := range kinds {
		switch c := byte(i); {
		case isPrintable(c):
			kinds[c] = ascii
		case 0x80 <= c && c < 0xc0:
			kinds[c] = continuation
		case 0xc2 <= c && c < 0xf5:
			kinds[c] = lead
		}
	}
	return kinds
}()

func isPrintable(c byte) bool {
	return ' ' <= c && c < 0x7f || c == '\n' || c == '\t' || c == '\r' || c == esc
}

// A textCheck follows decoded bytes for as long as they are UTF-8 text.
type textCheck struct {
	seen, whole int // bytes in all, and up to the last complete character
	owed        int // continuation bytes still to come
	letters     int
}

func (t *textCheck) accept(c byte) bool {
	switch kind := byteKind[c]; {
	case kind == notText, (kind == continuation) != (t.owed > 0):
		return false
	case kind == continuation:
		t.owed--
	case c >= 0xf0:
		t.owed = 3
	case c >= 0xe0:
		t.owed = 2
	case kind == lead:
		t.owed = 1
	}
	t.seen++
	if c >= 'A' {
		t.letters++
	}
	if t.owed == 0 {
		t.whole = t.seen
	}
	return true
}

// enough reports whether the text is too long to be chance. Long decimal
// numbers are valid hex for punctuation, hence the share of letters.
func (t *textCheck) enough(delimited bool) bool {
	return t.whole >= minEmbedded || delimited && t.whole >= minDelimited && 3*t.letters >= t.whole
}

// base64At decodes from start, across line wraps, for as long as text comes
// out. It leaves out the first skip bytes.
func base64At(text string, start, skip int) edit {
	var check, checkAtWrap textCheck
	var bits uint32
	pending, skipped, line, wrap, end, clean := 0, 0, start, -1, start, true
	for i := start; i < len(text); i++ {
		value := base64Value[text[i]]
		if value < 0 {
			next := afterWrap(text, i)
			if next == i || i-line < len(runCue) {
				break
			}
			if pending == 0 {
				wrap, checkAtWrap = i, check
			}
			line, i = next, next-1
			continue
		}
		bits, pending = bits<<6|uint32(value), pending+6
		if pending >= 8 {
			pending -= 8
			c := byte(bits >> pending)
			insideCharacter := check.seen == 0 && skipped < utf8.UTFMax-1 && byteKind[c] == continuation
			if skipped < skip || insideCharacter {
				skipped++
			} else if clean = check.accept(c); !clean {
				break
			}
		}
		end = i + 1
	}
	if (!clean || pending == 6) && wrap >= 0 && end-wrap < len(runCue) {
		end, check, clean = wrap, checkAtWrap, true // the next line was not part of it
	}
	// A slash or a dash will do as one of the two ends, as in a path.
	opens := start == 0 || base64Value[text[start-1]] < 0
	delimited := clean && (opens || !isAlnum(text[start-1])) || !clean && opens && (!isAlnum(text[end]) || end > start && !isAlnum(text[end-1]))
	if !check.enough(delimited && skipped == 0 && end-start >= len(runCue)-2) {
		return edit{}
	}
	decoded := decodeBase64(text[start:end])[skipped:][:check.whole]
	for range 2 {
		if end < len(text) && text[end] == '=' {
			end++
		}
	}
	return edit{start, end, string(decoded), base64}
}

// decodeBase64 decodes either alphabet and skips what afterWrap skips.
func decodeBase64(run string) []byte {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	digits := make([]byte, 0, len(run)+3)
	for i := 0; i < len(run); i++ {
		if value := base64Value[run[i]]; value >= 0 {
			digits = append(digits, alphabet[value])
		} else if run[i] == '\\' {
			i++
		}
	}
	digits = append(digits, "AAA"[:-len(digits)&3]...)
	decoded, _ := stdbase64.RawStdEncoding.AppendDecode(nil, digits) // whole quads of valid digits cannot fail
	return decoded
}

// afterWrap skips one line end, real or escaped, and the indent after it.
func afterWrap(text string, at int) int {
	for _, lineEnd := range [...]string{"\n", "\r\n", `\n`, `\r\n`} {
		if rest, ok := strings.CutPrefix(text[at:], lineEnd); ok {
			return len(text) - len(strings.TrimLeft(rest, " \t"))
		}
	}
	return at
}

// hexAround decodes the hex digits that text[at] is among.
func hexAround(text string, floor, at int) edit {
	if hexValue[text[at]]|hexValue[text[at+1]]|hexValue[text[at+2]]|hexValue[text[at+3]] < 0 {
		return edit{}
	}
	start := at
	for start > max(floor, at-len(runCue)) && hexValue[text[start-1]] >= 0 {
		start--
	}
	e, _ := hexAt(text, start)
	if e.mask == 0 {
		e, _ = hexAt(text, start+1)
	}
	return e
}

// hexAt decodes pairs of hex digits, with or without separators, for as long
// as text comes out. It also returns how far it looked.
func hexAt(text string, start int) (edit, int) {
	var check textCheck
	end, delimited := start, start == 0 || hexValue[text[start-1]] < 0
	for i := start; ; {
		c, ok := hexByte(text, i)
		if !ok {
			break
		}
		if !check.accept(c) {
			delimited = delimited && i > end
			break
		}
		end = i + 2
		i = nextPair(text, end)
		if end < len(text) && text[end] == '-' && text[start+2] != '-' {
			delimited = false // the groups of a UUID
			break
		}
	}
	if !check.enough(delimited) {
		return edit{}, end
	}
	decoded := make([]byte, check.whole)
	for n, i := 0, start; n < len(decoded); n, i = n+1, nextPair(text, i+2) {
		decoded[n], _ = hexByte(text, i)
	}
	return edit{start, end, string(decoded), hex}, end
}

func nextPair(text string, at int) int {
	switch {
	case at == len(text) || hexValue[text[at]] >= 0:
		return at
	case isHexSeparator(text[at]):
		return at + 1
	}
	return afterWrap(text, at)
}

func isHexSeparator(c byte) bool { return c == ' ' || c == ':' || c == ',' || c == '-' }

func hexByte(text string, at int) (byte, bool) {
	if at+2 > len(text) {
		return 0, false
	}
	high, low := hexValue[text[at]], hexValue[text[at+1]]
	return byte(high)<<4 | byte(low), high|low >= 0
}
