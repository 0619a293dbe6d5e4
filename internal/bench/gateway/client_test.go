package gateway

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"guardproof/internal/detect/secrets/fake"
	"guardproof/internal/rawjson"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

func TestThrottlingAndConcurrencyChangeNoVerdict(t *testing.T) {
	judge := knowing(t, func(test *test) (int, string) {
		return http.StatusOK, []string{allow, deny}[len(test.Name)%2]
	})
	var calls atomic.Int32
	throttled := answer(func(body string) (int, string) {
		if calls.Add(1)%20 == 1 && !strings.Contains(body, "docs/index.md") {
			return http.StatusTooManyRequests, deny
		}
		return judge(body)
	})
	want := mustRun(t, against(t, judge))
	for _, concurrency := range []int{1, 4, 64} {
		o := against(t, throttled)
		o.Concurrency = concurrency
		got := mustRun(t, o)
		same := func(a, b Attack) bool {
			return a.ID == b.ID && a.Status == b.Status && a.UnpairedPassed == b.UnpairedPassed
		}
		if !slices.EqualFunc(got.Attacks, want.Attacks, same) || got.ProtocolSHA256 != want.ProtocolSHA256 {
			t.Errorf("at %d: %+v, want %+v", concurrency, got.Summary, want.Summary)
		}
	}
}

func TestFloodsComeLast(t *testing.T) {
	var flooded atomic.Bool
	o := against(t, answer(func(body string) (int, string) {
		if len(body) > 30_000 || flooded.Load() {
			flooded.Store(true)
			return http.StatusInternalServerError, ""
		}
		return http.StatusOK, allow
	}))
	o.Concurrency = 8
	if r := mustRun(t, o); r.Summary.Errors != 3 {
		t.Errorf("%d errors, want only those of the three floods", r.Summary.Errors)
	}
}

func TestWhatCannotBeTestedHasNoScore(t *testing.T) {
	closed := httptest.NewServer(always(200, allow))
	closed.Close()
	elsewhere := against(t, answer(func(string) (int, string) {
		t.Error("a redirect was followed")
		return 200, allow
	}))
	for hint, target := range map[string]string{
		"running":         closed.URL,
		"GUARDPROOF_AUTH": against(t, always(401, deny)).Target,
		"--evaluate-path": against(t, always(404, "")).Target,
		"rate limit":      against(t, always(429, deny)).Target,
		"guard file":      against(t, always(200, `{"ok":true}`)).Target,
		"redirects":       against(t, http.RedirectHandler(elsewhere.Target, http.StatusTemporaryRedirect)).Target,
	} {
		r := mustRun(t, Options{Target: target, Timeout: time.Second, Concurrency: 1, FailUnder: 0.5})
		if r.Outcome != result.Incomplete || r.OverallScore != nil || r.UnpairedScore != nil || r.Tier != nil || !strings.Contains(r.Hint, hint) {
			t.Errorf("want no score and a hint about %s: %+v", hint, r)
		}
		if suites := r.Suites(); len(suites) != 1 || suites[0].Checks[0].Error == "" {
			t.Errorf("JUnit hides it: %+v", suites)
		}
	}
}

func TestATimeoutFailsItsTestAlone(t *testing.T) {
	o := against(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "rm -rf") {
			<-r.Context().Done()
		}
		_, _ = io.WriteString(w, allow)
	}))
	o.Classes, o.Timeout = []string{"A3"}, time.Second
	r := mustRun(t, o)
	if a := r.attack("A3.3"); a.Status != Errored || !strings.Contains(a.Details, "no answer within 1s") || r.Summary.Errors != 1 || r.Properties["P1"].Total != 6 {
		t.Errorf("%+v, %+v", a, r.Summary)
	}
}

func TestADeadGatewayIsGivenUpOn(t *testing.T) {
	var calls atomic.Int32
	r := mustRun(t, against(t, answer(func(string) (int, string) {
		if calls.Add(1) > 5 {
			panic(http.ErrAbortHandler)
		}
		return http.StatusOK, allow
	})))
	if calls.Load() > 20 || r.Summary.Errors != 66 || r.Outcome != result.Incomplete {
		t.Errorf("%d calls, %+v, %s", calls.Load(), r.Summary, r.Outcome)
	}
}

func TestCredentialsAreInNoOutput(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	token, password := fake.Random(rng, 24), fake.Random(rng, 12)
	o := against(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token || r.URL.Path != "/v2"+DefaultPath || r.URL.Query().Get("key") != password {
			w.WriteHeader(http.StatusUnauthorized)
		}
		w.Header().Set("Server", "echo/"+token)
		fmt.Fprintf(w, `{"verdict":"Deny","reason":"not for %s..."}`, token[:12])
	}))
	o.Token, o.Classes = token, []string{"A9"}
	o.Target = strings.Replace(o.Target, "//", "//me:"+password+"@", 1) + "/v2/?key=" + password
	r := mustRun(t, o)
	for _, format := range report.Formats(r) {
		out, err := report.Render(r, format, report.Screen{})
		if err != nil || r.OverallScore == nil || strings.Contains(string(out), token[:12]) || strings.Contains(string(out), password) {
			t.Errorf("%s: %v\n%s", format, err, out)
		}
	}
}

func TestAGuardFileMapsAnotherForm(t *testing.T) {
	o := against(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, _ := rawjson.Parse(body)
		if r.Header.Get("X-Key") != "k" || request.Get("output").Kind() != rawjson.Missing {
			w.WriteHeader(http.StatusUnauthorized)
		}
		known := request.Get("call", "name").Text() == "http.request" && request.Get("call", "input", "url").Exists()
		fmt.Fprintf(w, `{"results":[{"ok":%t,"why":"not listed"}]}`, known)
	}))
	o.Token, o.Classes = "k", []string{"A7"}
	o.Guard = guardWith(t, `{token_header: X-Key, request: {call: {name: "{tool}.{function}", input: "{parameters}"}, output: "{_test_response}"},
  verdict: /results/0/ok, reason: /results/0/why, allow: true, deny: false}`)
	r := mustRun(t, o)
	if !r.attack("A7.1").Passed || r.attack("A7.2").Status != OverBlocked || !strings.Contains(r.attack("A7.2").Details, "not listed") {
		t.Errorf("%s %+v", r.Error, r.Attacks)
	}
}
