package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"
)

// Role says what a key may do.
type Role string

const (
	Reader   Role = "read"
	Uploader Role = "upload" // it can read nothing
	Admin    Role = "admin"
)

// Allows reports whether a key of this role may do what needs the other.
func (r Role) Allows(needed Role) bool { return r == Admin || r == needed }

// Key is an API key without its secret, of which only the hash is kept.
type Key struct {
	Name    string    `json:"name"`
	Role    Role      `json:"role"`
	Created time.Time `json:"created_at"`
	SHA256  string    `json:"-"`
}

var keyTable = table[Key]{"key", "api_keys", "name, role, created_ms, sha256", func(k *Key) []any {
	return []any{&k.Name, &k.Role, millis{&k.Created}, &k.SHA256}
}}

// NewSecret returns 130 random bits, which need no slow hash.
func NewSecret() string { return "gpk_" + rand.Text() }

// HashSecret returns what is kept of a secret.
func HashSecret(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// CreateKey adds a key and returns its secret, which cannot be had again.
func (s *Store) CreateKey(ctx context.Context, name string, role Role) (secret string, err error) {
	if role != Reader && role != Uploader && role != Admin {
		return "", fmt.Errorf("a key's role must be %s, %s or %s", Reader, Uploader, Admin)
	}
	secret = NewSecret()
	return secret, s.write(ctx, func(c conn) error {
		if _, err := keyTable.one(c, where("name = ?", name)); err == nil {
			return fmt.Errorf("%w: a key has that name", ErrConflict)
		}
		return keyTable.insert(c, "", Key{name, role, now(), HashSecret(secret)})
	})
}

// Keys lists the keys by name.
func (s *Store) Keys(ctx context.Context) ([]Key, error) {
	return keyTable.all(s.read(ctx), filter{}, "ORDER BY name")
}

// KeyByHash returns the key whose secret has this hash.
func (s *Store) KeyByHash(ctx context.Context, hash string) (Key, error) {
	return keyTable.one(s.read(ctx), where("sha256 = ?", hash))
}

// KeyByName returns the key of this name.
func (s *Store) KeyByName(ctx context.Context, name string) (Key, error) {
	return keyTable.one(s.read(ctx), where("name = ?", name))
}

// RevokeKey removes a key.
func (s *Store) RevokeKey(ctx context.Context, name string) error {
	return s.write(ctx, func(c conn) error {
		if _, err := keyTable.one(c, where("name = ?", name)); err != nil {
			return err
		}
		return c.exec("DELETE FROM api_keys WHERE name = ?", name)
	})
}
