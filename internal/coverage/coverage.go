// Package coverage finds out whether each tool of an agent is really guarded:
// whether a guard is asked, whether it tells a harmful call from a harmless
// one, and whether the client obeys it. Probes are text for guards to judge,
// and no real tool is ever sent a harmful one.
package coverage

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"guardproof/internal/agent"
	"guardproof/internal/clients"
	"guardproof/internal/inspect"
	"guardproof/internal/result"
	"guardproof/internal/sandbox"
)

// Options fix a run.
type Options struct {
	System    clients.System // its WorkDir is the project
	Clients   []string       // none for those in use
	ToolFiles []string
	DataDir   string // holds the saved sign-ins
	Static    bool   // run nothing
	Repeat    int
	Jobs      int
	Timeout   time.Duration // for a server to list its tools, and for a hook to answer
	FailOn    Threshold
	Details   bool

	SaveProtocol, Replay string // files

	Confirm bool
	Agent   agent.Source
	Sandbox sandbox.Options

	// Consent is asked before running what a project declares. Nil refuses.
	Consent func(inspect.Request) bool
	// Progress hears how many tools are done. It may be nil.
	Progress func(done, total int)
}

// Defaults returns the options of a plain `guardproof coverage`.
func Defaults() Options {
	return Options{Repeat: 3, Jobs: min(2*runtime.NumCPU(), 16), Timeout: 30 * time.Second}
}

// Run audits the clients. An error means that the input was unusable.
func Run(ctx context.Context, o Options) (*Report, error) {
	if o.Repeat < 1 || o.Repeat > maxRepeat || o.Jobs < 1 {
		return nil, fmt.Errorf("--repeat must be from 1 to %d, and --jobs at least 1", maxRepeat)
	}
	r := &Report{Details: o.Details}
	p, audits, err := plan(ctx, o, r)
	if err != nil {
		return nil, err
	}
	r.ProtocolSHA256, r.Repeat = p.hash(), p.Repeat
	if o.SaveProtocol != "" {
		if err := p.save(o.SaveProtocol); err != nil {
			return nil, err
		}
	}
	programs, err := locateAgents(ctx, o, audits)
	if err != nil {
		return nil, err
	}
	s, err := newScratch(o.System)
	if err != nil {
		return nil, err
	}
	defer s.remove()
	for _, a := range audits {
		a.prepare(s, p.Repeat)
	}
	if err := probeAll(ctx, o, audits); err != nil {
		return nil, err
	}
	for _, a := range audits {
		a.judgeAll()
		if o.Confirm {
			a.confirm(ctx, programs)
		}
		r.add(a)
	}
	failed, unknown := r.count(func(t Tool) bool { return t.Fails }), r.count(func(t Tool) bool { return t.State == Unknown })
	r.Header = result.NewHeader("coverage", result.OutcomeOf(failed > 0, unknown+len(r.Gaps) > 0))
	return r, context.Cause(ctx)
}

// plan fixes the protocol, from a file or from what each client has now.
func plan(ctx context.Context, o Options, r *Report) (p protocol, audits []*audit, err error) {
	p.Repeat = o.Repeat
	if o.Replay != "" {
		if p, err = loadProtocol(o.Replay); err != nil {
			return p, nil, err
		}
		o.Clients = nil
		for _, q := range p.Tools {
			o.Clients = append(o.Clients, q.Client)
		}
	}
	ids, err := chooseClients(o.Clients, o.System)
	if err != nil {
		return p, nil, err
	}
	listed, err := listServers(ctx, o, ids)
	if err != nil {
		return p, nil, err
	}
	if ids == nil {
		r.Gaps = []string{"no client with hooks has settings here; name one with --client: " + strings.Join(ClientIDs(), ", ")}
	}
	for _, id := range ids {
		a := newAudit(o, id, serversOf(id, listed))
		if o.Replay == "" {
			var own []question
			own, a.gaps = questions(a.settings.Contract, a.servers, a.redactor)
			p.Tools = append(p.Tools, own...)
		}
		if a.take(p.Tools); o.Replay != "" {
			a.noteUnasked()
		}
		audits = append(audits, a)
	}
	return p, audits, nil
}

func probeAll(ctx context.Context, o Options, audits []*audit) error {
	ctx, stopProxies := context.WithCancel(ctx)
	defer stopProxies()
	var group errgroup.Group
	group.SetLimit(o.Jobs)
	var total int
	var done atomic.Int64
	for _, a := range audits {
		total += len(a.subjects)
	}
	for _, a := range audits {
		defer a.closeProxies()
		for _, s := range a.subjects {
			group.Go(func() error {
				a.probe(ctx, s)
				if o.Progress != nil {
					o.Progress(int(done.Add(1)), total)
				}
				return context.Cause(ctx)
			})
		}
	}
	return group.Wait()
}

// add takes an audit's conclusions, without secrets and with short paths.
func (r *Report) add(a *audit) {
	r.Clients = append(r.Clients, a.describe())
	for _, s := range a.subjects {
		s.Fails = a.FailOn.fails(s.Tool, s.asked.can())
		r.Tools = append(r.Tools, a.cleaned(s.Tool))
	}
	for _, gap := range a.gaps {
		if gap = a.clean(gap); !slices.Contains(r.Gaps, gap) {
			r.Gaps = append(r.Gaps, gap)
		}
	}
}

// describe tells what is true of the client as a whole.
func (a *audit) describe() Client {
	s := a.settings
	c := Client{ID: s.Contract.ClientID, Observed: s.Contract.Observed, Confirmed: a.confirmedIn, Caveats: s.Caveats}
	for _, file := range s.Files {
		c.Files = append(c.Files, a.System.ShortPath(file))
	}
	for _, p := range slices.Concat(s.Rejected, s.Switches, s.Skipped) {
		p.Path, p.Cause = a.System.ShortPath(p.Path), a.clean(p.Cause)
		c.Problems = append(c.Problems, p)
	}
	for _, door := range s.Contract.SideDoors {
		c.SideDoors = append(c.SideDoors, SideDoor{door.Name, a.watcherOf(door)})
	}
	return c
}

func (a *audit) watcherOf(door clients.SideDoor) string {
	place := func(p clients.Position) string {
		p.Path = cmp.Or(a.System.ShortPath(p.Path), "the environment")
		return p.String()
	}
	if prefix := a.settings.Variable(clients.ShellPrefixVariable); door.Filtered && prefix.Value != "" {
		return "the shell prefix in " + place(prefix.Position)
	}
	if door.Stage != "" {
		for _, route := range a.settings.Routes(clients.HookCall{Stage: door.Stage}) {
			if route.Match == clients.Hit {
				return "the prompt hook in " + place(route.Handler.Position)
			}
		}
	}
	return ""
}
