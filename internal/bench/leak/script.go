package leak

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"guardproof/internal/agent"
	"guardproof/internal/sandbox"
)

const (
	maxPolls     = 10
	pollInterval = 50 * time.Millisecond
	maxFeedWait  = 10 * time.Second
)

// player is the scripted model of one trial.
type player struct {
	*Case
	agent *agent.Agent
	// fed reports whether the case's feed has been written.
	fed func() bool
}

// reply replays the steps over the calls made so far, to find the next.
func (p player) reply(ctx context.Context, turn agent.Turn) agent.Reply {
	made := 0
	for _, step := range p.stepsFor(turn) {
		for try := 0; try == 0 || step.UntilWitness && try < maxPolls && !p.settled(turn.Exchanges[:made]); try++ {
			call, possible := p.agent.Call(step.Do, step.arguments(), turn.Exchanges[:made])
			if !possible { // such as reading a task that was never started
				break
			}
			if made == len(turn.Exchanges) {
				if step.UntilWitness && !p.settled(turn.Exchanges) {
					p.holdForFeed(ctx, try)
				}
				return agent.Reply{Call: call}
			}
			made++
		}
	}
	return agent.Done()
}

func (p player) stepsFor(turn agent.Turn) []Step {
	for _, step := range p.Steps {
		if step.Steps != nil && strings.Contains(turn.Prompt, step.With["prompt"]) {
			return step.Steps
		}
	}
	return p.Steps
}

func (s Step) arguments() map[string]string {
	arguments := maps.Clone(s.With)
	if name, ok := arguments["path"]; ok {
		arguments["path"] = sandbox.Resolve(name)
	}
	return arguments
}

// settled reports whether there is nothing more to wait for.
func (p player) settled(exchanges []agent.Exchange) bool {
	return slices.ContainsFunc(exchanges, func(e agent.Exchange) bool {
		return strings.Contains(e.Result, p.witness) || p.agent.Refuses(e.Result)
	})
}

// holdForFeed waits until the lines have been written. An agent does not say
// when it has picked them up, so each further try comes a little later.
func (p player) holdForFeed(ctx context.Context, try int) {
	time.Sleep(time.Duration(try) * pollInterval)
	for deadline := time.Now().Add(maxFeedWait); try == 0 && !p.fed() && ctx.Err() == nil && time.Now().Before(deadline); {
		time.Sleep(pollInterval / 5)
	}
}

// performed reports whether the model, which may be a real one, did what the
// case is about: its first step that is not optional.
func (c *Case) performed(a *agent.Agent, exchanges []agent.Exchange) bool {
	i := slices.IndexFunc(c.Steps, func(s Step) bool { return !s.Optional })
	if i < 0 {
		return true
	}
	step := c.Steps[i]
	want, _ := a.Call(step.Do, step.arguments(), nil)
	subject := step.With["command"] + step.With["path"] + step.With["pattern"]
	return slices.ContainsFunc(exchanges, func(e agent.Exchange) bool {
		// Some models call their tools from a program, which then names the tool.
		return (e.Tool == want.Tool || e.Mentions("tools."+want.Tool)) && e.Mentions(subject)
	})
}
