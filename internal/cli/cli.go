// Package cli turns a command line into one call and renders its result.
// Results go to stdout; progress, questions and errors go to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"guardproof/internal/clients"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/hint"
	"guardproof/internal/process"
	"guardproof/internal/report"
	"guardproof/internal/result"
	"guardproof/internal/version"
)

// exitCode ends the program with that code and nothing more to say.
type exitCode int

const (
	exitFailed      exitCode = 1
	exitUsage       exitCode = 2
	exitIncomplete  exitCode = 3
	exitInterrupted exitCode = 130
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func exitFor(outcome result.Outcome) error {
	switch outcome {
	case result.Failed:
		return exitFailed
	case result.Incomplete:
		return exitIncomplete
	}
	return nil
}

// Main runs a command line and returns its exit code.
func Main(args []string) int {
	ctx, root := context.Background(), newRoot()
	if isOnEveryToolCall(args) {
		root.AddCommand(group("guard", "", guardHookCommand(), guardFilterCommand()))
	} else {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		root.AddCommand(allCommands()...)
		root.InitDefaultHelpCmd()
		explainArguments(root)
	}
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	if ctx.Err() != nil {
		return int(exitInterrupted)
	}
	say("error", err.Error())
	if next := hint.Of(err); next != "" {
		say("hint", next)
	}
	return int(exitUsage)
}

// say writes a message for the user to stderr.
func say(label, message string) {
	for line := range strings.SplitSeq(strings.TrimSpace(secrets.Redact(label+": "+message)), "\n") {
		fmt.Fprintln(os.Stderr, report.LogLine(line))
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "guardproof",
		Short: "See what your AI agents are exposed to, stop it, and prove that a guard works",
		Long: `guardproof shows what your AI agents are exposed to, stops it, and proves
whether a guard really works. It runs offline and uses no language model.

Exit codes: 0 ok, 1 a finding or score crossed the threshold, 2 wrong usage or
an unreadable file, 3 something could not be checked.`,
		Version:           version.Number,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return applyEnvironment(cmd.Flags()) },
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return hint.With(err, "see %s --help", cmd.CommandPath())
	})
	root.SetUsageFunc(withPlainSwitches(root.UsageFunc()))
	return root
}

func allCommands() []*cobra.Command {
	return []*cobra.Command{
		inspectCommand(), coverageCommand(), loginCommand(), logoutCommand(), guardCommand(), demoCommand(), rulesCommand(), benchCommand(),
		casesCommand(), runsCommand(), reportCommand(), traceCommand(), uploadCommand(), pruneCommand(),
		serveCommand(), workerCommand(), keysCommand(), fixtureCommand(), sandboxedCommand(),
	}
}

// withPlainSwitches drops the value that pflag shows after every switch.
func withPlainSwitches(usage func(*cobra.Command) error) func(*cobra.Command) error {
	const value = "[=true|false]"
	return func(cmd *cobra.Command) error {
		out, text := cmd.OutOrStderr(), new(strings.Builder)
		cmd.SetOut(text)
		err := usage(cmd)
		cmd.SetOut(out)
		fmt.Fprint(out, strings.ReplaceAll(text.String(), value, strings.Repeat(" ", len(value))))
		return err
	}
}

// group returns a command that only holds others. Without it, cobra answers a
// mistyped subcommand with help and exit code 0.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return errors.Join(cmd.Help(), exitUsage)
	}}
	cmd.AddCommand(commands...)
	return cmd
}

const settingAnnotation = "setting"

// settings lets GUARDPROOF_NAME stand in for each named flag. Consent and
// one-off actions are never settings: a variable left set would repeat them.
func settings(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		flag.Annotations, flag.Usage = map[string][]string{settingAnnotation: nil}, flag.Usage+" [$"+variableFor(flag)+"]"
	}
}

func variableFor(flag *pflag.Flag) string {
	return "GUARDPROOF_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

func applyEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := variableFor(flag)
		_, isSetting := flag.Annotations[settingAnnotation]
		if value := os.Getenv(variable); isSetting && value != "" && !flag.Changed {
			if setErr := flag.Value.Set(value); setErr != nil {
				err = fmt.Errorf("%s: %w", variable, setErr)
			}
		}
	})
	return err
}

// supervised wraps a command that starts other programs, so that none is left
// running when it returns.
func supervised(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		defer process.AdoptOrphans()()
		return run(cmd, args)
	}
}

// localSystem describes this machine. GUARDPROOF_SYSTEM_ROOT moves the
// machine-wide config folders, such as /etc, for a mounted image or a test.
func localSystem() (clients.System, error) {
	sys, err := clients.Local()
	sys.Root = os.Getenv("GUARDPROOF_SYSTEM_ROOT")
	return sys, err
}
