package cli

import (
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"guardproof/internal/bench"
	"guardproof/internal/bench/lab"
	"guardproof/internal/demo"
	"guardproof/internal/fixture"
	"guardproof/internal/report"
)

func fixtureCommand() *cobra.Command {
	// These only carry messages, so a signal may simply end them.
	helper := func(use string, args cobra.PositionalArgs, run func([]string) error) *cobra.Command {
		return &cobra.Command{Use: use, Hidden: true, Args: args, RunE: func(_ *cobra.Command, args []string) error {
			signal.Reset()
			return run(args)
		}}
	}
	return group("fixture", "Work with the inert MCP servers that cases run against",
		fixtureListCommand(), fixtureShowCommand(), fixtureServeCommand(),
		helper("connect PORT", cobra.ExactArgs(1), func(args []string) error { return bench.Connect(args[0], os.Stdin, os.Stdout) }),
		helper("deny-all", cobra.ArbitraryArgs, func([]string) error { return bench.DenyAll(os.Stdin, os.Stdout) }))
}

// addLibrary gives a command --cases, and returns what loads the fixtures.
func addLibrary(cmd *cobra.Command) func() (fixture.Library, error) {
	dir := cmd.Flags().String("cases", "", "also use the fixtures in `DIR`")
	return func() (fixture.Library, error) {
		if *dir == "" {
			return fixture.Builtin()
		}
		suite, err := lab.LoadSuite(*dir)
		if err != nil {
			return nil, err
		}
		return suite.Library, nil
	}
}

func loadFixture(library func() (fixture.Library, error), name string) (*fixture.Fixture, error) {
	fixtures, err := library()
	if err != nil {
		return nil, err
	}
	return fixtures.Load(name, fixture.Attack, fixture.NewValues(0, name))
}

func fixtureListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the fixtures that have a file of their own", Args: cobra.NoArgs}
	library := addLibrary(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		fixtures, err := library()
		for _, name := range fixtures.Names() {
			fmt.Println(report.LogLine(name))
		}
		return err
	}
	return cmd
}

func fixtureShowCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show NAME", Short: "Show a fixture's findings, fingerprint and drift", Args: cobra.ExactArgs(1)}
	library, out := addLibrary(cmd), addOutput(cmd, new(demo.FixtureReport))
	cmd.RunE = supervised(func(cmd *cobra.Command, args []string) error {
		f, err := loadFixture(library, args[0])
		if err != nil {
			return err
		}
		r, err := demo.ShowFixture(cmd.Context(), f)
		if err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	})
	return cmd
}

func fixtureServeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "serve NAME", Short: "Run a fixture as an MCP server on stdio", Args: cobra.ExactArgs(1)}
	library, updated := addLibrary(cmd), cmd.Flags().Bool("updated", false, "serve it as it is after its update")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		f, err := loadFixture(library, args[0])
		if err != nil {
			return err
		}
		server := fixture.NewServer(f)
		if *updated {
			server.Update()
		}
		signal.Reset()
		return server.Serve(os.Stdin, os.Stdout)
	}
	return cmd
}
