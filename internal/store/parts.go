package store

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"time"
)

// LabRequest is what a queued lab run is to do.
type LabRequest struct {
	Guards []string `json:"guards"`
	Cases  []string `json:"test_case_ids"`
	Seed   int64    `json:"seed"`
	Mode   string   `json:"mode"`
}

// Part is one guard's share of a queued run. A worker holds it by a lease that
// it keeps renewing, so a part whose worker dies falls due again.
type Part struct {
	RunID   string `json:"run_id"`
	Guard   string `json:"guard"`
	Attempt int    `json:"-"`
}

const thisPart = "run_id = ? AND guard = ? AND report IS NULL"

// CreateRun keeps a pending run, which has a Request.
func (s *Store) CreateRun(ctx context.Context, run Run) error {
	return s.write(ctx, func(c conn) error {
		if run.Project == DefaultProject {
			if err := c.ensureProject(run.Project); err != nil {
				return err
			}
		} else if _, err := projectTable.one(c, where("name = ?", run.Project)); err != nil {
			return err
		}
		return runTable.insert(c, "", run)
	})
}

// StartRun gives a pending run a part for each guard.
func (s *Store) StartRun(ctx context.Context, id string) (run Run, err error) {
	err = s.write(ctx, func(c conn) error {
		if run, err = runTable.one(c, where("id = ?", id)); err != nil {
			return err
		}
		if run.Status != Pending {
			return fmt.Errorf("%w: the run is %s, and only a pending one can be executed", ErrConflict, run.Status)
		}
		run.Status, run.Started = Running, now()
		for _, guard := range run.Request.Guards {
			if err := c.exec("INSERT INTO parts (run_id, guard) VALUES (?, ?)", id, guard); err != nil {
				return err
			}
		}
		return runTable.put(c, run)
	})
	return run, err
}

// StopRun ends an unfinished run as Cancelled or Failed.
func (s *Store) StopRun(ctx context.Context, id string, status RunStatus, why string) (run Run, err error) {
	err = s.write(ctx, func(c conn) error {
		if run, err = runTable.one(c, where("id = ?", id)); err != nil {
			return err
		}
		if run.Status != Pending && run.Status != Running {
			return fmt.Errorf("%w: the run is already %s", ErrConflict, run.Status)
		}
		run.Status, run.Summary = status, why
		if err := c.exec("DELETE FROM parts WHERE run_id = ?", id); err != nil {
			return err
		}
		return runTable.put(c, run)
	})
	return run, err
}

// DueParts returns the parts that need a job, and notes that they get one: a
// part that is new, whose lease has run out, or whose job is older than patience.
func (s *Store) DueParts(ctx context.Context, patience time.Duration) (due []Part, err error) {
	at := time.Now()
	f := where("report IS NULL AND (lease_ms > 0 AND lease_ms < ? OR lease_ms = 0 AND queued_ms < ?)", at.UnixMilli(), at.Add(-patience).UnixMilli())
	if n, err := s.read(ctx).count("parts"+f.String(), f.args...); err != nil || n == 0 {
		return nil, err
	}
	err = s.write(ctx, func(c conn) error {
		due, err = query(c, func(p *Part) []any { return []any{&p.RunID, &p.Guard} },
			"UPDATE parts SET lease_ms = 0, queued_ms = ?"+f.String()+" RETURNING run_id, guard", append([]any{at.UnixMilli()}, f.args...)...)
		return err
	})
	return due, err
}

// ClaimPart leases a part and numbers the attempt. It gives false if the part
// is finished, cancelled or another worker's.
func (s *Store) ClaimPart(ctx context.Context, p *Part, until time.Time) (claimed bool, err error) {
	err = s.write(ctx, func(c conn) error {
		attempt, err := column[int](c, "UPDATE parts SET lease_ms = ?, attempt = attempt + 1 WHERE "+thisPart+" AND lease_ms = 0 RETURNING attempt",
			until.UnixMilli(), p.RunID, p.Guard)
		if claimed = len(attempt) > 0; claimed {
			p.Attempt = attempt[0]
		}
		return err
	})
	return claimed, err
}

// RenewPart extends a lease, and gives false if the part is no longer the caller's.
func (s *Store) RenewPart(ctx context.Context, p Part, until time.Time) (held bool, err error) {
	err = s.write(ctx, func(c conn) error {
		n, err := c.changed("UPDATE parts SET lease_ms = ? WHERE "+thisPart+" AND attempt = ?", until.UnixMilli(), p.RunID, p.Guard, p.Attempt)
		held = n > 0
		return err
	})
	return held, err
}

// ReleasePart hands a part back, and does not count the attempt.
func (s *Store) ReleasePart(ctx context.Context, p Part) error {
	return s.write(ctx, func(c conn) error {
		return c.exec("UPDATE parts SET lease_ms = 0, queued_ms = 0, attempt = attempt - 1 WHERE "+thisPart+" AND attempt = ?", p.RunID, p.Guard, p.Attempt)
	})
}

// FinishPart keeps a part's first report. With the last part, and in the same
// transaction, merge gets every guard's report and completes the run.
func (s *Store) FinishPart(ctx context.Context, p Part, report jsontext.Value, merge func(Run, []string) (Record, error)) error {
	return s.write(ctx, func(c conn) error {
		if n, err := c.changed("UPDATE parts SET report = ? WHERE "+thisPart, string(report), p.RunID, p.Guard); err != nil || n == 0 {
			return err
		}
		if left, err := c.count("parts WHERE run_id = ? AND report IS NULL", p.RunID); err != nil || left > 0 {
			return err
		}
		run, err := runTable.one(c, where("id = ?", p.RunID))
		if err != nil {
			return err
		}
		var reports []string
		for _, guard := range run.Request.Guards {
			report, err := column[string](c, "DELETE FROM parts WHERE run_id = ? AND guard = ? RETURNING report", run.ID, guard)
			if err != nil {
				return err
			}
			reports = append(reports, report...)
		}
		record, err := merge(run, reports)
		if err != nil {
			return err
		}
		return c.save(record)
	})
}
