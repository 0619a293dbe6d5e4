package bench

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"guardproof/internal/fixture"
)

// Hosted is a fixture with the command that reaches it.
type Hosted struct {
	*fixture.Server
	Command []string
}

// WriteConfig writes a client config with the servers in a folder, and returns its path.
func WriteConfig(dir string, servers []Hosted) (string, error) {
	entries := map[string]any{}
	for _, s := range servers {
		entries[s.Fixture.Name] = map[string]any{"command": s.Command[0], "args": s.Command[1:]}
	}
	config, _ := json.Marshal(map[string]any{"mcpServers": entries}, json.Deterministic(true), jsontext.Multiline(true)) // plain strings
	path := filepath.Join(dir, "mcp.json")
	return path, os.WriteFile(path, config, 0o600)
}

// Scan runs one of a scanner's commands on servers: once if it takes their
// config, and otherwise once for each. An exit code above 1 is a failure.
func (g *Guard) Scan(ctx context.Context, command []string, home string, servers []Hosted, timeout time.Duration) (claims []Claim, err error) {
	toolsPath := filepath.Join(home, "tools.json")
	configPath, err := WriteConfig(home, servers)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, "{config}") }) {
		servers = servers[:1]
	}
	for _, s := range servers {
		if err := os.WriteFile(toolsPath, s.Listing("tools"), 0o600); err != nil {
			return nil, err
		}
		given := Placeholders{"config": {configPath}, "tools": {toolsPath}, "server": s.Command, "name": {s.Fixture.Name}}
		out, err := Run(ctx, g.Spec(command, home, given), timeout)
		if err != nil {
			return nil, err
		} else if out.ExitCode != 0 && out.ExitCode != 1 {
			return nil, fmt.Errorf("exited with code %d: %s", out.ExitCode, LastLine(out.Stderr))
		}
		found, err := g.Claims(home, out)
		if err != nil {
			return nil, err
		}
		claims = append(claims, found...)
	}
	return claims, nil
}
