package clients

import (
	"path/filepath"

	"guardproof/internal/mcp"
)

func cline() *Client {
	const file = "cline_mcp_settings.json"
	return &Client{
		ID: "cline", Name: "Cline",
		sources: func(s *search) []source {
			data := s.pathFrom("CLINE_DATA_DIR", s.inHome(".cline/data"))
			path := s.pathFrom("CLINE_MCP_SETTINGS_PATH", filepath.Join(data, "settings", file))
			sources := []source{fileAt(path).startingIn(s.Home)}
			for _, dir := range vscodeUserDirs(s.System) {
				sources = append(sources, userFile(dir, "globalStorage/saoudrizwan.claude-dev/settings/"+file).startingIn(s.Home))
			}
			return sources
		},
		fileNames: []string{file},
		keys:      []string{"mcpServers"},
		entry: entryShape{
			transport:    []string{"type", "transportType", "transport.type"},
			untyped:      mcp.SSE,
			cwd:          true,
			disabled:     "disabled",
			autoApproved: "autoApprove",
		},
		variables: []syntax{prefixedEnv},
		passesOn:  basicVariable,
	}
}
