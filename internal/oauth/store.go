package oauth

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"guardproof/internal/dirs"
	"guardproof/internal/files"
)

// Store keeps a file for each sign-in, sealed where there is a keyring.
type Store struct {
	dir   string // "" for a store with nothing in it
	reach reach
}

// NewStore returns the store within a user's data folder. With no folder, it is empty.
func NewStore(dataDir string) Store {
	s := Store{reach: systemReach()}
	if dataDir != "" {
		s.dir = filepath.Join(dataDir, "logins")
	}
	return s
}

// Has reports whether a sign-in is saved for a server's address.
func (s Store) Has(address string) bool {
	resource, err := resourceOf(address)
	return err == nil && s.slot(resource).stat() != nil
}

// Logout forgets a sign-in, and reports whether there was one.
func (s Store) Logout(address string) (bool, error) {
	resource, err := resourceOf(address)
	if err != nil || !s.Has(address) {
		return false, err
	}
	slot := s.slot(resource)
	return true, slot.locked(func() error {
		slot.dropKey()
		return os.Remove(slot.path)
	})
}

// slot is the place of one server's sign-in.
type slot struct {
	path, server string
	key          []byte // once the keyring has given it; nil for a file in clear
}

// envelope is a slot's file. It has one of the two.
type envelope struct {
	Sealed []byte  `json:"sealed,omitzero"`
	Clear  *signIn `json:"clear,omitzero"`
}

func (s Store) slot(resource *url.URL) *slot {
	if s.dir == "" {
		return &slot{}
	}
	name := sha256.Sum256([]byte(resource.String()))
	return &slot{path: filepath.Join(s.dir, hex.EncodeToString(name[:16])+".json"), server: resource.String()}
}

// stat returns nil for an empty slot.
func (s *slot) stat() fs.FileInfo {
	info, _ := os.Stat(s.path)
	return info
}

// locked keeps other processes out, so that a refresh token is spent only once.
func (s *slot) locked(work func() error) error {
	if err := os.MkdirAll(filepath.Dir(s.path), dirs.Private); err != nil {
		return err
	}
	return files.Locked(s.path+".lock", func(*os.File) error { return work() })
}

func (s *slot) read() (e envelope, err error) {
	content, err := os.ReadFile(s.path)
	if err == nil && (json.Unmarshal(content, &e) != nil || e.Sealed == nil && e.Clear == nil) {
		err = errors.New("its file is damaged")
	}
	return e, err
}

// load returns nil for an empty slot.
func (s *slot) load() (*signIn, error) {
	e, err := s.read()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil || e.Sealed == nil {
		s.key = nil
		return e.Clear, err
	}
	if saved, err := s.unseal(e.Sealed); err == nil {
		return saved, nil
	}
	if err := s.fetchKey(); err != nil {
		return nil, err
	}
	return s.unseal(e.Sealed)
}

func (s *slot) save(saved *signIn) error {
	e := envelope{Clear: saved}
	if s.key != nil {
		sealed, err := s.seal(saved)
		if err != nil {
			return err
		}
		e = envelope{Sealed: sealed}
	}
	content, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return files.Write(s.path, content, 0o600)
}
