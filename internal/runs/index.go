package runs

import (
	"context"
	"errors"
	"fmt"

	"guardproof/internal/bench/lab"
	"guardproof/internal/bench/leak"
	"guardproof/internal/coverage"
	"guardproof/internal/inspect"
	"guardproof/internal/store"
)

// Index makes rows of every run that was saved since it was last called. Call
// it before reading anything from the store but runs and their reports.
func Index(ctx context.Context, s *store.Store) error {
	ids, err := s.Unindexed(ctx)
	if err != nil {
		return err
	}
	var problems []error
	for _, id := range ids {
		if err := indexOne(ctx, s, id); err != nil && !errors.Is(err, store.ErrNotFound) { // it may have been pruned since
			problems = append(problems, fmt.Errorf("run %s: %w", id, err))
		}
	}
	return errors.Join(problems...)
}

func indexOne(ctx context.Context, s *store.Store, id string) error {
	record, err := s.Record(ctx, id)
	if err != nil {
		return err
	}
	// A report that cannot be read gets no rows, so that it is complained of only once.
	rows, unreadable := Rows(record)
	return errors.Join(unreadable, s.Index(ctx, record.Run, rows))
}

// Rows returns what a record adds to the store's tables.
func Rows(record store.Record) (rows store.Rows, err error) {
	r, err := Decode(record.Run.Kind, record.Report)
	if err != nil {
		return rows, err
	}
	switch r := r.(type) {
	case *inspect.Report:
		return inspectRows(r, record.Definitions)
	case *lab.Report:
		return labRows(r), nil
	case *leak.Report:
		return leakRows(r), nil
	case *coverage.Report:
		return coverageRows(r), nil
	}
	return rows, nil
}
