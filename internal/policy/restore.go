package policy

import (
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/policy/danger"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// restore turns markers back into their values where that returns them to
// where they came from, and denies the call where it would not: writing the
// marker itself would destroy data, and writing the value would leak it.
func (e *Engine) restore(c *Call, v *Verdict) {
	r := restoration{engine: e, call: c}
	r.walk(rawjson.Value{}, c.Arguments, rawjson.Value{})
	switch {
	case r.refusal != nil:
		v.add(*r.refusal)
	case r.edits != nil:
		v.Replacement = c.Arguments.Edited(r.edits...)
		v.add(result.Decision{Action: result.Allow, Rule: "marker-restored", Class: result.ByPolicy})
	}
}

// restoration is one pass over a call's arguments.
type restoration struct {
	engine  *Engine
	call    *Call
	targets map[rawjson.Value]origin // by item; the whole call's is under the zero Value
	edits   []rawjson.Edit
	refusal *result.Decision
}

// walk visits each string. item is the outermost array element around it.
func (r *restoration) walk(key, v, item rawjson.Value) {
	if r.refusal != nil {
		return
	}
	switch v.Kind() {
	case rawjson.String:
		if len(v.Raw()) >= len(secretMarker) {
			r.restoreString(keyText(key), v, item)
		}
	case rawjson.Array:
		for element := range v.Items() {
			if item.Exists() {
				r.walk(key, element, item)
			} else {
				r.walk(key, element, element)
			}
		}
	case rawjson.Object:
		for name, member := range v.Members() {
			r.walk(rawjson.Value{}, name, item)
			r.walk(name, member, item)
		}
	}
}

// target is what a call writes to. In a batch, each item names its own.
func (r *restoration) target(item rawjson.Value) origin {
	if r.targets == nil {
		r.targets = map[rawjson.Value]origin{{}: r.engine.originOf(r.call)}
	}
	whole := r.targets[rawjson.Value{}]
	if whole.isSpecific() {
		return whole
	}
	if _, known := r.targets[item]; !known {
		r.targets[item] = r.engine.placeIn(whole, item)
	}
	return r.targets[item]
}

func (r *restoration) refuse(rule *result.Rule, key string) {
	r.refusal = new(r.engine.decide(result.Deny, rule, "in the argument "+key))
}

func (r *restoration) restoreString(key string, v, item rawjson.Value) {
	e, text := r.engine, v.Text()
	if !mentionsMarker(text) {
		if e.encodesMarker(text) {
			r.refuse(&alteredMarker, key)
		}
		return
	}
	target := r.target(item)
	var restored strings.Builder
	at := 0
	for m := range e.markers(text) {
		held, ok := e.vault.get(m.id)
		if !ok && !m.altered {
			held = e.unseal(text[m.start:m.end], m.id, r.call.Server)
		}
		asParameter := held.random && m.end-m.start == len(text) && !danger.IsContentKey(key)
		returns := slices.ContainsFunc(held.origins, func(from origin) bool {
			return from.server == r.call.Server && (asParameter && r.call.takesBack(key, from) || r.call.writesBack(key, target, from))
		})
		switch {
		case returns && m.altered:
			r.refuse(&alteredMarker, key)
			return
		case returns:
			restored.WriteString(text[at:m.start] + held.value)
			at = m.end
		case m.withheld && r.call.storesNothing(target):
			// Quoting the notice loses and leaks nothing.
		case r.call.Proxied: // the server's own proxy holds the value, and decides
		default:
			if r.refuse(&misplacedMarker, key); e.Forgetful {
				r.refusal.Reason = cannotRestore
			}
			return
		}
	}
	if at > 0 {
		r.edits = append(r.edits, rawjson.Edit{Old: v, New: rawjson.Quote(restored.String() + text[at:])})
	}
	if r.overwritesWithShortened(key, text, target) {
		r.refuse(&alteredMarker, key)
	}
}

// overwritesWithShortened reports whether a whole file that holds hidden values
// is being written with a marker that has lost its id. An edit is left alone:
// it names what it replaces, and so does it on purpose.
func (r *restoration) overwritesWithShortened(key, text string, target origin) bool {
	isWholeFile := len(target.paths) > 0 && r.call.can.Has(capability.Write) && (key == "content" || key == "contents" || key == "text")
	if !isWholeFile {
		return false
	}
	shortened := len(shortenedMarker().FindAllStringIndex(text, -1))
	for range r.engine.markers(text) {
		shortened--
	}
	return shortened > 0 && r.engine.vault.hasOrigin(func(from origin) bool {
		return !from.mentionsMarker && from.server == target.server && r.call.writesBack(key, target, from)
	})
}
