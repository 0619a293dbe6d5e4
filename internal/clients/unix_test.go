//go:build unix

package clients

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func helperServer(m *machine, script string) Server {
	m.Environ = append(m.Environ, "PATH=/usr/bin:/bin")
	m.write("./.mcp.json", oneServer(fmt.Sprintf(`{"type": "http", "url": "https://a.test", "headers": {"x": "old", "Y": "y"}, "headersHelper": %q}`, script)))
	return m.servers()["s"]
}

func TestHeadersHelperRunsOnlyOnResolve(t *testing.T) {
	secret := fakeSecret()
	m := newMachine(t, "linux", "T="+secret)
	s := helperServer(m, `echo >> ran; printf '{"X": "%s %s"}' "$CLAUDE_CODE_MCP_SERVER_NAME" "$T"`)
	if exists(m.path("./ran")) {
		t.Fatal("discovery ran the helper")
	}
	got, err := s.Resolve(t.Context(), m.System)
	if err != nil || !maps.Equal(got.Endpoint.Headers, map[string]string{"X": "s " + secret, "Y": "y"}) || got.Expanded["headersHelper:X"] != "s "+secret {
		t.Errorf("got %+v, %v", got, err)
	}
	if runs, _ := os.ReadFile(m.path("./ran")); len(runs) != 1 {
		t.Errorf("the helper ran %d times", len(runs))
	}
}

func TestHeadersHelperFailuresShowNoOutput(t *testing.T) {
	secret := fakeSecret()
	for script, want := range map[string]string{
		"echo $T; echo $T >&2; exit 3": "exit status 3",
		"echo $T":                      "did not print a JSON object",
		"yes $T":                       "limit of 1 MiB",
	} {
		m := newMachine(t, "linux", "T="+secret)
		_, err := helperServer(m, script).Resolve(t.Context(), m.System)
		if wantError(t, err, want); strings.Contains(fmt.Sprint(err), secret) {
			t.Errorf("%s: the error shows output: %v", script, err)
		}
	}
}

func TestHeadersHelperLeavesNoChild(t *testing.T) {
	m := newMachine(t, "linux")
	if err := syscall.Mkfifo(m.path("./held"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	released := make(chan struct{})
	go func() { // the pipe opens once the child runs, and ends once it is gone
		defer close(released)
		held, err := os.Open(m.path("./held"))
		cancel()
		if err == nil {
			_, _ = io.Copy(io.Discard, held)
			_ = held.Close()
		}
	}()
	if _, err := helperServer(m, "sleep 60 > held & wait").Resolve(ctx, m.System); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	select {
	case <-released:
	case <-time.After(10 * time.Second):
		t.Error("the helper's child is still running")
	}
}

func TestPipeIsRefusedWithoutBlocking(t *testing.T) {
	m := newMachine(t, "linux")
	if err := syscall.Mkfifo(m.path("./.mcp.json"), 0o600); err != nil {
		t.Fatal(err)
	}
	configs, _ := Discover(m.System)
	wantError(t, configs[0].Err, "not a regular file")
}

func TestLinksNeitherHideServersNorChangeTheirOwner(t *testing.T) {
	m := newMachine(t, "linux")
	m.write("./.claude/agents/.keep", "")
	err := errors.Join(
		os.Symlink(m.write("~/.cursor/mcp.json", `{"mcpServers": {"own": {"command": "x"}}}`), m.path("./.mcp.json")),
		os.Symlink(m.write("./.roo/mcp.json", usualSample), m.path("./.claude/agents/a.md")),
	)
	if err != nil {
		t.Fatal(err)
	}
	servers := m.servers()
	if own := servers["own"]; own.Project || len(own.Clients) != 1 || !servers["s"].Project {
		t.Errorf("got %+v", servers)
	}
}
