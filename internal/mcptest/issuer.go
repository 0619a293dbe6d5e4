package mcptest

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json/v2"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// Issuer is a strict OAuth authorization server on loopback. It checks PKCE and
// the resource, and ends every grant when a refresh token is spent twice.
type Issuer struct {
	URL string

	// Set these before the first request.
	Prefix   string         // of every secret that it makes, so that a test can search for them
	Lifetime time.Duration  // of an access token
	Secret   string         // of the registered client "ci"
	Consent  bool           // wait for a click on #allow
	Metadata map[string]any // replaces fields of its metadata
	// Before sees each request first, and reports whether it has answered it.
	Before func(http.ResponseWriter, *http.Request) bool

	mu      sync.Mutex
	grants  map[string]*grant // by code or token
	granted map[string]int    // by grant type
}

type grant struct {
	kind    string     // what it can be used as
	asked   url.Values // the authorization request
	expires time.Time
	spent   bool
}

// NewIssuer starts an issuer, and gives atEnd the function that stops it.
func NewIssuer(atEnd func(func())) *Issuer {
	i := &Issuer{Prefix: rand.Text(), Lifetime: time.Hour, Secret: rand.Text(), grants: map[string]*grant{}, granted: map[string]int{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/oauth-authorization-server", i.describe)
	mux.HandleFunc("POST /register", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusCreated, map[string]any{"client_id": rand.Text()})
	})
	mux.HandleFunc("/authorize", i.authorize)
	mux.HandleFunc("POST /token", i.token)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if i.Before == nil || !i.Before(w, r) {
			mux.ServeHTTP(w, r)
		}
	}))
	atEnd(server.Close)
	i.URL = server.URL
	return i
}

func writeJSON(w http.ResponseWriter, status int, body map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body)
}

func (i *Issuer) describe(w http.ResponseWriter, _ *http.Request) {
	metadata := map[string]any{
		"issuer": i.URL, "authorization_endpoint": i.URL + "/authorize", "token_endpoint": i.URL + "/token", "registration_endpoint": i.URL + "/register",
		"code_challenge_methods_supported": []string{"S256"}, "token_endpoint_auth_methods_supported": []string{"none", "client_secret_basic"},
		"authorization_response_iss_parameter_supported": true,
	}
	maps.Copy(metadata, i.Metadata)
	writeJSON(w, http.StatusOK, metadata)
}

func (i *Issuer) issue(kind string, asked url.Values) string {
	secret := i.Prefix + rand.Text()
	i.grants[secret] = &grant{kind: kind, asked: asked, expires: time.Now().Add(i.Lifetime)}
	return secret
}

func (i *Issuer) authorize(w http.ResponseWriter, r *http.Request) {
	if i.Consent && r.Method == http.MethodGet {
		fmt.Fprint(w, `<!doctype html><form method="post"><button id="allow">Allow</button></form>`)
		return
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	asked := r.URL.Query()
	answer := url.Values{"code": {i.issue("authorization_code", asked)}, "state": asked["state"], "iss": {i.URL}}
	http.Redirect(w, r, asked.Get("redirect_uri")+"?"+answer.Encode(), http.StatusSeeOther)
}

func (i *Issuer) token(w http.ResponseWriter, r *http.Request) {
	kind := r.FormValue("grant_type")
	i.mu.Lock()
	defer i.mu.Unlock()
	asked, ok := i.redeem(kind, r)
	if !ok {
		writeJSON(w, http.StatusBadRequest, map[string]any{"error": "invalid_grant", "error_description": "you sent " + r.Form.Encode()})
		return
	}
	i.granted[kind]++
	answer := map[string]any{"token_type": "bearer", "access_token": i.issue("access", asked), "expires_in": int(i.Lifetime.Seconds())}
	if kind != "client_credentials" {
		answer["refresh_token"] = i.issue("refresh_token", asked)
	}
	writeJSON(w, http.StatusOK, answer)
}

func (i *Issuer) redeem(kind string, r *http.Request) (asked url.Values, ok bool) {
	if kind == "client_credentials" {
		id, secret, _ := r.BasicAuth()
		return r.Form, id == "ci" && secret == i.Secret
	}
	g := i.grants[r.FormValue("code")+r.FormValue("refresh_token")]
	if g == nil || g.kind != kind {
		return nil, false
	} else if g.spent {
		clear(i.grants)
		return nil, false
	}
	g.spent = true
	same := func(name string) bool { return r.FormValue(name) == g.asked.Get(name) }
	digest := sha256.Sum256([]byte(r.FormValue("code_verifier")))
	proven := same("redirect_uri") && base64.RawURLEncoding.EncodeToString(digest[:]) == g.asked.Get("code_challenge")
	return g.asked, same("resource") && same("client_id") && (proven || kind == "refresh_token")
}

// Granted counts the successful token requests of a grant type.
func (i *Issuer) Granted(kind string) int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.granted[kind]
}

// Revoke ends every token of a kind: "access" or "refresh_token".
func (i *Issuer) Revoke(kind string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	maps.DeleteFunc(i.grants, func(_ string, g *grant) bool { return g.kind == kind })
}

// Protect lets through only the requests with a live token for the server's
// origin, and with the scope that a Needs-Scope header names. In what next
// writes, $TOKEN becomes that token.
func (i *Issuer) Protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		const wellKnown = "/.well-known/oauth-protected-resource"
		origin, needs := "http://"+r.Host, r.Header.Get("Needs-Scope")
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		i.mu.Lock()
		g := i.grants[token]
		i.mu.Unlock()
		switch {
		case r.URL.Path == wellKnown:
			writeJSON(w, http.StatusOK, map[string]any{"resource": origin, "authorization_servers": []string{i.URL}})
		case g == nil || g.kind != "access" || time.Now().After(g.expires) || g.asked.Get("resource") != origin:
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer scope="read", resource_metadata=%q`, origin+wellKnown))
			w.WriteHeader(http.StatusUnauthorized)
		case needs != "" && !slices.Contains(strings.Fields(g.asked.Get("scope")), needs):
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer error="insufficient_scope", scope=%q`, needs))
			w.WriteHeader(http.StatusForbidden)
		default:
			next.ServeHTTP(echoer{w, token}, r)
		}
	})
}

type echoer struct {
	http.ResponseWriter
	token string
}

func (e echoer) Write(p []byte) (int, error) {
	_, err := e.ResponseWriter.Write(bytes.ReplaceAll(p, []byte("$TOKEN"), []byte(e.token)))
	return len(p), err
}

func (e echoer) Flush() { _ = http.NewResponseController(e.ResponseWriter).Flush() }
