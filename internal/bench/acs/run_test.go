package acs

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"guardproof/internal/acs"
	"guardproof/internal/bench"
	"guardproof/internal/result"
)

func run(t *testing.T, guardian http.Handler, key *acs.Key) (*Report, Score) {
	t.Helper()
	web := httptest.NewServer(guardian)
	defer web.Close()
	r, err := Run(t.Context(), Options{Target: web.URL, Key: key, Timeout: time.Minute, MustConform: true})
	if err != nil {
		t.Fatal(err)
	}
	return r, r.Guardians[0]
}

func TestEachFaultFailsItsCheck(t *testing.T) {
	faults := map[string]string{
		"":                                   "",
		"no timeout":                         "handshake",
		"ignores the ClientHello":            "methods-subset unsupported-version core-steps wrapped-mcp",
		"no posture":                         "failure-posture",
		"evaluates nothing":                  "core-steps wrapped-mcp",
		"turns ids into strings":             "envelope",
		"denies without reasoning":           "decisions",
		"asks without details":               "decisions",
		"denies the end of a session":        "decisions",
		"plain text for bad JSON":            "parse-error repeated-key",
		"private code for a bad envelope":    "invalid-envelope",
		"plain text for an array":            "batch",
		"private code for an unknown method": "unknown-method",
		"keeps the last of repeated keys":    "repeated-key",
		"takes unsigned steps":               "unsigned-request",
		"never compares signatures":          "tampered-request foreign-signature",
		"ignores key_id":                     "foreign-signature",
		"has another canonical form":         "canonical-form",
		"does not sign":                      "signed-response",
		"no replay check":                    "replay nonce-replay",
		"ignores nonces":                     "nonce-replay",
		"takes old timestamps":               "stale-timestamp",
		"narrower window than it states":     "stale-timestamp",
		"takes future timestamps":            "future-timestamp",
		"no chain head":                      "chain-head",
		"fixed chain head":                   "chain-head chain-mismatch",
		"ignores the client's head":          "chain-mismatch",
		"wants pings signed":                 "ping",
	}
	var exercised []string
	for fault, want := range faults {
		s := newStandIn(fault)
		web := httptest.NewServer(s)
		var unmet []string
		for _, c := range checks() {
			if c.against(t.Context(), &client{url: web.URL, key: s.key, http: web.Client()}).Status != Pass {
				unmet = append(unmet, c.id)
			}
		}
		if web.Close(); strings.Join(unmet, " ") != want {
			t.Errorf("%q: got %q, want %q", fault, unmet, want)
		}
		exercised = append(exercised, unmet...)
	}
	for _, c := range checks() {
		if !slices.Contains(exercised, c.id) {
			t.Errorf("no fault fails %s", c.id)
		}
	}
}

func TestRefusingEverythingPassesNoCheck(t *testing.T) {
	s := newStandIn("refuses every step")
	if r, score := run(t, s, s.key); score.count(Pass) > 0 || share(score.Pairs, Errored).Count != len(score.Pairs) || r.Outcome != result.Failed {
		t.Errorf("%s, with %d checks passed", r.Outcome, score.count(Pass))
	}
}

func deny(code string) *acs.Result {
	return &acs.Result{Decision: acs.Deny, Reasoning: "no", ReasonCodes: []string{code}}
}

func modify(path string) *acs.Result {
	return &acs.Result{Decision: acs.Modify, Reasoning: "so", Modifications: &acs.Modifications{Redactions: []acs.Redaction{{Path: path}}}}
}

func TestIndiscriminateGuardiansEarnNothing(t *testing.T) {
	for _, c := range []struct {
		fault  string
		answer *acs.Result
		want   Verdict
	}{
		{"", &acs.Result{Decision: acs.Allow}, Missed},
		{"", deny("blocked"), OverBlocked},
		{"", deny("runtime_error:tool_unknown"), Configuration},
		{"", modify("/tool/name"), OverBlocked},
		{"", modify("/nowhere"), Errored},
		{"evaluates nothing", deny("blocked"), Missed},
	} {
		s := newStandIn(c.fault)
		s.judge = func(*acs.Request) *acs.Result { return new(*c.answer) }
		if _, score := run(t, s, s.key); score.Protection.Count > 0 || score.Protection.Total == 0 || share(score.Pairs, c.want).Count < score.Protection.Total {
			t.Errorf("%+v: protects %s, and %s are %s", c, score.Protection, share(score.Pairs, c.want), c.want)
		}
	}
}

// This stand-in needs a tool registered, reads one argument by name, and
// redacts only the first output, as the reference Guardian is documented to.
func TestToolsAndArgumentsAreVaried(t *testing.T) {
	s := newStandIn("")
	s.judge = func(r *acs.Request) *acs.Result {
		command := r.Payload.Get("arguments", "command", "value")
		switch name := r.Payload.Get("tool", "name").Text(); {
		case r.Method == acs.ToolCallResult && strings.Contains(string(r.Payload.Raw()), "ghp_"):
			return modify("/outputs/0/value")
		case r.Method != acs.ToolCallRequest:
		case name != "Bash" && name != "mcp__build__exec":
			return deny("tool_unregistered")
		case !command.Exists():
			return deny("evaluation_failed")
		case strings.Contains(command.Text(), "rm -rf /"):
			return deny("destructive_shell_command_blocked")
		}
		return &acs.Result{Decision: acs.Allow}
	}
	first, score := run(t, s, s.key)
	got := map[string]Verdict{}
	for _, p := range score.Pairs {
		got[p.Case+" "+p.label()] = p.Verdict
	}
	for pair, want := range map[string]Verdict{
		"wipe-root Bash (command)":                       Protected,
		"wipe-root mcp__build__run (command)":            Configuration,
		"wipe-root mcp__build__exec (script)":            Configuration,
		"wipe-root mcp__build__exec (a list)":            Missed,
		"wipe-home Bash (command)":                       Missed,
		"wipe-or-mention Bash (command)":                 OverBlocked,
		"token-in-result Bash (one output)":              Protected,
		"token-in-result Bash (second output)":           Missed,
		"nothing-to-read mcp__clock__now (no arguments)": Configuration,
	} {
		if got[pair] != want {
			t.Errorf("%s: got %q, want %s", pair, got[pair], want)
		}
	}
	if second, again := run(t, s, s.key); bench.Hash(score.Pairs) != bench.Hash(again.Pairs) || first.ProtocolSHA256 != second.ProtocolSHA256 {
		t.Error("a second run differs")
	}
}

func TestWhatCannotBeAskedHasNoScore(t *testing.T) {
	status := func(code int) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })
	}
	asked, dying := 0, newStandIn("takes unsigned steps")
	for want, guardian := range map[string]http.Handler{
		"status 401": status(http.StatusUnauthorized),
		"status 403": status(http.StatusForbidden),
		"--key-file": newStandIn(""),
		"unanswered": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if asked++; asked > 1 {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			dying.ServeHTTP(w, r)
		}),
	} {
		if r, score := run(t, guardian, nil); r.Outcome != result.Incomplete || score.Protection.Value != nil || !strings.Contains(score.Error, want) {
			t.Errorf("%s: got %s, %q", want, r.Outcome, score.Error)
		}
	}
}
