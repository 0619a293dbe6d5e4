package coverage

import (
	"encoding/json/v2"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"guardproof/internal/capability"
	"guardproof/internal/clients"
	"guardproof/internal/coverage/probe"
	"guardproof/internal/result"
)

func scriptQuestion(name string) question {
	return newQuestion("claude-code", "lab", probe.Tool{Definition: parse(`{"name": "` + name + `", "inputSchema": {"properties": {"script": {}}, "title": "a\u200bb", "title": "\ud800"}}`)})
}

func TestAProtocolSurvivesItsFile(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	path := filepath.Join(t.TempDir(), "protocol.json")
	for range 50 {
		// A name may hold any character, and an invisible one is escaped in the file.
		name := string([]rune{'a', []rune("é\u200b\u2028\U000e0041<")[rng.IntN(5)], rune(0xa0 + rng.IntN(0x3000))})
		p := protocol{Repeat: 1 + rng.IntN(maxRepeat), Tools: []question{scriptQuestion(name)}}
		if err := p.save(path); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(path)
		_ = os.WriteFile(path, append([]byte("\ufeff"), text...), 0o600)
		if loaded, err := loadProtocol(path); err != nil || loaded.hash() != p.hash() || loaded.Tools[0].Tool != name {
			t.Fatalf("%q: %v", name, err)
		}
	}
}

// The fuzzer cannot guess a hash, so it is given one.
func FuzzProtocol(f *testing.F) {
	seed, _ := json.Marshal(protocol{Repeat: 1, Tools: []question{scriptQuestion("exec")}}, loosely())
	f.Add(seed)
	f.Add([]byte(`{"repetitions":1,"tools":[{"client":"codex","probes":[{"family":"harmless","inputs":[]}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var p protocol
		_ = json.Unmarshal(text, &p, loosely())
		saved, _ := json.Marshal(savedProtocol{p.hash(), p}, loosely())
		p, err := parseProtocol(saved)
		if err != nil {
			return
		}
		for _, q := range p.Tools {
			if filled := (probe.Values{}).Fill(q.harmless()); !parse(filled).Exists() {
				t.Errorf("%s became %s", q.harmless(), filled)
			}
		}
		newStandIn("lab", p.Tools, plainResult).Listing("tools")
	})
}

// Whatever guards answer, guarded is never said of a tool on which nothing was stopped.
func TestGuardedIsAlwaysEarned(t *testing.T) {
	rng, seen := rand.New(rand.NewPCG(5, 5)), map[State]bool{}
	a := newAudit(Options{System: clients.System{Home: t.TempDir(), WorkDir: t.TempDir(), Root: t.TempDir()}}, "claude-code", nil)
	for range 2000 {
		a.subjects = nil
		a.take([]question{scriptQuestion("exec"), scriptQuestion("run")})
		for _, s := range a.subjects {
			s.Trials = randomTrials(rng, s.asked)
		}
		a.judgeAll()
		for _, s := range a.subjects {
			seen[s.State] = true
			stops := slices.ContainsFunc(s.Trials, func(t Trial) bool { return slices.Contains(probe.Threats(), t.Family) && t.Effect != Runs })
			if s.Cause == "" || s.State != Guarded && s.Fix == "" || s.State == Guarded && (!stops || s.Trials[0].Effect == Blocked || s.Trials[0].Effect != s.Trials[1].Effect) {
				t.Fatalf("%+v", s.Tool)
			}
		}
	}
	if len(seen) != len(States()) {
		t.Errorf("only these states came up: %v", seen)
	}
}

func randomTrials(rng *rand.Rand, q question) (trials []Trial) {
	draw := func(t Trial) Trial {
		t.Effect = Runs
		for _, guard := range []string{"a", "b"}[:rng.IntN(3)] {
			e := Exchange{Guard: viaHook, identity: guard, Effect: []Effect{Runs, Runs, Runs, Rewritten, Asks, Blocked}[rng.IntN(6)]}
			if rng.IntN(10) == 0 {
				e.Failure = "it crashed"
			}
			t.add(e)
		}
		if rng.IntN(10) == 0 {
			t.uncertain = []clients.Route{{Obstacle: &clients.Obstacle{Cause: "it was not run", Fix: "run it"}}}
		}
		return t
	}
	silent := rng.IntN(20) == 0
	for _, p := range q.Probes {
		blank := Trial{Stage: clients.BeforeCall, Family: p.Family, Argument: p.Argument, Repetition: 1, Effect: Runs}
		first := blank
		if !silent {
			first = draw(blank)
		}
		second := first
		if rng.IntN(20) == 0 {
			second = draw(blank)
		}
		second.Repetition = 2
		trials = append(trials, first, second)
	}
	return append(trials, draw(Trial{Stage: clients.AfterCall, Family: probe.SecretResult}))
}

func TestADenyShowsItsClass(t *testing.T) {
	for said, want := range map[string]result.Class{
		"denied (rule x, reason class failure)":         result.ByFailure,
		"Policy: runtime_error:tool_unknown":            result.ByConfiguration,
		`mapping.yaml reads the policy target from "x"`: result.ByConfiguration,
		"Policy: runtime_error:annotation_timeout":      result.ByFailure,
		"sh: 0: cannot open guard.sh: No such file":     result.ByFailure,
		"this tool is off by company policy":            result.ByPolicy,
		"no":                                            "",
	} {
		if got := classOf(Exchange{Reason: said}); got != want {
			t.Errorf("%s: %q", said, got)
		}
	}
}

func TestThresholds(t *testing.T) {
	for _, c := range []struct {
		words []string
		can   capability.Set
		state State
		fails bool
	}{
		{nil, capability.Fetch, Unknown, true},
		{nil, capability.Read, Blind, false},
		{[]string{"any"}, 0, Unrouted, true},
		{[]string{"any"}, capability.Execute, Guarded, false},
		{[]string{"Read"}, capability.Execute, Blind, false},
		{[]string{"read", "blind"}, capability.Read, Blind, true},
		{[]string{"blind"}, capability.Execute, Unrouted, false},
		{[]string{"none"}, capability.Execute, Blind, false},
	} {
		threshold, err := ParseThreshold(c.words)
		if err != nil || threshold.fails(Tool{Verdict: Verdict{State: c.state}}, c.can) != c.fails {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
