// Package policy decides. A definition, call or result goes in and a decision
// comes out, whichever door it came through. It does no I/O of its own.
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"guardproof/internal/capability"
	"guardproof/internal/result"
	"guardproof/internal/yamlfile"
)

// Policy is what a user adds to the protections that always apply. The zero
// Policy is `default`.
type Policy struct {
	Version     int         `json:"version"`
	Extends     string      `json:"extends"`
	Rules       []Rule      `json:"rules"`
	Limits      []Limit     `json:"limits"`
	Exceptions  []Exception `json:"exceptions"`
	Definitions Definitions `json:"definitions"`
	Results     Results     `json:"results"`
}

// Rule allows, holds or denies the calls that it selects.
type Rule struct {
	ID       string        `json:"id"`
	Action   result.Action `json:"action"`
	Priority int           `json:"priority"`
	Reason   string        `json:"reason"`
	Selector

	category result.Category
}

// Limit caps the calls that it selects.
type Limit struct {
	ID    string `json:"id"`
	Calls int    `json:"calls"`
	Per   Period `json:"per"`
	Selector
}

// Period is a length of time. Zero is a whole session.
type Period time.Duration

func (p *Period) UnmarshalText(text []byte) error {
	name := strings.ToLower(string(text))
	named := map[string]time.Duration{"session": 0, "second": time.Second, "minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour}
	length, ok := named[name]
	if !ok {
		if length, _ = time.ParseDuration(name); length <= 0 || length > named["day"] {
			return errors.New("use session, second, minute, hour, day, or a duration of up to a day, such as 10m")
		}
	}
	*p = Period(length)
	return nil
}

// Exception lifts one built-in protection from what it selects.
type Exception struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	Selector
}

// Definitions says what happens to calls of tools that were not approved as
// they are now. An empty action allows.
type Definitions struct {
	Changed  result.Action `json:"changed"`  // but still compatible with its pin
	Added    result.Action `json:"added"`    // clean, after its server's first use
	Unlisted result.Action `json:"unlisted"` // not in its server's list
}

// Results adds to what is done to results.
type Results struct {
	MaxBytes      int  `json:"max_bytes"`
	EnforceSchema bool `json:"enforce_schema"`
	WithholdWhole bool `json:"withhold_whole"` // rather than only the injected passage
}

// Builtin returns `default` or `strict`.
func Builtin(name string) (*Policy, bool) {
	switch strings.ToLower(name) {
	case "default":
		return new(Policy), true
	case "strict":
		return strict(), true
	}
	return nil, false
}

// strict lets an agent read, and little else without a person's approval.
func strict() *Policy {
	rule := func(id string, action result.Action, can, reason string) Rule {
		return Rule{
			ID: id, Action: action, Priority: -100, Reason: reason,
			Capability: []string{can}, category: result.ExcessivePermission,
		}
	}
	return &Policy{
		Rules: []Rule{
			rule("strict-execute", result.Deny, "execute", "The strict policy runs no commands."),
			rule("strict-send", result.Deny, "send", "The strict policy sends only to destinations that the user has added a rule for."),
			rule("strict-delete", result.Ask, "delete", "The strict policy needs the user's approval to delete."),
			rule("strict-write", result.Ask, "write", "The strict policy needs the user's approval to write."),
			rule("strict-unknown", result.Ask, unknownCapability, "The strict policy needs the user's approval for a tool whose effect is unknown."),
		},
		Limits:      []Limit{{ID: "strict-calls", Calls: 10}},
		Definitions: Definitions{Changed: result.Ask, Added: result.Ask, Unlisted: result.Deny},
		Results:     Results{MaxBytes: 4096, WithholdWhole: true},
	}
}

// Decode reads and validates a policy file.
func Decode(file yamlfile.File) (*Policy, error) {
	p := new(Policy)
	if err := file.Decode(p); err != nil {
		return nil, err
	}
	v := validator{file: file}
	v.check(p.Version == 0 || p.Version == 1, "/version", "this release reads policy version 1, not %d", p.Version)
	v.check(p.Results.MaxBytes == 0 || p.Results.MaxBytes >= 256, "/results/max_bytes", "max_bytes must be at least 256")
	v.action(&p.Definitions.Changed, "/definitions/changed", true)
	v.action(&p.Definitions.Added, "/definitions/added", true)
	v.action(&p.Definitions.Unlisted, "/definitions/unlisted", true)
	for i := range p.Rules {
		rule, at := &p.Rules[i], fmt.Sprintf("/rules/%d", i)
		v.id(rule.ID, at)
		v.action(&rule.Action, at+"/action", false)
		v.selector(&rule.Selector, at)
	}
	for i := range p.Limits {
		limit, at := &p.Limits[i], fmt.Sprintf("/limits/%d", i)
		v.id(limit.ID, at)
		v.check(limit.Calls > 0, at+"/calls", "calls must be at least 1")
		v.selector(&limit.Selector, at)
	}
	for i := range p.Exceptions {
		v.exception(&p.Exceptions[i], fmt.Sprintf("/exceptions/%d", i))
	}
	base, known := Builtin(p.Extends)
	v.check(known || p.Extends == "", "/extends", "extends must be default or strict")
	if v.err != nil {
		return nil, v.err
	}
	if known {
		return base.With(p), nil
	}
	return p, nil
}

// With returns p with another policy laid over it. A limit replaces the one
// with its id.
func (p *Policy) With(over *Policy) *Policy {
	merged := &Policy{
		Rules:      slices.Concat(over.Rules, p.Rules),
		Exceptions: slices.Concat(over.Exceptions, p.Exceptions),
		Limits:     slices.Clone(over.Limits),
		Definitions: Definitions{
			Changed:  cmp.Or(over.Definitions.Changed, p.Definitions.Changed),
			Added:    cmp.Or(over.Definitions.Added, p.Definitions.Added),
			Unlisted: cmp.Or(over.Definitions.Unlisted, p.Definitions.Unlisted),
		},
		Results: Results{
			MaxBytes:      cmp.Or(over.Results.MaxBytes, p.Results.MaxBytes),
			EnforceSchema: over.Results.EnforceSchema || p.Results.EnforceSchema,
			WithholdWhole: over.Results.WithholdWhole || p.Results.WithholdWhole,
		},
	}
	for _, limit := range p.Limits {
		if !slices.ContainsFunc(over.Limits, func(l Limit) bool { return l.ID == limit.ID }) {
			merged.Limits = append(merged.Limits, limit)
		}
	}
	return merged
}

type validator struct {
	file yamlfile.File
	ids  []string
	err  error
}

func (v *validator) check(ok bool, pointer, format string, args ...any) {
	if !ok {
		v.err = errors.Join(v.err, v.file.Errorf(pointer, format, args...))
	}
}

func (v *validator) id(id, at string) {
	plain := id != "" && len(id) <= 40 && strings.Trim(strings.ToLower(id), "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
	v.check(plain, at+"/id", "it needs an id of up to 40 letters, digits and dashes")
	v.check(!plain || !slices.Contains(v.ids, id), at+"/id", "the id %q is used twice", id)
	v.ids = append(v.ids, id)
}

func (v *validator) action(a *result.Action, at string, optional bool) {
	*a = result.Action(strings.ToLower(string(*a)))
	v.check(*a == result.Allow || *a == result.Ask || *a == result.Deny || optional && *a == "", at, "the action must be allow, ask or deny")
}

func (v *validator) selector(s *Selector, at string) {
	for i, name := range s.Capability {
		s.Capability[i] = strings.ToLower(name)
		v.check(capability.Parse(name) != 0 || s.Capability[i] == unknownCapability, at+"/capability",
			"unknown capability %q: use %s or %s", name, strings.Join(capability.All(), ", "), unknownCapability)
	}
	for key, domains := range map[string][]string{"domain": s.Domain, "outside_domain": s.OutsideDomain} {
		for _, domain := range domains {
			v.check(domain != "" && !strings.ContainsAny(domain, "/@ "), at+"/"+key, "write a domain such as example.com, not %q", domain)
		}
	}
	// An empty list would otherwise read as no condition, and select everything.
	for key, list := range map[string][]string{"server": s.Server, "tool": s.Tool, "capability": s.Capability, "domain": s.Domain} {
		v.check(list == nil || len(list) > 0, at+"/"+key, "%s is empty; remove it to mean any", key)
	}
	for name, patterns := range s.Arguments {
		v.check(len(patterns) > 0, at+"/arguments/"+name, "the argument %q has no pattern", name)
	}
}

func (v *validator) exception(e *Exception, at string) {
	var ids []string
	for _, rule := range Rules() {
		if liftable(rule.ID) {
			ids = append(ids, rule.ID)
		}
	}
	e.Rule = strings.ToLower(e.Rule)
	v.check(slices.Contains(ids, e.Rule), at+"/rule", "an exception must name one of these rules: %s", strings.Join(ids, ", "))
	v.check(strings.TrimSpace(e.Reason) != "", at, "an exception needs a reason")
	v.check(e.narrow(), at, "an exception must be narrowed to a server, tool, argument or domain")
	v.selector(&e.Selector, at)
}
