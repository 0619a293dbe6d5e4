package cli

import (
	"github.com/spf13/cobra"

	"guardproof/internal/dirs"
	"guardproof/internal/guard/install"
)

func guardInstallCommand() *cobra.Command {
	return planCommand(install.Options{}, &cobra.Command{
		Use:   "install [CONFIG...]",
		Short: "Put the guard in front of your MCP servers and your agents' tools",
		Long: `Edits clients' configs so that each server starts through guard proxy, and makes
guard hook a hook of Claude Code, Codex and Gemini CLI. It shows the diff and
asks first, keeps a backup, and leaves alone anything that it would break. With
no argument, it takes your own configs and this project's. CONFIG or --server
means servers only.`,
		Example: `  guardproof guard install --dry-run
  guardproof guard install --client cursor --server github
  guardproof guard install --client claude-code --no-servers
  guardproof guard install .mcp.json --yes`,
	})
}

func guardUninstallCommand() *cobra.Command {
	return planCommand(install.Options{Uninstall: true}, &cobra.Command{
		Use:   "uninstall [CONFIG...]",
		Short: "Undo guard install, keeping any edits made since",
	})
}

// planCommand makes cmd show a plan, ask, and carry it out.
func planCommand(o install.Options, cmd *cobra.Command) *cobra.Command {
	flags := cmd.Flags()
	flags.StringArrayVar(&o.Clients, "client", nil, "change only the client with this `ID`; repeatable")
	flags.StringArrayVar(&o.Servers, "server", nil, "change only the server called `NAME`; repeatable")
	flags.BoolVar(&o.NoHooks, "no-hooks", false, "change only servers")
	flags.BoolVar(&o.NoServers, "no-servers", false, "change only hooks")
	if !o.Uninstall {
		flags.BoolVar(&o.WithoutLogin, "without-login", false, "also guard remote servers that you have not signed in to with guardproof login")
	}
	dryRun := flags.Bool("dry-run", false, "show the diff and change nothing")
	yes := flags.BoolP("yes", "y", false, "make the changes without asking")
	out := addOutput(cmd, new(install.Report))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		folders, err := dirs.Local()
		if err != nil {
			return err
		}
		o.Configs, o.DataDir = args, folders.Data
		if o.System, err = localSystem(); err != nil {
			return err
		}
		if o.Program, err = install.ThisProgram(); err != nil && !o.Uninstall {
			return err
		}
		plan, err := install.NewPlan(o)
		if err != nil {
			return err
		}
		pending := !plan.Empty() && !*dryRun
		confirmed := pending && !*yes && confirm(cmd.Context(), plan.Report(true).Preview(), "\nMake these changes?")
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if confirmed || pending && *yes {
			plan.Apply()
		}
		r := plan.Report(*dryRun)
		r.Previewed = confirmed && out.file == ""
		return out.write(r, r.Outcome)
	}
	return cmd
}
