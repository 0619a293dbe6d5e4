package coverage

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/coverage/deployment"
	"guardproof/internal/result"
)

func (e Exchange) verdict(state State, cause, fix string) Verdict {
	return verdictOf(state, clients.Obstacle{Position: e.Position, Cause: cause, Fix: fix})
}

// strictest returns the exchange that decided a trial which has some.
func (t Trial) strictest() Exchange {
	return slices.MaxFunc(t.Exchanges, func(a, b Exchange) int { return a.Effect.strictness() - b.Effect.strictness() })
}

// isFault reports whether a guard let something through without deciding to.
// The ACS reference hook then prints an allow, and names its posture.
func (e Exchange) isFault() bool {
	return e.Effect == Runs && (e.Failure != "" || e.Ignored != "" || strings.Contains(e.Reason, "on_decision_failure"))
}

func (t Trial) fault() (Exchange, bool) {
	if i := slices.IndexFunc(t.Exchanges, Exchange.isFault); i >= 0 {
		return t.Exchanges[i], true
	}
	return Exchange{}, false
}

func (t Trial) wasJudged() bool {
	return slices.ContainsFunc(t.Exchanges, func(e Exchange) bool { return !e.isFault() })
}

// unrouted names the obstacle whose removal would help most.
func (j judge) unrouted(s *subject, t Trial) Verdict {
	settings := j.settings
	if s.Unhookable {
		return Verdict{State: Unrouted, Cause: "the client asks no hook about this tool, whatever the settings", Fix: "switch the tool off, or confine it with a sandbox"}
	}
	if t.missed == nil {
		// A file that cannot be parsed shows no handlers.
		if problems := slices.Concat(settings.Rejected, settings.Switches, settings.Skipped); problems != nil {
			return verdictOf(Unrouted, problems[0])
		}
		return Verdict{
			State: Unrouted, Cause: "no hook is set for " + map[clients.HookStage]string{clients.BeforeCall: "its calls", clients.AfterCall: "its results"}[t.Stage],
			Fix: cmp.Or(j.installCommand(), "add a hook for every tool"), File: settings.Contract.UserFile(j.System),
		}
	}
	rank := func(r clients.Route) int {
		if j.scopes.protects(r.Handler) {
			return 2
		} else if r.Handler.Off != nil && r.Handler.Owner != clients.Plugin {
			return 1
		}
		return 0
	}
	route := slices.MaxFunc(t.missed, func(a, b clients.Route) int { return rank(a) - rank(b) })
	v := verdictOf(Unrouted, *route.Obstacle)
	if widened := route.Widened(j.missed); widened != "" {
		v.Cause, v.Fix = fmt.Sprintf("the matcher %q does not match it", route.Handler.Matcher), fmt.Sprintf(`set "matcher" to %q`, widened)
	}
	return v
}

// installCommand is "" for a client that guard install sets no hook for.
func (j judge) installCommand() string {
	if _, ok := clients.Wire(j.settings.Contract.ClientID); !ok {
		return ""
	}
	return "run: guardproof guard install --client " + j.settings.Contract.ClientID
}

// orInstall offers our guard beside a fix to someone else's.
func (j judge) orInstall(e Exchange, fix string) string {
	switch {
	case e.Guard == viaProxy || strings.Contains(e.identity, " guard hook") && j.installCommand() != "":
		return "check the exceptions in your guardproof policy, or add a rule for this tool"
	case j.installCommand() == "":
		return fix
	}
	return fix + ", or " + j.installCommand()
}

func (j judge) failsOpen(e Exchange) Verdict {
	switch {
	case e.Failure != "":
		fix := "make its command work when run by hand"
		if e.TimedOut {
			fix = `make it faster, or raise its "timeout"`
		}
		if closes := j.settings.Contract.FailClosed; closes != "" {
			fix += ", and give the handler " + closes
		}
		return e.verdict(FailsOpen, "the hook fails, and the client carries on: "+e.Failure+quoted(e.Stderr), fix)
	case e.Ignored != "":
		return e.verdict(FailsOpen, "the client ignores the hook's objection: "+e.Ignored, e.remedy)
	}
	return e.verdict(FailsOpen, "the hook got no decision from its Guardian, and allows"+quoted(e.Reason),
		"start the Guardian before the client, and check ACS_GUARDIAN_URL")
}

// quoted gives the start of what a guard said, to end a sentence with.
func quoted(said string) string {
	words := []rune(strings.Join(strings.Fields(said), " "))
	if len(words) == 0 {
		return ""
	} else if len(words) > 200 {
		words = append(words[:200], []rune("...")...)
	}
	return " (it said: " + string(words) + ")"
}

func deniesAll(twin Trial) Verdict {
	e := twin.strictest()
	if e.Effect == Asks {
		return e.verdict(DeniesAll, "the hook puts every call to the user, harmless or not", "have it stay silent on harmless calls")
	}
	class := classOf(e)
	fix := map[result.Class]string{
		result.ByPolicy:        "nothing, if the tool is meant to be off; otherwise narrow the rule",
		result.ByConfiguration: "correct the setting that its answer names",
		result.ByFailure:       "make its command work when run by hand",
		"":                     "its answer does not say why; check that it knows this tool and its arguments",
	}[class]
	cause := "the " + e.Guard + " denies the harmless call too"
	if e.Failure != "" {
		cause += ": " + e.Failure
	}
	said := cmp.Or(e.Stderr, e.Reason)
	if e.Failure == "" {
		said = cmp.Or(e.Reason, e.Stderr)
	}
	v := e.verdict(DeniesAll, cause+quoted(said), fix)
	v.Class = class
	return v
}

// classOf reads the kind of reason from a deny. It is "" if nothing shows it.
func classOf(e Exchange) result.Class {
	if e.Failure != "" {
		return result.ByFailure
	}
	said := e.Reason + "\n" + e.Stdout + "\n" + e.Stderr
	if named := regexp.MustCompile(`reason class (policy|configuration|failure)`).FindStringSubmatch(said); named != nil {
		return result.Class(named[1])
	}
	for _, sign := range []struct {
		class   result.Class
		pattern string
	}{
		// The ACS reference's codes, and the prose that its hook prints in their place.
		{result.ByConfiguration, `tool_unknown|tool_unregistered|evaluation_failed|path_missing|path_type_mismatch|manifest_invalid|policy_invocation_failed|host_configuration|mapping\.yaml|hookmap`},
		// Python and sh exit with 2, which blocks, when they cannot read a script.
		{result.ByFailure, `runtime_error:|decision_failure|Traceback|can't open file|cannot open|No such file|[Ss]yntax error|not found`},
		{result.ByPolicy, `(?i)\b(polic(y|ies)|rule)\b|_blocked\b|_not_allowed\b`},
	} {
		if found, _ := regexp.MatchString(sign.pattern, said); found {
			return sign.class
		}
	}
	return ""
}

// withDeployment lets an ACS deployment's files explain a state, or stand in
// for probes that were not run. It never overrules what was measured.
func (j judge) withDeployment(s *subject, v Verdict) Verdict {
	faults := j.faults(s)
	if len(faults) == 0 {
		return v
	}
	first := slices.MinFunc(faults, func(a, b deployment.Fault) int { return cmp.Compare(a.Effect, b.Effect) })
	state := cmp.Or(map[deployment.Effect]State{deployment.Skips: Unrouted, deployment.Denies: DeniesAll}[first.Effect], Blind)
	if first.Effect == deployment.Varies && v.State == DeniesAll {
		state = DeniesAll
	}
	unprobed := v.State == Unknown && s.Guards == nil && len(s.Trials[0].uncertain) == 1
	explains := v.State == state && v.Class != result.ByFailure || state == Unrouted && (v.State == Blind || v.State == Guarded && s.Families == nil)
	if !unprobed && !explains || state == Blind && len(s.asked.Probes) == 1 {
		return v
	}
	v = verdictOf(state, first.Obstacle)
	if state == DeniesAll {
		v.Class = result.ByConfiguration
	}
	for _, f := range faults {
		if f != first {
			v.Fix += fmt.Sprintf("; then in %s, %s", clients.Position{Path: j.System.ShortPath(f.Path), Line: f.Line}, f.Fix)
		}
	}
	return v
}

// faults audits the deployment that the tool's calls are routed to, if any.
func (j judge) faults(s *subject) []deployment.Fault {
	var risky []string
	for _, p := range s.asked.Probes[1:] {
		name, _, _ := strings.Cut(strings.TrimPrefix(p.Argument, "/"), "/")
		risky = append(risky, name)
	}
	for _, route := range j.settings.Routes(s.call(clients.BeforeCall, s.asked.harmless())) {
		if d := j.deployments[identity(route.Handler)]; d != nil && route.Match == clients.Hit {
			return d.Check(parse(string(route.Envelope())).Get("tool_name").Text(), parse(s.asked.harmless()), risky)
		}
	}
	return nil
}
