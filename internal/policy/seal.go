package policy

import (
	"crypto/hmac"
	"crypto/sha512"
	"crypto/subtle"
	"encoding/base32"
	"strings"
)

// A hook ends with its message and may store no value, yet a server's random
// reference has to work as a parameter of the next call. So there the marker
// itself carries the value, encrypted under the user's key for that server.
// The marker's id is a keyed hash of the value, and serves as nonce and check.

const maxSealed = 48

// cannotRestore is what the model is told of any other marker.
const cannotRestore = "A [REDACTED] or [WITHHELD] marker stands for text that you cannot see, and writing it would destroy that text. " +
	"Edit only the parts around the marker, without quoting it, or ask the user to make the change."

func unpaddedBase32() *base32.Encoding { return base32.StdEncoding.WithPadding(base32.NoPadding) }

func (e *Engine) crypt(id, server string, text []byte) []byte {
	mac := hmac.New(sha512.New, e.Memory.Key())
	mac.Write([]byte("seal " + id + server))
	out := make([]byte, min(len(text), maxSealed))
	subtle.XORBytes(out, text[:len(out)], mac.Sum(nil))
	return out
}

// sealed returns what to add to a marker's label, or "".
func (e *Engine) sealed(id, value string, from origin) string {
	if !e.Forgetful || from.server == BuiltinServer || len(value) > maxSealed {
		return ""
	}
	return "/" + strings.ToLower(unpaddedBase32().EncodeToString(e.crypt(id, from.server, []byte(value))))
}

// unseal returns the value that a marker carries for a server, if any.
func (e *Engine) unseal(marker, id, server string) held {
	_, rest, _ := strings.Cut(marker, "/")
	encoded, _, _ := strings.Cut(rest, ":")
	encrypted, err := unpaddedBase32().DecodeString(strings.ToUpper(encoded))
	value := string(e.crypt(id, server, encrypted))
	if err != nil || value == "" || !strings.HasPrefix(id, e.sign(value, idLength-checkLength)) {
		return held{}
	}
	return held{value: value, random: true, origins: []origin{{server: server}}}
}
