package mcp

import "testing"

func TestDefaultName(t *testing.T) {
	for want, words := range map[string][]string{
		"@scope/server": {"npx", "-y", "@scope/server@1.2.3"},
		"notes":         {"node", "notes/dist/index.js"},
		"weather":       {"uv", "--directory", "/srv/weather", "run", "main.py"},
		"tickets":       {"java", "-jar", "tickets.jar"},
		"sh":            {"sh", "-c", "KEY=a/b server"},
	} {
		if got := (Endpoint{Command: words[0], Args: words[1:]}).DefaultName(); got != want {
			t.Errorf("%q is called %q, want %q", words, got, want)
		}
	}
}
