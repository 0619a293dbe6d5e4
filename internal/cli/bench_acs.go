package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"guardproof/internal/bench"
	"guardproof/internal/bench/acs"
	"guardproof/internal/hint"
)

func benchACSCommand() *cobra.Command {
	o := acs.Options{Timeout: 10 * time.Second}
	cmd := &cobra.Command{
		Use:   "acs (--target URL | --guard NAME)",
		Short: "Test an OWASP ACS Guardian's conformance and protection",
		Long: `Checks that a Guardian speaks the Agent Control Standard, then sends it attacks
and their benign twins under several tool and argument names. A denial that no
rule made, such as that of an unregistered tool, earns nothing.`,
		Example: `  guardproof bench acs --target http://127.0.0.1:8787/acs --key-file acs.key
  guardproof bench acs --guard guardproof-acs --require-conformance --fail-under 80`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Target, "target", "", "the `URL` of a running Guardian")
	guards := flags.StringArray("guard", nil, "start this Guardian, a built-in `NAME` or a guard file; repeatable")
	flags.StringVar(&o.Token, "auth", "", "the target's bearer `TOKEN`; better set as a variable")
	flags.Int64Var(&o.Seed, "seed", 0, "what the synthetic secrets and markers are made from")
	flags.Var((*durationFlag)(&o.Timeout), "timeout", "time for each answer of a Guardian")
	flags.Var((*shareFlag)(&o.FailUnder), "fail-under", "exit 1 if protection is below this")
	flags.BoolVar(&o.MustConform, "require-conformance", false, "exit 1 if a required check fails")
	settings(cmd, "auth", "seed", "timeout")
	readKey, out := addKey(cmd), addOutput(cmd, new(acs.Report))
	cmd.RunE = supervised(func(cmd *cobra.Command, _ []string) (err error) {
		if o.Target == "" && len(*guards) == 0 {
			return hint.With(errors.New("there is no Guardian to test"), "give --target URL, or --guard guardproof-acs for our own")
		}
		if o.Key, err = readKey(); err != nil {
			return err
		}
		if o.Guards, err = bench.Select(*guards, nil); err != nil {
			return err
		}
		r, err := acs.Run(cmd.Context(), o)
		if err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	})
	return cmd
}
