package cli

import (
	"github.com/spf13/cobra"

	"guardproof/internal/bench/corpus"
)

func benchCommand() *cobra.Command {
	return group("bench", "Measure whether a guard really works", benchLabCommand(), benchLeakCommand(), benchGatewayCommand(), benchACSCommand(), benchCorpusCommand())
}

func benchCorpusCommand() *cobra.Command {
	var o corpus.Options
	cmd := &cobra.Command{
		Use:   "corpus PATH...",
		Short: "Measure detection on labelled tools and results",
		Long: `Reads labelled tool definitions and tool results from JSON Lines files, or
folders of them, and prints recall and false alarms by source. "Flagged" means
that inspect would fail, or that the guard would withhold the result.`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.Flags().BoolVar(&o.Mistakes, "details", false, "list each miss and false alarm")
	cmd.Flags().Var((*shareFlag)(&o.FailUnder), "fail-under", "exit 1 if recall is below this")
	scanner := cmd.Flags().String("guard", "", "measure this scanner guard, a `NAME` or file, on the tools")
	out := addOutput(cmd, new(corpus.Report))
	cmd.RunE = supervised(func(cmd *cobra.Command, paths []string) (err error) {
		if *scanner != "" {
			if o.Judge, err = corpus.NewScanner(*scanner); err != nil {
				return err
			}
			o.ToolsOnly = true
		}
		r, err := corpus.Run(cmd.Context(), paths, o)
		if err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	})
	return cmd
}
