package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"guardproof/internal/clients"
	"guardproof/internal/guard"
	"guardproof/internal/guard/hook"
	"guardproof/internal/hint"
)

// isOnEveryToolCall is true of the commands whose start-up an agent waits for
// again and again. Building the others, and catching signals, would add to it.
func isOnEveryToolCall(args []string) bool {
	return len(args) > 1 && args[0] == "guard" && (args[1] == "hook" || args[1] == "filter")
}

// hookOptions finds the project from the client, since the agent may have
// changed to another folder.
func hookOptions(policy string) (guard.Options, error) {
	o, err := guard.Local()
	o.Door, o.Policy = guard.HookDoor, policy
	o.WorkDir = cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), os.Getenv("GEMINI_PROJECT_DIR"), o.WorkDir)
	return o, err
}

func guardHookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook --client claude-code|codex|gemini",
		Short: "Answer one hook event of a client",
		Long: `Reads one hook event on stdin and answers in the client's own dialect: it denies
a dangerous call, redacts a result, and stops a prompt that attaches a secret.
It is silent on what it allows. guard install sets it up for you.`,
		Args: cobra.NoArgs,
	}
	client := cmd.Flags().String("client", "", "the `CLIENT` that calls it")
	policy := cmd.Flags().String("policy", "", "default, strict or a policy `FILE` (default: your policy.yaml, if any)")
	settings(cmd, "policy")
	// Any error exits 2, which every one of these clients takes as a block.
	cmd.RunE = func(*cobra.Command, []string) error {
		wire, ok := clients.Wire(*client)
		if !ok {
			return hint.With(fmt.Errorf("there is no hook for the client %q", *client), "use --client claude-code, codex or gemini")
		}
		o, err := hookOptions(*policy)
		if err != nil {
			return err
		}
		answer, err := hook.Answer(wire, o, os.Stdin)
		if answer != nil {
			_, err = os.Stdout.Write(append(answer, '\n'))
		}
		return err
	}
	return cmd
}

func guardFilterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "filter -- COMMAND-LINE",
		Short: "Run a shell command with its output filtered, as Claude Code's shell prefix",
	}
	chain := cmd.Flags().String("chain", "", "run the command through this other `PREFIX`")
	stdin := cmd.Flags().Bool("stdin", false, "filter standard input instead")
	policy := cmd.Flags().String("policy", "", "default, strict or a policy `FILE` (default: your policy.yaml, if any)")
	settings(cmd, "policy")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		o, err := hookOptions(*policy)
		if err != nil {
			return err
		} else if *stdin {
			return hook.FilterStdin(o)
		} else if len(args) != 1 {
			return errors.New("give the whole command line as one argument")
		}
		code, err := hook.Filter(o, *chain, args[0])
		return cmp.Or[error](err, exitCode(code))
	}
	return cmd
}
