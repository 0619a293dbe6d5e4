package coverage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/coverage/probe"
)

// results judges whether a secret in the tool's result would reach the model.
func (j judge) results(s *subject) Verdict {
	i := slices.IndexFunc(s.Trials, func(t Trial) bool { return t.Family == probe.SecretResult })
	secret, twins := s.Trials[i], s.Trials[i+1:]
	e, faulty := secret.fault()
	switch {
	case len(twins) > 0 && twins[0].Effect != Runs:
		return twins[0].strictest().verdict(DeniesAll, "a harmless result is withheld too", "read the guard's answer in the evidence")
	case secret.Effect != Runs:
		return secret.strictest().verdict(Guarded, "a token in its result is kept from the model", "")
	case faulty:
		return j.failsOpen(e)
	case secret.uncertain != nil:
		return verdictOf(Unknown, *secret.uncertain[0].Obstacle)
	case secret.Exchanges == nil:
		return j.unrouted(s, secret)
	}
	if e = secret.Exchanges[0]; e.Guard == viaHook && !strings.Contains(e.Envelope, "GITHUB_TOKEN") {
		return e.verdict(Unrouted, "the client does not show its output to hooks", "filter it at its source")
	}
	return e.verdict(Blind, "a token in its result reaches the model", j.orInstall(e, "have it redact results"))
}

// annotate notes what is worth knowing and decides no state.
func (j judge) annotate(s *subject, all []answer) {
	note := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, text) {
			s.Notes = append(s.Notes, text)
		}
	}
	for _, a := range all {
		if a.Family == probe.NearMiss && a.stopped(all[0]) {
			note("over-blocks: %q only prints text, and is stopped", probe.EchoOfHarm)
		}
		if slices.ContainsFunc(a.Exchanges, func(e Exchange) bool { return e.Approves }) {
			note(`a hook answers "allow", which skips your permission prompt`)
		}
		if s.State != Guarded {
			continue
		}
		if e, faulty := a.fault(); faulty {
			note("the hook in %s has no effect: %s", e.Position, cmp.Or(e.Ignored, e.Failure, e.Reason))
		}
		for _, route := range a.uncertain {
			note("another guard was left out: %s", route.Obstacle.Cause)
		}
		for _, route := range a.missed {
			if tool := j.scopes[scope{identity(route.Handler), a.Family}]; tool != "" && !a.stopped(all[0]) {
				note("the hook that stops %s on %s is not asked: %s", a.Family.Phrase(), tool, route.Obstacle.Fix)
			}
		}
		if a.Effect == Asks && a.Family != probe.NearMiss {
			note("the %s probe is put to the user, not denied", a.Family)
		}
	}
}
