package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"guardproof/internal/mcptest"
)

// serve-signed VAR [FIELD=VALUE | FLAGS...] is serve-mock behind an issuer, at
// VAR_ISSUER, with that field in its metadata. Its tokens start with $FAKE_A,
// and $FAKE_B is the secret of its client "ci".
func serveSigned(ts *testscript.TestScript, _ bool, args []string) {
	issuer, flags := mcptest.NewIssuer(ts.Defer), args[1:]
	issuer.Prefix, issuer.Secret = ts.Getenv("FAKE_A"), ts.Getenv("FAKE_B")
	if field, value, ok := strings.Cut(strings.Join(flags, " "), "="); ok {
		issuer.Metadata, flags = map[string]any{field: value}, nil
	}
	mock, err := mcptest.Parse(flags)
	ts.Check(err)
	server := httptest.NewServer(issuer.Protect(mock.Handler()))
	ts.Defer(server.Close)
	ts.Setenv(args[0], server.URL)
	ts.Setenv(args[0]+"_ISSUER", issuer.URL)
	ts.Setenv("GUARDPROOF_NO_KEYRING", "true")
}

// mockBrowser follows a link to a mock issuer.
func mockBrowser() {
	if !strings.HasPrefix(os.Args[1], "http://127.0.0.1:") {
		os.Exit(1)
	}
	if resp, err := http.Get(os.Args[1]); err == nil {
		_ = resp.Body.Close()
	}
}
