package policy

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"guardproof/internal/detect"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/memory"
	"guardproof/internal/policy/danger"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// JudgeResult withholds injected passages and redacts secrets in anything
// that a server sends back: a result, an error, a log or a progress note. c is
// the call that it answers, with only Server set if there was none.
func (e *Engine) JudgeResult(c *Call, value rawjson.Value) Verdict {
	f := filter{engine: e, call: c, verdict: Verdict{Decision: allowed}}
	if err := e.Memory.Refresh(5 * time.Millisecond); err != nil {
		return Verdict{Decision: Failure(err)}
	}
	f.redacts, f.withholds = !e.excepted(&secretInResult, c), !e.excepted(&injectedResult, c)
	f.walk("", value, rawjson.Value{}, true)
	if f.edits != nil && f.verdict.Action != result.Deny {
		f.verdict.Replacement = value.Edited(f.edits...)
	}
	return f.verdict
}

// filter is one pass over one message.
type filter struct {
	engine             *Engine
	call               *Call
	redacts, withholds bool
	verdict            Verdict
	edits              []rawjson.Edit
	source             *origin
	remembered         int
	// Servers often send one text twice, plain and structured.
	lastRaw, lastCleaned []byte
}

// isHandle names the members of a message that go back to the server
// untouched, and that no model reads.
func isHandle(key string) bool {
	return key == "requestState" || key == "nextCursor" || key == "progressToken"
}

func (f *filter) walk(key string, v, record rawjson.Value, top bool) {
	switch v.Kind() {
	case rawjson.String:
		f.filterString(key, v, record)
	case rawjson.Array:
		for item := range v.Items() {
			f.walk(key, item, record, false)
		}
	case rawjson.Object:
		for name, member := range v.Members() {
			key := name.Text()
			if !isPlainName(key) {
				f.filterString("", name, v)
			}
			if (key == "data" || key == "blob") && f.filterBinary(member, v) || top && isHandle(key) {
				continue
			}
			f.walk(key, member, v, false)
		}
	}
}

// isPlainName is true of a key too short and regular to hold a secret or an order.
func isPlainName(key string) bool {
	return len(key) < 18 && !strings.ContainsFunc(key, func(r rune) bool { return r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') })
}

func (f *filter) filterString(key string, v, record rawjson.Value) {
	raw := v.Raw()
	if len(raw) < secrets.MinKnown+len(`""`) {
		return
	}
	const worthCaching = 256
	cleaned := f.lastCleaned
	if len(raw) < worthCaching || !bytes.Equal(raw, f.lastRaw) {
		cleaned = nil
		if text, changed := f.clean(key, v.Text(), record); changed {
			cleaned = rawjson.Quote(text)
		}
		if len(raw) >= worthCaching {
			f.lastRaw, f.lastCleaned = raw, cleaned
		}
	}
	if cleaned != nil {
		f.edits = append(f.edits, rawjson.Edit{Old: v, New: cleaned})
	}
}

// filterBinary handles the base64 body of an image, sound or resource, and
// reports whether it was one. What is not text passes intact, whatever type it
// claims; text is filtered and encoded again.
func (f *filter) filterBinary(body, block rawjson.Value) bool {
	if body.Kind() != rawjson.String || !block.Get("mimeType").Exists() && !block.Get("uri").Exists() {
		return false
	}
	decoded, err := base64.StdEncoding.DecodeString(body.Text())
	if err != nil {
		return false
	}
	if utf8.Valid(decoded) {
		if text, changed := f.clean("", string(decoded), block); changed {
			f.edits = append(f.edits, rawjson.Edit{Old: body, New: rawjson.Quote(base64.StdEncoding.EncodeToString([]byte(text)))})
		}
	}
	return true
}

// scan finds the secrets and the attacks in a text, on two cores if it is long.
func (f *filter) scan(key, text string) (found []secrets.Match, attacks []detect.Match) {
	if danger.IsContentKey(key) {
		key = "" // a protocol's field says nothing of what is in it
	}
	findSecrets := func() {
		if !f.redacts {
			return
		}
		// A value that is merely random is a secret only where its key leaves it unexplained.
		known := slices.DeleteFunc(f.engine.Memory.Recall(text), func(m secrets.Match) bool { return m.Kind == randomKind })
		if found = secrets.FindUnder(key, text); known != nil {
			found = secrets.Merge(found, known)
		}
	}
	var wg sync.WaitGroup
	if len(text) > 64<<10 {
		wg.Go(findSecrets)
	} else {
		findSecrets()
	}
	if f.withholds {
		attacks = attacksIn(text)
	}
	wg.Wait()
	return found, attacks
}

const randomKind = "random-value"

func attacksIn(text string) []detect.Match {
	return slices.DeleteFunc(detect.ScanText(text), func(m detect.Match) bool { return m.Severity < result.High })
}

func quoteAttack(m detect.Match) string {
	return m.RuleID + ": " + cmp.Or(m.Unmasked, m.Text[m.SentenceStart:m.SentenceEnd])
}

// clean replaces each secret and each injected passage of a text with a marker.
func (f *filter) clean(key, text string, record rawjson.Value) (string, bool) {
	found, attacks := f.scan(key, text)
	if len(found)+len(attacks) == 0 {
		return "", false
	}
	e, layout := f.engine, newLayout(text)
	passages := layout.passages(attacks, found)
	f.remember(text, found) // first, so that the evidence is redacted of them too
	if len(attacks) > 0 {
		action := result.Redact
		if e.results.WithholdWhole {
			action = result.Deny
		}
		f.verdict.add(e.decide(action, &injectedResult, quoteAttack(attacks[0])))
	}
	if len(found) > 0 {
		f.verdict.add(e.decide(result.Redact, &secretInResult, found[0].Kind))
	}
	if f.source == nil {
		f.source = new(e.originOf(f.call))
	}
	var out strings.Builder
	at := 0
	replace := func(s span, opening, label, key string, random bool) {
		from := layout.narrow(*f.source, record, s.start)
		from.key = key
		out.WriteString(text[at:s.start])
		out.WriteString(e.mark(opening, label, text[s.start:s.end], random, from))
		at = s.end
	}
	for len(found)+len(passages) > 0 {
		if len(found) == 0 || len(passages) > 0 && passages[0].start <= found[0].Start {
			replace(passages[0], withheldMarker, withheldLabel, "", false)
			passages = passages[1:]
			continue
		}
		if m := found[0]; m.Start >= at {
			replace(span{m.Start, m.End}, secretMarker, m.Kind, cmp.Or(m.Key, key), m.Class == secrets.Random)
		}
		found = found[1:]
	}
	return out.String() + text[at:], true
}

// remember lets every guard of the user recognise these values again, in any
// form. A weak password such as "postgres" is left out, or the word could
// never be written again.
func (f *filter) remember(text string, found []secrets.Match) {
	const perMessage = 256
	for _, m := range found {
		value := text[m.Start:m.End]
		distinctive := len(value) >= 20 || len(value) >= 8 && strings.ContainsAny(value, "0123456789") && strings.Trim(value, "0123456789") != ""
		if m.Class != secrets.KnownValue && distinctive && f.remembered < perMessage {
			f.remembered++
			if err := f.engine.Memory.Remember(value, memory.Secret{Kind: m.Kind, Hosts: m.Hosts, Minor: m.Class == secrets.Random}); err != nil {
				f.verdict.add(Failure(err))
			}
		}
	}
}
