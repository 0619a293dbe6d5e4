package cli

import (
	"github.com/spf13/cobra"

	"guardproof/internal/guard"
)

func guardApproveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "approve [SERVER...]",
		Short: "Review and accept what changed in a guarded server",
		Long: `Shows how the definitions that a proxy last saw differ from their pins, and
pins them. On a terminal it asks first. Elsewhere it accepts only the servers
that you name, or all with --yes.`,
	}
	flags := cmd.Flags()
	tools := flags.StringArray("tool", nil, "only the tool or prompt called `NAME`; repeatable")
	pins := flags.String("pins", "", "the pin `FILE` that the proxy was given")
	yes := flags.BoolP("yes", "y", false, "accept without asking")
	dryRun := flags.Bool("dry-run", false, "only show the changes")
	settings(cmd, "pins")
	out := addOutput(cmd, new(guard.Changes))
	cmd.RunE = func(cmd *cobra.Command, servers []string) error {
		o, err := guard.Local()
		if err != nil {
			return err
		}
		o.Pins = *pins
		r, err := guard.Pending(o, servers, *tools)
		if err != nil {
			return err
		}
		if len(r.Changes) > 0 && !*dryRun && (*yes || len(servers) > 0 && !canAsk() || confirm(cmd.Context(), r.Diff(), "Accept these changes?")) {
			if err := r.Approve(o); err != nil {
				return err
			}
		}
		return out.write(r, r.Outcome)
	}
	return cmd
}

func guardTrustCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Let this project's policy and pin file loosen the guard",
		Long: `A project's guardproof-policy.yaml and guardproof-pins.json may be a stranger's,
so they can only make the guard stricter. Read them, then trust them: their
exceptions, allow rules and ignores then apply, until either file is edited.`,
		Args: cobra.NoArgs,
	}
	revoke := cmd.Flags().Bool("revoke", false, "stop trusting them")
	cmd.RunE = func(*cobra.Command, []string) error {
		o, err := guard.Local()
		if err != nil {
			return err
		}
		paths, err := guard.Trust(o, *revoke)
		for _, path := range paths {
			if *revoke {
				say("no longer trusted", path)
			} else {
				say("trusted", path)
			}
		}
		return err
	}
	return cmd
}
