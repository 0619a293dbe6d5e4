package clients

func roo() *Client {
	const file = "rooveterinaryinc.roo-cline/settings/mcp_settings.json"
	return &Client{
		ID: "roo", Name: "Roo Code",
		sources: func(s *search) []source {
			sources := []source{projectFile(s.WorkDir, ".roo/mcp.json")}
			for _, dir := range vscodeUserDirs(s.System) {
				sources = append(sources, userFile(dir, "globalStorage/"+file))
			}
			return sources
		},
		fileNames: []string{file},
		keys:      []string{"mcpServers"},
		entry:     entryShape{cwd: true, disabled: "disabled", disabledTools: "disabledTools", autoApproved: "alwaysAllow"},
		variables: []syntax{editorVariables, prefixedEnv},
		passesOn:  basicVariable,
	}
}
