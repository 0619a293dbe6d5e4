package cli

import "github.com/spf13/cobra"

func guardCommand() *cobra.Command {
	return group("guard", "Stop attacks and leaks while an agent works",
		guardProxyCommand(), guardHookCommand(), guardServeCommand(), guardFilterCommand(), guardSecretCommand(),
		guardApproveCommand(), guardTrustCommand(), guardLogCommand(), guardInstallCommand(), guardUninstallCommand())
}
