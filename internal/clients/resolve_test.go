package clients

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestEachClientExpandsItsOwnVariables(t *testing.T) {
	const written = "${A} $A %A% ${env:A} {env:A} ${NO:-d} ${NO} ${env:NO} ${workspaceFolderBasename} ${{ secrets.A }}"
	usual := oneServer(`{"command": "x", "args": ["` + written + `"]}`)
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(written) }
	braced, prefixed := []string{"${A}", "a", "${NO:-d}", "d"}, []string{"${env:A}", "a", "${env:NO}", ""}
	editor := append([]string{"${workspaceFolderBasename}", "app"}, prefixed...)
	for _, c := range [][4]string{
		{"linux", "~/.config/Claude/claude_desktop_config.json", usual, written},
		{"linux", "~/.claude.json", usual, replaced(braced...)},
		{"linux", "~/.cursor/mcp.json", usual, replaced(editor...)},
		{"linux", "~/.codeium/mcp_config.json", usual, replaced(prefixed...)},
		{"linux", "./.mcp.json", usual, replaced(slices.Concat(braced, editor)...)},
		{"linux", "~/.gemini/settings.json", usual, replaced(append(braced, "$A", "a")...)},
		{"windows", "~/.gemini/settings.json", usual, replaced(append(braced, "$A", "a", "%A%", "a")...)},
		{"linux", "./.continue/mcpServers/a.json", usual, replaced("${{ secrets.A }}", "a")},
		{"linux", "./opencode.json", `{"mcp": {"s": {"command": ["x", "` + written + `"]}}}`, replaced("{env:A}", "a", "{env:NO}", "")},
	} {
		got, err := newMachine(t, c[0], "A=a").resolve(c[1], c[2])
		if err != nil || got.Endpoint.Args[0] != c[3] {
			t.Errorf("%s:\n got %q, %v\nwant %q", c[1], got.Endpoint.Args, err, c[3])
		}
		if want := c[3] != written; slices.Equal(slices.Collect(maps.Values(got.Expanded)), []string{"a"}) != want {
			t.Errorf("%s: Expanded is %v", c[1], got.Expanded)
		}
	}
}

func TestValuesAreNotExpandedAgain(t *testing.T) {
	got, err := newMachine(t, "linux", "A=${B}", "B=b").resolve("~/.gemini/settings.json", oneServer(`{"command": "${A}", "env": {"K": "<$NO${NO}>"}}`))
	if err != nil || got.Endpoint.Command != "${B}" || got.Endpoint.Env["K"] != "<>" || !slices.Equal(got.Unset, []string{"NO"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFilesSupplyValuesOnlyOnResolve(t *testing.T) {
	m, secret := newMachine(t, "linux"), fakeSecret()
	m.write("./.env", "\ufeffTOKEN="+secret+"\r\nK=file\r\n")
	m.write("~/token", secret+"\n")
	got, err := m.resolve("./.mcp.json", oneServer(`{"command": "x", "args": ["${file:~/token}"], "env": {"K": "v"}, "envFile": "${workspaceFolder}/.env"}`))
	if err != nil || got.Endpoint.Args[0] != secret || !maps.Equal(got.Endpoint.Env, map[string]string{"K": "v", "TOKEN": secret}) ||
		got.Expanded["envFile:TOKEN"] != secret || got.Expanded["file:~/token"] != secret {
		t.Errorf("got %+v, %v", got, err)
	}
	s := m.servers()["s"]
	if _, err := s.Resolve(t.Context(), m.System); err != nil || strings.Contains(fmt.Sprint(s), secret) || s.Extras[envFile] != "${workspaceFolder}/.env" {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestWorkingDirectoryAndInheritedVariables(t *testing.T) {
	all := []string{"PATH=p", "HOME=h", "OTHER=o", "MY_TOKEN=t"}
	withCwd := oneServer(`{"command": "x", "cwd": "sub"}`)
	for _, c := range []struct {
		path, text, dir string
		inherited       int
	}{
		{"~/.claude.json", withCwd, "./", 4},
		{"./../.mcp.json", withCwd, "./..", 4},
		{"~/.gemini/settings.json", withCwd, "./sub", 3},
		{"~/.config/Claude/claude_desktop_config.json", usualSample, "~/", 2},
		{"~/.codex/config.toml", codexSample, "./", 2},
		{"~/.copilot/mcp-config.json", usualSample, "./", 1},
	} {
		m := newMachine(t, "linux", all...)
		got, err := m.resolve(c.path, c.text)
		if err != nil || got.Endpoint.Dir != m.path(c.dir) || !slices.Equal(got.Endpoint.Inherited, all[:c.inherited]) {
			t.Errorf("%s: got %+v, %v", c.path, got.Endpoint, err)
		}
	}
	if got, _ := newMachine(t, "linux").resolve("~/.claude.json", usualSample); got.Endpoint.Inherited == nil {
		t.Error("an empty environment became this process's own")
	}
}

func TestVariablesThatAnEntryNames(t *testing.T) {
	a, b := fakeSecret(), fakeSecret()
	for _, c := range []struct {
		path, text   string
		env, headers map[string]string
	}{
		{"~/.codex/config.toml", "[mcp_servers.s]\ncommand = 'x'\nenv_vars = ['A', {name = 'B'}, 'NO']", map[string]string{"A": a, "B": b}, nil},
		{
			"~/.codex/config.toml", "[mcp_servers.s]\nurl = 'https://a.test'\nbearer_token_env_var = 'A'\nenv_http_headers = {X = 'B', Y = 'NO'}\nhttp_headers = {x = 'old'}",
			nil, map[string]string{"Authorization": "Bearer " + a, "X": b},
		},
		{"~/.config/goose/config.yaml", "extensions: {s: {cmd: x, env_keys: [A, B]}}", map[string]string{"A": a, "B": b}, nil},
		{"~/.config/goose/config.yaml", "extensions: {s: {uri: 'https://a.test', envs: {C: " + b + "}, headers: {X: '${A}${C}'}}}", nil, map[string]string{"X": a + b}},
	} {
		got, err := newMachine(t, "linux", "A="+a, "B="+b).resolve(c.path, c.text)
		if err != nil || !maps.Equal(got.Endpoint.Env, c.env) || !maps.Equal(got.Endpoint.Headers, c.headers) || len(got.Expanded) != 2 {
			t.Errorf("%s: got %+v, %v", c.text, got, err)
		}
	}
}

func TestDesktopExtensionOptions(t *testing.T) {
	m := newMachine(t, "windows")
	m.write("~/AppData/Roaming/Claude/Claude Extensions Settings/x.json", `{"isEnabled": true, "userConfig": {"dirs": ["a", "b"]}}`)
	const manifest = "~/AppData/Roaming/Claude/Claude Extensions/x/manifest.json"
	got, err := m.resolve(manifest, `{"name": "s", "user_config": {"dirs": {}, "log": {"default": "${HOME}"}}, "server": {"mcp_config": {
		"command": "run", "args": ["${__dirname}", "${user_config.dirs}", "-l=${user_config.log}"], "platform_overrides": {"win32": {"command": "run.exe"}}}}}`)
	want := []string{filepath.Dir(m.path(manifest)), "a", "b", "-l=" + m.Home}
	if err != nil || got.Endpoint.Command != "run.exe" || !reflect.DeepEqual(got.Endpoint.Args, want) {
		t.Errorf("got %+v, %v", got.Endpoint, err)
	}
}

func TestNeedsInput(t *testing.T) {
	for _, c := range [][3]string{
		{"./.vscode/mcp.json", `{"servers": {"s": {"url": "${input:url}"}}}`, "input:url"},
		{"~/.continue/config.yaml", "mcpServers: [{name: s, command: '${{ secrets.X }}'}]", "secrets.X"},
		{"~/.continue/config.yaml", "mcpServers: [{name: s, command: '${{inputs.X}}'}]", "inputs.X"},
		{"~/.claude/plugins/cache/m/p/1/.mcp.json", oneServer(`{"command": "x", "env": {"K": "${user_config.key}"}}`), "user_config.key"},
		{"~/.config/goose/config.yaml", "extensions: {s: {cmd: x, env_keys: [KEY]}}", "KEY"},
	} {
		_, err := newMachine(t, "linux").resolve(c[0], c[1])
		if e, ok := errors.AsType[*NeedsInputError](err); !ok || e.Name != c[2] {
			t.Errorf("%s: got %v", c[1], err)
		}
	}
}

func TestResolveErrorsShowNoValue(t *testing.T) {
	secret := fakeSecret()
	m := newMachine(t, "linux", "BIG="+strings.Repeat("x", MaxExpandedBytes/2))
	m.write("./bad.env", "A=\""+secret)
	for entry, want := range map[string]string{
		`{"type": "ws", "url": "wss://a.test/@"}`:                "WebSocket",
		`{"url": "unix:///@.sock"}`:                              "Unix socket",
		`{"url": "pipe:///@"}`:                                   "named pipe",
		`{"url": "a.test/@"}`:                                    "does not start with http",
		`{"url": "${BASE}/@"}`:                                   "set BASE",
		`{"command": "${file:@}"}`:                               "reading a file",
		`{"command": "x", "envFile": "@"}`:                       "reading its envFile",
		`{"command": "x", "envFile": "bad.env"}`:                 "NAME=value",
		`{"command": "${BIG}${BIG}${BIG}"}`:                      "limit of 1 MiB",
		`{"url": "https://a.test", "bearer_token_env_var": "@"}`: "is not set",
		`{"command": "x", "env_vars": "@"}`:                      "names of variables",
	} {
		_, err := m.load("/a.json", oneServer(strings.ReplaceAll(entry, "@", secret))).Servers[0].Resolve(t.Context(), m.System)
		if wantError(t, err, want); strings.Contains(fmt.Sprint(err), secret) {
			t.Errorf("%s: the error shows a value: %v", entry, err)
		}
	}
}
