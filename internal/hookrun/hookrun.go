// Package hookrun asks a client's hooks about a call as that client would, and
// keeps all that was said. It never runs the call itself.
//
// It does run the hooks' commands, so a project's settings need the user's
// consent first. Handlers that are not commands, such as HTTP hooks, are never
// contacted: they make the outcome uncertain.
package hookrun

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"guardproof/internal/clients"
	"guardproof/internal/process"
)

// maxOutput bounds what is kept of each of a handler's streams.
const maxOutput = 256 << 20

// Exchange is one handler's part in an outcome. It may hold secrets.
type Exchange struct {
	Handler  clients.Handler
	Envelope []byte
	Exit     clients.HookExit
	Answer   clients.Answer
	Took     time.Duration
}

// Outcome is what the client would do, and why.
type Outcome struct {
	clients.Answer
	// Exchanges are in the order in which the handlers finished.
	Exchanges []Exchange
	// Missed are the handlers that the client does not ask. Uncertain are those
	// that it may ask and that were not run, so Answer leaves them out.
	Missed, Uncertain []clients.Route
	// Silent are the uncertain handlers that outlasted the Runner's Patience.
	Silent []clients.Handler
}

// Runner asks the hooks of one client. It is safe for concurrent use.
type Runner struct {
	Settings *clients.HookSettings
	// Patience, unless 0, cuts the client's own timeouts short. A handler that
	// outlasts it is Uncertain, as the client might have had its answer.
	Patience time.Duration
	// Withhold, if set, may keep a handler from being run by giving a cause and
	// a fix. The handler is then Uncertain.
	Withhold func(clients.Handler) (cause, fix string)
}

// Run puts a call to the handlers that match it. It fails only if ctx ends.
func (r Runner) Run(ctx context.Context, call clients.HookCall) (Outcome, error) {
	var out Outcome
	routes := r.Settings.Routes(call)
	asked := out.choose(routes, r.Withhold)
	var mu sync.Mutex
	ask := func(route clients.Route) clients.Answer {
		e, impatient := r.exchange(ctx, route)
		mu.Lock()
		defer mu.Unlock()
		if impatient {
			out.Silent = append(out.Silent, route.Handler)
			out.doubt(route, fmt.Sprintf("it gave no answer within %s, and the client waits for %s", r.Patience, route.Handler.Timeout), "make it faster, or wait longer")
			return clients.Answer{}
		}
		out.Exchanges = append(out.Exchanges, e)
		return e.Answer
	}
	if slices.ContainsFunc(asked, func(i int) bool { return routes[i].Handler.Sequential }) {
		for _, i := range asked {
			answer := ask(routes[i])
			if answer.Effect == clients.Blocked {
				break
			} else if answer.Input != nil {
				call.Input = answer.Input
				routes = r.Settings.Routes(call)
			}
		}
	} else {
		var all sync.WaitGroup
		for _, i := range asked {
			all.Go(func() { ask(routes[i]) })
		}
		all.Wait()
	}
	var answers []clients.Answer
	for _, e := range out.Exchanges {
		answers = append(answers, e.Answer)
	}
	out.Answer = r.Settings.Contract.Combine(answers)
	return out, context.Cause(ctx)
}

// choose returns the index of each route to take, and files the others. A
// command that several scopes declare alike runs once.
func (o *Outcome) choose(routes []clients.Route, withhold func(clients.Handler) (string, string)) (asked []int) {
	seen := map[string]bool{}
	for i, route := range routes {
		h := route.Handler
		var cause, fix string
		if withhold != nil {
			cause, fix = withhold(h)
		}
		switch id := fmt.Sprintf("%q %t %t", []any{h.Event, h.Command, h.Args, h.Env, h.Dir}, h.Async, h.FailClosed); {
		case route.Match == clients.Miss:
			o.Missed = append(o.Missed, route)
		case route.Match == clients.Unknown:
			o.Uncertain = append(o.Uncertain, route)
		case h.Type != "command":
			o.doubt(route, fmt.Sprintf("only the client can run a handler of type %q", h.Type), "try it in the client")
		case cause != "":
			o.doubt(route, cause, fix)
		case !seen[id]:
			seen[id], asked = true, append(asked, i)
		}
	}
	return asked
}

func (o *Outcome) doubt(route clients.Route, cause, fix string) {
	route.Match, route.Obstacle = clients.Unknown, &clients.Obstacle{Position: route.Handler.Position, Cause: cause, Fix: fix}
	o.Uncertain = append(o.Uncertain, route)
}

func (r Runner) exchange(ctx context.Context, route clients.Route) (e Exchange, impatient bool) {
	timeout := route.Handler.Timeout
	if r.Patience > 0 {
		timeout = min(timeout, r.Patience)
	}
	started := time.Now()
	e = Exchange{Handler: route.Handler, Envelope: route.Envelope()}
	e.Exit = run(ctx, r.Settings.Launch(route.Handler), e.Envelope, timeout)
	e.Took, e.Answer = time.Since(started), r.Settings.Contract.Read(route, e.Exit)
	return e, e.Exit.TimedOut && timeout < route.Handler.Timeout && !route.Handler.Async
}

func run(ctx context.Context, launch clients.HookLaunch, stdin []byte, timeout time.Duration) clients.HookExit {
	var stdout, stderr capped
	// An empty environment must not turn into ours.
	env := append([]string{}, launch.Env...)
	p, err := process.Start(process.Spec{Command: launch.Command[0], Args: launch.Command[1:], Dir: launch.Dir, Env: env, Stderr: &stderr})
	if err != nil {
		return clients.HookExit{Code: -1, Stderr: err.Error()}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	spare := context.AfterFunc(ctx, func() { p.Stop(0) })
	go func() {
		_, _ = p.Stdin.Write(stdin) // a hook need not read it
		_ = p.Stdin.Close()
	}()
	_, _ = io.Copy(&stdout, p.Stdout) // a broken pipe shows in the exit
	exit := clients.HookExit{Code: -1}
	state := p.Wait(timeout + time.Second)
	if exit.TimedOut = !spare() || state == nil; !exit.TimedOut {
		exit.Code = state.ExitCode()
	}
	p.Stop(0)
	exit.Stdout, exit.Stderr = stdout.kept.String(), stderr.kept.String()
	return exit
}

// capped keeps the beginning of a stream.
type capped struct{ kept strings.Builder }

func (c *capped) Write(p []byte) (int, error) {
	c.kept.Write(p[:min(len(p), maxOutput-c.kept.Len())])
	return len(p), nil
}
