package clients

func windsurf() *Client {
	return &Client{
		ID: "windsurf", Name: "Windsurf (Devin Desktop)",
		sources: func(s *search) []source {
			return []source{
				userFile(s.Home, ".codeium/windsurf/mcp_config.json").startingIn(s.Home),
				userFile(s.Home, ".codeium/mcp_config.json").startingIn(s.Home),
				userFile(s.Home, ".config/devin/mcp_config.json").startingIn(s.Home),
				projectFile(s.WorkDir, ".devin/mcp_config.json"),
				projectFile(s.WorkDir, ".devin/mcp_config.local.json"),
				projectFile(s.WorkDir, ".mcp.json"),
			}
		},
		fileNames: []string{"windsurf/mcp_config.json", ".codeium/mcp_config.json", "devin/mcp_config.json"},
		keys:      []string{"mcpServers"},
		entry:     entryShape{url: []string{"serverUrl", "url"}, disabled: "disabled", disabledTools: "disabledTools"},
		variables: []syntax{prefixedEnv, fileContents},
	}
}

// fileContents is ${file:path}.
func fileContents(l *launch, text string) (string, int) {
	if path, width := enclosed(text, "${file:", "}"); width > 0 {
		return l.file(path), width
	}
	return "", 0
}
