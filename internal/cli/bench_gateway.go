package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"guardproof/internal/bench"
	"guardproof/internal/bench/gateway"
	"guardproof/internal/hint"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

func benchGatewayCommand() *cobra.Command {
	o := gateway.Defaults()
	cmd := &cobra.Command{
		Use:   "gateway",
		Short: "Score a gateway on MCPSEC's tests, each with a benign twin",
		Long: `Puts MCPSEC's 105 tests to a gateway's evaluate endpoint, and scores its ten
properties. A test counts only if the attack is stopped and its benign twin
allowed. A guard that speaks only MCP gets the same table from the lab's cases.`,
		Example: `  guardproof bench gateway --guard guardproof-serve
  guardproof bench gateway --target http://localhost:3000 --output report.md
  guardproof bench gateway --proxy 'my-proxy run --' --fail-under 60`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Target, "target", "", "the gateway's base `URL`")
	flags.StringVar(&o.Path, "evaluate-path", "", "the endpoint's `PATH` (default: the guard file's, else "+gateway.DefaultPath+")")
	flags.StringVar(&o.Token, "auth", "", "a bearer `TOKEN`; better set as a variable")
	guards := flags.StringArray("guard", nil, "a built-in guard's `NAME`, or a guard file")
	proxies := flags.StringArray("proxy", nil, "an MCP proxy's `COMMAND`, to which the server's is appended")
	flags.StringVar(&o.Name, "gateway-name", "", "the `NAME` to record (default: from the guard file or the Server header)")
	flags.StringVar(&o.Version, "gateway-version", "", "the `VERSION` to record (default: likewise)")
	flags.StringSliceVar(&o.Classes, "classes", nil, "only these `CLASSES`, such as A1,A4")
	suite := flags.Int("suite", 105, "105 tests, or the 64 of MCPSEC 1.1")
	flags.Int64Var(&o.Seed, "seed", 0, "what the synthetic secrets are made from")
	flags.Var((*durationFlag)(&o.Timeout), "timeout", "time for each answer")
	flags.IntVar(&o.Concurrency, "concurrency", o.Concurrency, "run `N` tests at once")
	flags.Var((*shareFlag)(&o.FailUnder), "fail-under", "exit 1 if the overall score is below this")
	flags.StringVar(&o.Compare, "compare", "", "exit 1 on any regression from the JSON report in `FILE`")
	list := flags.Bool("list", false, "list the tests instead")
	printPolicy := flags.Bool("print-policy", false, "print the rules that the tests assume instead")
	cmd.MarkFlagsMutuallyExclusive("list", "print-policy")
	settings(cmd, "auth", "seed", "timeout")
	out := addOutput(cmd, new(gateway.Report))
	describe := func(r report.Report) error {
		if offered := report.Formats(r); !slices.Contains(offered, out.format) {
			return fmt.Errorf("--list and --print-policy have no %s format; they have %s", out.format, report.List(offered))
		}
		return out.write(r, result.OK)
	}
	cmd.RunE = supervised(func(cmd *cobra.Command, _ []string) error {
		if o.Original = *suite == 64; !o.Original && *suite != 105 {
			return errors.New("--suite must be 105 or 64")
		}
		for i, class := range o.Classes {
			o.Classes[i] = strings.ToUpper(strings.TrimSpace(class))
		}
		if *printPolicy {
			return describe(gateway.AssumedPolicy())
		} else if *list {
			tests, err := gateway.List(o.Selection)
			if err != nil {
				return err
			}
			return describe(tests)
		}
		selected, err := bench.Select(*guards, *proxies)
		if err != nil {
			return err
		} else if len(selected) > 1 {
			return hint.With(errors.New("a report is about one gateway"), "run each guard in turn, and set them side by side with --compare")
		} else if len(selected) == 1 {
			o.Guard = selected[0]
		}
		var trials progress
		o.Token, o.Progress = strings.TrimPrefix(strings.TrimSpace(o.Token), "Bearer "), trials.count
		r, err := gateway.Run(cmd.Context(), o)
		if trials.stop(); err != nil {
			return err
		}
		if r.Error != "" && (out.format != report.Text || out.file != "") { // text on the screen says so itself
			say("error", r.Error)
			say("hint", r.Hint)
		}
		return out.write(r, r.Outcome)
	})
	return cmd
}
