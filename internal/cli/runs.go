package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"encoding/json/jsontext"
	"encoding/json/v2"
	"github.com/spf13/cobra"

	"guardproof/internal/bench/acs"
	"guardproof/internal/bench/corpus"
	"guardproof/internal/bench/gateway"
	"guardproof/internal/bench/lab"
	"guardproof/internal/bench/leak"
	"guardproof/internal/demo"
	"guardproof/internal/dirs"
	"guardproof/internal/hint"
	"guardproof/internal/inspect"
	"guardproof/internal/report"
	"guardproof/internal/result"
	"guardproof/internal/store"
)

// run is a report that is kept.
type run interface {
	report.Report
	// Headline says in a few words what was found.
	Headline() string
}

// emptyRuns returns an empty report of each kind that is kept.
func emptyRuns() map[string]run {
	return map[string]run{"inspect": new(inspect.Report), "bench lab": new(lab.Report), "bench leak": new(leak.Report), "bench gateway": new(gateway.Report), "bench acs": new(acs.Report), "bench corpus": new(corpus.Report)}
}

func isRun(r report.Report) bool {
	_, isDemo := r.(*demo.Report)
	_, kept := r.(run)
	return kept || isDemo
}

func withStore(ctx context.Context, use func(*store.Store) error) error {
	folders, err := dirs.Local()
	if err != nil {
		return err
	}
	s, err := store.Open(ctx, folders.Data)
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.Close())
}

// saveRun keeps a report; the demo's is kept as the two runs that it made. A
// failure here does not change what the command found.
func saveRun(r report.Report, started time.Time) {
	var runs []run
	if d, ok := r.(*demo.Report); ok {
		runs = []run{d.Inspection, d.Lab}
	} else {
		runs = []run{r.(run)}
	}
	ctx := context.Background()
	err := withStore(ctx, func(s *store.Store) error {
		for i, r := range runs {
			encoded, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true))
			if err == nil {
				_, err = s.Save(ctx, encoded, r.Headline(), started.Add(time.Duration(i)*time.Millisecond))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		say("warning", "this run was not saved: "+err.Error())
	}
}

func runsCommand() *cobra.Command {
	var q store.Query
	cmd := &cobra.Command{Use: "runs", Short: "List the saved runs", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&q.Kind, "kind", "", "only runs of this `COMMAND`, such as inspect or \"bench lab\"")
	cmd.Flags().IntVarP(&q.Limit, "limit", "n", 20, "list the newest `N`")
	latest := cmd.Flags().Bool("latest", false, "only the newest")
	out := addOutput(cmd, new(store.Runs))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *latest {
			q.Limit = 1
		}
		r := &store.Runs{Header: result.NewHeader("runs", result.OK)}
		if err := withStore(cmd.Context(), func(s *store.Store) (err error) {
			r.Runs, err = s.List(cmd.Context(), q)
			return err
		}); err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	}
	return cmd
}

// addRunChoice gives a command the ways to name a saved run, and returns what loads it.
func addRunChoice(cmd *cobra.Command, q *store.Query) func(args []string) (run, error) {
	latest := cmd.Flags().Bool("latest", false, "the newest run, which is also the default")
	cmd.Flags().StringVar(&q.IDPrefix, "run-id", "", "the run with this `ID`, or its beginning")
	cmd.Args = cobra.MaximumNArgs(1)
	return func(args []string) (r run, err error) {
		if len(args) == 1 {
			q.IDPrefix = args[0]
		}
		if *latest && q.IDPrefix != "" {
			return nil, errors.New("give either a run's id or --latest")
		}
		err = withStore(cmd.Context(), func(s *store.Store) error {
			saved, encoded, err := s.Report(cmd.Context(), *q)
			if err != nil {
				return err
			}
			if r = emptyRuns()[saved.Kind]; r == nil {
				return hint.With(fmt.Errorf("this release cannot show a run of %q", saved.Kind), "upgrade guardproof")
			}
			return json.Unmarshal(encoded, r)
		})
		return r, err
	}
}

func reportCommand() *cobra.Command {
	var q store.Query
	cmd := &cobra.Command{
		Use:     "report [RUN]",
		Short:   "Show a saved run again, in any format",
		Example: "  guardproof report --latest --output report.html",
	}
	cmd.Flags().StringVar(&q.Kind, "kind", "", "the newest run of this `COMMAND`")
	load, out := addRunChoice(cmd, &q), addOutput(cmd, new(store.Runs))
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
	load, out := addRunChoice(cmd, &store.Query{Kind: "bench lab"}), addOutput(cmd, new(lab.Trace))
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
