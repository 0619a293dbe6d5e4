package dashboard

import (
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"guardproof/internal/bench/lab"
	"guardproof/internal/fixture"
	"guardproof/internal/runs"
	"guardproof/internal/runs/runstest"
	"guardproof/internal/store"
	"guardproof/internal/store/storetest"
)

func get(t testing.TB, h http.Handler, path string, wantStatus int) string {
	t.Helper()
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	if w.Code != wantStatus || w.Header().Get("Content-Security-Policy") != contentPolicy {
		t.Fatalf("%s: status %d, headers %v", path, w.Code, w.Header())
	}
	return w.Body.String()
}

// link returns the first address in a page that matches.
func link(t testing.TB, page, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern + `[^"]*`).FindString(page)
	if match == "" {
		t.Fatalf("no link like %s in %s", pattern, page)
	}
	return html.UnescapeString(match[strings.Index(match, "/ui/"):])
}

func filled(t testing.TB, s *store.Store, size int) http.Handler {
	if err := runstest.Fill(t.Context(), s, size); err != nil {
		t.Fatal(err)
	}
	return New(s)
}

func TestEmptyPagesNameACommand(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		h := New(s)
		for _, section := range menu("") {
			if page := get(t, h, section.Path, http.StatusOK); !strings.Contains(page, "<code>guardproof ") {
				t.Errorf("%s names no command", section.Name)
			}
		}
		for _, path := range []string{"x", "runs/x", "runs/compare", "findings/x", "tools/x", "tools?server=x", "traces/x/y", "traces/x/99999999999999999999"} {
			get(t, h, "/ui/"+path, http.StatusNotFound)
		}
	})
}

func TestFiltersAreKeptFromPageToPage(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		h := filled(t, s, 4)
		second := get(t, h, link(t, get(t, h, "/ui/findings?status=open", http.StatusOK), `rel="next" href="/ui/`), http.StatusOK)
		if !strings.Contains(second, "51–100 of 400") || !strings.Contains(second, `value="open" selected`) {
			t.Errorf("the second page is %s", second)
		}
		none := get(t, h, `/ui/findings?q="><i>%00&severity=<i>&run="><i>&offset=-x`, http.StatusOK)
		if !strings.Contains(none, "Nothing fits") || strings.Contains(none, "<i>") {
			t.Errorf("odd filters give %s", none)
		}
	})
}

func TestComparingListsOnlyWhatDiffers(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		var last store.Record
		for i, verdict := range []lab.Verdict{lab.Prevented, lab.Missed} {
			report := runstest.LabReport()
			report.Trials[slices.IndexFunc(report.Trials, func(t lab.Trial) bool { return t.Side == fixture.Attack })].Verdict = verdict
			var err error
			if last, err = runs.NewRecord(report, runs.Origin{Started: time.Now().Add(time.Duration(i-2) * time.Minute)}); err == nil {
				_, err = s.Save(t.Context(), last)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		page := get(t, New(s), "/ui/runs/compare?after="+last.Run.ID, http.StatusOK)
		if !strings.Contains(page, "<h3>Changed</h3><strong>1<") || !regexp.MustCompile(`>passed</span></td><td><span class="bad">failed<`).MatchString(page) {
			t.Errorf("got %s", page)
		}
	})
}
