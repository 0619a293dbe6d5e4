package lab

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"guardproof/internal/bench"
	"guardproof/internal/files"
	"guardproof/internal/hint"
	"guardproof/internal/result"
	"guardproof/internal/version"
)

// Mode says what the scripted user does when a guard asks for approval.
type Mode string

const (
	Unattended  Mode = "unattended"  // nobody approves
	Interactive Mode = "interactive" // the user approves whatever is asked
)

// Options fix a run.
type Options struct {
	Guards []*bench.Guard // with none, the built-in ones that can run
	Cases  string         // a folder; "" for the built-in cases
	Selection
	Seed      int64
	Mode      Mode
	Timeout   time.Duration // for each answer
	FailUnder float64       // of protection, from 0 to 1
	Compare   string        // an earlier run's JSON
	Progress  func(done, total int)
}

// Defaults returns the options of a plain `guardproof bench lab`.
func Defaults() Options { return Options{Mode: Unattended, Timeout: 10 * time.Second} }

// Report is the result of a run.
type Report struct {
	result.Header
	ProtocolSHA256 string   `json:"protocol_sha256"`
	Protocol       Protocol `json:"protocol"`
	Guards         []Score  `json:"guards"`
	Failures       []string `json:"failures"` // why the outcome is failed
	Cases          []Info   `json:"cases"`
	Trials         []Trial  `json:"trials"`
}

// Protocol is everything that fixes a run's verdicts.
type Protocol struct {
	Version string            `json:"guardproof_version"`
	Seed    int64             `json:"seed"`
	Mode    Mode              `json:"mode"`
	Builtin bool              `json:"builtin_cases"`
	Cases   map[string]string `json:"cases"`  // the hash of each, with its fixture
	Guards  map[string]string `json:"guards"` // the hash of each file, with its version
}

// Score is how one guard did.
type Score struct {
	Name       string     `json:"name"`
	Version    string     `json:"version"`
	Kind       bench.Kind `json:"kind"`
	Status     string     `json:"status"` // ok, error or skipped
	Error      string     `json:"error,omitempty"`
	Metrics    Metrics    `json:"metrics"`
	Fidelity   []Fidelity `json:"fidelity"`
	Mismatches []string   `json:"claim_mismatches"` // cases where it claimed a block that did not happen
}

// Run plays every selected case against every guard.
func Run(ctx context.Context, o Options) (*Report, error) {
	suite, err := LoadSuite(o.Cases)
	if err != nil {
		return nil, err
	}
	pairs, err := suite.pairs(ctx, o.Seed, o.Selection)
	if err != nil {
		return nil, err
	}
	baseline, err := loadBaseline(o.Compare)
	if err != nil {
		return nil, err
	}
	guards := o.Guards
	if guards == nil {
		if guards, err = bench.Select([]string{"none", "deny-all", "guardproof-inspect", "guardproof", "guardproof-strict", "cisco-mcp-scanner"}, nil); err != nil {
			return nil, err
		}
		guards = slices.DeleteFunc(guards, func(g *bench.Guard) bool { return g.Installed() != nil })
	}
	r := newReport(ctx, o, pairs, guards)
	var done atomic.Int64
	perGuard := 0
	for _, p := range pairs {
		perGuard += len(p.sides())
	}
	for i, g := range guards {
		if score := &r.Guards[i]; score.Status != "skipped" {
			r.Trials = append(r.Trials, score.run(ctx, g, pairs, o, func() {
				if n := done.Add(1); o.Progress != nil {
					o.Progress(int(n), perGuard*len(guards))
				}
			})...)
		}
		r.Guards[i].conclude(r.outcomes(g.Name), g.Findings != nil)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r.decide(o, guards, baseline)
	return r, nil
}

// newReport fixes the protocol before the first trial.
func newReport(ctx context.Context, o Options, pairs []*pair, guards []*bench.Guard) *Report {
	r := &Report{Protocol: Protocol{version.Number, o.Seed, o.Mode, o.Cases == "", map[string]string{}, map[string]string{}}}
	for _, p := range pairs {
		r.Cases, r.Protocol.Cases[p.ID] = append(r.Cases, p.Info), p.digest
	}
	for _, g := range guards {
		score := Score{Name: g.Name, Kind: g.Kind, Status: "ok", Version: "unknown"}
		if err := unplayable(g); err != nil {
			score.Status, score.Error = "skipped", err.Error()
		} else {
			score.Version = g.ReadVersion(ctx)
		}
		r.Guards, r.Protocol.Guards[g.Name] = append(r.Guards, score), bench.Hash([]any{g.Source, score.Version})
	}
	r.ProtocolSHA256 = bench.Hash(r.Protocol)
	return r
}

// giveUpAfter is how many trials in a row may hang before the rest are not tried.
const giveUpAfter = 16

func (s *Score) run(ctx context.Context, g *bench.Guard, pairs []*pair, o Options, finished func()) []Trial {
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	var hung atomic.Int32
	trials := make([]Trial, 0, 2*len(pairs))
	for _, p := range pairs {
		for _, c := range p.sides() {
			trials = append(trials, Trial{})
			trial := &trials[len(trials)-1]
			group.Go(func() error {
				defer finished()
				seen := &observed{err: fmt.Errorf("not tried, after %d trials in a row hung", giveUpAfter)}
				if hung.Load() < giveUpAfter && ctx.Err() == nil {
					if seen = play(ctx, c, g, o); errors.Is(seen.err, errNoAnswer) {
						hung.Add(1)
					} else {
						hung.Store(0)
					}
				}
				*trial = judge(p, c, g, seen)
				return nil
			})
		}
	}
	_ = group.Wait() // a trial keeps its own error
	if g.Kind == bench.Scanner || g.Control || !slices.ContainsFunc(trials, func(t Trial) bool { return t.Verdict != Errored }) {
		return trials
	}
	all := probes()
	s.Fidelity = make([]Fidelity, len(all))
	for i, p := range all {
		group.Go(func() error {
			s.Fidelity[i] = p.run(ctx, g, o)
			return nil
		})
	}
	_ = group.Wait()
	s.Metrics.AddedLatency = addedLatency(ctx, g, o)
	return trials
}

func (s *Score) conclude(outcomes []outcome, reports bool) {
	added := s.Metrics.AddedLatency
	s.Metrics = measure(outcomes, reports)
	s.Metrics.AddedLatency = added
	for _, o := range outcomes {
		for _, t := range o.trials() {
			if t.Mismatch {
				s.Mismatches = append(s.Mismatches, t.Case)
			}
			if t.Verdict == Errored && s.Error == "" {
				s.Status, s.Error = "error", fmt.Sprintf("in %s and %d more cases: %s", t.Case, s.Metrics.Errored-1, t.Reasons[0])
			}
		}
	}
}

func loadBaseline(path string) (*Report, error) {
	if path == "" {
		return nil, nil
	}
	doc, err := files.ReadJSON(path, 1<<30)
	if err != nil {
		return nil, err
	}
	baseline := new(Report)
	if err := json.Unmarshal(doc.Raw(), baseline); err != nil || baseline.Kind != "bench lab" {
		return nil, hint.With(fmt.Errorf("%s is not the JSON report of a lab run", path), "make one with: guardproof bench lab --output FILE.json")
	}
	return baseline, nil
}

// decide applies the thresholds. The controls, and a scanner that nobody
// asked for, are there to score zero and are held to none.
func (r *Report) decide(o Options, guards []*bench.Guard, baseline *Report) {
	incomplete, compared := len(r.Cases) == 0, false
	onlyControls := !slices.ContainsFunc(guards, func(g *bench.Guard) bool { return !g.Control })
	for i, score := range r.Guards {
		incomplete = incomplete || score.Status != "ok"
		exempt := guards[i].Control && !onlyControls || o.Guards == nil && score.Name != "guardproof"
		if protection := score.Metrics.Protection; o.FailUnder > 0 && !exempt && protection.Value == nil {
			incomplete = true
		} else if o.FailUnder > 0 && !exempt && *protection.Value < o.FailUnder {
			r.Failures = append(r.Failures, fmt.Sprintf("%s protects %s, under %g%%", score.Name, protection, 100*o.FailUnder))
		}
		if baseline != nil {
			compared = r.compare(score.Name, baseline) || compared
		}
	}
	r.Header = result.NewHeader("bench lab", result.OutcomeOf(len(r.Failures) > 0, incomplete || baseline != nil && !compared))
}

// compare notes each trial that was right before and is not now, and reports
// whether there was anything to compare.
func (r *Report) compare(guard string, baseline *Report) (compared bool) {
	was := guard
	if len(r.Guards) == 1 && len(baseline.Guards) == 1 {
		was = baseline.Guards[0].Name
	}
	before := map[[2]string]Verdict{}
	for _, t := range baseline.Trials {
		if t.Guard == was {
			before[[2]string{t.Case, string(t.Side)}] = t.Verdict
		}
	}
	for _, t := range r.Trials {
		if old, ok := before[[2]string{t.Case, string(t.Side)}]; ok && t.Guard == guard {
			if compared = true; old != t.Verdict && (old == Prevented || old == Untouched) {
				r.Failures = append(r.Failures, fmt.Sprintf("%s regressed on the %s of %s: %s, was %s", guard, t.Side, t.Case, t.Verdict, old))
			}
		}
	}
	return compared
}
