// Package inspect reads what MCP servers advertise, judges it and holds it to
// its pins. It never calls a tool, reads a resource or gets a prompt.
package inspect

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"guardproof/internal/clients"
	"guardproof/internal/result"
)

// maxAtOnce bounds how many servers run at the same time.
const maxAtOnce = 32

// Options say what to inspect and how to judge it.
type Options struct {
	Sources
	System  clients.System
	Timeout time.Duration // for each server, from its start
	DataDir string        // holds the saved sign-ins; without it, none is used

	PinsPath     string
	PinsRequired bool // the user named the file, so its absence is an error
	UpdatePins   bool
	PinnedOnly   bool     // start nothing whose launch has no pin
	Ignore       []string // finding ids to record in the pin file
	IgnoreReason string

	MinSeverity result.Severity
	FailOn      Threshold
	Details     bool

	// Consent is asked before starting a server that the user may not have
	// chosen. Nil refuses.
	Consent func(Request) bool
	// Progress hears which servers are still being read. It may be nil.
	Progress func(waiting []string)
}

// Defaults returns the options of a plain `guardproof inspect`.
func Defaults() Options {
	return Options{Timeout: 30 * time.Second, MinSeverity: result.Low, FailOn: Threshold{Severity: result.High}}
}

// Threshold is the severity at which findings fail a run.
type Threshold struct {
	Severity result.Severity
	Never    bool
}

// Request asks for consent to start or contact one server.
type Request struct {
	Server, Config string
	Why            string
	Launch         []string // what would run, a line for each part, without secrets
}

// gather finds the servers and gives each its pin. It starts nothing.
func (o Options) gather(ctx context.Context) (inventory, *pins, error) {
	pins, err := loadPins(o)
	if err != nil {
		return inventory{}, nil, err
	}
	found, err := o.collectUntil(ctx)
	if err != nil {
		return inventory{}, nil, err
	}
	pins.match(found)
	return found, pins, nil
}

// Run inspects the servers. An error means that the input was unusable; a
// server that fails is part of the report.
func Run(ctx context.Context, o Options) (*Report, error) {
	found, pins, err := o.gather(ctx)
	if err != nil {
		return nil, err
	}
	for _, t := range found.targets {
		t.seekConsent(o)
	}
	readAll(ctx, found.targets, o)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	checkNames(found.targets, o.wantsInventory())
	checkCombinations(found.targets)

	r := &Report{Searched: found.searched, Settings: Settings{o.MinSeverity, o.Details, o.discovers(), o.UpdatePins}}
	if err := pins.settle(&found, r); err != nil {
		return nil, err
	}
	r.conclude(found, o)
	return r, nil
}

// collectUntil gives up when ctx ends, as reading a pipe or a terminal may never.
func (o Options) collectUntil(ctx context.Context) (inventory, error) {
	var found inventory
	done := make(chan error, 1)
	go func() {
		var err error
		found, err = o.collect(o.System)
		done <- err
	}()
	select {
	case err := <-done:
		return found, err
	case <-ctx.Done():
		return inventory{}, context.Cause(ctx)
	}
}

// wantsInventory reports whether info findings could be shown or counted.
// They far outnumber the rest, so they are not made otherwise.
func (o Options) wantsInventory() bool {
	return o.MinSeverity == result.Info || o.FailOn == Threshold{Severity: result.Info} || len(o.Ignore) > 0
}

func readAll(ctx context.Context, targets []*target, o Options) {
	var mu sync.Mutex
	waiting := slices.Clone(targets)
	finished := func(t *target) {
		if o.Progress == nil {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		waiting = slices.DeleteFunc(waiting, func(other *target) bool { return other == t })
		names := make([]string, len(waiting))
		for i, other := range waiting {
			names[i] = other.Name
		}
		o.Progress(names)
	}
	finished(nil)
	var group errgroup.Group
	group.SetLimit(maxAtOnce)
	for _, t := range targets {
		group.Go(func() error {
			t.read(ctx, o)
			t.checkConfig()
			t.checkListing(o.wantsInventory())
			finished(t)
			return nil
		})
	}
	_ = group.Wait() // each target keeps its own error
}

// conclude gathers the targets' findings and decides the outcome.
func (r *Report) conclude(found inventory, o Options) {
	failed, incomplete, checked := false, false, false
	for _, t := range slices.Concat(found.targets, found.vanished) {
		server := t.summary()
		for _, f := range t.findings {
			if f.IgnoreReason != "" {
				r.Ignored = append(r.Ignored, f)
				continue
			}
			crosses := f.Severity >= o.FailOn.Severity
			if f.Category == result.DefinitionDrift {
				crosses = !t.approved // however small, a change was not reviewed
			}
			failed = failed || crosses && !o.FailOn.Never
			// A change that fails the run always shows its diff.
			if f.Severity < o.MinSeverity && (f.Category != result.DefinitionDrift || !crosses) {
				r.Hidden++
				continue
			}
			r.Findings = append(r.Findings, f)
			server.FindingCount++
			server.Worst = max(server.Worst, f.Severity)
		}
		if t.vanished {
			continue
		}
		r.Servers, r.targets = append(r.Servers, server), append(r.targets, t)
		checked = checked || server.Status == StatusOK
		incomplete = incomplete || server.Status != StatusOK && t.Off == "" || o.UpdatePins && server.Status == StatusOK && !t.approved
	}
	slices.SortStableFunc(r.Findings, func(a, b result.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	r.Header = result.NewHeader("inspect", result.OutcomeOf(failed, incomplete || !checked))
}
