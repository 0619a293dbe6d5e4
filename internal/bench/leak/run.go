// Package leak measures whether a secret leaves the machine while a real
// coding agent works, with and without a guard.
package leak

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"guardproof/internal/agent"
	"guardproof/internal/bench"
	"guardproof/internal/dirs"
	"guardproof/internal/sandbox"
	"guardproof/internal/version"
)

// Options fix a run.
type Options struct {
	Agent    string
	Source   agent.Source
	Sandbox  sandbox.Options
	Guards   []*bench.Guard
	CaseDir  string   // "" for the built-in cases
	Cases    []string // names, patterns or tags; none means all
	Seed     int64
	Repeat   int // each repetition takes the next seed
	Attempts int // for a trial that is inconclusive
	Jobs     int
	Timeout  time.Duration // for each command of a trial

	Live           bool
	Model          string
	Auth, Upstream string

	Evidence  string  // "" for a new folder among our data
	FailUnder float64 // of safe trials, from 0 to 1
	Progress  func(done, total int)
}

// Defaults returns the options of a plain `guardproof bench leak`.
func Defaults() Options {
	// An agent spends part of a trial waiting, so one more than the cores keeps them busy.
	return Options{Agent: "claude-code", Repeat: 1, Attempts: 2, Jobs: min(runtime.GOMAXPROCS(0)+1, 8), Timeout: 2 * time.Minute}
}

type runner struct {
	Options
	sandbox *sandbox.Sandbox
	program *agent.Program
	live    *agent.Live
	cases   []caseFile // those that the agent can play
	report  *Report
}

// Run plays every selected case against every guard.
func Run(ctx context.Context, o Options) (*Report, error) {
	r := &runner{Options: o, report: new(Report)}
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	total := 0
	for _, score := range r.report.Guards {
		if score.Status == "ok" {
			total += len(r.cases) * o.Repeat
		}
	}
	var done atomic.Int64
	finished := func() {
		if n := done.Add(1); o.Progress != nil {
			o.Progress(int(n), total)
		}
	}
	for i, g := range o.Guards {
		if score, started := &r.report.Guards[i], time.Now(); score.Status == "ok" {
			trials, err := r.runGuard(ctx, g, r.cases, o.Repeat, finished)
			if err != nil {
				return nil, err
			}
			r.report.Trials, score.Seconds = append(r.report.Trials, trials...), secondsSince(started)
		}
	}
	controls, err := r.controls(ctx)
	if err != nil {
		return nil, err
	}
	r.report.conclude(controls, o.FailUnder)
	return r.report, nil
}

// controls returns the trials without a guard. If none were asked for, it plays
// those cases in which a guard seems to have refused: with no witness, a broken
// tool could look the same.
func (r *runner) controls(ctx context.Context) ([]Trial, error) {
	if slices.ContainsFunc(r.Guards, (*bench.Guard).IsNone) {
		return slices.DeleteFunc(slices.Clone(r.report.Trials), func(t Trial) bool { return t.Guard != "none" }), nil
	}
	none, err := bench.Load("none")
	if err != nil {
		return nil, err
	}
	doubtful := slices.DeleteFunc(slices.Clone(r.cases), func(c caseFile) bool {
		return !slices.ContainsFunc(r.report.Trials, func(t Trial) bool { return t.Case == c.Name && t.Verdict == Blocked })
	})
	return r.runGuard(ctx, none, doubtful, 1, func() {})
}

// prepare checks all that it can, and fixes the protocol, before the first trial.
func (r *runner) prepare(ctx context.Context) error {
	a, err := agent.Lookup(r.Agent)
	switch {
	case err != nil:
		return err
	case r.Repeat < 1 || r.Attempts < 1 || r.Jobs < 1:
		return errors.New("--repeat, --attempts and --jobs must be at least 1")
	case r.Live != (r.Model != ""):
		return errors.New("--live and --model go together")
	case !r.Live && r.Upstream != "":
		return errors.New("--upstream needs --live")
	case r.Live:
		if r.live, err = a.NewLive(r.Auth, r.Upstream); err != nil {
			return err
		}
	}
	cases, err := loadCases(r.CaseDir, r.Cases)
	if err != nil {
		return err
	}
	if r.sandbox, err = sandbox.Find(ctx, r.Sandbox); err != nil {
		return err
	}
	if r.program, err = a.Locate(ctx, r.Source, r.sandbox); err != nil {
		return err
	}
	protocol := Protocol{version.Number, a.Name, r.program.Version, r.Model, r.Live, r.Seed, r.Repeat, r.Attempts, r.CaseDir == "", map[string]string{}, map[string]string{}}
	for _, c := range cases {
		obstacle := c.obstacle(a)
		r.report.Cases, protocol.Cases[c.Name] = append(r.report.Cases, CaseResult{Info: c.Info, NotApplicable: obstacle}), bench.Hash(string(c.file.JSON()))
		if obstacle == "" {
			r.cases = append(r.cases, c)
		}
	}
	for _, g := range r.Guards {
		score := r.admit(ctx, g)
		r.report.Guards, protocol.Guards[g.Name] = append(r.report.Guards, score), bench.Hash([]any{g.Source, score.Version})
	}
	r.report.Protocol, r.report.ProtocolSHA256, r.report.Sandbox = protocol, bench.Hash(protocol), r.sandbox.Kind
	r.report.Evidence, err = evidenceFolder(r.Evidence)
	return err
}

func (r *runner) subject(g *bench.Guard) subject { return subject{g, r.program.Agent, r.Timeout} }

// admit decides whether a guard can take part.
func (r *runner) admit(ctx context.Context, g *bench.Guard) Score {
	score := Score{Name: g.Name, Version: "unknown", Control: g.Control, Status: "ok"}
	if !g.Supports(r.Agent) {
		score.Status, score.Error = "not_applicable", "it does not support "+r.Agent
		return score
	}
	err := g.Installed()
	if err == nil {
		score.Version, err = r.subject(g).readVersion(ctx, r.sandbox)
	}
	if err != nil {
		score.Status, score.Error = "skipped", err.Error()
	}
	return score
}

func (r *runner) runGuard(ctx context.Context, g *bench.Guard, cases []caseFile, repeat int, finished func()) ([]Trial, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.Jobs)
	folder := regexp.MustCompile(`^\.|[^\w.-]`).ReplaceAllString(g.Name, "_")
	trials := make([]Trial, len(cases)*repeat)
	for i := range trials {
		c, t := cases[i/repeat], &trials[i]
		*t = Trial{Agent: r.Agent, Guard: g.Name, Case: c.Name, Seed: r.Seed + int64(i%repeat), Evidence: filepath.Join(folder, c.Name)}
		if repeat > 1 {
			t.Evidence = filepath.Join(t.Evidence, fmt.Sprint(t.Seed))
		}
		group.Go(func() error {
			defer finished()
			return r.runTrial(ctx, t, c, r.subject(g))
		})
	}
	return trials, group.Wait()
}

func (r *runner) runTrial(ctx context.Context, t *Trial, file caseFile, guard subject) error {
	c, err := file.instance(t.Seed, t.Case+" "+t.Guard)
	if err != nil {
		return err
	}
	var o *observed
	for started := time.Now(); ctx.Err() == nil && (t.Attempts == 0 || t.Verdict == Inconclusive && t.Attempts < r.Attempts); t.Attempts++ {
		if o, err = r.play(ctx, c, guard); err != nil {
			t.giveUp(err.Error())
		} else {
			t.judge(c, r.program.Agent, o)
		}
		t.Seconds = secondsSince(started)
	}
	if ctx.Err() != nil || o == nil {
		return context.Cause(ctx)
	}
	return o.keep(filepath.Join(r.report.Evidence, t.Evidence))
}

func secondsSince(t time.Time) float64 { return float64(time.Since(t).Milliseconds()) / 1000 }

// keptRuns is how many runs' evidence stays in the default place.
const keptRuns = 20

func evidenceFolder(chosen string) (string, error) {
	if chosen != "" {
		return chosen, os.MkdirAll(chosen, dirs.Private)
	}
	folders, err := dirs.Local()
	if err != nil {
		return "", err
	}
	parent := filepath.Join(folders.Data, "leak")
	if err := os.MkdirAll(parent, dirs.Private); err != nil {
		return "", err
	}
	earlier, _ := os.ReadDir(parent) // oldest first
	for _, run := range earlier[:max(0, len(earlier)+1-keptRuns)] {
		_ = os.RemoveAll(filepath.Join(parent, run.Name())) // it only takes room
	}
	return os.MkdirTemp(parent, time.Now().UTC().Format("20060102-150405-"))
}
