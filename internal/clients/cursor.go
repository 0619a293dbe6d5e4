package clients

import (
	"path/filepath"
)

func cursor() *Client {
	return &Client{
		ID: "cursor", Name: "Cursor",
		sources:   cursorSources,
		keys:      []string{"mcpServers"},
		entry:     entryShape{extras: []string{envFile}},
		variables: []syntax{editorVariables, prefixedEnv},
		finish:    (*launch).readEnvFile,
	}
}

func cursorSources(s *search) []source {
	sources := []source{
		userFile(s.Home, ".cursor/mcp.json").startingIn(s.Home),
		projectFile(s.WorkDir, ".cursor/mcp.json"),
		projectFile(s.WorkDir, ".mcp.json"),
	}
	for _, pattern := range []string{"local/*", "cache/*/*/*"} {
		for _, root := range s.find(s.inHome(".cursor/plugins"), pattern) {
			like := source{place: place{startIn: root, folders: map[string]string{"CURSOR_PLUGIN_ROOT": root, "CLAUDE_PLUGIN_ROOT": root}}}
			sources = append(sources, pluginSources(s, root, ".cursor-plugin/plugin.json", like)...)
			if like.dir, like.pattern = root, "mcp.json"; exists(filepath.Join(root, like.pattern)) {
				sources = append(sources, like.orBare())
			}
		}
	}
	return sources
}
