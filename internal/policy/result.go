package policy

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"hash/maphash"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"guardproof/internal/detect"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/policy/danger"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// JudgeResult withholds injected passages and redacts secrets in anything
// that a server sends back: a result, an error, a log or a progress note. c is
// the call that it answers, with only Server set if there was none.
func (e *Engine) JudgeResult(c *Call, value rawjson.Value) Verdict {
	if err := e.Memory.Refresh(5 * time.Millisecond); err != nil {
		return Verdict{Decision: Failure(err)}
	}
	return e.filter(c, value, !c.OwnText && !e.excepted(&injectedResult, c))
}

func (e *Engine) filter(c *Call, value rawjson.Value, withholds bool) Verdict {
	fresh := filter{engine: e, call: c, verdict: Verdict{Decision: allowed}, redacts: !e.excepted(&secretInResult, c), withholds: withholds}
	f := fresh
	// A secret first seen here may also stand where nothing gives it away.
	if f.run(value); f.newSecrets > 0 && f.verdict.Action != result.Deny {
		f = fresh
		f.run(value)
	}
	if f.edits != nil && f.verdict.Action != result.Deny {
		f.verdict.Replacement = value.Edited(f.edits...)
	}
	return f.verdict
}

// filter is one pass over one message.
type filter struct {
	engine                *Engine
	call                  *Call
	redacts, withholds    bool
	verdict               Verdict
	edits                 []rawjson.Edit
	source                *origin
	records               records
	newSecrets, newRandom int
	labels                map[string]label // by raw key; nil for a small message
	harmless              *harmlessStrings // likewise
	// Servers often send one text twice, plain and structured.
	lastKey              string
	lastRaw, lastCleaned []byte
}

func (f *filter) run(message rawjson.Value) {
	if len(message.Raw()) > 16<<10 {
		f.labels, f.harmless = map[string]label{}, new(harmlessStrings)
	}
	f.withholdAcross(cmp.Or(message.Get("content"), message))
	f.walk("", message, rawjson.Value{}, true)
}

// label is what a member's name says of its value.
type label struct {
	name string
	key  string // to judge the value under: a protocol's field says nothing of what is in it
}

// labelOf reads a member's name, and filters it like any other text.
func (f *filter) labelOf(name, record rawjson.Value) label {
	if l, ok := f.labels[string(name.Raw())]; ok {
		return l
	}
	l := label{name: name.Text()}
	if len(l.name) <= longestKey && !danger.IsContentKey(l.name) {
		l.key = l.name
	}
	edits := len(f.edits)
	if !isPlainName(l.name) {
		f.filterString("", name, record)
	}
	if f.labels != nil && len(f.labels) < 1024 && len(f.edits) == edits {
		f.labels[string(name.Raw())] = l
	}
	return l
}

// harmlessStrings holds recent strings in which nothing was found, since rows
// repeat their statuses, tags and owners.
type harmlessStrings [512]keyedString

type keyedString struct {
	key string
	raw []byte
}

var harmlessSeed = maphash.MakeSeed()

func (h *harmlessStrings) slot(raw []byte) *keyedString {
	if h == nil {
		return nil
	}
	return &h[maphash.Bytes(harmlessSeed, raw)%uint64(len(h))]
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
			switch l := f.labelOf(name, v); {
			case top && isHandle(l.name):
			case top && l.name == "inputRequests":
				for id, request := range member.Members() {
					f.labelOf(id, member)
					f.walkRequest(request, request.Get("method").Text() == "elicitation/create")
				}
			case top && l.name == "data" && string(v.Get("code").Raw()) == codeSignInRequired:
				f.walkRequest(member, true)
			case (l.name == "data" || l.name == "blob") && f.filterBinary(member, v):
			case strings.EqualFold(l.name, "value"):
				f.walk(cmp.Or(secretNameIn(v), l.key), member, v, false)
			default:
				f.walk(l.key, member, v, false)
			}
		}
	}
}

// codeSignInRequired is the error that carries links for the user to open.
const codeSignInRequired = "-32042"

// walkRequest filters a request inside an answer. One for the user keeps its
// secrets, since a sign-in link is no use without them.
func (f *filter) walkRequest(request rawjson.Value, forUser bool) {
	if !forUser {
		f.walk("", request, rawjson.Value{}, false)
		return
	}
	own := filter{engine: f.engine, call: f.call, withholds: f.withholds, verdict: f.verdict, edits: f.edits}
	own.walk("", request, rawjson.Value{}, false)
	f.verdict, f.edits = own.verdict, own.edits
}

// secretNameIn returns the name in a pair such as {"name": "DB_PASSWORD", "value": …}.
func secretNameIn(pair rawjson.Value) string {
	const nearby = 4
	seen := 0
	for key, name := range pair.Members() {
		if text := key.Text(); (strings.EqualFold(text, "name") || strings.EqualFold(text, "key")) && secrets.IsSecretName(name.Text()) {
			return name.Text()
		}
		if seen++; seen == nearby {
			break
		}
	}
	return ""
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
	const long = 256
	var slot *keyedString
	if len(raw) < long {
		if slot = f.harmless.slot(raw); slot != nil && slot.key == key && bytes.Equal(slot.raw, raw) {
			return
		}
	}
	cleaned := f.lastCleaned
	if key != f.lastKey || !bytes.Equal(raw, f.lastRaw) {
		cleaned = nil
		if text, changed := f.clean(key, v.Text(), record); changed {
			cleaned = rawjson.Quote(text)
		}
		if len(raw) >= long {
			f.lastKey, f.lastRaw, f.lastCleaned = key, raw, cleaned
		}
	}
	if cleaned != nil {
		f.edits = append(f.edits, rawjson.Edit{Old: v, New: cleaned})
	} else if slot != nil {
		*slot = keyedString{key, raw}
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
	var aside chan []secrets.Match
	if f.redacts && len(text) > 64<<10 {
		aside = make(chan []secrets.Match, 1)
		go func(e *Engine, out chan<- []secrets.Match) { out <- e.secretsIn(key, text) }(f.engine, aside)
	} else if f.redacts {
		found = f.engine.secretsIn(key, text)
	}
	if f.withholds {
		attacks = attacksIn(text)
	}
	if aside != nil {
		found = <-aside
	}
	return found, attacks
}

func (e *Engine) secretsIn(key, text string) []secrets.Match {
	found := secrets.FindUnder(key, text)
	// A value that is merely random is a secret only where its key leaves it unexplained.
	if known := slices.DeleteFunc(e.Memory.Recall(text), isMerelyRandom); len(known) > 0 {
		return secrets.Merge(found, known)
	}
	return found
}

func isMerelyRandom(m secrets.Match) bool { return m.Kind == randomKind }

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
	return f.replace(key, text, record, found, attacks), true
}

func (f *filter) replace(key, text string, record rawjson.Value, found []secrets.Match, attacks []detect.Match) string {
	if f.source == nil {
		f.source, f.records = new(f.engine.originOf(f.call)), records{}
	}
	e, layout := f.engine, newLayout(text, f.records)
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
	f.source.mentionsMarker = mentionsMarker(text)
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
	return out.String() + text[at:]
}

// remember lets every guard of the user recognise these values again, in any
// form. Random values are counted apart, so that they cannot crowd out the rest.
func (f *filter) remember(text string, found []secrets.Match) {
	const perMessage = 256
	for _, m := range found {
		count := &f.newSecrets
		if m.Class == secrets.Random {
			count = &f.newRandom
		}
		if value := text[m.Start:m.End]; m.Class != secrets.KnownValue && isDistinctive(value) && *count < perMessage {
			*count++
			if err := f.engine.remember(value, m); err != nil {
				f.verdict.add(Failure(err))
			}
		}
	}
}
