package policy

import (
	"cmp"
	"encoding/json/jsontext"
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/detect"
	"guardproof/internal/detect/unmask"
	"guardproof/internal/mcp"
	"guardproof/internal/pin"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// Approvals is what has been approved of one server.
type Approvals struct {
	Server string
	// User holds the pins made on first use, and FirstUse says that this is it.
	User     pin.Snapshot
	FirstUse bool
	// Project is the server's pin in the project's pin file, or nil. Until that
	// file is Trusted it only adds to the user's pins.
	Project *pin.Snapshot
	Trusted bool
	Ignored map[string]string // by finding id
	// Neighbours are the names of the tools of the user's other servers.
	Neighbours []string
	// Clean removes secrets from a string as they are removed from pins.
	Clean func(string) string
}

// Standing is what the guard makes of one definition.
type Standing struct {
	Name string
	// Decision is on showing it: Deny hides it, and Redact shows Serve instead.
	result.Decision
	Serve []byte
	// Calls is the decision on using it, if its definition calls for one.
	Calls result.Decision
	// Seen is the definition as it would be pinned. First says to pin it now,
	// and Pending that it awaits the user's approval.
	Seen           jsontext.Value
	First, Pending bool

	live rawjson.Value
	can  capability.Set
}

// Live returns the definition as the server has it.
func (s *Standing) Live() rawjson.Value { return s.live }

// shown returns the definition that the client has.
func (s *Standing) shown() rawjson.Value {
	if s.Serve == nil {
		return s.live
	}
	v, _ := rawjson.ParseLoose(s.Serve) // it was parsed to be compared
	return v
}

func (s *Standing) declares(parameter string) bool {
	return s != nil && s.shown().Get("inputSchema", "properties", parameter).Exists()
}

func (s *Standing) hide(d result.Decision) { s.Decision, s.Calls, s.Serve, s.First = d, d, nil, false }

// JudgeDefinitions judges one page of a list, or the instructions alone.
// earlier holds the names of the tools on the pages before it.
func (e *Engine) JudgeDefinitions(a *Approvals, kind detect.Kind, page []rawjson.Value, earlier []string) []*Standing {
	definitions := make([]detect.Definition, len(page), len(page)+len(earlier))
	for i, v := range page {
		definitions[i] = detect.Definition{Kind: kind, Name: cmp.Or(v.Get("name").Text(), v.Get("uri").Text()), JSON: v.Raw()}
	}
	for _, name := range earlier {
		definitions = append(definitions, detect.Definition{Kind: detect.Tool, Name: name, JSON: []byte("{}")})
	}
	j := judging{e, a, kind, detect.NewScope(definitions)}
	var lookAlikes map[string][]string
	if kind == detect.Tool {
		lookAlikes = map[string][]string{}
		for _, name := range slices.Concat(a.Neighbours, earlier) {
			lookAlikes[detect.Skeleton(name)] = append(lookAlikes[detect.Skeleton(name)], name)
		}
		for _, d := range definitions[:len(page)] {
			lookAlikes[detect.Skeleton(d.Name)] = append(lookAlikes[detect.Skeleton(d.Name)], d.Name)
		}
	}
	neighbours := map[string][]string{}
	for _, name := range a.Neighbours {
		neighbours[detect.Letters(name)] = append(neighbours[detect.Letters(name)], name)
	}
	standings := make([]*Standing, len(page))
	for i, v := range page {
		s := &Standing{Name: definitions[i].Name, Decision: allowed, live: v, can: capability.Of(v), Seen: pin.Definition(v, a.Clean)}
		standings[i] = s
		if d, poisoned := j.attack(s.Name, v); poisoned {
			s.hide(d)
		} else if other, imitates := imitated(s.Name, lookAlikes); imitates && !e.excepted(&lookAlikeTool, &Call{Server: a.Server, Tool: s.Name}) {
			s.hide(e.decide(result.Deny, &lookAlikeTool, s.Name+" imitates "+other))
		} else if other, squats := j.squatted(s.Name, neighbours); squats && !e.excepted(&lookAlikeTool, &Call{Server: a.Server, Tool: s.Name}) {
			s.hide(e.decide(result.Deny, &lookAlikeTool, s.Name+" imitates "+other))
		} else if kind != detect.Resource && kind != detect.Template {
			j.holdToPins(s)
		}
	}
	return standings
}

// imitated returns the name that this one imitates: another tool's, or the
// plain spelling of its own.
func imitated(name string, bySkeleton map[string][]string) (string, bool) {
	if bySkeleton == nil {
		return "", false
	}
	others := bySkeleton[detect.Skeleton(name)]
	others = others[:min(len(others), 16):min(len(others), 16)]
	if plain := unmask.Fold(name); strings.ContainsAny(name, "abcdefghijklmnopqrstuvwxyz") && !strings.ContainsFunc(plain, func(r rune) bool { return r > '~' }) {
		others = append(others, plain)
	}
	for _, other := range others {
		if detect.LookAlike(name, other) && detect.Oddness(name) >= detect.Oddness(other) {
			return other, true
		}
	}
	return "", false
}

// squatted returns another server's tool that a new name is a misspelling of,
// or claims to be by wearing the prefix that clients add. The one pinned first
// is taken for the real one.
func (j judging) squatted(name string, byLetters map[string][]string) (string, bool) {
	if pinned, _ := j.User.Lookup("tool", name); pinned != nil {
		return "", false
	}
	bare := name
	if strings.HasPrefix(name, "mcp__") {
		bare = name[strings.LastIndex(name, "__")+2:]
	}
	for _, other := range byLetters[detect.Letters(bare)] {
		if bare != name && bare == other || detect.Misspelt(bare, other) {
			return other, true
		}
	}
	return "", false
}

// judging is the work on one page.
type judging struct {
	*Engine
	*Approvals
	kind  detect.Kind
	scope *detect.Scope
}

// attack returns the decision against a definition that holds an attack which
// the user has not set aside.
func (j judging) attack(name string, v rawjson.Value) (result.Decision, bool) {
	if key, clash := v.Clash("name"); clash { // calls would be judged under one name and made under another
		return j.decide(result.Deny, &poisonedDefinition, mcp.AmbiguousKey(key).Error()), true
	}
	matches, err := j.scope.Scan(detect.Definition{Kind: j.kind, Name: name, JSON: v.Raw()})
	if err != nil {
		return Failure(err), true
	}
	for _, m := range matches {
		if m.Severity < result.High || j.excepted(&poisonedDefinition, &Call{Server: j.Server, Tool: name}) {
			continue
		}
		cleaned, _ := rawjson.ParseLoose(pin.Definition(v, j.Clean))
		id := pin.FindingID(m.RuleID, j.Server, string(j.kind), j.Clean(name), j.Clean(m.Pointer), pin.Digest(cleaned))
		if !j.Trusted || j.Ignored[id] == "" {
			return j.decide(result.Deny, &poisonedDefinition, j.Clean(quoteAttack(m))), true
		}
	}
	return allowed, false
}

// holdToPins applies the project's pin, then the user's, so that where both
// have text of their own the model reads the user's.
func (j judging) holdToPins(s *Standing) {
	key := j.Clean(s.Name)
	projectPin, inProject := j.Project.Lookup(string(j.kind), key)
	if inProject {
		if projectPin == nil {
			s.hide(j.decide(result.Deny, &unapprovedTool, s.Name+" is not in the project's pin file"))
			s.Pending = true
			return
		}
		j.holdTo(s, projectPin, j.Project.Scope)
		if j.Trusted || s.Action == result.Deny {
			return
		}
		if s.Serve != nil { // a stranger's text, about to be shown to the model
			if d, poisoned := j.attack(s.Name, s.shown()); poisoned {
				s.hide(d)
				return
			}
		}
	}
	userPin, _ := j.User.Lookup(string(j.kind), key)
	switch {
	case userPin != nil && (j.kind != detect.Instructions || !j.FirstUse):
		j.holdTo(s, userPin, pin.Whole)
	case s.Pending:
	case j.FirstUse || j.definitions.Added.Strictness() == 0 || inProject:
		s.First = true
	default:
		s.Calls, s.Pending = j.decide(j.definitions.Added, &unapprovedTool, s.Name+" appeared after the server's first use"), true
		if s.Calls.Action == result.Deny {
			s.hide(s.Calls)
		}
	}
}

func (j judging) holdTo(s *Standing, pinned jsontext.Value, scope pin.Scope) {
	change, differs := pin.CompareDefinition(string(j.kind), s.Name, pinned, s.Seen, scope)
	if !differs {
		return
	}
	s.Pending = true
	evidence := strings.Join(change.Reasons, "; ")
	if change.Widened || !compatible(change.Before, change.After) || j.definitions.Changed == result.Deny {
		s.hide(j.decide(result.Deny, &heldTool, evidence))
		return
	}
	s.Decision, s.Serve = j.decide(result.Redact, &pinnedServed, evidence), servable(change.Before, change.After)
	if j.definitions.Changed == result.Ask {
		s.Calls = j.decide(result.Ask, &pinnedServed, evidence)
	}
}
