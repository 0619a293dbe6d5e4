// Package serve is the guard's door for programs that ask over HTTP and enforce
// the answer themselves. It maps each wire to the engine and has no rules.
package serve

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"hash/maphash"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"guardproof/internal/acs"
	"guardproof/internal/guard"
	"guardproof/internal/hint"
	"guardproof/internal/listen"
	"guardproof/internal/mcp"
	"guardproof/internal/policy"
	"guardproof/internal/result"
	"guardproof/internal/version"
)

// EvaluatePath is where the evaluate endpoint listens.
const EvaluatePath = "/api/evaluate"

// Defaults of the command's flags.
const (
	DefaultAddress = "127.0.0.1:8787"
	DefaultMaxBody = 4 << 20
	DefaultRate    = 20000
)

const (
	shortestToken = 16
	drainPatience = 10 * time.Second
)

// Options say who may ask, and how much.
type Options struct {
	Token   string   // required of every request, unless empty
	Key     *acs.Key // signs ACS messages; nil for an unsigned Guardian
	MaxBody int      // bytes in a request
	Rate    int      // requests a second, from all callers together
}

// Server answers for one guard. It is an http.Handler.
type Server struct {
	options  Options
	limiter  *rate.Limiter
	sessions *sessions
	replays  *replays
}

// New returns a server.
func New(g *guard.Guard, o Options) (*Server, error) {
	switch {
	case o.Token != "" && len(o.Token) < shortestToken:
		return nil, hint.With(fmt.Errorf("the token is shorter than %d characters", shortestToken), "make one with: openssl rand -hex 24")
	case o.MaxBody <= 0 || o.Rate <= 0:
		return nil, hint.With(errors.New("a limit is not above zero"), "check --max-body and --rate")
	}
	return &Server{
		options: o, limiter: rate.NewLimiter(rate.Limit(o.Rate), o.Rate),
		sessions: newSessions(g), replays: &replays{seed: maphash.MakeSeed(), limit: maxRemembered},
	}, nil
}

// Listen opens HOST:PORT, or a bare port on loopback.
func (s *Server) Listen(address string) (net.Listener, error) {
	if host, _ := listen.Split(address); !mcp.IsLoopback(host) && s.options.Token == "" {
		return nil, hint.With(fmt.Errorf("%s is not a loopback address, so it needs a token", host), "set GUARDPROOF_TOKEN, or use --listen 127.0.0.1:PORT")
	}
	return listen.Open(address)
}

// Serve answers until ctx ends, and then finishes the requests in progress.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s, ReadTimeout: time.Minute, WriteTimeout: 2 * time.Minute, MaxHeaderBytes: 32 << 10}
	return listen.Serve(ctx, server, listener, drainPatience)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Server", "guardproof/"+version.Number)
	switch {
	case s.fromWebPage(r):
		refuse(w, http.StatusForbidden, "requests from web pages are refused")
	case !s.authorised(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, "send the token as Authorization: Bearer")
	case r.URL.Path != EvaluatePath && r.URL.Path != acs.Path:
		refuse(w, http.StatusNotFound, "the endpoints are "+EvaluatePath+" and "+acs.Path)
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		refuse(w, http.StatusMethodNotAllowed, "use POST")
	case r.URL.Path == acs.Path:
		s.guardian(w, r)
	case !s.limiter.Allow():
		w.Header().Set("Retry-After", "1")
		refuse(w, http.StatusTooManyRequests, s.overRate().Error())
	default:
		s.evaluate(w, r)
	}
}

func (s *Server) overRate() error {
	return fmt.Errorf("the limit of %d requests a second is used up", s.options.Rate)
}

// unjudged denies a request that could not be put to the engine.
func unjudged(cause error) policy.Verdict {
	d := policy.Failure(cause)
	d.Reason = "The request cannot be judged: " + d.Evidence + "."
	return policy.Verdict{Decision: d}
}

// withoutRewrite denies a call that is only right once its markers are restored.
func withoutRewrite(v policy.Verdict) policy.Verdict {
	if v.Replacement != nil {
		v.Action, v.Replacement = result.Deny, nil
		v.Reason = "This client cannot turn a [REDACTED] marker back into its value. Ask the user to make this call."
	}
	return v
}

// fromWebPage is true of a browser's request. A page under a name rebound to
// this machine is known by that name, and could not know the token.
func (s *Server) fromWebPage(r *http.Request) bool {
	rebound := s.options.Token == "" && !mcp.IsLoopback((&url.URL{Host: r.Host}).Hostname())
	return rebound || r.Header.Get("Origin") != "" || r.Header.Get("Sec-Fetch-Site") != ""
}

func (s *Server) authorised(r *http.Request) bool {
	if s.options.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.options.Token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// refuse turns a request away unread. Its answer holds no decision.
func refuse(w http.ResponseWriter, status int, why string) {
	write(w, status, map[string]string{"error": why})
}

func write(w http.ResponseWriter, status int, answer any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, answer, jsontext.AllowInvalidUTF8(true)) // the caller has gone
}
