package cli

import "github.com/spf13/cobra"

func guardCommand() *cobra.Command {
	return group("guard", "Stop attacks and leaks while an agent works",
		guardProxyCommand(), guardHookCommand(), guardFilterCommand(), guardSecretCommand(),
		guardApproveCommand(), guardTrustCommand(), guardLogCommand(), guardInstallCommand(), guardUninstallCommand())
}
