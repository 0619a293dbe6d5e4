// Package storetest runs one test on every database: SQLite always, and under
// the e2e build tag also a PostgreSQL of its own.
package storetest

import (
	"path/filepath"
	"testing"

	"guardproof/internal/store"
)

type database struct {
	name   string
	create func(testing.TB) string
}

var databases = []database{{"sqlite", SQLite}}

// SQLite returns the address of a new database.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "a folder?#", store.FileName) }

// EachAddress runs a test with the address of a new database of each kind.
func EachAddress(t *testing.T, test func(t *testing.T, address string)) {
	for _, d := range databases {
		t.Run(d.name, func(t *testing.T) { test(t, d.create(t)) })
	}
}

// Each runs a test with an empty store of each kind.
func Each(t *testing.T, test func(*testing.T, *store.Store)) {
	EachAddress(t, func(t *testing.T, address string) { test(t, Open(t, address)) })
}

// Open opens a store until the test ends.
func Open(t testing.TB, address string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}
