package clients

import (
	"path/filepath"

	"guardproof/internal/tree"
)

func vscode() *Client {
	return &Client{
		ID: "vscode", Name: "VS Code",
		sources: vscodeSources,
		keys:    []string{"servers"},
		entry: entryShape{
			cwd:         true,
			extras:      []string{envFile},
			approvesAll: func(entry *tree.Node) bool { return entry.Exact("sandboxEnabled").IsBool(true) },
		},
		variables: []syntax{editorVariables, prefixedEnv},
		finish:    (*launch).readEnvFile,
	}
}

// vscodeUserDirs are the settings folders of each edition, local and remote.
func vscodeUserDirs(sys System) []string {
	return []string{
		filepath.Join(sys.appData(), "Code/User"),
		filepath.Join(sys.appData(), "Code - Insiders/User"),
		sys.inHome(".vscode-server/data/User"),
	}
}

func vscodeSources(s *search) []source {
	var sources []source
	for _, dir := range vscodeUserDirs(s.System) {
		sources = append(sources,
			userFile(dir, "mcp.json").startingIn(s.Home),
			userFile(dir, "profiles/*/mcp.json").startingIn(s.Home),
			userFile(dir, "settings.json").amongSettings("mcp.servers").startingIn(s.Home),
		)
	}
	const inContainer = "customizations.vscode.mcp.servers"
	shared := projectFile(s.WorkDir, ".mcp.json")
	shared.keys = []string{"mcpServers", "servers"}
	return append(sources,
		projectFile(s.WorkDir, ".vscode/mcp.json"),
		shared,
		projectFile(s.WorkDir, ".vscode/settings.json").amongSettings("mcp.servers"),
		projectFile(s.WorkDir, "*.code-workspace").amongSettings("settings.mcp.servers", "mcp.servers"),
		projectFile(s.WorkDir, ".devcontainer.json").amongSettings(inContainer),
		projectFile(s.WorkDir, ".devcontainer/devcontainer.json").amongSettings(inContainer),
		projectFile(s.WorkDir, ".devcontainer/*/devcontainer.json").amongSettings(inContainer),
	)
}
