package cli

import (
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"guardproof/internal/fixture"
)

func fixtureCommand() *cobra.Command {
	return group("fixture", "Work with the bundled inert MCP servers", fixtureServeCommand())
}

func fixtureServeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "serve NAME", Short: "Run a fixture as an MCP server on stdio", Args: cobra.ExactArgs(1)}
	release := cmd.Flags().Int("release", 1, "2 serves the fixture as it is after its update")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		f, err := fixture.Builtin(args[0])
		if err != nil {
			return err
		}
		server := fixture.NewServer(f)
		if *release > 1 {
			server.Update()
		}
		signal.Reset() // there is nothing to clean up, so a signal may simply end it
		return server.Serve(os.Stdin, os.Stdout)
	}
	return cmd
}
