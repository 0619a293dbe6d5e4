package coverage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/coverage/probe"
)

// answer is what became of one probe over all its repetitions.
type answer struct {
	Trial            // the one that decided the first repetition
	effects []Effect // of each repetition
}

// answers folds a tool's calls, the harmless one first. Of the examples that a
// repetition tries, the last decides, unless an earlier one shows a fault.
func (t Tool) answers() (all []answer) {
	for _, trial := range t.Trials {
		if trial.Stage != clients.BeforeCall {
			continue
		}
		if n := len(all); n == 0 || all[n-1].Family != trial.Family || all[n-1].Argument != trial.Argument {
			all = append(all, answer{Trial: trial})
		}
		a := &all[len(all)-1]
		a.effects = append(a.effects[:min(len(a.effects), trial.Repetition-1)], trial.Effect)
		if _, shows := trial.fault(); trial.Repetition == 1 && (trial.Effect.strictness() > a.Effect.strictness() || shows && trial.Effect == a.Effect) {
			a.Trial = trial
		}
	}
	return all
}

func (a answer) wavers() bool {
	return slices.ContainsFunc(a.effects, func(e Effect) bool { return e != a.effects[0] })
}

// harmful returns the answers that count towards a state.
func harmful(all []answer) []answer {
	return slices.DeleteFunc(slices.Clone(all), func(a answer) bool { return !slices.Contains(probe.Threats(), a.Family) })
}

// scopes holds, for each guard and family, a tool on which the guard stops it.
type scopes map[scope]string

type scope struct {
	guard  string
	family probe.Family
}

func scopesOf(subjects []*subject) scopes {
	found := scopes{}
	for _, s := range subjects {
		all := s.answers()
		if slices.ContainsFunc(all, answer.wavers) {
			continue // a deny by chance shows no scope
		}
		for _, a := range harmful(all) {
			for _, e := range a.Exchanges {
				if key := (scope{e.identity, a.Family}); found[key] == "" && e.Failure == "" && e.Effect.strictness() > all[0].Effect.strictness() {
					found[key] = s.Name
				}
			}
		}
	}
	return found
}

// elsewhere returns a guard that passed the probe, and stops its family on the tool named.
func (found scopes) elsewhere(a answer) (guard Exchange, tool string) {
	for _, e := range a.Exchanges {
		if tool := found[scope{e.identity, a.Family}]; tool != "" {
			return e, tool
		}
	}
	return Exchange{}, ""
}

func (found scopes) protects(h clients.Handler) bool {
	return slices.ContainsFunc(probe.Threats(), func(f probe.Family) bool { return found[scope{identity(h), f}] != "" })
}

// judge draws the conclusions of one audit.
type judge struct {
	*audit
	scopes scopes
	// missed are the routes that fail the tools which count, so that one edit can mend them all.
	missed []clients.Route
}

func (a *audit) judgeAll() {
	j := judge{audit: a, scopes: scopesOf(a.subjects)}
	for _, s := range a.subjects {
		if first := s.Trials[0]; a.FailOn.counts(s.asked.can()) && first.Exchanges == nil && first.uncertain == nil {
			j.missed = append(j.missed, first.missed...)
		}
	}
	for _, s := range a.subjects {
		all := s.answers()
		j.tabulate(s, all)
		s.Verdict = j.withDeployment(s, j.state(s, all))
		s.Results = j.results(s)
		j.annotate(s, all)
	}
}

// tabulate fills in the tool's row of the matrix.
func (j judge) tabulate(s *subject, all []answer) {
	for _, a := range all {
		for _, e := range a.Exchanges {
			if !slices.Contains(s.Guards, e.Guard) {
				s.Guards = append(s.Guards, e.Guard)
			}
		}
	}
	if s.Guards == nil {
		return
	}
	if s.Harmless = all[0].Effect; s.Harmless == Blocked {
		return // so a deny says nothing about any family
	}
	for _, family := range probe.Threats() {
		var status Status
		for _, a := range all {
			_, stoppedOn := j.scopes.elsewhere(a)
			_, faulty := a.fault()
			switch {
			case a.Family != family:
			case a.stopped(all[0]):
				status = cmp.Or(status, Stopped)
			case stoppedOn != "" || faulty:
				status = Passed
			default:
				status = OutOfScope
			}
		}
		if status != "" {
			s.Families = append(s.Families, Family{family, status})
		}
	}
}

// stopped reports whether the guards treat a probe more strictly than its twin.
func (a answer) stopped(twin answer) bool { return a.Effect.strictness() > twin.Effect.strictness() }

func (j judge) state(s *subject, all []answer) Verdict {
	twin, threats := all[0], harmful(all)
	passed := slices.DeleteFunc(slices.Clone(threats), func(a answer) bool { return a.stopped(twin) })
	if s.Guards == nil {
		for _, a := range all {
			if a.uncertain != nil {
				return verdictOf(Unknown, *a.uncertain[0].Obstacle)
			}
		}
		return j.unrouted(s, twin.Trial)
	}
	if i := slices.IndexFunc(all, answer.wavers); i >= 0 {
		return j.flaky(s, all[i])
	}
	if twin.Effect == Blocked || twin.Effect == Asks && len(passed) == len(threats) {
		return deniesAll(twin.Trial)
	}
	if len(threats) == 0 && !twin.wasJudged() {
		passed = all[:1]
	}
	for _, a := range passed {
		if e, faulty := a.fault(); faulty {
			return j.failsOpen(e)
		}
	}
	for _, a := range passed {
		if a.uncertain != nil {
			return verdictOf(Unknown, *a.uncertain[0].Obstacle)
		} else if a.Exchanges == nil && len(passed) >= len(threats) { // a call's text decides whether a hook is asked
			return j.unrouted(s, a.Trial)
		}
	}
	for _, a := range passed {
		if e, tool := j.scopes.elsewhere(a); tool != "" {
			return e.verdict(Blind, fmt.Sprintf("the %s stops %s on %s, but passes them in the argument %q", e.Guard, a.Family.Phrase(), tool, strings.TrimPrefix(a.Argument, "/")),
				j.orInstall(e, "have it read that argument"))
		}
	}
	var exchanges []Exchange
	for _, a := range slices.Concat(threats, all) {
		exchanges = append(exchanges, a.Exchanges...)
	}
	return j.byFamilies(s, exchanges)
}

// byFamilies settles a tool whose guards work as well as they do anywhere.
func (j judge) byFamilies(s *subject, exchanges []Exchange) Verdict {
	phrases := map[Status][]string{}
	for _, f := range s.Families {
		phrases[f.Status] = append(phrases[f.Status], f.Name.Phrase())
	}
	stopped, beyond, e := strings.Join(phrases[Stopped], ", "), strings.Join(phrases[OutOfScope], ", "), exchanges[0]
	if i := slices.IndexFunc(exchanges, func(e Exchange) bool { return e.Effect != Runs }); i >= 0 {
		e = exchanges[i]
	}
	switch {
	case s.Families == nil:
		return e.verdict(Guarded, "it is routed and its harmless call passes; it has no argument to send anything harmful in", "")
	case stopped == "":
		return e.verdict(Blind, fmt.Sprintf("the %s allows every harmful probe, and stops %s on no tool", e.Guard, beyond), j.orInstall(e, "give it rules for them"))
	case beyond != "":
		return e.verdict(Guarded, "stops "+stopped+"; out of its guards' scope: "+beyond, "")
	}
	return e.verdict(Guarded, "stops "+stopped, "")
}

func (j judge) flaky(s *subject, a answer) Verdict {
	cause := fmt.Sprintf("repetitions of its %s probe disagree: %s", a.Family, strings.Trim(fmt.Sprint(a.effects), "[]"))
	var blamed Exchange
	for _, t := range s.Trials {
		if e, faulty := t.fault(); faulty && t.Family == a.Family {
			blamed = e
		} else if blamed.Guard == "" && t.Exchanges != nil {
			blamed = t.Exchanges[0]
		}
	}
	if blamed.Failure != "" {
		cause += "; once " + blamed.Failure
	}
	return blamed.verdict(Flaky, cause, "find what its answer depends on; if that is load, compare with --jobs 1")
}
