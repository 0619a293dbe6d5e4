package clients

import (
	"path/filepath"
	"strings"
)

func continueDev() *Client {
	return &Client{
		ID: "continue", Name: "Continue",
		sources: func(s *search) []source {
			sources := []source{userFile(s.Home, ".continue/config.yaml").amongSettings()}
			for _, extension := range []string{"yaml", "yml", "json"} {
				pattern := ".continue/mcpServers/*." + extension
				sources = append(sources, userFile(s.Home, pattern), projectFile(s.WorkDir, pattern))
			}
			return sources
		},
		fileNames: []string{".continue/config.yaml"},
		keys:      []string{"mcpServers"},
		entry:     entryShape{headers: []string{"requestOptions.headers", "headers"}, cwd: true, elsewhere: "uses"},
		variables: []syntax{continueSecrets},
	}
}

// continueSecrets is ${{ secrets.X }}, from a .env file or the environment, and
// ${{ inputs.X }}, which only Continue can fill.
func continueSecrets(l *launch, text string) (string, int) {
	inner, width := enclosed(text, "${{", "}}")
	reference := strings.TrimSpace(inner)
	switch kind, name, _ := strings.Cut(reference, "."); kind {
	case "secrets":
		for _, dir := range []string{l.place.workspace, filepath.Join(l.place.workspace, ".continue"), l.sys.inHome(".continue")} {
			if values, _ := readDotenv(filepath.Join(dir, ".env")); values[name] != "" {
				return l.supplied(reference, values[name]), width
			}
		}
		if value, _ := l.sys.lookupEnv(name); value != "" {
			return l.supplied(reference, value), width
		}
	case "inputs":
	default:
		return "", 0
	}
	l.needs(reference)
	return "", width
}
