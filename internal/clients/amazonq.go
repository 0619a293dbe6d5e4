package clients

func amazonQ() *Client {
	return &Client{
		ID: "amazon-q", Name: "Amazon Q",
		sources: func(s *search) []source {
			return []source{
				userFile(s.Home, ".aws/amazonq/mcp.json"),
				userFile(s.Home, ".aws/amazonq/cli-agents/*.json").amongSettings(),
				userFile(s.Home, ".aws/amazonq/agents/default.json").amongSettings(),
				projectFile(s.WorkDir, ".amazonq/mcp.json"),
				projectFile(s.WorkDir, ".amazonq/cli-agents/*.json").amongSettings(),
			}
		},
		fileNames: []string{"amazonq/mcp.json", "amazonq/*agents/*.json"},
		keys:      []string{"mcpServers"},
		entry:     entryShape{disabled: "disabled"},
		variables: []syntax{prefixedEnv},
	}
}
