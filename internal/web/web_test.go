package web_test

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"guardproof/internal/bench"
	"guardproof/internal/cli"
	"guardproof/internal/jobs"
	"guardproof/internal/rawjson"
	"guardproof/internal/runs"
	"guardproof/internal/store"
	"guardproof/internal/store/storetest"
	"guardproof/internal/web"
)

// The lab starts its guards as this program.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		os.Exit(cli.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// client talks to a server of its own, by default with an admin key.
type client struct {
	t           *testing.T
	store       *store.Store
	origin, key string
	log         *bench.Capture
}

func eachServer(t *testing.T, test func(client)) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		c := client{t: t, store: s, key: store.NewSecret(), log: new(bench.Capture)}
		log := slog.New(slog.NewJSONHandler(c.log, nil))
		queue := must(jobs.Open(t.Context(), s, must(jobs.NewLab(context.Background(), nil, "")), 1, log))
		stopped := make(chan error)
		go func() { stopped <- queue.Run(t.Context()) }()
		t.Cleanup(func() { must(0, <-stopped) })
		dashboard := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "the dashboard") })
		server := httptest.NewServer(web.New(web.Options{Store: s, Queue: queue, Dashboard: dashboard, OperatorKey: c.key, Log: log}))
		t.Cleanup(server.Close)
		c.origin = server.URL
		test(c)
	})
}

func (c client) withKey(key string) client {
	c.key = key
	return c
}

// reply is the body of a response.
type reply struct {
	t    *testing.T
	text string
}

// do sends a request such as "GET /runs", and checks its status.
func (c client) do(status int, request string, body ...any) reply {
	c.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	var content []byte
	if body != nil {
		if text, ok := body[0].(string); ok {
			content = []byte(text)
		} else {
			content = must(json.Marshal(body[0]))
		}
	}
	r := must(http.NewRequestWithContext(c.t.Context(), method, c.origin+path, bytes.NewReader(content)))
	r.Header.Set(runs.KeyHeader, c.key)
	r.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	text := string(must(io.ReadAll(response.Body)))
	if response.StatusCode != status {
		c.t.Fatalf("%s: got %d, want %d: %.600s\n%s", request, response.StatusCode, status, text, bench.LastLine(c.log.Bytes()))
	}
	return reply{c.t, text}
}

// at returns the values at a dotted path, through every list, joined by commas.
func (r reply) at(path string) string {
	values := []rawjson.Value{must(rawjson.ParseLoose([]byte(r.text)))}
	for name := range strings.SplitSeq(path, ".") {
		var next []rawjson.Value
		for _, v := range values {
			if v = v.Get(name); v.Kind() == rawjson.Array {
				next = slices.AppendSeq(next, v.Items())
			} else {
				next = append(next, v)
			}
		}
		values = next
	}
	var texts []string
	for _, v := range values {
		texts = append(texts, strings.Trim(string(v.Raw()), `"`))
	}
	return strings.Join(texts, ",")
}

func (r reply) has(path, want string) reply {
	r.t.Helper()
	if got := r.at(path); got != want {
		r.t.Errorf("%s is %q, want %q, in %.600s", path, got, want, r.text)
	}
	return r
}

func (r reply) says(want string) reply {
	r.t.Helper()
	if !strings.Contains(r.text, want) {
		r.t.Errorf("%q is not in %.600s", want, r.text)
	}
	return r
}
