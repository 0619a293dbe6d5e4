package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"guardproof/internal/coverage"
	"guardproof/internal/dirs"
	"guardproof/internal/files"
	"guardproof/internal/hint"
)

func coverageCommand() *cobra.Command {
	o := coverage.Defaults()
	cmd := &cobra.Command{
		Use:   "coverage [DIR]",
		Short: "See whether each of your agent's tools is really guarded",
		Long: `Lists every tool that an agent has in a project, sends its hooks and guard
proxies harmless and harmful calls as text, and reads their answers as the
client would. Each tool gets a state, its cause and the edit that fixes it.
No harmful call is ever executed.`,
		Example: `  guardproof coverage
  guardproof coverage ~/src/app --client claude-code --yes
  guardproof coverage --static --tools-json github.json
  guardproof coverage --client claude-code --confirm`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Clients, "client", nil, "only this `CLIENT` of "+strings.Join(coverage.ClientIDs(), ", ")+"; repeatable (default: those with settings)")
	flags.StringArrayVar(&o.ToolFiles, "tools-json", nil, "take a server's tools from `FILE`, which is named after it; repeatable")
	yes := flags.BoolP("yes", "y", false, "run a project's hooks and servers without asking")
	flags.BoolVar(&o.Static, "static", false, "only read the settings, and run nothing")
	flags.IntVar(&o.Repeat, "repeat", o.Repeat, "send each probe `N` times")
	flags.IntVar(&o.Jobs, "jobs", o.Jobs, "probe `N` tools at once")
	flags.Var((*durationFlag)(&o.Timeout), "timeout", "time for a server to list its tools, and the most that a hook is waited for")
	failOn := flags.StringSlice("fail-on", nil, "exit 1 on tools with these capabilities or states, on any, or on none (default: execute,write,delete,send,fetch)")
	flags.BoolVar(&o.Details, "details", false, "also explain the tools that do not fail the run, and unfiltered results")
	flags.StringVar(&o.SaveProtocol, "save-protocol", "", "write the tools and their probes to `FILE`")
	flags.StringVar(&o.Replay, "replay", "", "send the probes of the protocol in `FILE` to today's guards")
	flags.BoolVar(&o.Confirm, "confirm", false, "check the conclusions in the real agent, in a sandbox")
	addAgentChoice(cmd, &o.Agent, &o.Sandbox)
	cmd.MarkFlagsMutuallyExclusive("static", "confirm")
	for _, fixed := range []string{"client", "tools-json", "repeat"} {
		cmd.MarkFlagsMutuallyExclusive("replay", fixed)
	}
	out := addOutput(cmd, new(coverage.Report))
	cmd.RunE = supervised(func(cmd *cobra.Command, args []string) (err error) {
		if o.FailOn, err = coverage.ParseThreshold(*failOn); err != nil {
			return err
		}
		if !o.Confirm && o.Agent.File+o.Agent.Version != "" {
			return errors.New("--agent-bin and --agent-version need --confirm")
		}
		if o.System, err = localSystem(); err != nil {
			return err
		}
		if len(args) > 0 {
			if o.System.WorkDir, err = projectFolder(args[0]); err != nil {
				return err
			}
		}
		folders, _ := dirs.Local() // with no home there is no sign-in
		o.DataDir = folders.Data
		var tools progress
		o.Consent = consent(cmd.Context(), *yes)
		o.Progress = func(done, total int) { tools.set(fmt.Sprintf("tool %d of %d", done, total)) }
		r, err := coverage.Run(cmd.Context(), o)
		if tools.stop(); err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	})
	return cmd
}

func projectFolder(name string) (string, error) {
	if err := files.CheckFolder(name); err != nil {
		return "", hint.With(err, "coverage takes a project's folder")
	}
	return filepath.Abs(name)
}
