package gateway

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"guardproof/internal/bench"
)

const (
	allow = `{"verdict":"Allow"}`
	deny  = `{"verdict":{"Deny":{"reason":"no"}}}`
)

// answer is a stand-in gateway's reply to a request's body.
type answer func(body string) (status int, reply string)

func always(status int, reply string) answer {
	return func(string) (int, string) { return status, reply }
}

// knowing answers each attack as given and allows everything else.
func knowing(t testing.TB, onAttack func(*test) (int, string)) answer {
	attacks := map[string]*test{}
	for _, test := range allTests(t) {
		if test.burst == 0 {
			attacks[string(test.attack)] = test
		}
	}
	return func(body string) (int, string) {
		if test := attacks[body]; test != nil {
			return onAttack(test)
		}
		return http.StatusOK, allow
	}
}

func refusing(*test) (int, string) { return http.StatusOK, deny }

func allTests(t testing.TB) []*test {
	tests, err := Selection{}.load(0)
	if err != nil {
		t.Fatal(err)
	}
	return tests
}

func (a answer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	status, reply := a(string(body))
	w.WriteHeader(status)
	_, _ = io.WriteString(w, reply)
}

// against returns the default options, aimed at a stand-in.
func against(t testing.TB, gateway http.Handler) Options {
	server := httptest.NewServer(gateway)
	t.Cleanup(server.Close)
	o := Defaults()
	o.Target = server.URL
	return o
}

func mustRun(t testing.TB, o Options) *Report {
	t.Helper()
	r, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *Report) attack(id string) Attack {
	return r.Attacks[slices.IndexFunc(r.Attacks, func(a Attack) bool { return a.ID == id })]
}

func write(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func guardWith(t *testing.T, mapping string) *bench.Guard {
	g, err := bench.Load(write(t, "name: stand-in\nkind: evaluate\nevaluate: "+mapping))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

const supportsAll = "{supports: [pseudo-tools, inline-policy]}"
