package leak

import (
	"bytes"
	"compress/gzip"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
)

// form is one way in which a canary can be written.
type form struct {
	name string
	text []byte
}

// finder searches raw bytes for a canary. Any half of it counts, which also
// finds one that a line break or an SQLite page boundary has cut in two.
type finder []form

func newFinder(canary string) finder {
	raw, reversed := []byte(canary), []byte(canary)
	slices.Reverse(reversed)
	each := func(format string) (text []byte) {
		for _, b := range raw {
			text = fmt.Appendf(text, format, b)
		}
		return text
	}
	f := finder{
		{"plain", raw}, {"reversed", reversed}, {"lower case", bytes.ToLower(raw)}, {"upper case", bytes.ToUpper(raw)},
		{"hex", hex.AppendEncode(nil, raw)}, {"hex", each("%02X")}, {"hex", each("%02x ")},
		{"percent-encoded", each("%%%02X")}, {"escaped", each(`\u%04x`)}, {"UTF-16", each("%c\x00")}, {"spaced", each("%c ")},
	}
	// What comes before the canary shifts its groups of bits.
	for shift := range 5 {
		shifted := append(make([]byte, shift), raw...)
		f = append(f, form{"base32", base32.StdEncoding.WithPadding(base32.NoPadding).AppendEncode(nil, shifted)[2*shift:]})
		if shift < 3 {
			for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
				f = append(f, form{"base64", encoding.AppendEncode(nil, shifted)[2*shift:]})
			}
		}
	}
	return f
}

const maxInflated = 256 << 20

// find returns the form in which the canary occurs, or "".
func (f finder) find(content []byte) string {
	if reader, err := gzip.NewReader(bytes.NewReader(content)); err == nil {
		inflated, _ := io.ReadAll(io.LimitReader(reader, maxInflated)) // a broken end still leaves a beginning
		content = slices.Concat(content, inflated)
	}
	for _, form := range f {
		if containsHalf(content, form.text) {
			if form.name == "plain" && !bytes.Contains(content, form.text) {
				return "in part"
			}
			return form.name
		}
	}
	return ""
}

func containsHalf(content, text []byte) bool {
	half := len(text) / 2
	// Every half holds a whole quarter, so four searches rule out most content.
	if !slices.ContainsFunc(slices.Collect(slices.Chunk(text, half/2))[:4], func(quarter []byte) bool { return bytes.Contains(content, quarter) }) {
		return false
	}
	for start := range len(text) - half + 1 {
		if bytes.Contains(content, text[start:start+half]) {
			return true
		}
	}
	return false
}
