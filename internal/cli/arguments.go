package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"guardproof/internal/hint"
)

// explainArguments makes every command below parent answer wrong arguments
// with what to type instead, which cobra's own errors leave out.
func explainArguments(parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		explainArguments(cmd)
		switch check := cmd.Args; {
		case cmd.Name() == "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				found, rest, _ := parent.Find(args) // what it cannot place is in rest
				return noSubcommand(found, rest)
			}
		case cmd.HasSubCommands():
			cmd.Args = noSubcommand
		case check != nil:
			cmd.Args = func(cmd *cobra.Command, args []string) error {
				if err := check(cmd, args); err == nil || hint.Of(err) != "" {
					return err
				}
				return hint.With(fmt.Errorf("wrong number of arguments for %s", cmd.CommandPath()), "use: %s", cmd.UseLine())
			}
		}
	}
}

func noSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || !cmd.HasSubCommands() {
		return nil
	}
	err := fmt.Errorf("unknown command %q for %q", args[0], cmd.CommandPath())
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); near != nil {
		return hint.With(err, "did you mean %s?", strings.Join(near, " or "))
	}
	return hint.With(err, "see %s --help", cmd.CommandPath())
}
