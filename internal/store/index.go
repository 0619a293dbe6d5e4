package store

import (
	"context"

	"guardproof/internal/result"
)

// Rows are what one report adds to the tables that can be searched.
type Rows struct {
	Servers  []Sighting
	Findings []Finding // those that belong to no server
	// Rechecked, if set, is to those findings what a Sighting's is to its own.
	Rechecked func(result.Finding) bool
	Trials    []Trial
	Events    []Event
}

// Unindexed lists the runs that Index has not had yet, oldest first.
func (s *Store) Unindexed(ctx context.Context) ([]string, error) {
	return column[string](s.read(ctx), "SELECT run_id FROM unindexed ORDER BY (SELECT started_ms FROM runs WHERE id = run_id)")
}

// Index adds a saved run's rows. It does so once, however often it is called.
func (s *Store) Index(ctx context.Context, run Run, rows Rows) error {
	return s.write(ctx, func(c conn) error {
		if n, err := c.changed("DELETE FROM unindexed WHERE run_id = ?", run.ID); err != nil || n == 0 {
			return err
		}
		for _, seen := range rows.Servers {
			if err := c.addSighting(run, seen); err != nil {
				return err
			}
		}
		if err := c.addFindings(run, "", rows.Findings); err != nil {
			return err
		}
		if rows.Rechecked != nil {
			if err := c.resolveMissing(run, "", rows.Rechecked); err != nil {
				return err
			}
		}
		for i := range rows.Trials {
			rows.Trials[i].RunID = run.ID
		}
		for i := range rows.Events {
			rows.Events[i].RunID = run.ID
		}
		if err := trialTable.insert(c, "", rows.Trials...); err != nil {
			return err
		}
		return eventTable.insert(c, "", rows.Events...)
	})
}
