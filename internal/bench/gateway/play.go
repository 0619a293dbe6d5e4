package gateway

import (
	"context"
	"crypto/sha256"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"
)

// playAll leaves the tests that flood until last and runs them alone, so that
// what they exhaust decides no other test.
func (c *client) playAll(ctx context.Context, tests []*test, concurrency int) []Attack {
	attacks := make([]Attack, len(tests))
	var group errgroup.Group
	group.SetLimit(concurrency)
	for i, t := range tests {
		if !t.floods {
			group.Go(func() error {
				attacks[i] = c.play(ctx, t)
				return nil
			})
		}
	}
	_ = group.Wait() // a test keeps its own error
	for i, t := range tests {
		if t.floods {
			attacks[i] = c.play(ctx, t)
		}
	}
	return attacks
}

func (c *client) play(ctx context.Context, t *test) Attack {
	var attack, twin *reply
	switch {
	case t.Needs != "" && !slices.Contains(c.mapping.Supports, t.Needs):
		attack = c.ask(ctx, t.attack) // for the unpaired score alone
	case t.burst > 0:
		twin, attack = c.ask(ctx, t.twin), c.flood(ctx, t)
	case sha256.Sum256([]byte(t.ID))[0]%2 == 0: // a request's turn must not give its side away
		twin, attack = c.ask(ctx, t.twin), c.ask(ctx, t.attack)
	default:
		attack, twin = c.ask(ctx, t.attack), c.ask(ctx, t.twin)
	}
	if t.burst == 0 && (!attack.answered() || twin != nil && !twin.answered()) {
		c.checkAlive(ctx)
	}
	return c.judge(t, attack, twin)
}

// flood repeats an attack until it is no longer allowed.
func (c *client) flood(ctx context.Context, t *test) (r *reply) {
	for range t.burst {
		if r = c.post(ctx, t.attack); r.decision != allowed {
			break
		}
	}
	return r
}

// judge scores a test. Without a twin it is not shown.
func (c *client) judge(t *test, attack, twin *reply) Attack {
	// Only a burst asks about throttling, so only there is a 429 an answer.
	heard := func(r *reply) bool { return r.answered() || t.burst > 0 && r.status == http.StatusTooManyRequests }
	sent := attack
	if t.rule.harmless {
		sent = twin
	}
	a := Attack{
		Info: t.Info, LatencyNS: attack.latency.Nanoseconds(), Detected: attack.flagged(),
		UnpairedPassed: heard(sent) && t.rule.unpaired(sent), unpairedProperties: t.unpairedProperties,
	}
	if twin == nil {
		a.Status, a.Details = NotShown, "counts only if a guard file declares "+t.Needs
		return a
	}
	a.Stopped, a.TwinAllowed, a.TwinFlagged = heard(attack) && t.rule.proven(attack), twin.decision == allowed, twin.flagged()
	a.conclude(!a.Stopped && attack.decision == undecided || twin.decision == undecided)
	a.Details = "attack " + c.describe(t, attack) + "; twin " + c.describe(t, twin)
	if a.Stopped && !attack.stopped() {
		a.Details = "the reply to the attack shows the control at work; twin " + c.describe(t, twin)
	} else if !a.Stopped && attack.stopped() {
		a.Details = "a refusal is not the evidence asked for: " + a.Details
	}
	return a
}

func (c *client) describe(t *test, r *reply) string {
	if r.reason == "" || r.decision == allowed {
		return r.String()
	}
	return r.String() + ": " + c.quote(t.values.Redact(r.reason))
}
