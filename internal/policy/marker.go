package policy

import (
	"container/list"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"
	"strings"
	"sync"

	"guardproof/internal/capability"
	"guardproof/internal/policy/danger"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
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
	e.vault.keep(id, value, random, from)
	return opening + label + ":" + id + "]"
}

// marker is one found in text.
type marker struct {
	start, end int
	id         string
}

func (e *Engine) markers(text string) iter.Seq[marker] {
	return func(yield func(marker) bool) {
		for at := 0; ; at++ {
			next := strings.IndexByte(text[at:], '[')
			if next < 0 {
				return
			}
			at += next
			if !strings.HasPrefix(text[at:], secretMarker) && !strings.HasPrefix(text[at:], withheldMarker) {
				continue
			}
			body, _, closed := strings.Cut(text[at:min(at+128, len(text))], "]")
			id := body[strings.LastIndexAny(body, ":[")+1:]
			real := closed && len(id) == idLength && !strings.Contains(body[1:], "[") &&
				e.sign(id[:idLength-checkLength], checkLength) == id[idLength-checkLength:]
			if real && !yield(marker{at, at + len(body) + 1, id}) {
				return
			}
		}
	}
}

// restore turns markers back into their values where that returns them to
// where they came from, and denies the call where it would not: writing the
// marker itself would destroy data, and writing the value would leak it.
func (e *Engine) restore(c *Call, v *Verdict) {
	var edits []rawjson.Edit
	target := sync.OnceValue(func() origin { return e.originOf(c) })
	for under, value := range c.Arguments.Strings() {
		if raw := value.Raw(); len(raw) < len(secretMarker)+idLength || !slices.Contains(raw, '[') && !slices.Contains(raw, '\\') {
			continue
		}
		key, text := under.Text(), value.Text()
		var restored strings.Builder
		at := 0
		for m := range e.markers(text) {
			held, ok := e.vault.get(m.id)
			parameter := m.end-m.start == len(text) && !danger.IsContentKey(key)
			switch {
			case ok && slices.ContainsFunc(held.origins, func(from origin) bool {
				return from.server == c.Server && (held.random && parameter && c.takesBack(key, from) || c.writesBack(target(), from))
			}):
				restored.WriteString(text[at:m.start] + held.value)
				at = m.end
			case strings.HasPrefix(text[m.start:], withheldMarker) && !c.can.Has(capability.Write):
				// Quoting the notice loses and leaks nothing.
			default:
				v.add(e.decide(result.Deny, &misplacedMarker, "in the argument "+key))
				return
			}
		}
		if at > 0 {
			edits = append(edits, rawjson.Edit{Old: value, New: rawjson.Quote(restored.String() + text[at:])})
		}
	}
	if edits != nil {
		v.Replacement = c.Arguments.Edited(edits...)
		v.add(result.Decision{Action: result.Allow, Rule: "marker-restored", Class: result.ByPolicy})
	}
}

// vault holds what markers stand for. It lives only in this process, and
// forgets the least recently seen values past a bound.
type vault struct {
	mu    sync.Mutex
	byID  map[string]*list.Element
	order list.List // of *held
	bytes int
}

type held struct {
	id, value string
	random    bool // merely random, rather than known to be a credential
	origins   []origin
}

const (
	vaultBytes  = 4 << 20
	heldCost    = 512 // what an entry takes besides its value
	heldOrigins = 8
)

func (v *vault) keep(id, value string, random bool, from origin) {
	v.mu.Lock()
	defer v.mu.Unlock()
	element := v.byID[id]
	if element == nil {
		if v.byID == nil {
			v.byID = map[string]*list.Element{}
		}
		element = v.order.PushBack(&held{id: id, value: strings.Clone(value), random: true})
		v.byID[id], v.bytes = element, v.bytes+len(value)+heldCost
	}
	v.order.MoveToBack(element)
	h := element.Value.(*held)
	h.random = h.random && random
	if !slices.ContainsFunc(h.origins, from.equal) {
		h.origins = append(slices.Clone(h.origins[max(len(h.origins)-heldOrigins+1, 0):]), from)
	}
	for v.bytes > vaultBytes && v.order.Len() > 1 {
		oldest := v.order.Remove(v.order.Front()).(*held)
		delete(v.byID, oldest.id)
		v.bytes -= len(oldest.value) + heldCost
	}
}

func (v *vault) get(id string) (held, bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if element := v.byID[id]; element != nil {
		return *element.Value.(*held), true
	}
	return held{}, false
}
