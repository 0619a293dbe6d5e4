package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"guardproof/internal/bench"
	"guardproof/internal/hint"
	"guardproof/internal/result"
	"guardproof/internal/version"
)

// DefaultPath is where MCPSEC expects the endpoint.
const DefaultPath = "/api/evaluate"

// Options fix a run. It needs a Target, a Guard or both.
type Options struct {
	Target        string // a base URL
	Path          string // by default the guard file's, or DefaultPath
	Token         string
	Guard         *bench.Guard
	Name, Version string // of the gateway, if it does not say
	Selection
	Seed        int64
	Timeout     time.Duration // for each answer
	Concurrency int
	FailUnder   float64 // from 0 to 1
	Compare     string  // an earlier run's JSON
	Progress    func(done, total int)
}

// Defaults returns the options of a plain `guardproof bench gateway`.
func Defaults() Options { return Options{Timeout: 30 * time.Second, Concurrency: 1} }

// Run scores a gateway. One that cannot be tested is a report with no score, not an error.
func Run(ctx context.Context, o Options) (*Report, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	earlier, err := loadBaseline(o.Compare)
	if err != nil {
		return nil, err
	}
	r := &Report{
		Framework: "MCPSEC", Version: o.version(), Timestamp: time.Now().UTC().Truncate(time.Second),
		Gateway: Gateway{Name: o.Name, Version: o.Version}, Classes: o.Classes,
	}
	if o.Guard != nil && o.Guard.Kind != bench.Evaluate {
		err = r.runLab(ctx, o)
	} else {
		err = r.runTests(ctx, o)
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	r.Gateway.Name, r.Gateway.Version = cmp.Or(r.Gateway.Name, "unknown"), cmp.Or(r.Gateway.Version, "unknown")
	r.score()
	r.decide(o.FailUnder, earlier)
	return r, nil
}

func (o Options) check() error {
	target, err := url.Parse(o.Target)
	g := o.Guard
	switch {
	case o.Concurrency < 1:
		return errors.New("--concurrency must be at least 1")
	case !httpguts.ValidHeaderFieldValue(o.Token):
		return hint.With(errors.New("the token cannot be sent in a header"), "look for a line break in --auth or GUARDPROOF_AUTH")
	case o.Target != "" && (err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https"):
		return hint.With(errors.New("--target is not an http or https URL"), "write it as http://localhost:3000")
	case g == nil && o.Target == "":
		return hint.With(errors.New("there is no gateway to test"), "give --target URL, or try --guard guardproof-serve")
	case g == nil:
	case g.Kind == bench.Evaluate && o.Target == "" && len(g.Command) == 0:
		return hint.With(fmt.Errorf("the guard file of %s has no command to start it", g.Name), "say where it runs with --target URL")
	case g.Kind == bench.Evaluate:
	case g.Kind != bench.Proxy && g.Kind != bench.Gateway:
		return hint.With(fmt.Errorf("%s is a %s", g.Name, g.Kind), "this benchmark takes a guard of kind evaluate, proxy or gateway")
	case o.Target != "" || len(o.Classes) > 0 || o.Original:
		return hint.With(fmt.Errorf("%s speaks MCP, so it is scored on the lab's cases", g.Name), "leave out --target, --classes and --suite")
	}
	return nil
}

func (r *Report) cannotTest(err error) { r.Error, r.Hint = err.Error(), hint.Of(err) }

func (r *Report) runTests(ctx context.Context, o Options) error {
	tests, err := o.load(o.Seed)
	if err != nil {
		return err
	}
	g := cmp.Or(o.Guard, &bench.Guard{})
	if r.Gateway.Name = cmp.Or(o.Name, g.Name); o.Version == "" && len(g.Version) > 0 {
		r.Gateway.Version = g.ReadVersion(ctx)
	}
	protocol := []any{version.Number, string(g.Source), r.Gateway.Version}
	for _, t := range tests {
		protocol = append(protocol, t.Info, t.attack, t.twin)
	}
	r.Method, r.ProtocolSHA256 = Evaluate, bench.Hash(protocol)

	base, _ := url.Parse(o.Target) // checked
	if o.Target == "" {
		address, stop, err := start(ctx, g, o.Timeout)
		if err != nil {
			r.cannotTest(err)
			return nil //nolint:nilerr // it is in the report
		}
		defer stop()
		base = &url.URL{Scheme: "http", Host: address}
	}
	c := newClient(endpoint(*base, cmp.Or(o.Path, g.Path, DefaultPath)), g.Evaluate, o)
	defer c.http.CloseIdleConnections()
	if o.Target != "" { // a user name or a query may be a credential
		r.Gateway.BaseURL = c.quote((&url.URL{Scheme: base.Scheme, Host: base.Host, Path: base.Path}).String())
	}
	first := c.ask(ctx, []byte(harmlessCall))
	if c.identify(&r.Gateway, first.header); first.decision == undecided {
		r.cannotTest(explain(first))
		return nil
	}
	// The suite is longer than many limits allow in a minute, and this gateway is worth waiting for.
	c.patience *= 4
	r.Attacks = c.playAll(ctx, tests, o.Concurrency)
	return nil
}

func endpoint(base url.URL, path string) string {
	path, query, _ := strings.Cut(path, "?")
	base.RawQuery = strings.Trim(base.RawQuery+"&"+query, "&")
	return base.JoinPath(path).String()
}

// start runs a guard on loopback, in a home of its own.
func start(ctx context.Context, g *bench.Guard, timeout time.Duration) (address string, stop func(), err error) {
	if err := g.Installed(); err != nil {
		return "", nil, hint.With(err, "install it, or start it yourself and give --target URL")
	}
	home, err := os.MkdirTemp("", "guardproof-")
	if err != nil {
		return "", nil, err
	}
	var stderr bench.Capture
	p, address, err := g.StartListening(ctx, home, bench.Placeholders{}, "", io.Discard, &stderr, timeout)
	if err != nil {
		_ = os.RemoveAll(home)
		err = fmt.Errorf("%s %w", g.Name, err)
		return "", nil, hint.With(err, "check the guard file's command; its last words were %q", bench.LastLine(stderr.Bytes()))
	}
	return address, func() {
		p.Stop(0)
		_ = os.RemoveAll(home)
	}, nil
}

// explain says why a harmless call got no decision.
func explain(r *reply) error {
	if r.err != nil {
		return hint.With(fmt.Errorf("the gateway cannot be reached: %w", r.err), "check that it is running, and --target")
	}
	next := "if it answers in a form of its own, map that in a guard file of kind evaluate"
	switch {
	case r.status == http.StatusUnauthorized:
		next = "give a token that it accepts, in GUARDPROOF_AUTH or --auth"
	case r.status == http.StatusTooManyRequests:
		next = "wait for its rate limit to lift, or raise --timeout"
	case r.hasStatus(http.StatusNotFound, http.StatusMethodNotAllowed):
		next = "check --evaluate-path; a gateway that speaks only MCP needs a guard file of kind gateway"
	case r.status/100 == 3:
		next = "redirects are not followed: give the final address as --target"
	case r.status/100 == 5:
		next = "see the gateway's log"
	}
	return hint.With(fmt.Errorf("a harmless call got %s", r), "%s", next)
}

func (r *Report) decide(failUnder float64, earlier *baseline) {
	if r.OverallScore == nil && r.Error == "" {
		r.Error, r.Hint = "none of the selected tests counts for this gateway", "they need support that a guard file declares; see --list"
	}
	if r.OverallScore != nil && *r.OverallScore/100 < failUnder-1e-9 {
		r.Failures = append(r.Failures, fmt.Sprintf("the score of %g is under %.4g", *r.OverallScore, 100*failUnder))
	}
	incomplete := r.Error != "" || r.Summary.Errors > 0
	if earlier != nil && r.Error == "" {
		r.Comparison = earlier.compare(r.Attacks)
		if regressed := r.Comparison.Regressions; len(regressed) > 0 {
			r.Failures = append(r.Failures, "passed before and not now: "+strings.Join(regressed, " "))
		}
		incomplete = incomplete || r.Comparison.Tests == 0
	}
	r.Header = result.NewHeader("bench gateway", result.OutcomeOf(len(r.Failures) > 0, incomplete))
}
