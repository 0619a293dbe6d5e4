package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"guardproof/internal/dirs"
	"guardproof/internal/hint"
	"guardproof/internal/inspect"
	"guardproof/internal/pin"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

func inspectCommand() *cobra.Command {
	o := inspect.Defaults()
	var headers []string
	var yes bool
	cmd := &cobra.Command{
		Use:   "inspect [CONFIG...] [-- COMMAND...]",
		Short: "Check MCP servers for poisoned tools, and pin them",
		Long: `Starts each MCP server as its client would, reads what it advertises, and
reports attacks, risky settings and anything that changed since it was pinned.
No tool is ever called. With no argument, it finds the servers of every
client on this machine.`,
		Example: `  guardproof inspect
  guardproof inspect .mcp.json --update-pins
  guardproof inspect -- npx -y @modelcontextprotocol/server-memory
  guardproof inspect --url https://example.com/mcp --header "Authorization: Bearer $TOKEN"`,
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.Discover, "discover", false, "also inspect every client's configs")
	flags.StringVar(&o.URL, "url", "", "inspect the server at `URL`")
	flags.StringArrayVarP(&headers, "header", "H", nil, "send `'Name: value'` to --url; repeatable")
	flags.StringVar(&o.Name, "name", "", "call the server of --url or COMMAND by `NAME`")
	flags.StringArrayVar(&o.ToolFiles, "tools-json", nil, "inspect a saved tool list in `FILE`; repeatable")
	flags.StringArrayVar(&o.Only, "server", nil, "inspect only the server called `NAME`; repeatable")
	flags.BoolVarP(&yes, "yes", "y", false, "start a project's servers, and changed commands, without asking")
	flags.Var((*durationFlag)(&o.Timeout), "timeout", "time for each server, as seconds or a duration")
	flags.StringVar(&o.PinsPath, "pins", "", "the pin `FILE` (default "+pin.FileName+")")
	flags.BoolVar(&o.UpdatePins, "update-pins", false, "approve the servers as they are now")
	flags.BoolVar(&o.PinnedOnly, "pinned-only", false, "start only the servers that are pinned as they are launched now")
	flags.StringArrayVar(&o.Ignore, "ignore", nil, "ignore the finding with this `ID` until its definition changes; repeatable")
	flags.StringVar(&o.IgnoreReason, "reason", "", "the `TEXT` that says why, kept in the pin file")
	flags.Var((*severityFlag)(&o.MinSeverity), "min-severity", "show findings from this severity up")
	flags.Var((*thresholdFlag)(&o.FailOn), "fail-on", "exit 1 from this severity up, and on any change since pinning; or none")
	flags.BoolVar(&o.Details, "details", false, "also list loose schemas, risky capabilities and shared names")
	settings(cmd, "timeout", "pins", "min-severity", "fail-on")
	out := addOutput(cmd, new(inspect.Report))

	cmd.RunE = supervised(func(cmd *cobra.Command, args []string) (err error) {
		o.Configs = args
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			if o.Configs, o.Command = args[:dash], args[dash:]; len(o.Command) == 0 {
				return errors.New("no command follows --")
			}
		}
		if len(headers) > 0 && o.URL == "" {
			return hint.With(errors.New("--header needs --url"), "a configured server takes its headers from its config")
		}
		if o.Name != "" && o.URL == "" && len(o.Command) == 0 {
			return hint.With(errors.New("--name needs --url or a command"), "to choose among configured servers, use --server")
		}
		if (len(o.Ignore) > 0) != (strings.TrimSpace(o.IgnoreReason) != "") {
			return errors.New("--ignore and --reason go together")
		}
		if o.Headers, err = parseHeaders(headers); err != nil {
			return err
		}
		if o.System, err = localSystem(); err != nil {
			return err
		}
		folders, _ := dirs.Local() // with no home there is no sign-in, and all else still works
		o.DataDir = folders.Data
		if o.Details && !flags.Changed("min-severity") {
			o.MinSeverity = result.Info
		}
		o.PinsRequired, o.PinsPath = o.PinsPath != "", cmp.Or(o.PinsPath, pin.FileName)
		o.Consent = consent(cmd.Context(), yes)
		var waiting progress
		o.Progress = func(names []string) {
			if len(names) == 0 {
				waiting.set("comparing")
			} else {
				waiting.set("waiting for " + strings.Join(names, ", "))
			}
		}
		r, err := inspect.Run(cmd.Context(), o)
		if waiting.stop(); err != nil {
			return err
		}
		return out.write(r, r.Outcome)
	})
	return cmd
}

// consent asks before a server is started. With --yes it still says what it
// is starting, before it starts.
func consent(ctx context.Context, yes bool) func(inspect.Request) bool {
	return func(r inspect.Request) bool {
		if yes {
			say("starting "+r.Server, r.Why+": "+strings.Join(r.Launch, "; "))
			return true
		}
		entry := report.Entry{Title: report.Strong.Text(r.Server).Then(report.Plain, " ("+r.Config+"): "+r.Why)}
		for _, line := range r.Launch {
			entry.Add("launch", report.Code.Text(line))
		}
		return confirm(ctx, report.Document{Blocks: []report.Block{entry}}, "Start it, with your rights?")
	}
}
