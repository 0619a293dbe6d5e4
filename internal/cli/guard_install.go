package cli

import "github.com/spf13/cobra"

func guardInstallCommand() *cobra.Command { return &cobra.Command{Use: "install"} }

func guardUninstallCommand() *cobra.Command { return &cobra.Command{Use: "uninstall"} }
