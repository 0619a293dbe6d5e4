package clients

import (
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/tree"
)

// geminiHTTPURL is the older key for a Streamable HTTP server. It wins over
// both "url" and "type".
const geminiHTTPURL = "httpUrl"

func gemini() *Client {
	return &Client{
		ID: "gemini", Name: "Gemini CLI",
		sources: geminiSources,
		keys:    []string{"mcpServers"},
		entry: entryShape{
			url:           []string{geminiHTTPURL, "url"},
			cwd:           true,
			enabledTools:  "includeTools",
			disabledTools: "excludeTools",
			approvesAll:   func(entry *tree.Node) bool { return entry.Exact("trust").IsBool(true) },
		},
		switchedOff: geminiOff,
		variables:   []syntax{bracedEnv, unbracedEnv, percentEnv, unsetInEnv},
		passesOn:    geminiPassesOn,
	}
}

func geminiDir(sys System) string {
	return filepath.Join(sys.pathFrom("GEMINI_CLI_HOME", sys.Home), ".gemini")
}

// geminiSettings are the user's settings and the system's.
func geminiSettings(sys System) []string {
	managed := sys.managed("/etc/gemini-cli", "/Library/Application Support/GeminiCli", "ProgramData/gemini-cli")
	return []string{
		filepath.Join(geminiDir(sys), "settings.json"),
		sys.pathFrom("GEMINI_CLI_SYSTEM_SETTINGS_PATH", filepath.Join(managed, "settings.json")),
	}
}

func geminiSources(s *search) []source {
	sources := []source{projectFile(s.WorkDir, ".gemini/settings.json").amongSettings()}
	for _, path := range geminiSettings(s.System) {
		sources = append(sources, fileAt(path).amongSettings())
	}
	for _, manifest := range s.find(geminiDir(s.System), "extensions/*/gemini-extension.json") {
		src := fileAt(manifest).amongSettings()
		src.place.folders = map[string]string{
			"extensionPath": src.dir, "workspacePath": s.WorkDir, "/": s.separator(), "pathSeparator": s.separator(),
		}
		sources = append(sources, src)
	}
	return sources
}

func geminiOff(s *search, server *Server) string {
	enablement := filepath.Join(geminiDir(s.System), "mcp-server-enablement.json")
	if s.setting(enablement, strings.ToLower(server.Name), "enabled").IsBool(false) {
		return "switched off in mcp-server-enablement.json"
	}
	settings := geminiSettings(s.System)
	project := filepath.Join(s.WorkDir, ".gemini/settings.json")
	if server.Path == project { // a project's lists never hide the user's own servers
		settings = append(settings, project)
	}
	for _, path := range settings {
		if s.listed(server.Name, path, "mcp", "excluded") {
			return "listed in mcp.excluded"
		}
	}
	restricts := func(path string) bool { return len(s.names(path, "mcp", "allowed")) > 0 }
	allows := func(path string) bool { return s.listed(server.Name, path, "mcp", "allowed") }
	if slices.ContainsFunc(settings, restricts) && !slices.ContainsFunc(append(settings, project), allows) {
		return "not listed in mcp.allowed"
	}
	return ""
}

// geminiPassesOn withholds variables that are named like secrets.
func geminiPassesOn(name string) bool {
	return !slices.ContainsFunc([]string{"TOKEN", "SECRET", "PASSWORD", "KEY", "AUTH", "CREDENTIAL"}, func(word string) bool {
		return strings.Contains(strings.ToUpper(name), word)
	})
}

// unbracedEnv is $VAR. An unset variable stays as written.
func unbracedEnv(l *launch, text string) (string, int) {
	name := leadingName(text[1:])
	if text[0] != '$' || name == "" {
		return "", 0
	}
	return l.envIfSet(name, 1+len(name))
}

// percentEnv is %VAR%, on Windows. An unset variable stays as written.
func percentEnv(l *launch, text string) (string, int) {
	name, width := enclosed(text, "%", "%")
	if !l.sys.windows() || name == "" || leadingName(name) != name {
		return "", 0
	}
	return l.envIfSet(name, width)
}

// unsetInEnv empties, under "env" only, a variable that the others left as written.
func unsetInEnv(l *launch, text string) (string, int) {
	if !l.inEnv || text[0] != '$' {
		return "", 0
	}
	if name := leadingName(text[1:]); name != "" {
		return "", 1 + len(name)
	}
	if name, width := enclosed(text, "${", "}"); name != "" && leadingName(name) == name {
		return "", width
	}
	return "", 0
}

// envIfSet is for marks that literal text holds too, as in "pa$word". What
// follows one may be part of a secret, so it is not reported as an unset name.
func (l *launch) envIfSet(name string, width int) (string, int) {
	if _, set := l.sys.lookupEnv(name); !set {
		return "", 0
	}
	value, _ := l.env(name)
	return value, width
}
