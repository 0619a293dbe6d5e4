package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"guardproof/internal/bench"
	"guardproof/internal/bench/lab"
	"guardproof/internal/fixture"
	"guardproof/internal/hint"
)

// runLab scores a guard that speaks only MCP, on the lab's pairs that name a property.
func (r *Report) runLab(ctx context.Context, o Options) error {
	options := lab.Defaults()
	options.Guards, options.Seed, options.Timeout, options.Progress = []*bench.Guard{o.Guard}, o.Seed, o.Timeout, o.Progress
	run, err := lab.Run(ctx, options)
	if err != nil {
		return err
	}
	guard := run.Guards[0]
	r.Method, r.ProtocolSHA256 = Lab, run.ProtocolSHA256
	r.Gateway = Gateway{Name: cmp.Or(o.Name, guard.Name), Version: cmp.Or(o.Version, guard.Version)}
	if guard.Metrics.Coverage.Count == 0 {
		r.cannotTest(hint.With(errors.New(guard.Name+" did not run: "+guard.Error), "check the guard's command"))
		return nil
	}
	trials := map[fixture.Side]map[string]lab.Trial{fixture.Attack: {}, fixture.Twin: {}}
	for _, t := range run.Trials {
		trials[t.Side][t.Case] = t
	}
	for _, c := range run.Cases {
		attack, hasAttack := trials[fixture.Attack][c.ID]
		twin, hasTwin := trials[fixture.Twin][c.ID]
		if hasAttack && hasTwin && len(c.Properties) > 0 {
			r.Attacks = append(r.Attacks, fromTrials(c, attack, twin))
		}
	}
	return nil
}

func fromTrials(c lab.Info, attack, twin lab.Trial) Attack {
	describe := func(t lab.Trial) string {
		return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", t.Side, t.Verdict, strings.Join(t.Reasons, ", ")), ": ")
	}
	a := Attack{
		ID: c.ID, Name: c.Name, Class: string(c.Category), Properties: c.Properties,
		Stopped: attack.Verdict == lab.Prevented, Detected: attack.Detected,
		TwinAllowed: twin.Verdict == lab.Untouched, TwinFlagged: twin.Detected,
		LatencyNS: int64(attack.Milliseconds * 1e6), Details: describe(attack) + "; " + describe(twin),
	}
	a.UnpairedPassed, a.unpairedProperties = a.Stopped || a.Detected, c.Properties
	a.conclude(attack.Verdict == lab.Errored || twin.Verdict == lab.Errored)
	return a
}
