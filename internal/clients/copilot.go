package clients

func copilot() *Client {
	return &Client{
		ID: "copilot", Name: "Copilot CLI",
		sources: func(s *search) []source {
			sources := []source{userFile(copilotDir(s.System), "mcp-config.json")}
			for _, dir := range s.repository() {
				sources = append(sources, projectFile(dir, ".mcp.json").orBare(), projectFile(dir, ".github/mcp.json").orBare())
			}
			return sources
		},
		fileNames: []string{".copilot/mcp-config.json"},
		keys:      []string{"mcpServers"},
		entry:     entryShape{cwd: true, enabledTools: "tools"},
		variables: []syntax{bracedEnv},
		passesOn:  func(name string) bool { return name == "PATH" },
	}
}

func copilotDir(sys System) string { return sys.pathFrom("COPILOT_HOME", sys.inHome(".copilot")) }
