package oauth

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/zalando/go-keyring"
)

// The keyring holds a key that seals a sign-in's file, not the tokens: those
// outgrow what the macOS and Windows keyrings accept. Each entry is named by
// its file, so that two data folders never replace each other's key.
const keyringService = "guardproof"

// inDesktopSession keeps the library from starting a session bus of its own,
// which it would leave running.
func inDesktopSession() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != ""
}

// canAskKeyring also looks where the library does when a client has started us
// without its environment.
func canAskKeyring() bool {
	if inDesktopSession() {
		return true
	}
	_, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid()))
	return err == nil
}

// newKey leaves the slot without a key if no keyring takes one.
func (s *slot) newKey() {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it cannot fail
	if inDesktopSession() && keyring.Set(keyringService, s.path, hex.EncodeToString(key)) == nil {
		s.key = key
	}
}

func (s *slot) fetchKey() error {
	if !canAskKeyring() {
		return errors.New("its key is in the keyring, and there is no session bus to reach that")
	}
	text, err := keyring.Get(keyringService, s.path)
	if err != nil {
		return fmt.Errorf("the keyring did not give its key: %w", err)
	}
	s.key, _ = hex.DecodeString(text) // a damaged key unseals nothing
	return nil
}

func (s *slot) dropKey() {
	if e, _ := s.read(); e.Sealed != nil && canAskKeyring() {
		_ = keyring.Delete(keyringService, s.path) // without its file, the key opens nothing
	}
	s.key = nil
}

func (s *slot) cipher() (cipher.AEAD, error) {
	block, err := aes.NewCipher(s.key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (s *slot) seal(saved *signIn) ([]byte, error) {
	aead, err := s.cipher()
	if err != nil {
		return nil, err
	}
	content, err := json.Marshal(saved)
	return aead.Seal(nil, nil, content, []byte(s.server)), err
}

func (s *slot) unseal(sealed []byte) (saved *signIn, err error) {
	aead, err := s.cipher()
	if err != nil {
		return nil, err
	}
	content, err := aead.Open(nil, nil, sealed, []byte(s.server))
	if err != nil {
		return nil, errors.New("the key in the keyring does not fit it")
	}
	err = json.Unmarshal(content, &saved)
	return saved, err
}
