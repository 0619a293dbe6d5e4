// Package store keeps runs in SQLite, in SQL that PostgreSQL also runs.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver

	"guardproof/internal/dirs"
	"guardproof/internal/files"
	"guardproof/internal/hint"
)

// FileName is the database in the user's data folder.
const FileName = "runs.db"

//go:embed migrations
var migrations embed.FS

// Store is an open database.
type Store struct{ db *sql.DB }

// Open opens the database in dir, creating or migrating it as needed.
func Open(ctx context.Context, dir string) (*Store, error) {
	if err := os.MkdirAll(dir, dirs.Private); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, FileName)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(30000)&_pragma=synchronous(NORMAL)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	// Commands that start together must not both create the tables.
	err = files.Locked(path+".lock", func(*os.File) error {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			if err := os.WriteFile(path, nil, 0o600); err != nil { // SQLite would let others read it
				return err
			}
			if _, err := db.ExecContext(ctx, "PRAGMA journal_mode=WAL"); err != nil {
				return err
			}
		}
		return migrate(ctx, db, goose.DialectSQLite3)
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return &Store{db}, nil
}

func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect) error {
	scripts, _ := fs.Sub(migrations, "migrations")
	provider, err := goose.NewProvider(dialect, db, scripts)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err == nil && current > latest {
		return hint.With(errors.New("it was made by a newer guardproof, and is left untouched"), "upgrade guardproof")
	} else if err == nil && current < latest {
		_, err = provider.Up(ctx)
	}
	return err
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }
