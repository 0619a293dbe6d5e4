package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"guardproof/internal/bench"
	"guardproof/internal/bench/lab"
	"guardproof/internal/store"
)

// Lab is the guards and cases that the operator offers. A request can only
// choose among them by name.
type Lab struct {
	Guards []*bench.Guard
	// Suite and Cases are worked out when first needed.
	Suite func() (*lab.Suite, error)
	Cases func() (*lab.Catalogue, error)
	dir   string
}

// NewLab loads guards by name or file, with none the built-in ones, and the
// cases in dir, with "" the built-in ones.
func NewLab(ctx context.Context, guards []string, dir string) (l *Lab, err error) {
	if len(guards) == 0 {
		guards = []string{"none", "deny-all", "guardproof-inspect", "guardproof", "guardproof-strict"}
	}
	l = &Lab{
		Suite: sync.OnceValues(func() (*lab.Suite, error) { return lab.LoadSuite(dir) }),
		Cases: sync.OnceValues(func() (*lab.Catalogue, error) { return lab.List(ctx, dir, lab.Selection{}) }),
		dir:   dir,
	}
	if l.Guards, err = bench.Select(guards, nil); err == nil && dir != "" {
		_, err = l.Cases() // a faulty file is for the operator to hear of, now
	}
	return l, err
}

func (l *Lab) guard(name string) (*bench.Guard, error) {
	var names []string
	for _, g := range l.Guards {
		if names = append(names, g.Name); g.Name == name {
			return g, nil
		}
	}
	return nil, fmt.Errorf("no guard called %.60q is configured here; there are %s", name, strings.Join(names, ", "))
}

// Check refuses a request for anything that is not on offer.
func (l *Lab) Check(request store.LabRequest) error {
	if len(request.Guards) == 0 {
		return errors.New("a run needs at least one guard")
	}
	for i, name := range request.Guards {
		if _, err := l.guard(name); err != nil {
			return err
		}
		if slices.Index(request.Guards, name) != i {
			return fmt.Errorf("the guard %s is named twice", name)
		}
	}
	for _, id := range request.Cases {
		catalogue, err := l.Cases()
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(catalogue.Cases, func(c lab.Info) bool { return c.Matches(id) }) {
			return fmt.Errorf("no case has the id %.60q", id)
		}
	}
	return nil
}

func (l *Lab) play(ctx context.Context, request store.LabRequest, guard string) (*lab.Report, error) {
	g, err := l.guard(guard)
	if err != nil {
		return nil, fmt.Errorf("a worker lacks it: %w", err)
	}
	o := lab.Defaults()
	o.Guards, o.Cases, o.IDs, o.Seed, o.Mode = []*bench.Guard{g}, l.dir, request.Cases, request.Seed, lab.Mode(request.Mode)
	r, err := lab.Run(ctx, o)
	if ctx.Err() != nil { // a case that was cut short may look faulty
		return nil, context.Cause(ctx)
	}
	return r, err
}
