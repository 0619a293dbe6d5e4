package cli

import (
	"errors"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"guardproof/internal/hint"
	"guardproof/internal/jobs"
	"guardproof/internal/store"
)

// addQueue gives a command the flags that serve and worker share, and returns what opens their queue.
func addQueue(cmd *cobra.Command) func(use func(*store.Store, *jobs.Queue) error) error {
	db, flags := addDatabase(cmd), cmd.Flags()
	guards := flags.StringArray("guard", nil, "let queued runs use this built-in guard's `NAME`, or guard file; repeatable (default: ours and the controls)")
	cases := flags.String("cases", "", "use the cases and fixtures in `DIR` rather than the built-in ones")
	workers := flags.Uint8("workers", 1, "play up to `N` guards at once; 0 leaves them to guardproof worker")
	settings(cmd, "workers")
	return func(use func(*store.Store, *jobs.Queue) error) error {
		slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)))
		ctx := cmd.Context()
		offer, err := jobs.NewLab(ctx, *guards, *cases)
		if err != nil {
			return err
		}
		return db.use(ctx, func(s *store.Store) error {
			isWorker := cmd.Name() == "worker"
			if _, pool := s.Connections(); pool == nil && (isWorker || *workers == 0) {
				return hint.With(errors.New("separate workers need PostgreSQL"), "set GUARDPROOF_DATABASE_URL; on SQLite, guardproof serve plays the runs itself")
			}
			if isWorker && *workers == 0 {
				return errors.New("--workers must be at least 1")
			}
			queue, err := jobs.Open(ctx, s, offer, int(*workers), slog.Default())
			if err != nil {
				return err
			}
			return use(s, queue)
		})
	}
}

func workerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Play the lab runs that a guardproof serve has queued",
		Long:  "Shares a server's queue through PostgreSQL. Give it the server's --guard and --cases.",
		Args:  cobra.NoArgs,
	}
	withQueue := addQueue(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withQueue(func(_ *store.Store, queue *jobs.Queue) error {
			slog.Info("waiting for jobs")
			return queue.Run(cmd.Context())
		})
	}
	return cmd
}
