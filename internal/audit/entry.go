// Package audit keeps the guard's decisions in a hash-chained log that many
// processes share. Open and Append write it; Read shows and verifies it.
//
// The chain has no key: it shows any change made without recomputing the
// hashes and the head record, and nothing more.
package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"strconv"
	"strings"
	"time"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/result"
)

// FormatVersion rises only when a field is removed or changes meaning.
const FormatVersion = 1

// Entry is one decision. Append fills Version, Seq, Time and Hash.
type Entry struct {
	Version int       `json:"v"`
	Seq     uint64    `json:"seq"`
	Time    time.Time `json:"time"`
	Door    string    `json:"door"` // proxy, hook or serve
	Session string    `json:"session,omitempty"`
	Server  string    `json:"server,omitempty"`
	Tool    string    `json:"tool,omitempty"`
	Stage   string    `json:"stage"` // definition, call, result or request
	result.Decision
	Hash string `json:"hash"`
}

// The most bytes kept of a name and of a sentence.
const (
	maxName = 200
	maxText = 1000
)

// fields returns what the caller gave, redacted, as JSON members that each
// follow a comma. Reflection would cost a short-lived hook more than the write.
func (e Entry) fields() []byte {
	out := make([]byte, 0, 256)
	for _, field := range [...]struct {
		key, text string
		always    bool
	}{
		{"door", e.Door, true}, {"session", clean(e.Session, maxName), false},
		{"server", clean(e.Server, maxName), false}, {"tool", clean(e.Tool, maxName), false},
		{"stage", e.Stage, true}, {"action", string(e.Action), true}, {"rule", clean(e.Rule, maxName), true},
		{"class", string(e.Class), true}, {"category", string(e.Category), false},
		{"reason", clean(e.Reason, maxText), false}, {"evidence", clean(e.Evidence, maxText), false},
	} {
		if field.always || field.text != "" {
			out = append(append(append(out, `,"`...), field.key...), `":`...)
			out, _ = jsontext.AppendQuote(out, field.text) // the error says only that invalid UTF-8 was replaced
		}
	}
	return out
}

// clean redacts before it cuts, since half a secret is no longer recognised.
func clean(text string, limit int) string {
	if text = secrets.Redact(text); len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}

// link is a place in the chain: an entry's number and hash. The zero link
// comes before the first entry.
type link struct {
	Seq  uint64
	Hash [sha256.Size]byte
}

const (
	hashKey = `,"hash":"`
	lineEnd = "\"}\n"
	sealLen = len(hashKey) + 2*sha256.Size + len(lineEnd)
)

// opening is how the line of the entry after l begins.
func (l link) opening(line []byte) []byte {
	line = strconv.AppendInt(append(line, `{"v":`...), FormatVersion, 10)
	line = strconv.AppendUint(append(line, `,"seq":`...), l.Seq+1, 10)
	return append(line, `,"time":"`...)
}

// extend returns the line of the entry after l, and its link.
func (l link) extend(now time.Time, fields []byte) ([]byte, link) {
	line := l.opening(make([]byte, 0, len(fields)+sealLen+80))
	line = append(now.UTC().AppendFormat(line, time.RFC3339Nano), '"')
	line = append(line, fields...)
	next := l.next(line)
	return next.seal(line), next
}

// next hashes l's hash, in hex, and a line up to its own hash.
func (l link) next(body []byte) link {
	var room [512]byte
	return link{l.Seq + 1, sha256.Sum256(append(hex.AppendEncode(room[:0], l.Hash[:]), body...))}
}

func (l link) seal(body []byte) []byte {
	return append(hex.AppendEncode(append(body, hashKey...), l.Hash[:]), lineEnd...)
}

// follow returns the link of line, if it is the entry after l.
func (l link) follow(line []byte) (link, bool) {
	body := line[:max(len(line)-sealLen, 0)]
	next := l.next(body)
	return next, bytes.Equal(line[len(body):], next.seal(make([]byte, 0, sealLen)))
}

// isTorn reports whether text is what a process leaves when it dies while
// writing the entry after l.
func (l link) isTorn(text []byte) bool {
	opening := l.opening(nil)
	return !bytes.HasSuffix(text, []byte("\n")) && (bytes.HasPrefix(text, opening) || bytes.HasPrefix(opening, text))
}
