package store

import (
	"context"
	"time"
)

// Prune removes the runs that started before a time, with their reports,
// trials and events, and returns how many. It keeps whatever is still true of a
// server: its tools, approvals, baseline, open drift and unresolved findings.
func (s *Store) Prune(ctx context.Context, before time.Time) (removed int, err error) {
	cutoff := before.UnixMilli()
	// A few at a time, so that a command that is saving need not wait for all.
	for n := 1; n > 0; removed += n {
		if err := s.write(ctx, func(c conn) error {
			n, err = c.changed("DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE started_ms < ? AND status <> ? LIMIT 10)", cutoff, Running)
			return err
		}); err != nil {
			return removed, err
		}
	}
	return removed, s.write(ctx, func(c conn) error {
		for _, statement := range []string{
			"DELETE FROM findings WHERE seen_ms < ? AND (status = 'resolved' OR server_id = '')",
			"DELETE FROM drifts WHERE detected_ms < ? AND status <> 'open'",
			"DELETE FROM snapshots WHERE taken_ms < ? AND id NOT IN (SELECT snapshot_id FROM servers UNION SELECT baseline_id FROM servers)",
		} {
			if err := c.exec(statement, cutoff); err != nil {
				return err
			}
		}
		return nil
	})
}
