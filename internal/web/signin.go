package web

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"guardproof/internal/store"
)

const (
	signInPath    = "/login"
	dashboardPath = "/ui/"
)

// SignInLink returns the address that signs a browser in with a key.
func SignInLink(origin, key string) string {
	return origin + signInPath + "?key=" + url.QueryEscape(key)
}

func (s *Server) addBrowserRoutes() {
	s.mux.Handle("GET /{$}", http.RedirectHandler(dashboardPath, http.StatusSeeOther))
	s.mux.HandleFunc("GET "+signInPath, s.signIn)
	s.mux.HandleFunc("POST "+signInPath, s.signIn)
	s.mux.HandleFunc("GET "+dashboardPath, func(w http.ResponseWriter, r *http.Request) {
		if refusal := s.authorise(r, store.Reader); refusal != nil {
			showSignIn(w, refusal.GetStatus(), askForKey)
			return
		}
		s.catchUp(r.Context())
		s.Dashboard.ServeHTTP(w, r)
	})
}

// signIn trades a key for a cookie, and sends the browser on so that the key leaves its address bar.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 4<<10)
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(10 * time.Second)) // a test's recorder has none
	secret := r.FormValue("key")
	if secret == "" {
		showSignIn(w, http.StatusOK, askForKey)
		return
	}
	switch key, err := s.keyOfSecret(r.Context(), secret); {
	case errors.Is(err, store.ErrNotFound):
		showSignIn(w, http.StatusUnauthorized, "That key is not valid. A printed link works until its server stops.")
	case err != nil:
		showSignIn(w, s.explain(err).GetStatus(), "The key could not be checked. The server's log says why.")
	case !key.Role.Allows(store.Reader):
		showSignIn(w, http.StatusForbidden, "That key can only upload.")
	default:
		until := time.Now().Add(sessionLength)
		exchangeOf(r.Context()).key = key.Name
		http.SetCookie(w, &http.Cookie{
			Name: cookieName, Value: session(key, until.Unix()), Path: "/", Expires: until, HttpOnly: true, SameSite: http.SameSiteLaxMode,
			Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
		})
		http.Redirect(w, r, dashboardPath, http.StatusSeeOther)
	}
}

const (
	askForKey = "Open the link that <code>guardproof serve</code> printed, or enter a key that may read."

	signInStyle = `:root{color-scheme:light dark}body{font:16px/1.5 system-ui,sans-serif;max-width:26rem;margin:20vh auto;padding:0 1rem}` +
		`input,button{font:inherit;box-sizing:border-box;width:100%;margin:.25rem 0 .75rem;padding:.5rem}`

	signInPage = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<title>Sign in to guardproof</title><style>%s</style>
<main><h1>guardproof</h1><p>%s</p>
<form method="post" action="` + signInPath + `"><label>API key <input type="password" name="key" required autofocus></label><button>Sign in</button></form></main>
`
)

// showSignIn takes only our own markup.
func showSignIn(w http.ResponseWriter, status int, markup string) {
	style := sha256.Sum256([]byte(signInStyle))
	w.Header().Set("Content-Security-Policy", "default-src 'none'; img-src data:; form-action 'self'; frame-ancestors 'none'; style-src 'sha256-"+
		base64.StdEncoding.EncodeToString(style[:])+"'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, signInPage, signInStyle, markup)
}
