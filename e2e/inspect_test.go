//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type inspection struct {
	Servers []struct {
		Name, Status string
		PinStatus    string `json:"pin_status"`
		Tools        []struct{ Name string }
	}
	Findings []map[string]any
}

// check compares a server's tools with those that the official SDK lists, and
// demands that nothing be found at medium or above.
func (r inspection) check(t *testing.T, index int, transport sdk.Transport) {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "e2e"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	server, listed := r.Servers[index], 0
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		if listed++; !slices.Contains(server.Tools, struct{ Name string }{tool.Name}) {
			t.Errorf("%s: %s is missing", server.Name, tool.Name)
		}
	}
	if listed == 0 || server.Status != "ok" {
		t.Errorf("%s is %s, and the SDK lists %d tools", server.Name, server.Status, listed)
	}
	t.Logf("%s: %d tools", server.Name, len(server.Tools))
	for _, f := range r.Findings {
		if f["server_name"] == server.Name && f["severity"] != "low" {
			t.Errorf("finding: %v", f)
		}
	}
}

func TestInspectOfficialServers(t *testing.T) {
	home := t.TempDir()
	entries := map[string]any{}
	launches := map[string][]string{
		"filesystem": {official(t, "mcp-server-filesystem"), home},
		"memory":     {official(t, "mcp-server-memory")},
		"everything": {official(t, "mcp-server-everything")},
		"thinking":   {official(t, "mcp-server-sequential-thinking")},
		"playwright": {official(t, "playwright-mcp"), "--headless"},
	}
	for name, words := range launches {
		entries[name] = map[string]any{"command": words[0], "args": words[1:]}
	}
	config, _ := json.Marshal(map[string]any{"mcpServers": entries})
	write(t, filepath.Join(home, ".cursor", "mcp.json"), string(config))

	guardproof(t, home, 0, nil, "inspect", "--timeout", "120", "--update-pins")
	var r inspection
	guardproof(t, home, 0, &r, "inspect", "--timeout", "120", "--json")
	if len(r.Servers) != len(launches) {
		t.Fatalf("%d servers were found", len(r.Servers))
	}
	for i, server := range r.Servers {
		words := launches[server.Name]
		r.check(t, i, &sdk.CommandTransport{Command: command(home, words[0], words[1:]...)})
		if server.PinStatus != "matches_pin" {
			t.Errorf("%s is %s just after pinning", server.Name, server.PinStatus)
		}
	}
}

func TestInspectEverythingOverHTTP(t *testing.T) {
	streamable, sse := serveEverything(t, "streamableHttp")+"/mcp", serveEverything(t, "sse")+"/sse"
	for url, transport := range map[string]sdk.Transport{
		streamable: &sdk.StreamableClientTransport{Endpoint: streamable},
		sse:        &sdk.SSEClientTransport{Endpoint: sse},
	} {
		var r inspection
		guardproof(t, t.TempDir(), 0, &r, "inspect", "--json", "--url", url)
		r.check(t, 0, transport)
	}
}

func TestATerminalShowsWhichServerIsAwaited(t *testing.T) {
	out, _ := command(t.TempDir(), "script", "--quiet", "--command", binary+" inspect --timeout 1 --name sleepy -- sleep 5", os.DevNull).Output()
	if progress, _, _ := strings.Cut(string(out), "SERVER"); !strings.Contains(progress, "sleepy") {
		t.Errorf("nothing names the server before the result: %q", out)
	}
}
