package clients

func kiro() *Client {
	return &Client{
		ID: "kiro", Name: "Kiro",
		sources: func(s *search) []source {
			return []source{
				userFile(s.Home, ".kiro/settings/mcp.json"),
				userFile(s.Home, ".kiro/agents/*.json").amongSettings(),
				userFile(s.Home, ".kiro/powers/installed/*/mcp.json"),
				projectFile(s.WorkDir, ".kiro/settings/mcp.json"),
				projectFile(s.WorkDir, ".kiro/agents/*.json").amongSettings(),
			}
		},
		keys:      []string{"mcpServers", "powers.mcpServers"},
		entry:     entryShape{disabled: "disabled", disabledTools: "disabledTools", autoApproved: "autoApprove"},
		variables: []syntax{prefixedEnv, bracedEnv},
	}
}
