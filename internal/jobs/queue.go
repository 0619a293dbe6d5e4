// Package jobs plays queued lab runs, a River job for each guard of a run.
//
// River hands the jobs out. Whether a guard's part is done is the store's to
// say: a part is leased, and only its first report counts. So a job can be
// queued again, and is once its worker goes quiet, without doubling anything.
package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"

	"guardproof/internal/store"
)

const (
	// River alone would rescue a dead worker's job only after partTimeout.
	lease       = 10 * time.Second
	heartbeat   = time.Second
	partTimeout = time.Hour
	maxAttempts = 3
	// patience is how long a part may wait for a worker before its job is taken for lost.
	patience = time.Minute
)

// Queue queues runs, and works them if it has workers.
type Queue struct {
	*Lab
	store   *store.Store
	log     *slog.Logger
	workers int
	client  client
}

// client is a River client of either database.
type client interface {
	Insert(context.Context, river.JobArgs, *river.InsertOpts) (*rivertype.JobInsertResult, error)
	Start(context.Context) error
	Stopped() <-chan struct{}
}

// Open joins the queue in a store's database. It will play up to workers parts at once.
func Open(ctx context.Context, s *store.Store, l *Lab, workers int, log *slog.Logger) (q *Queue, err error) {
	q = &Queue{Lab: l, store: s, log: log, workers: workers}
	config := &river.Config{JobTimeout: partTimeout, MaxAttempts: 1, Logger: slog.New(warningsOnly{log.Handler()})}
	if workers > 0 {
		config.Workers, config.Queues = river.NewWorkers(), map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: workers}}
		river.AddWorker(config.Workers, river.WorkFunc(q.work))
	}
	if db, pool := s.Connections(); pool != nil {
		q.client, err = newClient(ctx, s, riverpgxv5.New(pool), config)
	} else {
		config.PollOnly = true // no other process queues here, and listening would poll far more often
		q.client, err = newClient(ctx, s, riversqlite.New(db), config)
	}
	return q, err
}

func newClient[Tx any](ctx context.Context, s *store.Store, driver riverdriver.Driver[Tx], config *river.Config) (client, error) {
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: config.Logger})
	if err != nil {
		return nil, err
	}
	if err := s.Exclusively(ctx, func() error {
		_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		return err
	}); err != nil {
		return nil, fmt.Errorf("cannot create the queue's tables: %w", err)
	}
	return river.NewClient(driver, config)
}

// warningsOnly drops River's account of each routine step.
type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// Run works the queue, and looks after parts that have no job, until ctx ends.
func (q *Queue) Run(ctx context.Context) error {
	if q.workers > 0 {
		if err := q.client.Start(ctx); err != nil {
			return err
		}
		defer func() { <-q.client.Stopped() }()
	}
	every(ctx, heartbeat, func() {
		if err := q.enqueueDue(ctx); err != nil && ctx.Err() == nil {
			q.log.Error("cannot queue jobs", "error", err)
		}
	})
	return nil
}

// every does something now, and again at each interval until ctx ends.
func every(ctx context.Context, interval time.Duration, do func()) {
	for tick := time.Tick(interval); ctx.Err() == nil; {
		do()
		select {
		case <-ctx.Done():
		case <-tick:
		}
	}
}

// partJob is the job of one part.
type partJob struct{ store.Part }

func (partJob) Kind() string { return "lab_part" }

func (q *Queue) enqueueDue(ctx context.Context) error {
	due, err := q.store.DueParts(ctx, patience)
	for _, part := range due {
		if err == nil {
			_, err = q.client.Insert(ctx, partJob{part}, nil)
		}
	}
	return err
}

// Execute queues a pending run.
func (q *Queue) Execute(ctx context.Context, id string) (store.Run, error) {
	run, err := q.store.StartRun(ctx, id)
	if err != nil {
		return run, err
	}
	return run, q.enqueueDue(context.WithoutCancel(ctx))
}

// Wait returns a run once it is no longer running, or as it is when patience runs out.
func (q *Queue) Wait(ctx context.Context, id string, patience time.Duration) (store.Run, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		if run, err := q.store.Run(ctx, id); err != nil || run.Status != store.Running || time.Now().After(deadline) {
			return run, err
		}
	}
}
