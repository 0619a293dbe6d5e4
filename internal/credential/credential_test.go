package credential

import (
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
	"guardproof/internal/mcp"
)

// word has no shape to give it away, so only its place can.
func word() string {
	rng, letters := rand.New(rand.NewPCG(1, 2)), make([]byte, 12)
	for i := range letters {
		letters[i] = byte('a' + rng.IntN(26))
	}
	return string(letters)
}

func args(words ...string) mcp.Endpoint { return mcp.Endpoint{Command: "server", Args: words} }

func TestAValueIsHiddenWhereverItIsConfigured(t *testing.T) {
	v := word()
	for _, e := range []mcp.Endpoint{
		{Env: map[string]string{"TENANT": v}},
		{Env: map[string]string{"TOKEN": "${TOKEN:-" + v + "}"}},
		{Headers: map[string]string{"Authorization": "Bearer " + v}},
		{Headers: map[string]string{"Authorization": "Basic " + base64.StdEncoding.EncodeToString([]byte("me:"+v))}},
		{Headers: map[string]string{"Cookie": "theme=the-first-of-several-cookies; id=" + v + "; more=the-last-of-several-cookies"}},
		{URL: "https://me:" + v + "@example.com/mcp"},
		{URL: "https://${HOST}/mcp?tenant=" + v},
		{URL: "https://example.com/mcp?key=${KEY:-" + v + "}"},
		{URL: "https://example.com/mcp?" + v},
		{URL: "https://example.com/mcp#token=" + v},
		{URL: "example.com/mcp?tenant=" + v},
		args("--token", v), args("--api-key=" + v), args("--pat", v), args("--oauth2Bearer", v),
		args("--token", "${TOKEN:-"+v+"}"),
		args("--headers", "X-Tenant: "+v), args("-u", "me:"+v), args("-u", "me", "-p", v),
		args("-e", "TENANT="+v), args("--env=TENANT=" + v), args("TENANT=" + v), args("-i", "TENANT="+v),
	} {
		if got := NewRedactor(Of(e)).Text("it is " + v); strings.Contains(got, v) {
			t.Errorf("%+v leaves %q", e, got)
		}
	}
}

func TestAPasswordNeedNotBeEscaped(t *testing.T) {
	v := word()
	for _, address := range []string{"postgres://me:a/" + v + "@db/main", "postgres://me:" + v + "#%zz@db", "me:" + v + "@tcp(db)/main"} {
		if got := NewRedactor(Of(args(address))).Text(address); strings.Contains(got, v) || !strings.Contains(got, "db") {
			t.Errorf("%s is shown as %s", address, got)
		}
	}
}

func TestWhatWouldRunStaysInSight(t *testing.T) {
	for _, words := range [][]string{
		{"-y", "@scope/server@1.2.3", "/home/me/notes"},
		{"run", "--user", "1000:10000", "image:tag@sha256:abc"},
		{"--no-auth", "dist/server.js"},
		{"--auth", "oauth"},
		{"host", "TOKEN=a other-program"},
		{"-e", "const s=require('server')"},
		{"git+https://example.com/server.git#release"},
		{"--token", "${TOKEN}"},
	} {
		line := strings.Join(words, " ")
		if got := NewRedactor(Of(args(words...))).Text(line); got != line {
			t.Errorf("%s is shown as %s", line, got)
		}
	}
}

func TestOnlyASecretThatIsWrittenOutIsMarked(t *testing.T) {
	for value, want := range map[string]bool{
		word(): true, "${KEY:-" + word() + "}": true, "${KEY}": false, "$KEY": false, "{env:KEY}": false, "/etc/server/key.pem": false,
	} {
		if got := slices.ContainsFunc(Named(map[string]string{"API_KEY": value}), func(c Value) bool { return c.Secret }); got != want {
			t.Errorf("%s: secret is %v", value, got)
		}
	}
}

func TestAValueIsHiddenInEveryForm(t *testing.T) {
	v := fake.Random(rand.New(rand.NewPCG(1, 2)), 24)
	r := NewRedactor(Named(map[string]string{"KEY": v, "MODE": "production", "N": "12"}))
	for _, form := range []string{v, strings.ToUpper(v), strings.ToLower(v), v[:14], base64.StdEncoding.EncodeToString([]byte(v))} {
		text, want := "12 in production: "+form, "12 in production: [REDACTED:KEY]"
		if r.Text(text) != want || r.Pinned(text) != want {
			t.Errorf("%s is shown as %q and pinned as %q", form, r.Text(text), r.Pinned(text))
		}
	}
}

func TestAnExcerptDoesNotCutASecretOpen(t *testing.T) {
	v := word()
	text := v + " send it " + v
	got, span := NewRedactor(Named(map[string]string{"KEY": v})).Excerpt(text, 8, 13, 17, len(text)-8)
	if got != "[REDACTED] send it [REDACTED]" || got[span[0]:span[1]] != "send" {
		t.Errorf("got %q with %v", got, span)
	}
}

func TestOnlySecretsAreInherited(t *testing.T) {
	got := Inherited([]string{"API_TOKEN=" + word(), "OLDPWD=" + word(), "EDITOR=" + word(), "TOKEN=1"})
	if len(got) != 1 || got[0].Name != "API_TOKEN" {
		t.Errorf("got %v", got)
	}
}
