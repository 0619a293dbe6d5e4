package oauth

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"guardproof/internal/mcptest"
)

func TestOnlyTheKeyringOpensASignIn(t *testing.T) {
	s := newSite(t)
	receipt := s.login(Options{})
	s.issuer.Revoke("access")
	s.works(s.access()) // a renewal is sealed too
	if e, err := s.access().slot.read(); err != nil || !receipt.Sealed || e.Clear != nil || strings.Contains(string(e.Sealed), s.issuer.Prefix) {
		t.Errorf("it is not sealed: %v", err)
	}

	_ = keyring.Set(keyringService, receipt.File, strings.Repeat("00", 32))
	s.needsLogin(s.access())
	s.login(Options{})
	s.works(s.access())

	_, _ = s.store.Logout(s.url)
	if _, err := keyring.Get(keyringService, receipt.File); !errors.Is(err, keyring.ErrNotFound) {
		t.Errorf("the key outlives logout: %v", err)
	}
}

func TestWithoutAKeyringTheFileIsPrivate(t *testing.T) {
	keyring.MockInitWithError(errors.New("no keyring"))
	defer keyring.MockInit()
	s := newSite(t)
	receipt := s.login(Options{})
	s.works(s.access())
	for _, path := range []string{receipt.File, filepath.Dir(receipt.File)} {
		if info, err := os.Stat(path); err != nil || receipt.Sealed || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}

	_ = os.WriteFile(receipt.File, []byte("{"), 0o600)
	wantError(t, post(t.Context(), s.access(), s.url), "damaged")
	s.login(Options{})
	s.works(s.access())
}

func TestTheCallbackChecksWhoAnswers(t *testing.T) {
	for want, answer := range map[string]string{
		"is from issuer":  "code=c&iss=https://other.example",
		`from issuer ""`:  "code=c",
		`"access_denied"`: "error=access_denied&iss=ISSUER",
		`"invalid_grant"`: "code=PREFIX&iss=ISSUER",
	} {
		s := newSite(t)
		visited := make(chan struct{})
		_, err := s.tryLogin(Options{Visit: func(link string, _ []string) {
			u, _ := url.Parse(link)
			callback := u.Query().Get("redirect_uri") + "?" + strings.NewReplacer("ISSUER", s.issuer.URL, "PREFIX", s.issuer.Prefix).Replace(answer)
			go func() {
				defer close(visited)
				if status := s.get(callback + "&state=guessed"); status != http.StatusBadRequest {
					t.Errorf("a wrong state got HTTP %d", status)
				}
				s.get(callback + "&state=" + u.Query().Get("state"))
			}()
		}})
		<-visited
		if wantError(t, err, want); s.store.Has(s.url) || strings.Contains(fmt.Sprint(err), s.issuer.Prefix) {
			t.Errorf("it saved a sign-in or repeated a secret: %v", err)
		}
	}
}

func TestMetadataThatDoesNotFitIsRefused(t *testing.T) {
	for want, metadata := range map[string]map[string]any{
		"is for another":    {"issuer": "https://other.example"},
		"with PKCE":         {"code_challenge_methods_supported": []string{"plain"}},
		"does not register": {"registration_endpoint": ""},
		"malformed":         {"token_endpoint": 1},
	} {
		s := newSite(t)
		s.issuer.Metadata = metadata
		_, err := s.tryLogin(Options{})
		wantError(t, err, want)
	}
	for _, resource := range []string{"https://other.example/mcp", "ORIGIN/mc", "ORIGIN/mcp/admin", ""} {
		s := newSite(t)
		s.describe(strings.Replace(resource, "ORIGIN", strings.TrimSuffix(s.url, "/mcp"), 1), s.issuer.URL)
		_, err := s.tryLogin(Options{})
		wantError(t, err, "a token for another server")
	}
}

// describe replaces the server's own metadata.
func (s *site) describe(resource, issuer string) {
	s.mux.HandleFunc("/.well-known/oauth-protected-resource", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"resource":%q,"authorization_servers":[%q]}`, resource, issuer)
	})
}

func TestASecretStaysWithItsIssuer(t *testing.T) {
	s := newSite(t)
	client := Client{ID: "ci", Secret: s.issuer.Secret, Unattended: true}
	_, err := s.tryLogin(Options{Client: client})
	wantError(t, err, "would receive the client's secret")
	s.login(Options{Client: client, Issuer: s.issuer.URL})
	s.login(Options{}) // the client is remembered
	if s.issuer.Granted("client_credentials") != 2 {
		t.Error("the client was not remembered")
	}

	usurper := mcptest.NewIssuer(t.Cleanup)
	usurper.Before = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") != "" || r.FormValue("client_id") == "ci" {
			t.Errorf("%s got the client's credentials", r.URL.Path)
		}
		return false
	}
	s.describe(s.url, usurper.URL)
	s.issuer.Revoke("access")
	s.works(s.access()) // renewal goes where the sign-in went
	for want, o := range map[string]Options{
		"would receive": {Client: client}, "its issuer is": {Client: client, Issuer: s.issuer.URL}, "has changed": {Client: Client{ID: "ci"}},
	} {
		_, err = s.tryLogin(o)
		wantError(t, err, want)
	}
	s.login(Options{}) // as a new client
}

func TestAGrantFollowsNoRedirect(t *testing.T) {
	s := newSite(t)
	s.issuer.Before = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/token", http.StatusTemporaryRedirect)
		}
		return r.URL.Path == "/moved"
	}
	s.issuer.Metadata = map[string]any{"token_endpoint": s.issuer.URL + "/moved"}
	_, err := s.tryLogin(Options{})
	wantError(t, err, "redirect")
}

// The conformance suite verifies a P-256 assertion.
func TestAnRSAAssertionVerifies(t *testing.T) {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	der, _ := x509.MarshalPKCS8PrivateKey(key)
	signed, err := assertion(Client{ID: "ci", Key: string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))}, "https://login.example")
	if err != nil {
		t.Fatal(err)
	}
	text, encoded, _ := strings.CutLast(signed, ".")
	digest := sha256.Sum256([]byte(text))
	signature, _ := base64.RawURLEncoding.DecodeString(encoded)
	if err := rsa.VerifyPKCS1v15(&key.PublicKey, crypto.SHA256, digest[:], signature); err != nil {
		t.Error(err)
	}
}

func TestLoginCommandIsSafeToPaste(t *testing.T) {
	for server, want := range map[string]string{
		"notes":                                 "notes",
		"a; b":                                  "'a; b'",
		"--yes":                                 "URL",
		"https://me:pw@Example.com:443/mcp?k=v": "https://example.com/mcp",
		"https://example.com/" + strings.Repeat("a1", 12): "URL",
	} {
		if got := LoginCommand(server, ""); got != "guardproof login "+want {
			t.Errorf("%s: %s", server, got)
		}
	}
}
