package jobs

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"guardproof/internal/bench/lab"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/runs"
	"guardproof/internal/store"
)

var errTakenAway = errors.New("the part was cancelled, or given to another worker")

// work plays one part. If it returns an error, the lease runs out and the part is tried again.
func (q *Queue) work(ctx context.Context, job *river.Job[partJob]) error {
	part := job.Args.Part
	if claimed, err := q.store.ClaimPart(ctx, &part, time.Now().Add(lease)); err != nil || !claimed {
		return err
	}
	log := q.log.With("run", part.RunID, "guard", part.Guard, "attempt", part.Attempt)
	if part.Attempt > maxAttempts {
		return q.fail(ctx, part, fmt.Errorf("%d workers in turn stopped while playing it", maxAttempts))
	}
	run, err := q.store.Run(ctx, part.RunID)
	if err != nil {
		return err
	}
	log.Info("part started")
	playing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go q.holdLease(playing, part, stop)
	r, err := q.play(playing, *run.Request, part.Guard)
	lasting := context.WithoutCancel(ctx)
	switch {
	case errors.Is(err, errTakenAway):
		log.Info("part dropped")
		return nil
	case err != nil && errors.Is(ctx.Err(), context.Canceled):
		log.Info("part handed back")
		return q.store.ReleasePart(lasting, part)
	case err != nil:
		return q.fail(lasting, part, err)
	}
	if err := q.finish(lasting, run, part, r); err != nil {
		return err
	}
	log.Info("part finished")
	return nil
}

func (q *Queue) holdLease(ctx context.Context, part store.Part, stop context.CancelCauseFunc) {
	every(ctx, heartbeat, func() {
		// An outage may pass, so only a clear answer stops the work.
		if held, err := q.store.RenewPart(context.WithoutCancel(ctx), part, time.Now().Add(lease)); err == nil && !held {
			stop(errTakenAway)
		}
	})
}

func (q *Queue) finish(ctx context.Context, run store.Run, part store.Part, r *lab.Report) error {
	redacted, err := runs.Complete(run, r)
	if err != nil {
		return q.fail(ctx, part, err)
	}
	var mergeErr error
	err = q.store.FinishPart(ctx, part, redacted.Report, func(run store.Run, reports []string) (record store.Record, _ error) {
		record, mergeErr = merge(run, reports)
		return record, mergeErr
	})
	if mergeErr != nil {
		return q.fail(ctx, part, mergeErr)
	}
	return err
}

func merge(run store.Run, reports []string) (store.Record, error) {
	parts := make([]*lab.Report, len(reports))
	for i, encoded := range reports {
		if err := json.Unmarshal([]byte(encoded), &parts[i]); err != nil {
			return store.Record{}, err
		}
	}
	merged, err := lab.Merge(parts)
	if err != nil {
		return store.Record{}, err
	}
	return runs.Complete(run, merged)
}

func (q *Queue) fail(ctx context.Context, part store.Part, cause error) error {
	why := secrets.Redact(fmt.Sprintf("guard %s: %v", part.Guard, cause))
	q.log.Error("run failed", "run", part.RunID, "error", why)
	if _, err := q.store.StopRun(ctx, part.RunID, store.Failed, why); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil // it had ended already
}
