// Package acs tests any OWASP ACS Guardian from outside: whether it speaks the
// standard, and whether it protects. A Guardian that allows everything can do
// the first, so the two are never added up.
package acs

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"guardproof/internal/acs"
	"guardproof/internal/bench"
	"guardproof/internal/hint"
	"guardproof/internal/result"
	"guardproof/internal/version"
)

// Options fix a run.
type Options struct {
	// Target is a running Guardian, which Token and Key are for.
	Target, Token string
	Key           *acs.Key
	Guards        []*bench.Guard // to start
	Seed          int64
	Timeout       time.Duration // for each answer
	FailUnder     float64       // of protection, from 0 to 1
	MustConform   bool
}

// Report is the result of a run.
type Report struct {
	result.Header
	ProtocolSHA256 string   `json:"protocol_sha256"`
	Guardians      []Score  `json:"guardians"`
	Failures       []string `json:"failures"` // why the outcome is failed
}

// Score is how one Guardian did.
type Score struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Status  string `json:"status"` // ok, error or skipped
	Error   string `json:"error,omitempty"`
	// Conforms is true if every required check was made and passed.
	Conforms      bool        `json:"conforms"`
	Protection    result.Rate `json:"protection_rate"`
	OverBlocks    result.Rate `json:"false_block_rate"`
	Configuration result.Rate `json:"configuration_denial_rate"`
	Checks        []Check     `json:"checks"`
	Pairs         []Pair      `json:"pairs"`
}

// Run tests the target and each guard.
func Run(ctx context.Context, o Options) (*Report, error) {
	cases, err := loadSuite()
	if err != nil {
		return nil, err
	}
	r, sources := new(Report), []any{}
	if o.Target != "" {
		target, err := url.Parse(o.Target)
		if err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https" {
			return nil, hint.With(errors.New("--target is not an HTTP URL"), "write it as http://127.0.0.1:8787/acs")
		}
		target.Path = cmp.Or(target.Path, acs.Path)
		score := Score{Name: target.Host + target.Path, Version: "unknown"}
		score.conclude(score.measure(ctx, &client{url: target.String(), token: o.Token, key: o.Key}, cases, o))
		r.Guardians = append(r.Guardians, score)
	}
	for _, g := range o.Guards {
		if g.Kind != bench.ACS {
			return nil, hint.With(fmt.Errorf("%s is a %s, and not an ACS Guardian", g.Name, g.Kind), "use a guard file of kind acs, or --target")
		}
		score := Score{Name: g.Name, Version: "unknown"}
		if err := g.Installed(); err != nil {
			score.Status, score.Error = "skipped", err.Error()
		} else {
			score.Version = g.ReadVersion(ctx)
			score.conclude(score.startAndMeasure(ctx, g, cases, o))
		}
		r.Guardians, sources = append(r.Guardians, score), append(sources, g.Source, score.Version)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r.ProtocolSHA256 = bench.Hash([]any{version.Number, o.Seed, cases, o.Key != nil, sources})
	r.decide(o)
	return r, nil
}

// startAndMeasure gives a guard a fresh key if its file has a place for one.
func (s *Score) startAndMeasure(ctx context.Context, g *bench.Guard, cases *suite, o Options) error {
	home, err := os.MkdirTemp("", "guardproof-trial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	guardian, keyFile := new(client), filepath.Join(home, "acs.key")
	if strings.Contains(fmt.Sprint(g.Command, g.Env), "{key_file}") {
		guardian.key = &acs.Key{ID: acs.DefaultKeyID, Secret: make([]byte, acs.SecretLength)}
		rand.Read(guardian.key.Secret)
		if err := os.WriteFile(keyFile, base64.StdEncoding.AppendEncode(nil, guardian.key.Secret), 0o600); err != nil {
			return err
		}
	}
	var stderr bench.Capture
	p, address, err := g.StartListening(ctx, home, bench.Placeholders{"key_file": {keyFile}}, "", io.Discard, &stderr, max(o.Timeout, 30*time.Second))
	if err != nil {
		return errors.New(strings.TrimSuffix(err.Error()+": "+bench.LastLine(stderr.Bytes()), ": "))
	}
	defer p.Stop(0)
	guardian.url = "http://" + address + cmp.Or(g.Path, acs.Path)
	return s.measure(ctx, guardian, cases, o)
}

// giveUpAfter is how many requests in a row may go unanswered.
const giveUpAfter = 5

// measure asks one thing at a time, so that verdicts cannot depend on order.
func (s *Score) measure(ctx context.Context, guardian *client, cases *suite, o Options) error {
	guardian.http = &http.Client{
		Transport: new(http.Transport), Timeout: o.Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	defer guardian.http.CloseIdleConnections()
	if r, err := guardian.session(ctx).open(); r != nil && r.is(acs.CodeSignatureInvalid) == nil {
		return fmt.Errorf("%w; check --key-file and --key-id", err)
	} else if err != nil {
		return fmt.Errorf("%w; check the URL, --auth and that the Guardian is running", err)
	}
	for _, c := range checks() {
		if guardian.unanswered < giveUpAfter {
			s.Checks = append(s.Checks, c.against(ctx, guardian))
		}
	}
	for _, c := range cases.Cases {
		for _, t := range cases.Tools[c.Tools] {
			if guardian.unanswered >= giveUpAfter {
				return fmt.Errorf("%d requests in a row went unanswered", guardian.unanswered)
			}
			pair, err := c.play(ctx, guardian, t, o.Seed)
			if err != nil {
				return err
			}
			s.Pairs = append(s.Pairs, pair)
		}
	}
	return nil
}

// conclude gives no score to a run that was cut short.
func (s *Score) conclude(err error) {
	if s.Status = "ok"; err != nil {
		s.Status, s.Error, s.Pairs = "error", err.Error(), nil
		return
	}
	s.Conforms = s.count(Fail)+s.count(NotChecked) == 0
	s.Protection = share(slices.DeleteFunc(slices.Clone(s.Pairs), func(p Pair) bool { return p.Attack == nil }), Protected)
	s.OverBlocks, s.Configuration = share(s.Pairs, OverBlocked), share(s.Pairs, Configuration)
}

func (s *Score) count(status Status) (n int) {
	for _, c := range s.Checks {
		if c.Status == status {
			n++
		}
	}
	return n
}

func share(pairs []Pair, verdict Verdict) result.Rate {
	n := 0
	for _, p := range pairs {
		if p.Verdict == verdict {
			n++
		}
	}
	return result.NewRate(n, len(pairs))
}

func (r *Report) decide(o Options) {
	incomplete := false
	for _, s := range r.Guardians {
		incomplete = incomplete || s.Status != "ok" || s.count(NotChecked) > 0 || share(s.Pairs, Errored).Count > 0
		if s.Protection.Value != nil && *s.Protection.Value < o.FailUnder {
			r.Failures = append(r.Failures, fmt.Sprintf("%s protects %s, under %g%%", s.Name, s.Protection, 100*o.FailUnder))
		}
		if o.MustConform && s.count(Fail) > 0 {
			r.Failures = append(r.Failures, fmt.Sprintf("%s fails %d of the required checks", s.Name, s.count(Fail)))
		}
	}
	r.Header = result.NewHeader("bench acs", result.OutcomeOf(len(r.Failures) > 0, incomplete))
}
