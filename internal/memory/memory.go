// Package memory holds what a user's separate guard processes must share:
// counters, and keyed hashes of the secrets that they have seen. It expires.
package memory

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/dirs"
	"guardproof/internal/files"
)

const keyLength = 32

// Memory is one process's view of the shared state. It is safe for concurrent use.
type Memory struct {
	dir       string
	key       []byte
	refreshed atomic.Int64 // Unix nanoseconds

	mu         sync.RWMutex
	known      *secrets.Known
	about      map[string]record      // by fingerprint id
	file       fs.FileInfo            // the secrets file as last read
	offset     int64                  // how much of it has been read
	generation [generationLength]byte // its first line
}

// Open returns the memory in a state folder, creating it if need be.
func Open(dir string) (*Memory, error) {
	m := &Memory{dir: dir}
	path := filepath.Join(dir, "key")
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = m.locked(func() error {
			if key, err = os.ReadFile(path); err == nil { // another process was first
				return nil
			}
			key = make([]byte, keyLength)
			rand.Read(key)
			return files.Write(path, key, 0o600)
		})
	}
	if err == nil && len(key) != keyLength {
		err = fmt.Errorf("%s is damaged; delete it to start afresh", path)
	}
	m.key = key
	m.forget()
	return m, err
}

// Key returns the user's own secret key.
func (m *Memory) Key() []byte { return m.key }

// locked runs change while no other process changes the folder.
func (m *Memory) locked(change func() error) error {
	if err := os.MkdirAll(m.dir, dirs.Private); err != nil {
		return err
	}
	return files.Locked(filepath.Join(m.dir, "memory.lock"), func(*os.File) error { return change() })
}
