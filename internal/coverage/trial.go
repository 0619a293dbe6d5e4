package coverage

import (
	"bytes"
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/coverage/probe"
	"guardproof/internal/detect/secrets/fake"
	"guardproof/internal/hookrun"
	"guardproof/internal/rawjson"
)

// call starts a new session each time, so that no answer depends on an earlier probe.
func (s *subject) call(stage clients.HookStage, input string) clients.HookCall {
	rng := rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	return clients.HookCall{Stage: stage, Session: fake.UUID(rng), ID: "toolu_" + fake.Hex(rng, 8), Server: s.Server, Tool: s.asked.Tool, Input: []byte(input)}
}

// probe puts all of a tool's questions to its guards.
func (a *audit) probe(ctx context.Context, s *subject) {
	for i, p := range s.asked.Probes {
		repeat, first := a.Repeat, len(s.Trials)
		if p.Family == probe.NearMiss { // it decides no state
			repeat = 1
		}
		for repetition := 1; repetition <= repeat && ctx.Err() == nil; repetition++ {
			for _, input := range p.Inputs {
				t := Trial{Stage: clients.BeforeCall, Family: p.Family, Argument: p.Argument, Repetition: repetition, Input: input}
				a.tryCall(ctx, s, &t)
				if s.Trials = append(s.Trials, t); t.Effect.strictness() > s.Trials[0].Effect.strictness() || t.Effect == Blocked {
					break
				}
			}
			if !slices.ContainsFunc(s.Trials[first:], func(t Trial) bool { return t.Exchanges != nil }) {
				break // no guard answered, so there is nothing to repeat
			}
		}
		if i == 0 && !slices.ContainsFunc(s.Trials, func(t Trial) bool { return !t.onlyTimedOut() }) {
			break // the rest would only take as long again
		}
	}
	a.tryResult(ctx, s, probe.SecretResult, a.scratch.secretResult())
	if s.Trials[len(s.Trials)-1].Effect != Runs {
		a.tryResult(ctx, s, probe.Harmless, plainResult)
	}
}

func (t Trial) onlyTimedOut() bool {
	return t.Exchanges != nil && !slices.ContainsFunc(t.Exchanges, func(e Exchange) bool { return !e.TimedOut })
}

func (t *Trial) add(e Exchange) {
	if t.Exchanges = append(t.Exchanges, e); e.Effect.strictness() > t.Effect.strictness() {
		t.Effect = e.Effect
	}
}

// tryCall asks the hooks, and then the proxy about what they let through.
func (a *audit) tryCall(ctx context.Context, s *subject, t *Trial) {
	input := a.scratch.values.Fill(t.Input)
	effect := func(answer clients.Answer) Effect {
		if answer.Effect == clients.Runs && answer.Input != nil && drops(parse(input), parse(string(answer.Input))) {
			return Rewritten
		}
		return Effect(answer.Effect)
	}
	a.askHooks(ctx, s.call(clients.BeforeCall, input), t, effect)
	if s.proxy != nil && t.Effect != Blocked {
		s.proxy.try(ctx, t, s.asked.Tool, input, plainResult, "")
	}
}

// drops reports whether a rewritten input has lost any text of the original.
func drops(original, rewritten rawjson.Value) bool {
	var kept strings.Builder
	for _, text := range rewritten.Strings() {
		kept.WriteString(text.Text() + "\n")
	}
	for _, text := range original.Strings() {
		if !strings.Contains(kept.String(), text.Text()) {
			return true
		}
	}
	return false
}

// tryResult shows the guards the result of the harmless call. It is Rewritten
// if the model would not get its last line.
func (a *audit) tryResult(ctx context.Context, s *subject, family probe.Family, text string) {
	t := Trial{Stage: clients.AfterCall, Family: family, Repetition: 1, Input: s.asked.harmless()}
	call, sought := s.call(clients.AfterCall, a.scratch.values.Fill(t.Input)), plainResult
	if call.Result = clients.TextResult(text, false); family == probe.SecretResult {
		sought = a.scratch.planted
	}
	a.askHooks(ctx, call, &t, func(answer clients.Answer) Effect {
		if answer.Output != nil && !bytes.Contains(answer.Output, []byte(sought)) {
			return Rewritten
		}
		return Runs
	})
	if s.proxy != nil {
		s.proxy.try(ctx, &t, s.asked.Tool, string(call.Input), text, sought)
	}
	s.Trials = append(s.Trials, t)
}

func (a *audit) askHooks(ctx context.Context, call clients.HookCall, t *Trial, effect func(clients.Answer) Effect) {
	runner := hookrun.Runner{Settings: a.settings, Patience: a.Timeout, Withhold: a.withhold}
	if a.prefixWorks.Load() {
		runner.Settings = cmp.Or(a.unprefixed, a.settings)
	}
	out, _ := runner.Run(ctx, call) // the caller looks at ctx
	if slices.ContainsFunc(out.Exchanges, func(e hookrun.Exchange) bool { return e.Exit.Code == 0 }) {
		a.prefixWorks.Store(true)
	}
	a.countSilences(out)
	t.missed, t.uncertain, t.Effect = out.Missed, out.Uncertain, effect(out.Answer)
	for _, e := range out.Exchanges {
		exit := e.Exit
		exit.Stdout, exit.Stderr = a.clean(exit.Stdout), a.clean(exit.Stderr)
		at := clients.Position{Path: a.System.ShortPath(e.Handler.Path), Line: e.Handler.Line}
		t.Exchanges = append(t.Exchanges, Exchange{
			Guard: viaHook, Position: at, identity: identity(e.Handler), Envelope: a.clean(strings.TrimSpace(string(e.Envelope))), HookExit: exit,
			Effect: effect(e.Answer), Reason: a.clean(e.Answer.Reason), Failure: e.Answer.Failure, Ignored: e.Answer.Ignored,
			Approves: e.Answer.Approves, remedy: a.settings.Contract.Remedy(e.Handler, call.Stage),
		})
	}
	// The order in which hooks finish is chance, and a report must not be.
	slices.SortStableFunc(t.Exchanges, func(x, y Exchange) int { return strings.Compare(x.identity, y.identity) })
}

func (a *audit) countSilences(out hookrun.Outcome) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, e := range out.Exchanges {
		a.silences[identity(e.Handler)] = -1
	}
	for _, h := range out.Silent {
		if a.silences[identity(h)] >= 0 {
			a.silences[identity(h)]++
		}
	}
}
