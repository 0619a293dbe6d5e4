package clients

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"guardproof/internal/mcp"
	"guardproof/internal/tree"
)

func TestClientByNameOrShape(t *testing.T) {
	for _, c := range [][3]string{
		{"/copy/Claude_Desktop_Config.JSON", usualSample, "claude-desktop"},
		{"/other/.cursor/mcp.json", usualSample, "cursor"},
		{"/other/.cursor/mcp.json", vscodeSample, ""},
		{"/a.TOML", codexSample, "codex"},
		{"/a.json", zedSample, "zed"},
		{"/a.yml", gooseSample, "goose"},
		{"/a.json", `{"mcp": {"allowed": ["s"]}, "extensions": {"disabled": []},` + usualSample[1:], ""},
		{"/a.json", bareSample, ""},
		{"/a.json", settingsSample, ""},
		{"/a.json", devSample, ""},
		{"/a", opencodeSample, ""},
		{"/a.yaml", continueSample, ""},
	} {
		config := newMachine(t, "linux").load(c[0], c[1])
		if strings.Join(config.Clients, " ") != c[2] || config.Err != nil || len(config.Servers) != 1 ||
			config.Servers[0].Project || !reflect.DeepEqual(config.Servers[0].Declared, sampleLaunch) {
			t.Errorf("%s holding %s: got %+v", c[0], c[1], config)
		}
	}
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	m := newMachine(t, "linux")
	for path, clean := range map[string]string{"/a.json": usualSample, "/a.toml": codexSample, "/a.yaml": continueSample} {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		recased := strings.NewReplacer("mcpServers", "MCPServers", "command", "Command", "env", "ENV").Replace(clean)
		for _, text := range []string{"\ufeff" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n"), recased} {
			if got := m.load(path, text).Servers; len(got) != 1 || got[0].Line != 2 || !reflect.DeepEqual(got[0].Declared, sampleLaunch) {
				t.Errorf("%q: got %+v", text, got)
			}
		}
	}
	got := m.load("/a.json", oneServer(`{"type": "STDIO", "command": "x", "args": [80, true], "env": {"A": 1.5, "B": null}, "url": null}`))
	want := mcp.Endpoint{Transport: mcp.Stdio, Command: "x", Args: []string{"80", "true"}, Env: map[string]string{"A": "1.5"}}
	if s := got.Servers[0]; s.Err != nil || !reflect.DeepEqual(s.Declared, want) {
		t.Errorf("got %+v", s)
	}
}

func TestRemoteEntries(t *testing.T) {
	const cline = "/cline_mcp_settings.json"
	for _, c := range []struct {
		path, text string
		want       mcp.Transport
	}{
		{"./.mcp.json", oneServer(`{"url": "U", "headers": H}`), mcp.HTTP}, // only Claude Code wants a type
		{"~/.claude.json", oneServer(`{"type": "streamable-http", "url": "U", "headers": H}`), mcp.HTTP},
		{"~/.codeium/mcp_config.json", oneServer(`{"serverUrl": "U", "headers": H}`), mcp.HTTP},
		{cline, oneServer(`{"url": "U", "headers": H}`), mcp.SSE},
		{cline, oneServer(`{"transportType": "streamableHttp", "url": "U", "headers": H}`), mcp.HTTP},
		{cline, oneServer(`{"transport": {"type": "http", "url": "U", "headers": H}}`), mcp.HTTP},
		{"~/.gemini/settings.json", oneServer(`{"type": "sse", "url": "x", "httpUrl": "U", "headers": H}`), mcp.HTTP},
		{"./opencode.json", `{"mcp": {"s": {"type": "remote", "url": "U", "headers": H}}}`, mcp.HTTP},
		{"/a.toml", "[mcp_servers.s]\nurl = 'U'\nhttp_headers = {A = 'b'}", mcp.HTTP},
		{"/a.yaml", "extensions: {s: {type: sse, uri: U, headers: H}}", mcp.SSE},
		{"~/.continue/config.yaml", "mcpServers: [{name: s, type: SSE, url: U, requestOptions: {headers: H}}]", mcp.SSE},
	} {
		s := newMachine(t, "linux").load(c.path, strings.Replace(c.text, ": H", `: {"A": "b"}`, 1)).Servers[0]
		if want := (mcp.Endpoint{Transport: c.want, URL: "U", Headers: map[string]string{"A": "b"}}); s.Err != nil || !reflect.DeepEqual(s.Declared, want) {
			t.Errorf("%s: got %+v", c.text, s)
		}
	}
}

func TestToolListsAndSignIn(t *testing.T) {
	m := newMachine(t, "linux")
	s := m.load("~/.gemini/settings.json", oneServer(`{"url": "U", "oauth": {}, "trust": true, "includeTools": ["a"], "excludeTools": ["b"]}`)).Servers[0]
	if got := fmt.Sprint(s.OAuth, s.AutoApproved, s.EnabledTools, s.DisabledTools); got != "true [*] [a] [b]" {
		t.Errorf("got %s", got)
	}
	if m.load("/a.json", oneServer(`{"url": "U", "oauth": false}`)).Servers[0].OAuth {
		t.Error(`"oauth": false was read as a sign-in`)
	}
}

func TestOddEntryFailsAloneAndShowsNoValue(t *testing.T) {
	m, secret := newMachine(t, "linux"), fakeSecret()
	for entry, want := range map[string]string{
		`"$"`:                                  "must be an object",
		`null`:                                 "must be an object",
		`{"args": ["$"]}`:                      "has neither",
		`{"command": "x", "args": "$"}`:        "a list of strings",
		`{"command": "x", "args": [["$"]]}`:    "a list of strings",
		`{"command": "x", "env": ["A=$"]}`:     "an object of names",
		`{"command": "x", "env": {"A=$": ""}}`: "no space or =",
		`{"command": "x", "env": {"A": "$", "A": "$"}}`: `sets "A" twice`,
		`{"url": "$", "headers": {"a": "$", "A": "$"}}`: `sets "A" twice`,
		`{"command": "$", "COMMAND": "$"}`:              "written twice",
		`{"command": "$", "url": "$", "type": "http"}`:  "both a command and a URL",
		`{"type": "$", "url": "$"}`:                     `unknown "type"`,
		`{"type": "stdio", "url": "$"}`:                 "no command",
		`{"type": "http", "command": "$"}`:              "no URL",
		`{"command": "x", "disabled": "$"}`:             "true or false",
	} {
		servers := m.load("/a.json", `{"mcpServers": {"odd": `+strings.ReplaceAll(entry, "$", secret)+",\n"+launchJSON+"}}").Servers
		if len(servers) != 2 || servers[1].Err != nil || strings.Contains(fmt.Sprint(servers[0].Err), secret) {
			t.Fatalf("%s: got %+v", entry, servers)
		}
		wantError(t, servers[0].Err, want)
	}
	wantError(t, m.load("~/.claude.json", oneServer(`{"url": "U"}`)).Servers[0].Err, `no "type"`)
	wantError(t, m.load("/a.json", `{"context_servers": {"s": {"settings": {}}}}`).Servers[0].Err, "not in this file")
}

func TestDuplicateServersAreNamed(t *testing.T) {
	m := newMachine(t, "linux")
	for path, text := range map[string]string{
		"./.mcp.json": "{\"mcpServers\": {\n" + launchJSON + ",\n" + launchJSON + "}}",
		"/a.toml":     "[mcp_servers.s]\ncommand = 'x'\n[mcp_servers.s]\ncommand = 'run'",
		"/a.yaml":     "mcpServers:\n- {name: s, command: x}\n- {name: s, command: run}",
	} {
		servers := m.load(path, text).Servers
		if len(servers) != 2 || servers[1].Err != nil || servers[1].Declared.Command != "run" {
			t.Fatalf("%s: got %+v", path, servers)
		}
		wantError(t, servers[0].Err, `"s" is used again on line 3`)
	}
}

func TestFilesThatAreNotUnderstood(t *testing.T) {
	m := newMachine(t, "linux")
	for text, want := range map[string]string{
		``:                                     "looked for the keys mcpServers, servers",
		`[1]`:                                  "looked for the keys",
		`{"name": "app", "extensions": ["a"]}`: "looked for the keys",
		`{"mcpServers": "x"}`:                  "must hold servers",
		`{"mcpServers": {}, "mcpServers": {}}`: "written twice",
		`{"servers": {` + strings.Repeat(`"a": {},`, MaxServers+1) + `}}`: "limit of 1000 servers",
	} {
		config := m.load("/a.json", text)
		if wantError(t, config.Err, want); len(config.Servers) > 0 {
			t.Errorf("%s: got servers", text)
		}
	}
	_, err := Load(m.System, m.write("/a.json", "{\n,}"))
	wantError(t, err, "a.json: line 2, column 1")
	_, err = Load(m.System, m.write("/a.yaml", strings.Repeat("#", tree.MaxTextBytes+1)))
	wantError(t, err, "limit of 2 MiB")
	if _, err = Load(m.System, "missing.json"); !absent(err) {
		t.Errorf("got %v", err)
	}
}

func TestSyntaxErrorsNameTheLikelySlip(t *testing.T) {
	m := newMachine(t, "linux")
	for _, c := range [][3]string{
		{"/a.json", "```json\n{}\n```", "code fence"},
		{"/a.json", "{\n“a”: 1}", "curly quotes"},
		{"/a.toml", "a =\u00a01", "no-break space"},
		{"/a.toml", "a = 1\rb = 2", "carriage return"},
		{"/a.yaml", "a:\n\tb: 1", "tab"},
	} {
		_, err := Load(m.System, m.write(c[0], c[1]))
		wantError(t, err, c[2])
	}
}

// FuzzEntries checks that every client reads every entry as a launch, as off
// or as an error, and never as nothing.
func FuzzEntries(f *testing.F) {
	for _, row := range locations {
		f.Add(row.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := tree.ParseYAML([]byte(text)) // most JSON is YAML too
		if err != nil {
			return
		}
		for _, client := range append(All(), anyClient()) {
			entries, _ := reader{client, source{bare: true}}.entries(root)
			for _, e := range entries {
				var s Server
				if client.entry.read(e.Value, &s) && s.Err == nil && s.Off+s.Declared.Command+s.Declared.URL == "" {
					t.Fatalf("%s read %q as nothing", client.Name, e.Key)
				}
			}
		}
	})
}
