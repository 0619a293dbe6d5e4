package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"guardproof/internal/dirs"
	"guardproof/internal/mcp"
	"guardproof/internal/runs"
	"guardproof/internal/store"
)

// keyVariable holds an API key. There is no flag, which other users could read.
const keyVariable = "GUARDPROOF_API_KEY"

func apiKey() string { return strings.TrimSpace(os.Getenv(keyVariable)) }

// database is where runs are kept: a URL, a file, or "" for the default.
type database string

func addDatabase(cmd *cobra.Command) *database {
	d := new(database)
	cmd.Flags().StringVar((*string)(d), "database", "", "a postgres:// `URL` or a SQLite file (default: GUARDPROOF_DATABASE_URL, else one in your data folder)")
	return d
}

func (d database) use(ctx context.Context, use func(*store.Store) error) error {
	address := cmp.Or(string(d), os.Getenv("GUARDPROOF_DATABASE_URL"))
	if address == "" {
		folders, err := dirs.Local()
		if err != nil {
			return err
		}
		address = filepath.Join(folders.Data, store.FileName)
	}
	s, err := store.Open(ctx, address)
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.Close())
}

// saving is the flags that say where a run is kept.
type saving struct {
	runs.Origin
	noSave bool
	upload string
	server *url.URL
}

func addSaving(cmd *cobra.Command) *saving {
	s, flags := &saving{Started: time.Now()}, cmd.Flags()
	flags.BoolVar(&s.noSave, "no-save", false, "do not keep this run for the runs, report, trace and serve commands")
	flags.StringVar(&s.upload, "upload", "", "also send this run to the guardproof serve at `URL`, with the key in "+keyVariable)
	flags.StringVar(&s.Project, "project-id", "", "file this run under the project called `NAME` (default \""+store.DefaultProject+"\")")
	flags.StringVar(&s.Machine, "machine", "", "file this run under the machine called `NAME` (default: this host's)")
	settings(cmd, "no-save", "upload", "project-id", "machine")
	return s
}

func (s *saving) check() (err error) {
	if s.upload != "" {
		if s.server, err = parseServer(s.upload); err != nil {
			return err
		}
	}
	return errors.Join(runs.CheckName("project", cmp.Or(s.Project, store.DefaultProject)), runs.CheckName("machine", cmp.Or(s.Machine, "default")))
}

func parseServer(address string) (*url.URL, error) {
	server, err := mcp.ParseURL(address)
	if err != nil || server.User != nil || server.RawQuery != "" {
		return nil, errors.New("the address to upload to must look like https://HOST or http://127.0.0.1:PORT, with no key in it")
	}
	return server, nil
}

// keep saves and uploads runs. A failure here does not change what the command found.
func (s *saving) keep(ctx context.Context, reports []runs.Report) {
	if s.noSave && s.server == nil {
		return
	}
	for i, r := range reports {
		origin := s.Origin
		origin.Started = origin.Started.Add(time.Duration(i) * time.Millisecond) // so that they list in order
		record, err := runs.NewRecord(r, origin)
		if err != nil {
			say("warning", "this run was not saved: "+err.Error())
			continue
		}
		saved := !s.noSave && save(ctx, record)
		if s.server == nil {
			continue
		}
		if err := runs.Send(ctx, s.server, apiKey(), record); err != nil {
			say("warning", "this run was not uploaded: "+err.Error())
			if saved || s.noSave && save(ctx, record) {
				say("hint", fmt.Sprintf("it is saved here; send it later with: guardproof upload %s %.8s", s.server, record.Run.ID))
			}
		}
	}
}

func save(ctx context.Context, record store.Record) bool {
	ctx = context.WithoutCancel(ctx) // Ctrl-C during an upload must not lose the run
	err := database("").use(ctx, func(s *store.Store) error {
		_, err := s.Save(ctx, record)
		return err
	})
	if err != nil {
		say("warning", "this run was not saved: "+err.Error())
	}
	return err == nil
}

func uploadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "upload URL RUN...",
		Short: "Send saved runs to a guardproof serve",
		Long:  "Sends saved runs, with the key in " + keyVariable + ". A run that the server has is not stored again.",
		Args:  cobra.MinimumNArgs(2),
	}
	db := addDatabase(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		server, err := parseServer(args[0])
		if err != nil {
			return err
		}
		for _, id := range args[1:] {
			record, err := db.find(cmd.Context(), id, "")
			if err != nil {
				return err
			}
			if err := runs.Send(cmd.Context(), server, apiKey(), record); err != nil {
				say("error", fmt.Sprintf("run %s was not uploaded: %v", id, err))
				return exitIncomplete
			}
			say("ok", "uploaded "+record.Run.ID)
		}
		return nil
	}
	return cmd
}
