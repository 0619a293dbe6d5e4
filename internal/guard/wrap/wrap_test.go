package wrap

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"guardproof/internal/mcp"
)

func TestUnwrapUndoesWrap(t *testing.T) {
	word := rapid.OneOf(rapid.StringN(1, 20, -1), rapid.SampledFrom([]string{"--", "--url", "-y", "--name", "--help", "guard"}))
	name := rapid.SampledFrom([]string{"A", "a", "X-Key", "X_Key", urlVariable, headerVariable + "A"})
	rapid.Check(t, func(t *rapid.T) {
		e := mcp.Endpoint{
			Transport: rapid.SampledFrom([]mcp.Transport{mcp.Stdio, mcp.HTTP, mcp.SSE}).Draw(t, "transport"),
			Env:       nilIfEmpty(rapid.MapOf(name, word).Draw(t, "env")),
		}
		if e.Transport == mcp.Stdio {
			e.Command, e.Dir = word.Draw(t, "command"), word.Draw(t, "dir")
			e.Args = append(e.Args, rapid.SliceOf(word).Draw(t, "args")...)
		} else {
			e.URL = rapid.OneOf(word, rapid.Just("https://example.com/mcp")).Draw(t, "url")
			e.Headers = nilIfEmpty(rapid.MapOf(name, word).Draw(t, "headers"))
		}
		if got, ok := Unwrap(Wrap("/bin/guardproof", word.Draw(t, "name"), e)); !ok || !reflect.DeepEqual(got, e) {
			t.Fatalf("got %#v, %t; want %#v", got, ok, e)
		}
	})
}

func TestNoCredentialOnTheCommandLine(t *testing.T) {
	for _, url := range []string{"https://h/mcp", "https://u:HIDE@h/", "https://h/?k=HIDE", "https://h/s/HIDE0123456789abcdef/mcp", "https://h/${HIDE}"} {
		outer := Wrap("guardproof", "n", mcp.Endpoint{Transport: mcp.HTTP, URL: url, Headers: map[string]string{"Authorization": "HIDE"}})
		if line := strings.Join(outer.Args, " "); strings.Contains(line, "HIDE") || strings.Contains(line, url) == strings.Contains(url, "HIDE") {
			t.Errorf("%s: %s", url, line)
		}
	}
}

func TestHandWrittenWrappers(t *testing.T) {
	local := &mcp.Endpoint{Transport: mcp.Stdio, Command: "npx", Args: []string{"-y", "--url", "x"}}
	for line, want := range map[string]*mcp.Endpoint{
		"guardproof guard proxy -- npx -y --url x":                                  local,
		`C:\bin\GuardProof.exe guard proxy --policy strict --name=n npx -y --url x`: local,
		"guardproof guard proxy --sse --url=http://h -H A:b --header-env C=D": {
			Transport: mcp.SSE, URL: "http://h", Headers: map[string]string{"A": "b", "C": "${D}"},
		},
		"not-guardproof guard proxy -- npx":                     nil,
		"guardproof/evil guard proxy -- npx":                    nil,
		"guardproof fixture serve x":                            nil,
		"guardproof guard proxy --":                             nil,
		"guardproof guard proxy --url http://h -- npx":          nil,
		"guardproof guard proxy --url http://h --header-env A":  nil,
		"guardproof guard proxy --listen 127.0.0.1:8000 -- npx": nil,
	} {
		words := strings.Fields(line)
		got, ok := Unwrap(mcp.Endpoint{Transport: mcp.Stdio, Command: words[0], Args: words[1:]})
		if ok != (want != nil) || ok && !reflect.DeepEqual(got, *want) {
			t.Errorf("%s: got %+v, %t", line, got, ok)
		}
	}
}
