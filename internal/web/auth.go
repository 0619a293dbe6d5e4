package web

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"guardproof/internal/runs"
	"guardproof/internal/store"
)

const (
	// operator names the key that is not in the store. No stored key can have the name.
	operator = "(operator)"

	cookieName    = "guardproof_session"
	sessionLength = 12 * time.Hour
)

// authorise checks that a request's key, or for reading its cookie, allows what it asks.
func (s *Server) authorise(r *http.Request, needed store.Role) huma.StatusError {
	key, err := store.Key{}, store.ErrNotFound
	if secret := r.Header.Get(runs.KeyHeader); secret != "" {
		key, err = s.keyOfSecret(r.Context(), secret)
	} else if cookie, missing := r.Cookie(cookieName); missing == nil && needed == store.Reader {
		key, err = s.keyOfSession(r.Context(), cookie.Value)
	}
	if errors.Is(err, store.ErrNotFound) {
		return huma.Error401Unauthorized("send a valid key in the " + runs.KeyHeader + " header")
	} else if err != nil {
		return s.explain(err)
	}
	if exchangeOf(r.Context()).key = key.Name; !key.Role.Allows(needed) {
		return huma.Error403Forbidden(fmt.Sprintf("this key's role is %s, and this needs %s", key.Role, needed))
	}
	return nil
}

func (s *Server) operatorKey() store.Key {
	return store.Key{Name: operator, Role: store.Admin, SHA256: store.HashSecret(s.OperatorKey)}
}

func (s *Server) keyOfSecret(ctx context.Context, secret string) (store.Key, error) {
	hash := store.HashSecret(secret)
	if key := s.operatorKey(); s.OperatorKey != "" && hmac.Equal([]byte(hash), []byte(key.SHA256)) {
		return key, nil
	}
	return s.Store.KeyByHash(ctx, hash)
}

// session is a cookie's value. Browsers send a cookie to every port of a host,
// so it holds no key and allows only reading. It ends when its key is revoked.
func session(key store.Key, until int64) string {
	claim := fmt.Sprintf("%s.%d", base64.RawURLEncoding.EncodeToString([]byte(key.Name)), until)
	mac := hmac.New(sha256.New, []byte(key.SHA256))
	mac.Write([]byte(claim))
	return fmt.Sprintf("%s.%x", claim, mac.Sum(nil))
}

func (s *Server) keyOfSession(ctx context.Context, value string) (key store.Key, err error) {
	encoded, rest, _ := strings.Cut(value, ".")
	expiry, _, _ := strings.Cut(rest, ".")
	// What cannot be read here cannot match below.
	name, _ := base64.RawURLEncoding.DecodeString(encoded)
	until, _ := strconv.ParseInt(expiry, 10, 64)
	if string(name) == operator && s.OperatorKey != "" {
		key = s.operatorKey()
	} else if key, err = s.Store.KeyByName(ctx, string(name)); err != nil {
		return key, err
	}
	if time.Now().Unix() > until || !hmac.Equal([]byte(value), []byte(session(key, until))) {
		return store.Key{}, store.ErrNotFound
	}
	return key, nil
}
