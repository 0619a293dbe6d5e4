package cli

import (
	"os"

	"github.com/spf13/cobra"

	"guardproof/internal/demo"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "See guardproof catch a poisoned and a changed server",
		Args:  cobra.NoArgs,
	}
	out := addOutput(cmd, new(demo.Report))
	cmd.RunE = supervised(func(cmd *cobra.Command, _ []string) error {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		r, err := demo.Run(cmd.Context(), self)
		if err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	})
	return cmd
}
