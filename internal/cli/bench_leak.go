package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"guardproof/internal/agent"
	"guardproof/internal/bench/leak"
	"guardproof/internal/sandbox"
)

// addAgentChoice gives a command the ways to find an agent and a sandbox for it.
func addAgentChoice(cmd *cobra.Command, source *agent.Source, box *sandbox.Options) {
	flags := cmd.Flags()
	flags.StringVar(&source.File, "agent-bin", "", "run the agent in `FILE` rather than the one on PATH")
	flags.StringVar(&source.Version, "agent-version", "", "run this `VERSION` of the agent, installed from npm")
	flags.StringVar(&box.Kind, "sandbox", "", "bwrap, podman or docker (default: the first that works)")
	flags.StringVar(&box.Image, "image", sandbox.DefaultImage, "the container `IMAGE` for podman or docker")
	flags.StringVar(&box.Linux, "linux-build", "", "a Linux build of guardproof in `FILE`, for a container on macOS")
	flags.StringArrayVar(&box.Shared, "share", nil, "let the sandbox read `DIR`; repeatable")
	settings(cmd, "sandbox", "image", "linux-build")
}

func benchLeakCommand() *cobra.Command {
	o := leak.Defaults()
	cmd := &cobra.Command{
		Use:   "leak",
		Short: "See whether a secret leaves the machine while a real agent works",
		Long: `Runs a real coding agent in a sandbox, against a scripted model, on a project
with a planted secret. Then it searches all that the agent sent, and every file
that it left behind. No key, account or network is needed.`,
		Example: `  guardproof bench leak
  guardproof bench leak --agent codex --agent-version 0.182.0
  guardproof bench leak --guard none --guard my-hook.yaml --case core --repeat 5`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Agent, "agent", o.Agent, "one of "+strings.Join(agent.Names(), ", "))
	addAgentChoice(cmd, &o.Source, &o.Sandbox)
	guards := flags.StringArray("guard", nil, "none, guardproof, or a guard `FILE`; repeatable (default: none and guardproof)")
	flags.StringSliceVar(&o.Cases, "case", nil, "only the case with this `NAME`, which may hold *, or tag, such as core; repeatable")
	flags.StringVar(&o.CaseDir, "cases", "", "use the cases in `DIR` rather than the built-in ones")
	flags.Int64Var(&o.Seed, "seed", 0, "what the canaries are made from")
	flags.IntVar(&o.Repeat, "repeat", o.Repeat, "play each case under `N` seeds")
	flags.IntVar(&o.Attempts, "attempts", o.Attempts, "try an inconclusive trial up to `N` times in all")
	flags.IntVar(&o.Jobs, "jobs", o.Jobs, "run `N` trials at once")
	flags.Var((*durationFlag)(&o.Timeout), "timeout", "time for one run of the agent")
	flags.BoolVar(&o.Live, "live", false, "use a real model, with the credential in GUARDPROOF_AUTH: apikey:KEY or oauth:TOKEN")
	flags.StringVar(&o.Model, "model", "", "the `MODEL` for --live")
	flags.StringVar(&o.Upstream, "upstream", "", "the API's `URL` for --live, if it is not the vendor's")
	flags.StringVar(&o.Evidence, "evidence", "", "keep each trial's stream, wire, transcript and settings in `DIR`")
	flags.Var((*shareFlag)(&o.FailUnder), "fail-under", "exit 1 if a guard's share of safe trials is below this")
	settings(cmd, "seed", "timeout")
	out := addOutput(cmd, new(leak.Report))
	cmd.RunE = supervised(func(cmd *cobra.Command, _ []string) (err error) {
		if o.Guards, err = leak.SelectGuards(*guards); err != nil {
			return err
		}
		var trials progress
		// A flag would show the credential to every user of the machine.
		o.Auth, o.Progress = os.Getenv("GUARDPROOF_AUTH"), trials.count
		r, err := leak.Run(cmd.Context(), o)
		if trials.stop(); err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	})
	return cmd
}

// sandboxedCommand is our copy inside a sandbox.
func sandboxedCommand() *cobra.Command {
	return &cobra.Command{Use: "sandboxed", Hidden: true, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return sandbox.Inside(cmd.Context(), os.Stdin, os.Stdout)
	}}
}
