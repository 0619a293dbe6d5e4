package inspect

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"guardproof/internal/clients"
	"guardproof/internal/hint"
	"guardproof/internal/rawjson"
)

// Listed is a server with its tools' definitions, which are neither judged nor redacted.
type Listed struct {
	Server
	Entry       clients.Server // as written, with any wrapper
	Definitions []rawjson.Value
}

// List reads the tools of the saved lists, and of the configured servers that
// are wanted, under the same consent as Run. A saved list stands in for the
// server of its name. Unless start is set, no server is started or contacted.
func List(ctx context.Context, o Options, wanted func(clients.Server) bool, start bool) ([]Listed, error) {
	found, _, err := o.gather(ctx)
	if err != nil {
		return nil, err
	}
	targets := slices.DeleteFunc(found.targets, func(t *target) bool { return t.origin == configured && !wanted(t.entry) })
	var group errgroup.Group
	group.SetLimit(maxAtOnce)
	var pending []*target
	used := map[*target]bool{}
	for _, t := range targets {
		saved := slices.IndexFunc(targets, func(other *target) bool { return other.origin == toolFile && other.Name == t.Name })
		switch {
		case t.origin == toolFile || !t.complete():
		case saved >= 0:
			t.listing, t.Err, used[targets[saved]] = targets[saved].listing, targets[saved].Err, true
		case !start:
			t.Err = hint.With(errors.New("it was not started, so its tools are not known"), "save its tools as %s.json and pass --tools-json", t.Name)
		default:
			t.seekConsent(o)
			pending = append(pending, t)
		}
	}
	for _, t := range pending {
		group.Go(func() error {
			t.read(ctx, o)
			return nil
		})
	}
	_ = group.Wait() // each target keeps its own error
	var listed []Listed
	for _, t := range targets {
		if !used[t] {
			listed = append(listed, Listed{t.summary(), t.entry, t.listing.Tools})
		}
	}
	return listed, context.Cause(ctx)
}
