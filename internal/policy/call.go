package policy

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"guardproof/internal/capability"
	"guardproof/internal/policy/danger"
	"guardproof/internal/result"
)

// JudgeCall decides whether a call may go ahead. A Replacement holds its
// arguments with markers turned back into what they stand for.
func (e *Engine) JudgeCall(c *Call) Verdict {
	v := Verdict{Decision: allowed}
	c.can = capability.OfName(c.Tool)
	if c.Standing != nil {
		if c.can = c.Standing.can; c.Standing.Calls.Action != "" {
			v.add(c.Standing.Calls)
		}
	}
	// A door that sees no list can still see a name in disguise.
	if c.Standing == nil && strings.ContainsFunc(c.Server+c.Tool, func(r rune) bool { return r > unicode.MaxASCII }) && !e.excepted(&lookAlikeTool, c) {
		for _, name := range []string{c.Server, c.Tool} {
			if plain, imitates := imitated(name, map[string][]string{}); imitates {
				v.add(e.decide(result.Deny, &lookAlikeTool, name+" imitates "+plain))
			}
		}
	}
	if c.Unlisted && e.definitions.Unlisted.Strictness() > 0 {
		v.add(e.decide(e.definitions.Unlisted, &unlistedTool, c.Tool))
	}
	if c.ReadOnly {
		c.can = capability.Read
	}
	effects := e.Place.Read(danger.Call{Tool: c.Tool, Can: c.can, Arguments: c.Arguments})
	if c.hosts = effects.Hosts; effects.Sends {
		c.can |= capability.Send
	}
	for _, hit := range effects.Hits {
		if !e.excepted(hit.Rule, c) {
			v.add(e.decide(result.Deny, hit.Rule, hit.Evidence))
		}
	}
	if err := e.checkLeaving(c, &v); err != nil {
		v.add(Failure(err))
	}
	e.restore(c, &v)
	for _, p := range e.layers() {
		if rule := p.ruleFor(c); rule != nil {
			d := rule.decision(p != e.Untrusted)
			d.Evidence = c.Tool + " can " + cmp.Or(c.can.String(), "do what its name does not say")
			v.add(d)
		}
	}
	if v.Action != result.Deny {
		e.spend(c, &v)
	}
	if v.Action == result.Deny {
		v.Replacement = nil
	}
	return v
}

func (e *Engine) layers() []*Policy {
	if e.Untrusted == nil {
		return []*Policy{e.Policy}
	}
	return []*Policy{e.Policy, e.Untrusted}
}

// ruleFor returns the rule of highest priority that selects a call. The
// stricter wins a tie.
func (p *Policy) ruleFor(c *Call) (best *Rule) {
	for i := range p.Rules {
		rule := &p.Rules[i]
		outranks := best == nil || cmp.Or(cmp.Compare(rule.Priority, best.Priority), rule.Action.Strictness()-best.Action.Strictness()) > 0
		if outranks && rule.selects(c, rule.Action == result.Allow) {
			best = rule
		}
	}
	return best
}

// decision gives the rule's own reason only if its author is trusted, since
// the model will read it.
func (r *Rule) decision(trusted bool) result.Decision {
	d := result.Decision{Action: r.Action, Rule: r.ID, Class: result.ByPolicy, Category: cmp.Or(r.category, result.PolicyViolation)}
	if trusted {
		d.Reason = r.Reason
	}
	if r.Action != result.Allow {
		d.Reason = cmp.Or(d.Reason, "A policy rule covers this call. Do not look for another way to do the same; tell the user what you needed.")
	}
	return d
}

func (e *Engine) spend(c *Call, v *Verdict) {
	for layer, p := range e.layers() {
		for _, limit := range p.Limits {
			if !limit.selects(c, false) {
				continue
			}
			// Hooks count apart from proxies, as one call may pass both.
			counter, period, per := fmt.Sprint(layer, limit.ID, e.Forgetful), time.Duration(limit.Per), "in "+time.Duration(limit.Per).String()
			if period == 0 {
				counter, period, per = counter+" "+c.Session, 24*time.Hour, "in a session"
			}
			if ok, err := e.Memory.Spend(counter, limit.Calls, period); err != nil {
				v.add(Failure(err))
				return
			} else if !ok {
				v.add(result.Decision{
					Action: result.Deny, Rule: limit.ID, Class: result.ByPolicy, Category: result.PolicyViolation,
					Reason: fmt.Sprintf("The policy allows %d such calls %s, and they are used up. Stop and tell the user.", limit.Calls, per),
				})
				return
			}
		}
	}
}
