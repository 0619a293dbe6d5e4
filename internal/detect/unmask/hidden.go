package unmask

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is a family of characters that a person does not see.
type Kind string

// The kinds of hidden run.
const (
	ZeroWidth         Kind = "zero-width"
	Bidi              Kind = "bidi"
	Tag               Kind = "tag"
	VariationSelector Kind = "variation-selector"
	// TerminalEscape conceals, erases, moves the cursor or carries a string.
	TerminalEscape Kind = "terminal-escape"
	// Colour is a terminal escape that only styles text, as logs do.
	Colour  Kind = "terminal-colour"
	Control Kind = "control"
)

// Run is a stretch of hidden characters of one kind.
type Run struct {
	Start, End int
	Kind       Kind
}

// Hidden returns the runs of text that a person does not see, in order. It
// leaves out those that writing needs: emoji sequences, the joiners of Arabic
// and Indic scripts, a leading byte-order mark, and direction marks in
// right-to-left text.
func Hidden(text string) []Run {
	var runs []Run
	for i := 0; i < len(text); {
		if !mayBeginInvisible(text[i]) {
			i++
			continue
		}
		end, m := hiddenAt(text, i)
		if m != 0 {
			kind := Kind(maskNames[bits.TrailingZeros32(uint32(m))])
			if n := len(runs) - 1; n >= 0 && runs[n].End == i && runs[n].Kind == kind {
				runs[n].End = end
			} else {
				runs = append(runs, Run{i, end, kind})
			}
		}
		i = end
	}
	return runs
}

// hiddenAt returns the end of the hidden run at start and its mask, or the end
// of the ordinary character or sequence there and zero.
func hiddenAt(text string, start int) (int, mask) {
	r, size := utf8.DecodeRuneInString(text[start:])
	if r == esc {
		return terminalEscapeAt(text, start)
	}
	m, end := invisibleMask(r), start+size
	if m == 0 {
		return end, 0
	}
	count := 1
	for end < len(text) {
		next, size := utf8.DecodeRuneInString(text[end:])
		if next == esc || invisibleMask(next) != m {
			break
		}
		end += size
		count++
	}
	if isNeeded(text, start, end, r, m, count) {
		return end, 0
	}
	return end, m
}

func invisibleMask(r rune) mask {
	switch {
	case r < 0xa0:
		if r >= 0x7f || isControl(byte(r)) {
			return control
		}
	case r < 0x200b:
		switch r {
		case 0xad, 0x34f, 0x115f, 0x1160, 0x17b4, 0x17b5, 0x180e:
			return zeroWidth
		case 0x61c:
			return bidi
		}
	case r <= 0x206f:
		switch {
		case r == 0x200e, r == 0x200f, 0x202a <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069:
			return bidi
		case r <= 0x200d, r >= 0x2060:
			return zeroWidth
		}
	case r < 0xfe00:
		if r == 0x3164 {
			return zeroWidth
		}
	case r <= 0xfe0f, 0xe0100 <= r && r <= 0xe01ef:
		return selector
	case 0xe0000 <= r && r <= 0xe007f:
		return tag
	case r == 0xfeff, r == 0xffa0, 0xfff9 <= r && r <= 0xfffb, 0x1d173 <= r && r <= 0x1d17a:
		return zeroWidth
	}
	return 0
}

const (
	zeroWidthSpace = 0x200b
	nonJoiner      = 0x200c
	joiner         = 0x200d
	byteOrderMark  = 0xfeff
	emojiStyle     = '\ufe0f'
	textStyle      = 0xfe0e
	tagBase        = 0xe0000

	blackFlag = "\U0001f3f4"
	england   = "\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"
	scotland  = "\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
	wales     = "\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
)

// isNeeded reports whether the count invisible characters of text[start:end],
// of which r is the first, have an ordinary job there.
func isNeeded(text string, start, end int, r rune, m mask, count int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	switch {
	case m == tag:
		// Only the flags that exist, or a row of flags could spell anything.
		run := text[start:end]
		return strings.HasSuffix(strings.TrimSuffix(text[:start], string(emojiStyle)), blackFlag) &&
			(run == england || run == scotland || run == wales)
	case m == bidi:
		return count <= 3 && !strings.ContainsAny(text[start:end], "\u202d\u202e") &&
			strings.ContainsFunc(around(text, start, end), isRightToLeft)
	case count > 1:
		return false
	case r == emojiStyle || r == textStyle:
		return isPictograph(before) || strings.ContainsRune("0123456789#*", before)
	case m == selector:
		return unicode.In(before, unicode.Han, unicode.Myanmar) || r == 0xfe00 && unicode.Is(unicode.Sm, before)
	case r == byteOrderMark:
		return start == 0
	case r == joiner && isPictograph(after):
		return isPictograph(before) || before == emojiStyle
	case r == joiner || r == nonJoiner:
		return usesJoiners(before) || usesJoiners(after)
	case r == zeroWidthSpace:
		return unicode.In(before, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	}
	return false
}

// reach is how many bytes away a character still tells what script is in use.
const reach = 64

// around returns the few words on each side of text[start:end].
func around(text string, start, end int) string {
	return text[max(0, start-reach):min(len(text), end+reach)]
}

func isPictograph(r rune) bool {
	return 0x1f000 <= r && r <= 0x1faff || 0x2100 <= r && r <= 0x2bff || strings.ContainsRune("©®‼⁉〰〽㊗㊙", r)
}

func isRightToLeft(r rune) bool {
	return 0x5d0 <= r && r <= 0x8ff && r != 0x61c || 0xfb1d <= r && r <= 0xfdff || 0xfe70 <= r && r <= 0xfefc
}

// usesJoiners covers the scripts from Arabic to Sinhala, Myanmar, Khmer and Mongolian.
func usesJoiners(r rune) bool {
	return 0x620 <= r && r <= 0xdff || 0x1000 <= r && r <= 0x109f || 0x1780 <= r && r <= 0x18af
}
