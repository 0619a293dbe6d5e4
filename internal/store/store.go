// Package store keeps runs, and what they found, in SQLite or PostgreSQL, with
// one set of queries for both.
//
// Saving a run writes only its report, since every command pays for that.
// [Store.Index] later turns the report into findings, servers, trials and
// events. Package runs does both, and redacts what it hands over.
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
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver

	"guardproof/internal/dirs"
	"guardproof/internal/files"
	"guardproof/internal/hint"
)

// FileName is the database in the user's data folder.
const FileName = "guardproof.db"

//go:embed migrations
var migrations embed.FS

// Callers tell these apart with errors.Is.
var (
	ErrNotFound = errors.New("there is no such")
	ErrConflict = errors.New("not possible now")
)

// Store is an open database.
type Store struct {
	readers, writer *sql.DB
	pool            *pgxpool.Pool // nil on SQLite
	path            string
}

// Open opens a postgres:// URL or a SQLite file, creating or migrating its
// tables as needed.
func Open(ctx context.Context, address string) (s *Store, err error) {
	switch scheme, rest, isURL := strings.Cut(address, "://"); {
	case !isURL && strings.Contains(address, "host="), isURL && scheme != "sqlite" && scheme != "postgres" && scheme != "postgresql":
		return nil, errors.New("the database must be a postgres:// URL or the path of a SQLite file")
	case !isURL:
		s, err = openSQLite(address)
	case scheme == "sqlite":
		s, err = openSQLite(rest)
	default:
		s, err = openPostgres(ctx, address)
	}
	if err != nil {
		return nil, err
	}
	if err := s.Exclusively(ctx, func() error { return s.migrate(ctx) }); err != nil {
		if err = fmt.Errorf("%s: %w", s.path, err); s.pool == nil && hint.Of(err) == "" {
			err = hint.With(err, "if the file is damaged, move it away, and a new one will be made")
		}
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func openSQLite(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), dirs.Private)
	}
	if err != nil {
		return nil, err
	}
	// A transaction that began as a reader cannot wait for the write lock, so all take it at once.
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)",
	}
	s := &Store{path: path}
	if s.writer, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	s.writer.SetMaxOpenConns(1)
	if s.readers, err = sql.Open("sqlite", address.String()+"&_pragma=cache_size(-65536)"); err != nil {
		return nil, err
	}
	s.readers.SetMaxOpenConns(4)
	s.readers.SetMaxIdleConns(4)
	return s, nil
}

func openPostgres(ctx context.Context, address string) (*Store, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil { // its text may repeat the password
		return nil, hint.With(errors.New("the database URL is not valid"), "write it as postgres://USER:PASSWORD@HOST:PORT/NAME, with the password percent-encoded")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	config.MaxConns = max(config.MaxConns, 8) // a lock, a transaction and the queue each hold one
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	db := stdlib.OpenDBFromPool(pool)
	return &Store{readers: db, writer: db, pool: pool, path: "database " + config.ConnConfig.Database}, nil
}

// The keys of PostgreSQL's advisory locks.
const (
	schemaLock = 0x6770_0001
	writeLock  = 0x6770_0002
)

// Exclusively keeps processes that start together from both creating tables.
func (s *Store) Exclusively(ctx context.Context, change func() error) error {
	if s.pool == nil {
		return files.Locked(s.path+".lock", func(*os.File) error { return change() })
	}
	tx, err := s.pool.Begin(ctx)
	if err != nil {
		return hint.With(err, "check that PostgreSQL is running, and the user, password and name in its URL")
	}
	defer tx.Rollback(ctx) //nolint:errcheck // it only holds the lock
	if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", schemaLock); err != nil {
		return err
	}
	return change()
}

func (s *Store) migrate(ctx context.Context) error {
	dialect := goose.DialectPostgres
	if s.pool == nil {
		dialect = goose.DialectSQLite3
		if info, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
			if err := os.WriteFile(s.path, nil, 0o600); err != nil { // SQLite would let others read it
				return err
			}
			if _, err := s.writer.ExecContext(ctx, "PRAGMA journal_mode=WAL"); err != nil {
				return err
			}
		}
	}
	scripts, _ := fs.Sub(migrations, "migrations")
	provider, err := goose.NewProvider(dialect, s.writer, scripts)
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

// Connections returns what a job queue in the same database needs. The pool
// is nil on SQLite.
func (s *Store) Connections() (*sql.DB, *pgxpool.Pool) { return s.writer, s.pool }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.readers.PingContext(ctx) }

// Close closes the database.
func (s *Store) Close() error {
	err := errors.Join(s.readers.Close(), s.writer.Close())
	if s.pool != nil {
		s.pool.Close()
	}
	return err
}
