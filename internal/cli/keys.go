package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"guardproof/internal/report"
	"guardproof/internal/runs"
	"guardproof/internal/store"
)

func keysCommand() *cobra.Command {
	var role string
	create := storeCommand("create NAME", "Make a key, and print it this once", cobra.ExactArgs(1), func(cmd *cobra.Command, s *store.Store, args []string) error {
		if err := runs.CheckName("key", args[0]); err != nil {
			return err
		}
		secret, err := s.CreateKey(cmd.Context(), args[0], store.Role(role))
		if err == nil {
			fmt.Println(secret)
		}
		return err
	})
	create.Flags().StringVar(&role, "role", string(store.Reader), "what it may do: read, upload or admin")
	list := storeCommand("list", "List the keys' names and roles", cobra.NoArgs, func(cmd *cobra.Command, s *store.Store, _ []string) error {
		keys, err := s.Keys(cmd.Context())
		if err == nil {
			_, err = os.Stdout.Write(keyList(keys).Text(screenOf(os.Stdout)))
		}
		return err
	})
	revoke := storeCommand("revoke NAME", "End a key and its sign-ins, at once", cobra.ExactArgs(1), func(cmd *cobra.Command, s *store.Store, args []string) error {
		return s.RevokeKey(cmd.Context(), args[0])
	})
	return group("keys", "Manage the API keys of guardproof serve", create, list, revoke)
}

func keyList(keys []store.Key) (doc report.Document) {
	table := report.Table{Header: []string{"name", "role", "created"}}
	for _, k := range keys {
		table.Add(report.Strong.Text(k.Name), report.Plain.Text(string(k.Role)), report.Plain.Text(k.Created.Local().Format(time.DateTime)))
	}
	if doc.Add(table); len(keys) == 0 {
		doc.Blocks[0] = report.Paragraph{report.Plain.Text("There are no keys. Try ").Then(report.Code, "guardproof keys create NAME --role upload")}
	}
	return doc
}

// storeCommand returns a command that works on the database alone.
func storeCommand(use, short string, args cobra.PositionalArgs, run func(*cobra.Command, *store.Store, []string) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: args}
	db := addDatabase(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return db.use(cmd.Context(), func(s *store.Store) error { return run(cmd, s, args) })
	}
	return cmd
}
