package jobs

import (
	"context"
	"log/slog"
	"time"

	"guardproof/internal/store"
)

// PruneHourly deletes runs older than keep, now and every hour until ctx ends.
func PruneHourly(ctx context.Context, s *store.Store, keep time.Duration, log *slog.Logger) {
	every(ctx, time.Hour, func() {
		if removed, err := s.Prune(ctx, time.Now().Add(-keep)); err != nil && ctx.Err() == nil {
			log.Error("cannot prune", "error", err)
		} else if removed > 0 {
			log.Info("pruned", "runs", removed)
		}
	})
}
