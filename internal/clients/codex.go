package clients

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"guardproof/internal/tree"
)

const (
	codexEnvVars     = "env_vars"
	codexEnvHeaders  = "env_http_headers"
	codexBearerToken = "bearer_token_env_var"
)

func codex() *Client {
	return &Client{
		ID: "codex", Name: "Codex",
		sources: codexSources,
		keys:    []string{"mcp_servers"},
		ownKey:  "mcp_servers",
		entry: entryShape{
			headers:       []string{"http_headers", "headers"}, // plugins use the second
			cwd:           true,
			extras:        []string{codexEnvVars, codexEnvHeaders, codexBearerToken},
			enabled:       "enabled",
			enabledTools:  "enabled_tools",
			disabledTools: "disabled_tools",
			approvesAll: func(entry *tree.Node) bool {
				return slices.Contains(entry.Exact("default_tools_approval_mode").Strings(), "approve")
			},
		},
		passesOn: func(name string) bool {
			return basicVariable(name) || slices.Contains([]string{"LANG", "LC_ALL", "TMPDIR", "TMP", "TZ", "PROGRAMDATA"}, name)
		},
		finish: (*launch).applyCodexVariables,
	}
}

func codexDir(sys System) string { return sys.pathFrom("CODEX_HOME", sys.inHome(".codex")) }

func codexManagedDir(sys System) string {
	return sys.managed("/etc/codex", "/etc/codex", "ProgramData/OpenAI/Codex")
}

func codexSources(s *search) []source {
	home, managed := codexDir(s.System), codexManagedDir(s.System)
	sources := []source{
		userFile(home, "config.toml").amongSettings(),
		userFile(home, "*.config.toml").amongSettings(),
		userFile(managed, "config.toml").amongSettings(),
		userFile(managed, "managed_config.toml").amongSettings(),
	}
	for _, root := range s.find(home, "plugins/cache/*/*/*") {
		like := source{place: place{startIn: root, folders: map[string]string{"PLUGIN_ROOT": root, "CLAUDE_PLUGIN_ROOT": root}}}
		if s.setting(filepath.Join(home, "config.toml"), "plugins", pluginID(root), "enabled").IsBool(false) {
			like.off = "its plugin is switched off in config.toml"
		}
		sources = append(sources, pluginSources(s, root, ".codex-plugin/plugin.json", like)...)
	}
	for _, dir := range s.repository() {
		sources = append(sources, projectFile(dir, ".codex/config.toml").amongSettings())
	}
	return sources
}

// applyCodexVariables supplies the variables that an entry names, since Codex
// has no syntax for them inside a value.
func (l *launch) applyCodexVariables() error {
	if l.local() {
		names, err := l.extra(codexEnvVars, tree.List)
		for _, item := range names.Items {
			name := cmp.Or(item.Exact("name"), item).Text
			if value, set := l.env(name); set {
				l.defaultEnv(name, value)
			}
		}
		return err
	}
	headers, err := l.extra(codexEnvHeaders, tree.Map)
	for _, m := range headers.Members {
		// A secret is sometimes pasted where its variable's name belongs, so
		// neither here nor below is an unset name reported.
		if value, _ := l.envIfSet(m.Value.Text, 0); value != "" {
			l.setHeader(m.Key, value)
		}
	}
	if name := l.server.Extras[codexBearerToken]; name != "" {
		token, _ := l.envIfSet(name, 0)
		if token == "" {
			return errors.New("the variable that its bearer_token_env_var names is not set")
		}
		l.setHeader("Authorization", "Bearer "+token)
	}
	return err
}
