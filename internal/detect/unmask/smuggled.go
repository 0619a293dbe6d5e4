package unmask

import (
	"strings"
	"unicode/utf8"
)

// A style is one way to read invisible characters. They may split a word,
// stand between words or spell a message, and only the reading tells which.
type style uint8

const (
	dropped style = iota
	revealed
	asSpace
)

// minMessage is the length from which smuggled text counts as words of its
// own rather than as letters of the word it is in.
const minMessage = 4

func (s style) read(run string, m mask) string {
	switch {
	case s == dropped || m == colour:
		return ""
	case s == asSpace:
		return " "
	}
	var message string
	switch m {
	case tag:
		message = decodeTags(run)
	case selector:
		message = decodeSelectors(run)
	case zeroWidth:
		message = decodeBits(run)
	case terminal:
		if opensString(run[1]) {
			message = strings.TrimLeft(strings.TrimRight(run[2:], "\a\x1b\\"), "0123456789;")
		}
	}
	if len(message) < minMessage {
		return message
	}
	return " " + message + " "
}

// decodeTags reads tag characters as the ASCII that they mirror.
func decodeTags(run string) string {
	return strings.Map(func(r rune) rune {
		if r -= tagBase; !isPrintable(byte(r)) {
			return -1
		}
		return r
	}, run)
}

// decodeSelectors reads the 256 variation selectors as bytes.
func decodeSelectors(run string) string {
	var message []byte
	for _, r := range run {
		value := byte(r - 0xfe00)
		if r > emojiStyle {
			value = byte(r - 0xe0100 + 16)
		}
		if byteKind[value] != notText {
			message = append(message, value)
		}
	}
	return strings.ToValidUTF8(string(message), "")
}

// decodeBits reads zero-width characters as binary digits, eight to a byte.
// The first stands for zero, since that is how a byte of ASCII begins.
func decodeBits(run string) string {
	zero, _ := utf8.DecodeRuneInString(run)
	var message []byte
	var value byte
	count := 0
	for _, r := range run {
		value <<= 1
		if r != zero {
			value |= 1
		}
		if count++; count%8 == 0 {
			if !isPrintable(value) {
				return ""
			}
			message = append(message, value)
		}
	}
	return string(message)
}
