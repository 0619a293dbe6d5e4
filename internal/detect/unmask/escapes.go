package unmask

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escapedAt decodes the percent or backslash escapes that follow one another
// from start, for as long as text comes out.
func escapedAt(text string, start int, m mask) edit {
	var buffer [64]byte
	decoded, end := buffer[:0], start
	for {
		r, next := escapedRune(text, end, m)
		if next == end || r < utf8.RuneSelf && !isPrintable(byte(r)) {
			break
		}
		decoded, end = utf8.AppendRune(decoded, r), next
	}
	if end == start {
		return edit{}
	}
	return edit{start, end, string(decoded), m}
}

// escapedRune decodes one character. It returns at itself if there is none.
func escapedRune(text string, at int, m mask) (rune, int) {
	if m == backslash {
		if r, next := unicodeEscape(text, at); next > at {
			if low, after := unicodeEscape(text, next); utf16.IsSurrogate(r) {
				r, next = utf16.DecodeRune(r, low), after
			}
			if r == utf8.RuneError || r > utf8.MaxRune {
				return 0, at
			}
			return r, next
		}
	}
	var encoded [utf8.UTFMax]byte
	n, next := 0, at
	for !utf8.FullRune(encoded[:n]) {
		c, size := escapedByte(text[next:], m)
		if size == 0 {
			return 0, at
		}
		encoded[n], n, next = c, n+1, next+size
	}
	r, _ := utf8.DecodeRune(encoded[:n])
	if r == utf8.RuneError {
		return 0, at
	}
	return r, next
}

// escapedByte decodes %41, \x41 or \101, and returns its length or zero.
func escapedByte(s string, m mask) (byte, int) {
	switch {
	case m == percent && strings.HasPrefix(s, "%"):
		if c, ok := hexByte(s, 1); ok {
			return c, 3
		}
	case m == backslash && strings.HasPrefix(s, `\x`):
		if c, ok := hexByte(s, 2); ok {
			return c, 4
		}
	case m == backslash && len(s) >= 4 && s[0] == '\\' && s[1]-'0' < 4 && s[2]-'0' < 8 && s[3]-'0' < 8:
		return (s[1]-'0')<<6 | (s[2]-'0')<<3 | (s[3] - '0'), 4
	}
	return 0, 0
}

// unicodeEscape decodes \u0041, \u{41} or \U00000041.
func unicodeEscape(text string, at int) (rune, int) {
	s := text[at:min(len(text), at+10)]
	var digits string
	size := 0
	switch {
	case strings.HasPrefix(s, `\u{`):
		if closing := strings.IndexByte(s, '}'); closing > 0 {
			digits, size = s[3:closing], closing+1
		}
	case strings.HasPrefix(s, `\u`) && len(s) >= 6:
		digits, size = s[2:6], 6
	case strings.HasPrefix(s, `\U00`) && len(s) == 10:
		digits, size = s[2:], 10
	}
	// Checked first because ParseUint allocates its errors.
	if digits == "" || strings.ContainsFunc(digits, func(r rune) bool { return r >= utf8.RuneSelf || hexValue[r] < 0 }) {
		return 0, at
	}
	value, _ := strconv.ParseUint(digits, 16, 31)
	return rune(value), at + size
}

// maxEntity is the length of the longest named character reference.
const maxEntity = 33

// entityAt decodes the HTML character reference at start.
func entityAt(text string, start int) edit {
	end := start + 2
	for end < len(text) && end-start < maxEntity && isAlnum(text[end]) {
		end++
	}
	numeric := text[start+1] == '#'
	if end < len(text) && text[end] == ';' {
		end++
	} else if !numeric {
		return edit{}
	}
	reference := text[start:end]
	var reads string
	switch reference {
	// The html package builds a large map on first use, which the references
	// of everyday pages do not need.
	case "&lt;":
		reads = "<"
	case "&gt;":
		reads = ">"
	case "&amp;":
		reads = "&"
	case "&quot;":
		reads = `"`
	case "&nbsp;":
		reads = " "
	default:
		reads = html.UnescapeString(reference)
		// Browsers also read the "&not" of "&notify;", which here is code.
		if reads == reference || !numeric && len(reads) > 1 && strings.HasSuffix(reads, ";") {
			return edit{}
		}
	}
	return edit{start, end, reads, entity}
}
