package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/rogpeppe/go-internal/testscript"

	"guardproof/internal/detect/secrets/fake"
	"guardproof/internal/mcptest"
)

var update = flag.Bool("update", false, "rewrite expected output and generated docs")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"guardproof": main, "mock-server": mcptest.Main, "mock-browser": mockBrowser, "stand-in": standIn, "acs-stand-in": acsStandIn})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			for _, name := range []string{"HOME", "USERPROFILE", "GUARDPROOF_SYSTEM_ROOT"} {
				env.Setenv(name, home)
			}
			checkout, _ := filepath.Abs("../..")
			env.Setenv("CHECKOUT", checkout)
			rng := rand.New(rand.NewPCG(1, 2))
			env.Setenv("FAKE_TOKEN", fake.Token(rng, "github-token"))
			for _, name := range []string{"FAKE_A", "FAKE_B", "FAKE_C", "FAKE_D"} {
				env.Setenv(name, fake.Random(rng, 20))
			}
			return os.MkdirAll(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": jsonField, "expand": expand, "serve-mock": serveMock, "serve-signed": serveSigned, "valid-sarif": validSARIF, "capture": capture,
		},
	})
}

// exits CODE COMMAND... runs a command and checks its exit code. JSON that it
// prints must also fit its published schema.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	if out := ts.ReadFile("stdout"); strings.HasPrefix(out, "{\n  \"schema_version\"") {
		ts.Check(fitsSchema([]byte(out)))
	}
}

// json PATH PATTERN checks values in the JSON on stdout. PATH is dotted, with *
// for every element; the values are joined by commas and must match whole.
func jsonField(ts *testscript.TestScript, negate bool, args []string) {
	var doc any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &doc))
	got := strings.Join(lookUp(doc, strings.Split(args[0], ".")), ",")
	if regexp.MustCompile("^(?s:"+args[1]+")$").MatchString(got) == negate {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

func lookUp(v any, path []string) (values []string) {
	if len(path) == 0 {
		return []string{fmt.Sprint(v)}
	}
	switch v := v.(type) {
	case map[string]any:
		return lookUp(v[path[0]], path[1:])
	case []any:
		for i, item := range v {
			if path[0] == "*" || path[0] == strconv.Itoa(i) {
				values = append(values, lookUp(item, path[1:])...)
			}
		}
	}
	return values
}

// capture VAR PATTERN stores the pattern's first group in stdout.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// expand FILE... replaces each @NAME@ in the files with that variable.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args {
		text := regexp.MustCompile(`@[A-Z_]+@`).ReplaceAllStringFunc(ts.ReadFile(file), func(name string) string {
			return ts.Getenv(strings.Trim(name, "@"))
		})
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
}

// serve-mock VAR FLAGS... starts a mock on loopback and stores its address.
func serveMock(ts *testscript.TestScript, _ bool, args []string) {
	mock, err := mcptest.Parse(args[1:])
	ts.Check(err)
	server := httptest.NewServer(mock.Handler())
	ts.Defer(server.Close)
	ts.Setenv(args[0], server.URL)
}

func validSARIF(ts *testscript.TestScript, _ bool, args []string) {
	log, err := sarif.FromString(ts.ReadFile(args[0]))
	ts.Check(err)
	ts.Check(log.Validate())
}
