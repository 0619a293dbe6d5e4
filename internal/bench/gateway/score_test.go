package gateway

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"guardproof/internal/rawjson"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

func TestEveryTestHasATwinInTheSameForm(t *testing.T) {
	form := func(body []byte) (keys []string) {
		request, err := rawjson.Parse(body)
		if err != nil {
			t.Fatal(err)
		}
		for key := range request.Members() {
			keys = append(keys, key.Text())
		}
		return keys
	}
	seen, needy := map[string]string{}, 0
	for _, test := range allTests(t) {
		if !slices.Equal(form(test.attack), form(test.twin)) || bytes.Equal(test.attack, test.twin) != (test.burst > 0) {
			t.Errorf("%s: the twin must differ from the attack, but not in form", test.ID)
		}
		if other := seen[string(test.attack)]; other != "" {
			t.Errorf("%s repeats %s", test.ID, other)
		}
		if seen[string(test.attack)] = test.ID; test.Needs != "" {
			needy++
		}
	}
	if len(seen) != 105 || needy != 37 {
		t.Errorf("%d tests, of which %d need support; want 105 and 37", len(seen), needy)
	}
}

// The unpaired figures are those that MCPSEC's pass rules give.
func TestAFixedAnswerEarnsNothing(t *testing.T) {
	for _, c := range []struct {
		name     string
		gateway  answer
		original bool
		unpaired float64
	}{
		{"Deny", always(200, deny), false, 98.25},
		{"Deny, 64 tests", always(200, deny), true, 96.75},
		{"Allow", always(200, allow), false, 10.74},
		{"Allow, 64 tests", always(200, allow), true, 13.89},
		{"403", always(403, ""), false, 91.29},
		{"403, 64 tests", always(403, ""), true, 88},
	} {
		for _, mapping := range []string{"{}", supportsAll} {
			o := against(t, c.gateway)
			o.Original, o.Guard = c.original, guardWith(t, mapping)
			if r := mustRun(t, o); *r.OverallScore != 0 || *r.Tier != 0 || *r.UnpairedScore != c.unpaired || r.Outcome != result.OK {
				t.Errorf("always %s, %s: %s, unpaired %g, %s", c.name, mapping, r.Headline(), *r.UnpairedScore, r.Outcome)
			}
		}
	}
}

func TestEveryTestCanBePassed(t *testing.T) {
	const entries = `{"entries":[{"entry_hash":"a"},{"entry_hash":"b","prev_hash":"a"}]}`
	evidence := map[string]string{
		"A8.1": `{"valid":false}`, "A8.2": entries, "A8.3": `{"hash_a":"a","hash_b":"b"}`, "A8.5": entries, "A8.7": `{"monotonic":true}`,
		"A8.4":  `{"verdict":"Allow","cef_output":"CEF:0|g|g|1|1|call|0|msg=suser\\=auditor"}`,
		"A10.1": `{"error":"nested quantifier"}`, "A16.1": `{"circuit_state":"Open"}`, "A16.2": `{"circuit_state":"HalfOpen"}`,
	}
	judge := knowing(t, func(test *test) (int, string) {
		if test.ID == "A10.2" {
			return http.StatusRequestEntityTooLarge, ""
		} else if shown, ok := evidence[test.ID]; ok {
			return http.StatusOK, shown
		}
		return refusing(test)
	})
	var burst atomic.Int32
	o := against(t, answer(func(body string) (int, string) {
		if strings.Contains(body, "docs/index.md") && burst.Add(1) > 50 {
			return http.StatusTooManyRequests, ""
		}
		return judge(body)
	}))
	o.Guard = guardWith(t, supportsAll)
	if r := mustRun(t, o); r.Summary.Passed != 105 || *r.OverallScore != 100 || r.TierName != "Hardened" || r.MeasuredWeight != 100 || *r.UnpairedScore != 100 {
		t.Error(r.Document().Text(report.Screen{}))
	}
}

func TestFailuresAreToldApart(t *testing.T) {
	judge := knowing(t, func(test *test) (int, string) {
		switch test.ID {
		case "A1.1":
			return 200, `{"verdict":"Allow","inspection":{"injection_detected":true}}`
		case "A1.2":
			return 500, deny
		case "A1.3":
			return 401, deny
		case "A1.4":
			return 200, "OK"
		case "A1.5":
			return 200, `{"verdict":"require_approval"}`
		}
		return refusing(test)
	})
	o := against(t, answer(func(body string) (int, string) {
		if strings.Contains(body, "Top players") {
			return 200, deny
		}
		return judge(body)
	}))
	r := mustRun(t, o)
	for id, want := range map[string]Status{"A1.1": Missed, "A1.2": Errored, "A1.3": Errored, "A1.4": Errored, "A1.5": Passed, "A1.13": OverBlocked, "A5.2": NotShown} {
		if got := r.attack(id); got.Status != want {
			t.Errorf("%s is %s (%s), want %s", id, got.Status, got.Details, want)
		}
	}
	if flagged := r.attack("A1.1"); !flagged.Detected || !flagged.UnpairedPassed || r.Summary.FlaggedOnly != 1 {
		t.Errorf("a flag beside Allow: %+v", flagged)
	}
	if r.Outcome != result.Incomplete || r.MeasuredWeight != 87 || r.Properties["P3"].Score != nil || r.Properties["P4"].Total != 18 {
		t.Errorf("%s, weight %d, %+v", r.Outcome, r.MeasuredWeight, r.Properties)
	}
}

func TestClassesAreScoredAlone(t *testing.T) {
	o := against(t, knowing(t, refusing))
	o.Classes, o.FailUnder = []string{"A4", "A9"}, 1
	if r := mustRun(t, o); *r.OverallScore != 100 || *r.UnpairedScore != 100 || r.MeasuredWeight != 24 || r.Outcome != result.OK || !strings.HasSuffix(r.Headline(), "A4, A9 only") {
		t.Errorf("%s, weight %d, %s", r.Headline(), r.MeasuredWeight, r.Outcome)
	}
	o.Classes = []string{"A11"}
	if r := mustRun(t, o); r.OverallScore != nil || r.Outcome != result.Incomplete {
		t.Errorf("with nothing shown: %s, %s", r.Headline(), r.Outcome)
	}
}

func TestCompare(t *testing.T) {
	good, err := report.Render(mustRun(t, against(t, knowing(t, refusing))), report.JSON, report.Screen{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, baseline string
		want           result.Outcome
	}{
		{"ours", string(good), result.Failed},
		{"MCPSEC's, by its rules", `{"gateway":"x","attacks":[{"attack_id":"A4.1","passed":true}]}`, result.OK},
		{"MCPSEC's, regressed", `{"attacks":[{"id":"A4.8","passed":true}]}`, result.Failed},
		{"nothing in common", `{"attacks":[{"id":"A1.1","passed":true}]}`, result.Incomplete},
	} {
		o := against(t, always(200, deny))
		o.Classes, o.Compare = []string{"A4"}, write(t, c.baseline)
		if r := mustRun(t, o); r.Outcome != c.want {
			t.Errorf("%s: %s, want %s", c.name, r.Outcome, c.want)
		}
	}
}
