package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"guardproof/internal/dirs"
	"guardproof/internal/hint"
	"guardproof/internal/mcp"
	"guardproof/internal/memory"
	"guardproof/internal/report"
)

func guardSecretCommand() *cobra.Command {
	withMemory := func(use, short string, args cobra.PositionalArgs, run func(*memory.Memory, []string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(_ *cobra.Command, args []string) error {
			folders, err := dirs.Local()
			if err != nil {
				return err
			}
			m, err := memory.Open(folders.State)
			if err != nil {
				return err
			}
			return run(m, args)
		}}
	}
	// A name is a flag, so that a value typed in its place is never taken for one.
	var name string
	add := withMemory("add", "Declare the value on stdin a secret; only keyed hashes of it are kept", valueNotAnArgument, func(m *memory.Memory, _ []string) error {
		value, err := readSecret()
		if err == nil {
			if name, err = m.Declare(name, value); err == nil {
				say("declared", name)
			}
		}
		return err
	})
	add.Flags().StringVar(&name, "name", "", "the `NAME` to list and remove it by")
	list := withMemory("list", "List the names of the declared secrets", cobra.NoArgs, func(m *memory.Memory, _ []string) error {
		names, err := m.Declared()
		if err == nil && len(names) == 0 {
			say("note", "no secret is declared; guardproof guard secret add declares one")
		}
		for _, name := range names {
			fmt.Println(report.LogLine(name))
		}
		return err
	})
	remove := withMemory("remove NAME", "Forget a declared secret", cobra.ExactArgs(1), func(m *memory.Memory, args []string) error { return m.Undeclare(args[0]) })
	return group("secret", "Declare values that no pattern would recognise as secrets", add, list, remove)
}

func valueNotAnArgument(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return hint.With(errors.New("a secret is not taken as an argument"), "give the value on stdin, where it stays out of your shell's history")
	}
	return nil
}

func readSecret() (string, error) {
	if isTerminal(os.Stdin) {
		fmt.Fprint(os.Stderr, "Secret (not shown): ")
		defer fmt.Fprintln(os.Stderr)
		value, err := term.ReadPassword(int(os.Stdin.Fd()))
		return string(value), err
	}
	value, err := mcp.ReadBody(os.Stdin, 1<<20)
	return strings.TrimSpace(strings.TrimPrefix(string(value), "\ufeff")), err
}
