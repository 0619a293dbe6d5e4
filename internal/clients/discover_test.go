package clients

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"guardproof/internal/mcp"
)

// Each sample declares the server s, which runs "run a" with K=v, on line 2.
const (
	launchJSON     = `"s": {"command": "run", "args": ["a"], "env": {"K": "v"}}`
	usualSample    = "{\"mcpServers\": {\n" + launchJSON + "}}"
	bareSample     = "{\n" + launchJSON + "}"
	vscodeSample   = "{\"inputs\": [], \"servers\": { // mine\n" + launchJSON + ",}}"
	settingsSample = "{\"mcp\": {\"servers\": {\n" + launchJSON + "}}}"
	devSample      = `{"customizations": {"vscode": ` + settingsSample + `}}`
	zedSample      = "{\"context_servers\": {\n" + launchJSON + "}}"
	oldZedSample   = "{\"context_servers\": {\n" + `"s": {"command": {"path": "run", "args": ["a"], "env": {"K": "v"}}}}}`
	opencodeEntry  = "\n" + `"s": {"type": "local", "command": ["run", "a"], "environment": {"K": "v"}}`
	opencodeSample = `{"mcp": {` + opencodeEntry + `}}`
	codexSample    = "model = 'm'\n[mcp_servers.s]\ncommand = 'run'\nargs = ['a']\n[mcp_servers.s.env]\nK = 'v'\n"
	continueSample = "mcpServers:\n- name: s\n  command: run\n  args: [a]\n  env: {K: v}\n"
	gooseSample    = "extensions:\n  s: {type: stdio, cmd: run, args: [a], envs: {K: v}, enabled: true}\n  developer: {type: builtin}\n"
	agentSample    = "---\nmcpServers: [github, {s: {command: run, args: [a], env: {K: v}}}]\n---\nYou review: code.\n"
	manifestSample = "{\"name\": \"s\", \"server\":\n" + `{"mcp_config": {"command": "run", "args": ["a"], "env": {"K": "v"}}}}`
)

var sampleLaunch = mcp.Endpoint{Transport: mcp.Stdio, Command: "run", Args: []string{"a"}, Env: map[string]string{"K": "v"}}

// A path is for all systems, or is linux|darwin|windows.
var locations = []struct{ client, path, text string }{
	{"claude-desktop", "APP/Claude/claude_desktop_config.json", usualSample},
	{"claude-desktop", "||~/AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json", usualSample},
	{"claude-desktop", "APP/Claude/Claude Extensions/x/manifest.json", manifestSample},
	{"claude-code", "~/.claude.json", usualSample},
	{"claude-code", "/etc/claude-code/managed-mcp.json|/Library/Application Support/ClaudeCode/managed-mcp.json|/Program Files/ClaudeCode/managed-mcp.json", usualSample},
	{"claude-code", "~/.claude/plugins/cache/m/p/1/.mcp.json", bareSample},
	{"claude-code", "~/.claude/plugins/cache/m/p/1/.claude-plugin/plugin.json", usualSample},
	{"claude-code", "~/.claude/agents/a.md", agentSample},
	{"claude-code", "./.claude/agents/team/a.md", agentSample},
	{"claude-code cursor vscode windsurf copilot", "./.mcp.json", usualSample},
	{"claude-code copilot", "./../.mcp.json", usualSample},
	{"cursor", "~/.cursor/mcp.json", usualSample},
	{"cursor", "~/.cursor/plugins/local/p/mcp.json", usualSample},
	{"cursor", "./.cursor/mcp.json", usualSample},
	{"vscode", "APP/Code/User/mcp.json", vscodeSample},
	{"vscode", "APP/Code - Insiders/User/profiles/p/mcp.json", vscodeSample},
	{"vscode", "~/.vscode-server/data/User/mcp.json", vscodeSample},
	{"vscode", "APP/Code/User/settings.json", settingsSample},
	{"vscode", "./.vscode/mcp.json", vscodeSample},
	{"vscode", "./.vscode/settings.json", strings.Replace(vscodeSample, `"servers"`, `"mcp.servers"`, 1)},
	{"vscode", "./app.code-workspace", `{"settings": ` + settingsSample + `}`},
	{"vscode", "./.devcontainer/devcontainer.json", devSample},
	{"windsurf", "~/.codeium/windsurf/mcp_config.json", usualSample},
	{"windsurf", "~/.codeium/mcp_config.json", usualSample},
	{"windsurf", "~/.config/devin/mcp_config.json", usualSample},
	{"windsurf", "./.devin/mcp_config.local.json", usualSample},
	{"cline", "~/.cline/data/settings/cline_mcp_settings.json", usualSample},
	{"cline", "APP/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json", usualSample},
	{"roo", "APP/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json", usualSample},
	{"roo", "./.roo/mcp.json", usualSample},
	{"gemini", "~/.gemini/settings.json", usualSample},
	{"gemini", "~/.gemini/extensions/e/gemini-extension.json", usualSample},
	{"gemini", "/etc/gemini-cli/settings.json|/Library/Application Support/GeminiCli/settings.json|/ProgramData/gemini-cli/settings.json", usualSample},
	{"gemini", "./.gemini/settings.json", usualSample},
	{"codex", "~/.codex/config.toml", codexSample},
	{"codex", "~/.codex/work.config.toml", codexSample},
	{"codex", "~/.codex/plugins/cache/m/p/1/.mcp.json", usualSample},
	{"codex", "/etc/codex/config.toml|/etc/codex/config.toml|/ProgramData/OpenAI/Codex/config.toml", codexSample},
	{"codex", "./.codex/config.toml", codexSample},
	{"zed", "~/.config/zed/settings.json|~/.config/zed/settings.json|APP/Zed/settings.json", zedSample},
	{"zed", "./.zed/settings.json", oldZedSample},
	{"opencode", "~/.config/opencode/opencode.jsonc", opencodeSample},
	{"opencode", "/etc/opencode/opencode.json|/Library/Application Support/opencode/opencode.json|/ProgramData/opencode/opencode.json", opencodeSample},
	{"opencode", "./opencode.json", `{"mcp": {"timeout": 5, "servers": {` + opencodeEntry + `}}}`},
	{"opencode", "./.opencode/opencode.json", opencodeSample},
	{"continue", "~/.continue/config.yaml", continueSample},
	{"continue", "./.continue/mcpServers/a.YAML", continueSample},
	{"continue", "./.continue/mcpServers/a.json", usualSample},
	{"kiro", "~/.kiro/settings/mcp.json", `{"powers": ` + usualSample + `}`},
	{"kiro", "~/.kiro/powers/installed/p/mcp.json", usualSample},
	{"kiro", "./.kiro/agents/a.json", usualSample},
	{"goose", "~/.config/goose/config.yaml|~/.config/goose/config.yaml|APP/Block/goose/config/config.yaml", gooseSample},
	{"copilot", "~/.copilot/mcp-config.json", usualSample},
	{"copilot", "./.mcp.json", bareSample},
	{"copilot", "./../.github/mcp.json", usualSample},
	{"amazon-q", "~/.aws/amazonq/mcp.json", usualSample},
	{"amazon-q", "~/.aws/amazonq/agents/default.json", usualSample},
	{"amazon-q", "./.amazonq/cli-agents/a.json", usualSample},
}

func TestEveryLocationOnEverySystem(t *testing.T) {
	appData := []string{"~/.config", "~/Library/Application Support", "~/AppData/Roaming"}
	covered := map[string]bool{}
	for i, goos := range []string{"linux", "darwin", "windows"} {
		for _, row := range locations {
			paths := strings.Split(row.path, "|")
			path := strings.Replace(paths[i%len(paths)], "APP", appData[i], 1)
			if path == "" {
				continue
			}
			covered[row.client] = true
			t.Run(goos+" "+row.client, func(t *testing.T) {
				m := newMachine(t, goos)
				named := m.load(path, row.text)
				configs, _ := Discover(m.System)
				if len(configs) != 1 {
					t.Fatalf("%s: found %+v", path, configs)
				}
				for config, project := range map[*Config]bool{&configs[0]: path[0] == '.', &named: false} {
					if config.Err != nil || len(config.Servers) != 1 || strings.Join(config.Clients, " ") != row.client {
						t.Fatalf("%s: got %+v", path, config)
					}
					s := config.Servers[0]
					if s.Name != "s" || s.Line != 2 || s.Path != m.path(path) || s.Project != project || s.Off != "" || s.Err != nil ||
						!slices.Equal(s.Clients, config.Clients) || !reflect.DeepEqual(s.Declared, sampleLaunch) {
						t.Errorf("%s: got %+v", path, s)
					}
				}
			})
		}
	}
	for _, client := range All() {
		if !covered[client.ID] {
			t.Errorf("%s has no location above, or is not found by its ID", client.ID)
		}
	}
}

func TestVariablesMoveConfigs(t *testing.T) {
	for _, c := range [][4]string{
		{"CLAUDE_CONFIG_DIR", "/x", "/x/.claude.json", usualSample},
		{"CLINE_DATA_DIR", "/x", "/x/settings/cline_mcp_settings.json", usualSample},
		{"CLINE_MCP_SETTINGS_PATH", "/x.json", "/x.json", usualSample},
		{"GEMINI_CLI_HOME", "/x", "/x/.gemini/settings.json", usualSample},
		{"CODEX_HOME", "/x", "/x/config.toml", codexSample},
		{"COPILOT_HOME", "/x", "/x/mcp-config.json", usualSample},
		{"XDG_CONFIG_HOME", "/x", "/x/opencode/opencode.json", opencodeSample},
		{"OPENCODE_CONFIG", "/x.json", "/x.json", opencodeSample},
		{"OPENCODE_CONFIG_DIR", "/x", "/x/opencode.json", opencodeSample},
		{"AppData", "/x", "/x/Code/User/mcp.json", vscodeSample},
	} {
		m := newMachine(t, "windows")
		m.Environ = []string{c[0] + "=" + m.path(c[1])}
		if path := m.write(c[2], c[3]); m.servers()["s"].Path != path {
			t.Errorf("%s was not followed", c[0])
		}
	}
}

func TestWhatIsLeftOutAndWhatIsReported(t *testing.T) {
	m := newMachine(t, "linux")
	m.write("~/.claude.json", `{"theme": "dark", "projects": {"/a": {"mcpServers": {}}}}`)
	m.write("~/.gemini/settings.json", `{"mcpServers": null}`)
	m.write("~/.codeium/mcp_config.json", "")
	m.write("~/.claude/agents/a.md", "---\ndescription: not: yaml\n---\n")
	m.write("./../../.mcp.json", usualSample) // above the repository
	m.write("~/.cursor/mcp.json", vscodeSample)
	m.write("~/.codex/config.toml", "a = 1\nb = ")
	m.write("./.roo/mcp.json/inside", "")
	configs, searched := Discover(m.System)
	if len(configs) != 3 {
		t.Fatalf("found %+v", configs)
	}
	for i, want := range []string{"looked for the keys mcpServers", "line 2", "is a folder"} {
		wantError(t, configs[i].Err, want)
	}
	if !slices.Contains(searched, m.path("./.vscode/mcp.json")) {
		t.Errorf("searched only %q", searched)
	}
}

func TestHomeAsWorkingDirectoryIsNoProject(t *testing.T) {
	m := newMachine(t, "linux")
	m.WorkDir = m.Home
	m.write("~/.cursor/mcp.json", usualSample)
	if configs, _ := Discover(m.System); len(configs) != 1 || len(configs[0].Servers) != 1 || configs[0].Servers[0].Project {
		t.Errorf("found %+v", configs)
	}
}

func TestClaudeCodeFolders(t *testing.T) {
	m := newMachine(t, "linux")
	m.write("~/.claude.json", fmt.Sprintf(`{"projects": {%q: %s, %q: {"mcpServers": {"gone": {"command": "x"}}}}}`,
		m.path("/work"), usualSample, m.path("/gone")))
	servers := m.servers()
	s := servers["s"]
	resolved, err := s.Resolve(t.Context(), m.System)
	if err != nil || s.Project || s.Off != "" || s.Scope != m.path("/work") || resolved.Endpoint.Dir != s.Scope {
		t.Errorf("got %+v in %q, %v", s, resolved.Endpoint.Dir, err)
	}
	if servers["gone"].Off == "" {
		t.Error("the server of a deleted folder is on")
	}
}

func TestOffSwitches(t *testing.T) {
	const plugin = "~/.claude/plugins/cache/m/p/1/"
	const pluginOff = `{"enabledPlugins": {"p@m": false}}`
	disabled := oneServer(`{"command": "x", "disabled": true}`)
	for name, c := range map[string]struct {
		off   bool
		files []string
	}{
		"disabled":                      {true, []string{"~/.kiro/settings/mcp.json", disabled}},
		"a switch the client lacks":     {false, []string{"~/.cursor/mcp.json", disabled}},
		"off for one of five clients":   {false, []string{"./.mcp.json", disabled}},
		"enabled":                       {true, []string{"~/.codex/config.toml", "[mcp_servers.s]\ncommand = 'x'\nenabled = false"}},
		"only a switch":                 {true, []string{"./opencode.json", `{"mcp": {"s": {"enabled": false}}}`}},
		"a switch in another case":      {false, []string{"~/.kiro/settings/mcp.json", oneServer(`{"command": "x", "Disabled": true}`)}},
		"excluded":                      {true, []string{"~/.gemini/settings.json", `{"mcp": {"excluded": ["s"]},` + usualSample[1:]}},
		"not allowed":                   {true, []string{"~/.gemini/settings.json", `{"mcp": {"allowed": ["t"]},` + usualSample[1:]}},
		"allowed":                       {false, []string{"~/.gemini/settings.json", `{"mcp": {"allowed": ["s"]},` + usualSample[1:]}},
		"enablement":                    {true, []string{"~/.gemini/settings.json", usualSample, "~/.gemini/mcp-server-enablement.json", `{"s": {"enabled": false}}`}},
		"a project excludes the user":   {false, []string{"~/.gemini/settings.json", usualSample, "./.gemini/settings.json", `{"mcp": {"excluded": ["s"], "allowed": ["t"]}}`}},
		"a project rejects the user":    {false, []string{"~/.claude.json", usualSample, "./.claude/settings.json", `{"disabledMcpjsonServers": ["s"]}`}},
		"off for this folder":           {true, []string{"~/.claude.json", `{"projects": {HERE: {"disabledMcpServers": ["s"]}},` + usualSample[1:]}},
		"plugin":                        {true, []string{plugin + ".mcp.json", usualSample, "~/.claude/settings.json", pluginOff}},
		"a project switches plugin off": {false, []string{plugin + ".mcp.json", usualSample, "./.claude/settings.json", pluginOff}},
		"a project switches plugin on":  {false, []string{plugin + ".mcp.json", usualSample, "~/.claude/settings.json", pluginOff, "./.claude/settings.json", `{"enabledPlugins": {"p@m": true}}`}},
		"old plugin version":            {true, []string{plugin + ".mcp.json", usualSample, plugin + ".orphaned_at", "1"}},
		"extension":                     {true, []string{"~/.config/Claude/Claude Extensions/x/manifest.json", manifestSample, "~/.config/Claude/Claude Extensions Settings/x.json", `{"isEnabled": false}`}},
	} {
		m := newMachine(t, "linux")
		for file := range slices.Chunk(c.files, 2) {
			m.write(file[0], strings.ReplaceAll(file[1], "HERE", fmt.Sprintf("%q", m.WorkDir)))
		}
		if s, ok := m.servers()["s"]; !ok || (s.Off != "") != c.off || c.off && s.Err != nil {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestPluginManifestNamesOtherFiles(t *testing.T) {
	m := newMachine(t, "linux")
	const root = "~/.claude/plugins/cache/m/p/1"
	m.write(root+"/.claude-plugin/plugin.json", `{"mcpServers": ["./more.json", "./.mcp.json"]}`)
	m.write(root+"/.mcp.json", `{"t": {"command": "x"}}`)
	got, err := m.resolve(root+"/more.json", oneServer(`{"command": "${CLAUDE_PLUGIN_ROOT}/run"}`))
	if err != nil || got.Endpoint.Command != m.path(root)+"/run" || len(got.Expanded) > 0 {
		t.Errorf("got %+v, %v", got, err)
	}
	m.write(root+"/.claude-plugin/plugin.json", `{"mcpServers": "./server.mcpb"}`)
	configs, _ := Discover(m.System)
	wantError(t, configs[0].Err, "was not read")
}
