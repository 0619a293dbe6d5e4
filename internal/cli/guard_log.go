package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"guardproof/internal/audit"
	"guardproof/internal/dirs"
	"guardproof/internal/result"
)

func guardLogCommand() *cobra.Command {
	var q audit.Query
	var actions []string
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show the guard's decisions, or verify that nobody changed them",
		Example: `  guardproof guard log --action deny,redact
  guardproof guard log --verify`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.IntVarP(&q.Tail, "tail", "n", 50, "show the newest `N` entries; 0 shows all")
	flags.StringArrayVar(&q.Servers, "server", nil, "show only the server called `NAME`; repeatable")
	flags.StringSliceVar(&actions, "action", nil, "show only this `ACTION`: allow, redact, ask or deny; repeatable")
	flags.BoolVar(&q.Verify, "verify", false, "check the whole log for edited, removed, inserted or reordered entries")
	for _, filter := range []string{"tail", "server", "action"} {
		cmd.MarkFlagsMutuallyExclusive("verify", filter)
	}
	out := addOutput(cmd, new(audit.Report))
	cmd.RunE = func(*cobra.Command, []string) error {
		if q.Tail < 0 {
			return errors.New("--tail cannot be negative")
		}
		for _, name := range actions {
			action := result.Action(strings.ToLower(name))
			if action != result.Allow && action.Strictness() == 0 {
				return fmt.Errorf("unknown action %q: use one of allow, redact, ask, deny", name)
			}
			q.Actions = append(q.Actions, action)
		}
		folders, err := dirs.Local()
		if err != nil {
			return err
		}
		r, err := audit.Show(folders.State, q)
		if err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	}
	return cmd
}
