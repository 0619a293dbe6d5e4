package policy

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"iter"
	"regexp"
	"strings"
	"sync"
)

// A marker stands in a result for a secret or a withheld passage, as in
// [REDACTED:github-token:5f0c2a9e41b7d3]. Its id is a keyed hash of the value
// and a check on that hash, so any of the user's guards can tell a real marker
// from text that resembles one, and none reveals anything of the value.
const (
	secretMarker   = "[REDACTED:"
	withheldMarker = "[WITHHELD:"
	withheldLabel  = "guardproof removed a suspected prompt injection here"
	idLength       = 14
	checkLength    = 4
)

func (e *Engine) sign(text string, length int) string {
	mac := hmac.New(sha256.New, e.Memory.Key())
	mac.Write([]byte("marker " + text))
	return hex.EncodeToString(mac.Sum(nil))[:length]
}

// mark returns the marker of a value and notes where the value came from.
func (e *Engine) mark(opening, label, value string, random bool, from origin) string {
	id := e.sign(value, idLength-checkLength)
	id += e.sign(id, checkLength)
	if e.vault.keep(id, value, random, from); random {
		label += e.sealed(id, value, from)
	}
	return opening + label + ":" + id + "]"
}

// marker is one found in text.
type marker struct {
	start, end int
	id         string
	withheld   bool
	altered    bool // escaped or cut on its way back, so its bounds are unsure
}

func (e *Engine) isMarkerID(id string) bool {
	return e.sign(id[:idLength-checkLength], checkLength) == id[idLength-checkLength:]
}

var (
	// markerBody is a marker from its first word to its id, however it was escaped.
	markerBody = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:REDACTED|WITHHELD)[^\[\]\n]{0,100}?(?::|%3[Aa])([0-9a-f]{14})`)
	})
	// shortenedMarker is what a model writes when it takes the id for noise.
	shortenedMarker = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\[(?:REDACTED|WITHHELD)(?::[^\[\]\n]{0,100})?\]`)
	})
)

func mentionsMarker(text string) bool {
	return strings.Contains(text, "REDACTED") || strings.Contains(text, "WITHHELD")
}

// markers yields the real markers in a text, in order.
func (e *Engine) markers(text string) iter.Seq[marker] {
	return func(yield func(marker) bool) {
		for at := 0; ; at++ {
			next := strings.IndexAny(text[at:], "RW")
			if next < 0 {
				return
			}
			at += next
			withheld := strings.HasPrefix(text[at:], "WITHHELD")
			if !withheld && !strings.HasPrefix(text[at:], "REDACTED") {
				continue
			}
			match := markerBody().FindStringSubmatch(text[at:min(at+128, len(text))])
			if match == nil || !e.isMarkerID(match[1]) {
				continue
			}
			end := at + len(match[0])
			bracketed := strings.HasSuffix(text[:at], "[") && strings.HasPrefix(text[end:], "]")
			if !yield(marker{at - 1, end + 1, match[1], withheld, !bracketed}) {
				return
			}
			at = end - 1
		}
	}
}

// encodesMarker reports whether a text is base64 with a real marker inside, as
// some tools take a file's content.
func (e *Engine) encodesMarker(text string) bool {
	const shortest = 32
	if len(text) < shortest || strings.ContainsAny(text[:shortest], " .-_:") {
		return false
	}
	decoded, _ := base64.StdEncoding.DecodeString(text) // what decodes before a fault counts too
	for range e.markers(string(decoded)) {
		return true
	}
	return false
}
