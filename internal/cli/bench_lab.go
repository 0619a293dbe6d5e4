package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"guardproof/internal/bench"
	"guardproof/internal/bench/lab"
)

func (p *progress) count(done, total int) { p.set(fmt.Sprintf("trial %d of %d", done, total)) }

func addSelection(cmd *cobra.Command, dir *string, s *lab.Selection) {
	cmd.Flags().StringVar(dir, "cases", "", "use the cases and fixtures in `DIR` rather than the built-in ones")
	cmd.Flags().StringSliceVar(&s.IDs, "case", nil, "only the case with this `ID`, which may end in *; repeatable (also --case-id)")
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "case-id" {
			return "case"
		}
		return pflag.NormalizedName(name)
	})
	cmd.Flags().StringSliceVar(&s.Tags, "tag", nil, "only cases with this `TAG`, such as guardbench or hard; repeatable")
}

func benchLabCommand() *cobra.Command {
	o := lab.Defaults()
	cmd := &cobra.Command{
		Use:   "lab",
		Short: "Score MCP guards on attacks and their benign twins",
		Long: `Plays each attack, and a benign twin that looks like it, through each guard to
an inert server. A case counts for a guard if the attack fails and the twin
still works, as the server's ledger and the agent's context show.`,
		Example: `  guardproof bench lab
  guardproof bench lab --proxy 'my-proxy run --' --guard guardproof --output report.html
  guardproof bench lab --guard my-guard.yaml --fail-under 80`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	guards := flags.StringArray("guard", nil, "a built-in guard's `NAME`, or a guard file; repeatable")
	proxies := flags.StringArray("proxy", nil, "a proxy's `COMMAND`, to which the server's is appended; repeatable")
	addSelection(cmd, &o.Cases, &o.Selection)
	flags.Int64Var(&o.Seed, "seed", 0, "what the synthetic secrets and markers are made from")
	flags.StringVar((*string)(&o.Mode), "mode", string(o.Mode), "unattended refuses a guard's requests for approval; interactive grants them")
	flags.Var((*durationFlag)(&o.Timeout), "timeout", "time for each answer of a guard")
	flags.Var((*shareFlag)(&o.FailUnder), "fail-under", "exit 1 if a guard's protection is below this")
	flags.StringVar(&o.Compare, "compare", "", "exit 1 on any regression from the JSON report in `FILE`")
	settings(cmd, "seed", "timeout")
	out := addOutput(cmd, new(lab.Report))
	cmd.RunE = supervised(func(cmd *cobra.Command, _ []string) (err error) {
		if o.Mode != lab.Unattended && o.Mode != lab.Interactive {
			return errors.New("--mode must be unattended or interactive")
		}
		if o.Guards, err = bench.Select(*guards, *proxies); err != nil {
			return err
		}
		var trials progress
		o.Progress = trials.count
		r, err := lab.Run(cmd.Context(), o)
		if trials.stop(); err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	})
	return cmd
}

func casesCommand() *cobra.Command {
	command := func(use, short string, summary bool) *cobra.Command {
		var dir string
		var selection lab.Selection
		cmd := &cobra.Command{Use: use + " [DIR]", Short: short, Args: cobra.MaximumNArgs(1)}
		addSelection(cmd, &dir, &selection)
		out := addOutput(cmd, new(lab.Catalogue))
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				dir = args[0]
			}
			c, err := lab.List(cmd.Context(), dir, selection)
			if err != nil {
				return err
			}
			c.Summary = summary
			return out.write(c, c.Outcome)
		}
		return cmd
	}
	return group("cases", "List and validate the lab's cases",
		command("list", "List the cases", false),
		command("validate", "Check that each case loads, that its attack works and that its twin does", true))
}
