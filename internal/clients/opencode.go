package clients

import (
	"path/filepath"
)

func opencode() *Client {
	return &Client{
		ID: "opencode", Name: "opencode",
		sources:   opencodeSources,
		keys:      []string{"mcp.servers", "mcp"},
		entry:     entryShape{env: []string{"environment"}, cwd: true, enabled: "enabled", disabled: "disabled"},
		variables: []syntax{opencodeVariables},
	}
}

func opencodeSources(s *search) []source {
	dirs := []string{
		filepath.Join(s.xdgConfig(), "opencode"),
		s.managed("/etc/opencode", "/Library/Application Support/opencode", "ProgramData/opencode"),
	}
	if dir := s.pathFrom("OPENCODE_CONFIG_DIR", ""); dir != "" {
		dirs = append(dirs, dir)
	}
	var sources []source
	if path := s.pathFrom("OPENCODE_CONFIG", ""); path != "" {
		sources = append(sources, fileAt(path).amongSettings())
	}
	for _, name := range []string{"opencode.json", "opencode.jsonc"} {
		for _, dir := range dirs {
			sources = append(sources, userFile(dir, name).amongSettings())
		}
		for _, dir := range s.repository() {
			sources = append(sources, projectFile(dir, ".opencode/"+name).amongSettings(), projectFile(dir, name).amongSettings())
		}
	}
	return sources
}

// opencodeVariables are {env:VAR}, which is empty when unset, and {file:path}.
func opencodeVariables(l *launch, text string) (string, int) {
	if name, width := enclosed(text, "{env:", "}"); width > 0 {
		value, _ := l.env(name)
		return value, width
	}
	if path, width := enclosed(text, "{file:", "}"); width > 0 {
		return l.file(path), width
	}
	return "", 0
}
