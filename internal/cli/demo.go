package cli

import (
	"github.com/spf13/cobra"

	"guardproof/internal/demo"
	"guardproof/internal/dirs"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "See guardproof catch a poisoned and a changed server, then score its guard",
		Args:  cobra.NoArgs,
	}
	out := addOutput(cmd, new(demo.Report))
	cmd.RunE = supervised(func(cmd *cobra.Command, _ []string) error {
		folders, err := dirs.Local()
		if err != nil {
			return err
		}
		var trials progress
		r, err := demo.Run(cmd.Context(), folders.Data, trials.count)
		if trials.stop(); err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	})
	return cmd
}
