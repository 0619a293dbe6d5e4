package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkInspectSlowServers inspects 20 servers that each take a second to start.
func BenchmarkInspectSlowServers(b *testing.B) {
	var entries []string
	for i := range 20 {
		entries = append(entries, fmt.Sprintf(`"s%d": {"command": "mock-server", "args": ["-delay", "1s"]}`, i))
	}
	config := filepath.Join(b.TempDir(), "mcp.json")
	if err := os.WriteFile(config, []byte(`{"mcpServers": {`+strings.Join(entries, ",")+"}}"), 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		out, err := exec.Command("guardproof", "inspect", config).CombinedOutput()
		if err != nil || !bytes.Contains(out, []byte("in 20 servers")) {
			b.Fatalf("%v\n%s", err, out)
		}
	}
}
