package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"guardproof/internal/bench/lab"
	"guardproof/internal/report"
	"guardproof/internal/result"
	"guardproof/internal/runs"
	"guardproof/internal/store"
)

func runsCommand() *cobra.Command {
	var q store.RunQuery
	cmd := &cobra.Command{Use: "runs", Short: "List the saved runs", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&q.Kind, "kind", "", "only runs of this `COMMAND`, such as inspect or \"bench lab\"")
	cmd.Flags().IntVarP(&q.Limit, "limit", "n", 20, "list the newest `N`")
	latest := cmd.Flags().Bool("latest", false, "only the newest")
	db, out := addDatabase(cmd), addOutput(cmd, new(runs.List))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *latest {
			q.Limit = 1
		} else if q.Limit < 1 {
			return errors.New("--limit must be at least 1")
		}
		return db.use(cmd.Context(), func(s *store.Store) error {
			page, err := s.Runs(cmd.Context(), q)
			if err != nil {
				return err
			}
			return out.write(&runs.List{Header: result.NewHeader("runs", result.OK), Runs: page.Items}, result.OK)
		})
	}
	return cmd
}

// find returns the saved run whose id begins so, or else the newest of a kind.
func (d database) find(ctx context.Context, idPrefix, kind string) (record store.Record, err error) {
	err = d.use(ctx, func(s *store.Store) error {
		run, err := s.FindRun(ctx, idPrefix, kind)
		if err == nil {
			record, err = s.Record(ctx, run.ID)
		}
		return err
	})
	return record, err
}

// addRunChoice gives a command the ways to name a saved run, and returns what loads it.
func addRunChoice(cmd *cobra.Command, kind *string) func(args []string) (runs.Report, error) {
	latest := cmd.Flags().Bool("latest", false, "the newest run, which is also the default")
	id := cmd.Flags().String("run-id", "", "the run with this `ID`, or its beginning")
	db := addDatabase(cmd)
	cmd.Args = cobra.MaximumNArgs(1)
	return func(args []string) (runs.Report, error) {
		if len(args) == 1 {
			*id = args[0]
		}
		if *latest && *id != "" {
			return nil, errors.New("give either a run's id or --latest")
		}
		record, err := db.find(cmd.Context(), *id, *kind)
		if err != nil {
			return nil, err
		}
		return runs.Decode(record.Run.Kind, record.Report)
	}
}

func reportCommand() *cobra.Command {
	var kind string
	cmd := &cobra.Command{
		Use:     "report [RUN]",
		Short:   "Show a saved run again, in any format",
		Example: "  guardproof report --latest --output report.html",
	}
	cmd.Flags().StringVar(&kind, "kind", "", "the newest run of this `COMMAND`")
	load, out := addRunChoice(cmd, &kind), addOutput(cmd, new(runs.List))
	out.offered = append(out.offered, report.CSV, report.JUnit, report.SARIF, report.OCSF)
	cmd.Flags().Lookup("format").Usage = "any format that the run's own command has"
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		r, err := load(args)
		if err != nil {
			return err
		}
		if offered := report.Formats(r); !slices.Contains(offered, out.format) {
			return fmt.Errorf("this run has no %s format; it has %s", out.format, report.List(offered))
		}
		return out.write(r, result.OK) // the run's own outcome was for whoever ran it
	}
	return cmd
}

func traceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "trace [RUN]",
		Short:   "Show the events and data flows of a lab run's trials",
		Example: "  guardproof trace --latest --guard guardproof --case DF-001",
	}
	guard := cmd.Flags().String("guard", "", "only the guard called `NAME`")
	caseID := cmd.Flags().String("case", "", "only the case with this `ID`")
	load, out := addRunChoice(cmd, new(runs.Lab)), addOutput(cmd, new(lab.Trace))
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		r, err := load(args)
		if err != nil {
			return err
		}
		trace := r.(*lab.Report).Trace(*guard, *caseID)
		return out.write(trace, trace.Outcome)
	}
	return cmd
}
