package oauth

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func makeDue(s *signIn) { s.RenewAt = time.Now().Add(-time.Second) }

func TestManyHoldersSpendARefreshTokenOnce(t *testing.T) {
	for name, expire := range map[string]func(*site){
		"due": func(s *site) { s.edit(makeDue) }, "rejected": func(s *site) { s.issuer.Revoke("access") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.login(Options{})
			holders := []*Access{s.access(), s.access(), s.access(), s.access()}
			for _, a := range holders {
				s.works(a)
			}
			expire(s)
			var wg sync.WaitGroup
			for i := range 16 {
				wg.Go(func() { s.works(holders[i%4]) })
			}
			if wg.Wait(); s.issuer.Granted("refresh_token") != 1 {
				t.Errorf("renewed %d times", s.issuer.Granted("refresh_token"))
			}
		})
	}
}

func TestARunningProcessFollowsLoginAndLogout(t *testing.T) {
	s := newSite(t)
	a := s.access()
	s.needsLogin(a)
	s.login(Options{})
	s.works(a)

	s.issuer.Revoke("access")
	s.issuer.Revoke("refresh_token")
	s.needsLogin(a)
	s.login(Options{}) // under a new key
	s.works(a)

	if had, err := s.store.Logout(s.url); !had || err != nil {
		t.Fatal(had, err)
	}
	s.needsLogin(a)
}

func TestAnIssuersOutageCostsNoSignIn(t *testing.T) {
	for status, code := range map[int]string{http.StatusServiceUnavailable: "", http.StatusBadRequest: "temporarily_unavailable"} {
		s := newSite(t)
		var down atomic.Bool
		s.issuer.Before = func(w http.ResponseWriter, _ *http.Request) bool {
			if down.Load() {
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(status)
				fmt.Fprintf(w, `{"error":%q}`, code)
			}
			return down.Load()
		}
		s.login(Options{})
		a := s.access()
		s.edit(makeDue)
		down.Store(true)
		s.works(a) // the old token has not expired yet

		s.issuer.Revoke("access")
		err := post(t.Context(), a, s.url)
		if wantError(t, err, "could not be renewed"); a.NeedsLogin(err) {
			t.Error("it asks for a login")
		}
		down.Store(false)
		s.works(a)
	}
}

func TestARenewalIsSavedAfterItsCallerLeaves(t *testing.T) {
	s := newSite(t)
	ctx, leave := context.WithCancel(t.Context())
	s.issuer.Before = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.FormValue("grant_type") == "refresh_token" {
			leave()
			time.Sleep(100 * time.Millisecond)
		}
		return false
	}
	s.login(Options{})
	s.edit(makeDue)
	a := s.access()
	wantError(t, post(ctx, a, s.url), "canceled")
	a.Settle()
	if saved, err := s.access().slot.load(); err != nil || saved.isDue() {
		t.Errorf("the new token was not saved: %v", err)
	}
}

func TestATokenGoesNowhereElse(t *testing.T) {
	s := newSite(t)
	var heard atomic.Int32
	listener := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if heard.Add(1); strings.Contains(fmt.Sprint(r.Header), s.issuer.Prefix) {
			t.Errorf("%s%s got a token", r.Host, r.URL)
		}
	})
	other := httptest.NewServer(listener)
	defer other.Close()
	s.mux.Handle("/listener", listener)
	s.mux.Handle("/near", http.RedirectHandler("/listener", http.StatusTemporaryRedirect))
	s.mux.Handle("/far", http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	s.login(Options{})
	a, origin := s.access(), strings.TrimSuffix(s.url, "/mcp")
	s.works(a)

	_ = post(t.Context(), a, origin+"/near")
	_ = post(t.Context(), a, origin+"/far")
	_ = post(t.Context(), a, other.URL)
	_ = post(t.Context(), a, origin+"/listener", "Host", "tenant.localhost")
	_ = post(t.Context(), a, origin+"/listener", "Authorization", "Basic mine")
	s.url = origin + "/listener" // another server of the same host
	_ = post(t.Context(), s.access(), s.url)
	if heard.Load() != 6 {
		t.Errorf("%d requests arrived", heard.Load())
	}
}

func TestAMissingScopeIsAskedForAtTheNextLogin(t *testing.T) {
	s := newSite(t)
	s.login(Options{})
	a := s.access()
	s.needsLogin(a, "Needs-Scope", "write")
	s.login(Options{})
	s.works(a, "Needs-Scope", "write")
	s.works(a, "Needs-Scope", "read")

	s.login(Options{Scopes: []string{"read"}})
	s.needsLogin(a, "Needs-Scope", "write")
}

func TestClientCredentialsAreRenewed(t *testing.T) {
	s := newSite(t)
	s.login(Options{Client: Client{ID: "ci", Secret: s.issuer.Secret, Unattended: true}, Issuer: s.issuer.URL})
	s.issuer.Revoke("access")
	s.works(s.access())

	s.edit(func(saved *signIn) { saved.Client.Secret += "rotated" })
	s.issuer.Revoke("access")
	s.needsLogin(s.access())
}
