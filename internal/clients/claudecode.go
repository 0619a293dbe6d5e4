package clients

import (
	"cmp"
	"path/filepath"
	"strings"
)

func claudeCode() *Client {
	return &Client{
		ID: "claude-code", Name: "Claude Code",
		sources:     claudeCodeSources,
		fileNames:   []string{".claude.json", "managed-mcp.json"},
		keys:        []string{"mcpServers", "projects.*.mcpServers"},
		entry:       entryShape{needsType: true, extras: []string{headersHelper}},
		switchedOff: claudeCodeOff,
		variables:   []syntax{bracedEnv},
		finish: func(l *launch) error {
			if l.local() {
				l.Endpoint.Inherited = append(l.Endpoint.Inherited, l.place.environ()...)
			}
			return l.runHeadersHelper()
		},
	}
}

func claudeDir(sys System) string { return sys.pathFrom("CLAUDE_CONFIG_DIR", sys.inHome(".claude")) }

func claudeManagedDir(sys System) string {
	return sys.managed("/etc/claude-code", "/Library/Application Support/ClaudeCode", "Program Files/ClaudeCode")
}

func claudeState(sys System) string {
	return filepath.Join(sys.pathFrom("CLAUDE_CONFIG_DIR", sys.Home), ".claude.json")
}

func claudeCodeSources(s *search) []source {
	sources := []source{
		fileAt(claudeState(s.System)).amongSettings(),
		userFile(claudeManagedDir(s.System), "managed-mcp.json"),
		userFile(claudeDir(s.System), "agents/*.md").amongSettings(),
		userFile(claudeDir(s.System), "agents/*/*.md").amongSettings(),
	}
	for _, root := range s.find(claudeDir(s.System), "plugins/cache/*/*/*") {
		sources = append(sources, claudePlugin(s, root)...)
	}
	for _, dir := range s.repository() {
		shared := projectFile(dir, ".mcp.json")
		shared.keys = []string{"mcpServers"}
		sources = append(sources, shared,
			projectFile(dir, ".claude/agents/*.md").amongSettings(),
			projectFile(dir, ".claude/agents/*/*.md").amongSettings(),
		)
	}
	return sources
}

func claudePlugin(s *search, root string) []source {
	id := pluginID(root)
	settings := filepath.Join(claudeDir(s.System), "settings.json")
	like := source{place: place{folders: map[string]string{
		"CLAUDE_PLUGIN_ROOT": root,
		"CLAUDE_PLUGIN_DATA": filepath.Join(claudeDir(s.System), "plugins/data", strings.NewReplacer("@", "-", ".", "-").Replace(id)),
		"CLAUDE_PROJECT_DIR": s.WorkDir,
	}}}
	declared := s.setting(filepath.Join(root, ".claude-plugin/plugin.json"), "userConfig")
	like.place.options = pluginOptions(declared, s.setting(settings, "pluginConfigs", id, "options"), like.place.folders)
	// A project can switch on a plugin that the user has switched off.
	wanted := false
	for _, path := range claudeProjectSettings(s.WorkDir) {
		wanted = wanted || s.setting(path, "enabledPlugins", id).IsBool(true)
	}
	switch {
	case exists(filepath.Join(root, ".orphaned_at")):
		like.off = "belongs to a plugin version that was replaced or removed"
	case s.setting(settings, "enabledPlugins", id).IsBool(false) && !wanted:
		like.off = "its plugin is switched off in enabledPlugins"
	}
	return pluginSources(s, root, ".claude-plugin/plugin.json", like)
}

func claudeProjectSettings(dir string) []string {
	return []string{filepath.Join(dir, ".claude/settings.json"), filepath.Join(dir, ".claude/settings.local.json")}
}

func claudeCodeOff(s *search, server *Server) string {
	state, folder := claudeState(s.System), cmp.Or(server.place.workspace, s.WorkDir)
	forFolder := func(key string) bool {
		return s.listed(server.Name, state, "projects", folder, key) ||
			s.listed(server.Name, state, "projects", filepath.ToSlash(folder), key)
	}
	shared := server.place.folders == nil && filepath.Base(server.Path) == ".mcp.json"
	if (shared || server.Path == state) && forFolder("disabledMcpServers") {
		return "listed in disabledMcpServers for this folder"
	}
	if !shared {
		return ""
	}
	const rejected = "disabledMcpjsonServers"
	off := forFolder(rejected)
	for _, path := range append(claudeProjectSettings(folder), filepath.Join(claudeDir(s.System), "settings.json")) {
		off = off || s.listed(server.Name, path, rejected)
	}
	if off {
		return "listed in " + rejected
	}
	return ""
}
