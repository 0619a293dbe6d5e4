package oauth

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"sync"
	"sync/atomic"

	"guardproof/internal/credential"
	"guardproof/internal/hint"
)

// maxWanted bounds the scopes that a server can add to the next sign-in.
const maxWanted = 64

var errUnusable = hint.With(errors.New("has a saved sign-in that cannot be used"), "sign in again")

// Access adds a saved sign-in to the requests for one server, and renews it.
// It never opens a browser. It follows a login or logout in another process.
type Access struct {
	server *url.URL
	reach  reach
	learn  func(name, secret string) error

	current  atomic.Pointer[snapshot]
	turn     sync.Mutex // for slot
	slot     *slot
	changing sync.Mutex // held from a renewal until it is saved

	mu      sync.Mutex
	refusal challenge  // the latest
	peer    netip.Addr // that sent it
}

// snapshot is a sign-in as it was read from one version of its file.
type snapshot struct {
	signIn
	file fs.FileInfo
}

// Access returns the access to a server, whether or not it has a sign-in.
// learn is told each secret before the server could repeat it.
func (s Store) Access(address string, learn func(name, secret string) error) (*Access, error) {
	server, err := resourceOf(address)
	if err != nil {
		return nil, err
	}
	return &Access{server: server, reach: s.reach, learn: learn, slot: s.slot(server)}, nil
}

// Settle waits for a renewal that is under way. Call it before exiting: the
// issuer has spent the old refresh token, and only we can save the new one.
func (a *Access) Settle() {
	a.changing.Lock()
	defer a.changing.Unlock()
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// Wrap returns next with the sign-in added.
func (a *Access) Wrap(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(req *http.Request) (*http.Response, error) {
		if !a.mayCarryToken(req) {
			return a.send(next, req, "")
		}
		token, err := a.token(req.Context(), "")
		if err != nil {
			return nil, err
		}
		resp, err := a.send(next, req, token)
		if err != nil || token == "" {
			return resp, err
		}
		if c := readChallenge(req, resp); c.lacksScope() {
			a.noteWanted(req.Context(), c.scopes)
		} else if c.status == http.StatusUnauthorized {
			fresh, err := a.token(req.Context(), token)
			if err != nil {
				_ = resp.Body.Close()
				return nil, err
			}
			if again := rewound(req); again != nil && fresh != token {
				_ = resp.Body.Close()
				return a.send(next, again, fresh)
			}
		}
		return resp, nil
	})
}

// mayCarryToken is false after a redirect, for a Host header that could steer
// the request to another site, and where the user has given a credential.
func (a *Access) mayCarryToken(req *http.Request) bool {
	return req.Response == nil && originOf(req.URL) == originOf(a.server) &&
		(req.Host == "" || req.Host == req.URL.Host) && req.Header.Get("Authorization") == ""
}

// rewound returns nil for a request that cannot be sent twice.
func rewound(req *http.Request) *http.Request {
	if req.GetBody == nil {
		return nil
	}
	body, err := req.GetBody()
	if err != nil {
		return nil
	}
	again := req.Clone(req.Context())
	again.Body = body
	return again
}

// token returns the token to send, or "". rejected is one that the server has
// just refused.
func (a *Access) token(ctx context.Context, rejected string) (string, error) {
	file := a.slot.stat()
	if file == nil {
		return "", nil
	}
	isStale := func(s *signIn) bool { return s.canRenew() && (s.isDue() || s.AccessToken == rejected) }
	if s := a.current.Load(); s != nil && rejected == "" && os.SameFile(file, s.file) && file.ModTime().Equal(s.file.ModTime()) && !isStale(&s.signIn) {
		return s.AccessToken, nil
	}
	s, err := a.update(ctx, func(s *signIn) (bool, error) {
		if !isStale(s) { // another request or process may have renewed it meanwhile
			return false, nil
		}
		// An answer that is not waited for would lose the next refresh token.
		switch err := s.renew(context.WithoutCancel(ctx), network{a.reach, s.Zone}); {
		case err == nil:
			return true, nil
		case errors.Is(err, errRefused) && !s.Client.Unattended:
			s.RefreshToken = "" // the server's 401 will ask for a new sign-in
			return true, nil
		case s.AccessToken != rejected: // it is renewed early, so it may still work
			return false, nil
		case errors.Is(err, errRefused):
			return false, fmt.Errorf("%w: %w", errUnusable, err)
		default:
			return false, hint.With(fmt.Errorf("has a sign-in that could not be renewed: %w", err), "try again later")
		}
	})
	return s.AccessToken, err
}

// update reads the sign-in afresh, under its lock, and saves it if change says
// so. A lock or a keyring's prompt can take long, so the caller may leave first.
func (a *Access) update(ctx context.Context, change func(*signIn) (bool, error)) (signIn, error) {
	return unlessDone(ctx, func() (now signIn, err error) {
		a.turn.Lock()
		defer a.turn.Unlock()
		err = a.slot.locked(func() error {
			s, err := a.slot.load()
			if err != nil {
				return fmt.Errorf("%w: %w", errUnusable, err)
			}
			a.changing.Lock()
			defer a.changing.Unlock()
			if s == nil || ctx.Err() != nil {
				return context.Cause(ctx)
			}
			earlier := s.secrets()
			changed, err := change(s)
			if changed {
				err = a.slot.save(s)
			}
			if err != nil {
				return err
			}
			now = *s
			return a.adopt(now, append(earlier, s.secrets()...))
		})
		return now, err
	})
}

func (a *Access) adopt(s signIn, secrets []credential.Value) error {
	for _, secret := range secrets {
		if err := a.learn(secret.Name, secret.Text); err != nil {
			return err
		}
	}
	a.current.Store(&snapshot{s, a.slot.stat()})
	return nil
}

// unlessDone returns when ctx ends, even from work that cannot be interrupted.
func unlessDone[T any](ctx context.Context, work func() (T, error)) (zero T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return zero, context.Cause(ctx)
	}
}

// noteWanted leaves the scopes that a call lacked for the next login to ask for.
func (a *Access) noteWanted(ctx context.Context, scopes []string) {
	_, _ = a.update(ctx, func(s *signIn) (bool, error) { // the refusal is what the caller must hear
		s.Wanted = union(s.Wanted, scopes)
		return len(s.Wanted) <= maxWanted, nil
	})
}
