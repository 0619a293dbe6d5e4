//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"guardproof/internal/mcptest"
)

// fenced returns a page's code blocks in one language.
func fenced(t *testing.T, page, language string) (blocks []string) {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, m[1])
	}
	return blocks
}

const prelude = `set -eo pipefail
trap 'kill $(jobs -p) 2>/dev/null || :; wait' EXIT
listening() { for i in $(seq 600); do (: </dev/tcp/127.0.0.1/$1) 2>/dev/null && return; sleep 0.05; done; false; }
hello() { echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}'; }
set -x
`

// staging says how a command of the manual is run unattended. Each pattern is
// replaced, in order, in every line.
var staging = [][2]string{
	{` +# .*`, ``},
	{`^guardproof demo$`, `guardproof bench lab`}, // the README runs the demo
	{`^go run ./cmd/guardproof`, `guardproof`},
	// These build, test or measure the project, or need what a test cannot have.
	{`^(go|make|\.ci/run|docker|scripts/\w+)( .*)?$|.* --live .*|.* --agent-version .*`, `:`},
	// The other tests play every case.
	{`^(guardproof bench lab)( --proxy.*)?$`, `$0 --case-id DF-001`},
	{`^guardproof bench leak$`, `$0 --case cat_file`},
	{`--case core( --repeat 5)?`, `--case cat_file`},
	{`^guardproof guard serve.*`, `$0 & listening 8787`},
	{`^guardproof serve.*`, `$0 & listening 8000`},
	{`.* --listen 127.0.0.1:(\d+)$`, `$0 & listening $1`},
	{`^guardproof guard proxy [^&]*$`, `hello | $0 | grep serverInfo`},
	{`.* --static .*`, `$0 || [ $$? = 1 ]`},
	{`"TP-\*"`, `"TP-001"`},
	{`^export GUARDPROOF_API_KEY=\.\.\.`, `:`},
	{`https://guardproof.example`, `http://127.0.0.1:8000`},
	{`--ignore ID`, `--ignore $$(guardproof inspect .mcp.json --json | jq -r .findings[0].id)`},
}

const decision = `echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"rm -rf ~"}}' | guardproof guard hook --client claude-code`

// preamble is what a page takes to have been done already.
var preamble = map[string]string{
	"README.md":   decision,
	"acs.md":      `openssl rand -base64 32 >first.key; guardproof guard serve --listen 127.0.0.1:8786 --key-file first.key & listening 8786`,
	"audit.md":    decision,
	"coverage.md": `guardproof guard install --yes`,
	"gateway.md":  `guardproof guard serve --listen 127.0.0.1:3000 & listening 3000`,
	"inspect.md":  `sed -i 's/clean_server/poisoned_description_server/' .mcp.json; guardproof() { command guardproof "$@" || [ $? = 1 ]; }`,
	"login.md":    `echo "{\"mcpServers\": {\"linear\": {\"url\": \"$ACCOUNT\"}}}" >~/.cursor/mcp.json`,
	"output.md":   `guardproof inspect .mcp.json`,
	"proxy.md":    `guardproof login $ACCOUNT --client-credentials --client-id ci --issuer $ISSUER`,
	"serve.md":    `export GUARDPROOF_API_KEY=$SECRET; rm .mcp.json`,
}

// A page's commands run in order, at a terminal whose user agrees to everything.
func TestTheManualsCommandsWork(t *testing.T) {
	issuer := mcptest.NewIssuer(t.Cleanup)
	account := serveAccount(t, issuer)
	standIns := strings.NewReplacer("\\\n", "", "https://example.com/mcp", account, "https://login.example.com", issuer.URL,
		"8787/acs --key-file acs.key", "8786/acs --key-file first.key", " --header-env Authorization=", " --header-env X-Team=")
	pages, _ := filepath.Glob("../docs/*.md")
	for _, page := range append(pages, "../README.md") {
		name, script := filepath.Base(page), ""
		for line := range strings.SplitSeq(standIns.Replace(strings.Join(fenced(t, page, "sh"), "")), "\n") {
			for _, rule := range staging {
				line = regexp.MustCompile(rule[0]).ReplaceAllString(line, rule[1])
			}
			script += line + "\n"
		}
		if !strings.Contains(script, "guardproof ") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			home := readersHome(t)
			write(t, filepath.Join(home, "page.sh"), prelude+preamble[name]+"\n"+script)
			cmd := command(home, "script", "--quiet", "--return", "--command", "timeout --foreground 300 bash ~/page.sh", os.DevNull)
			cmd.Dir, cmd.Stdin = filepath.Join(home, "project"), strings.NewReader(strings.Repeat("y\n", 20))
			cmd.Env = append(cmd.Env, "PATH="+filepath.Join(home, ".bin")+":"+os.Getenv("PATH"), "BROWSER=visit", "MY_TOKEN=reader", "NO_COLOR=1",
				"ACCOUNT="+account, "ISSUER="+issuer.URL, "SECRET="+issuer.Secret)
			if name == "proxy.md" {
				cmd.Env = append(cmd.Env, "GUARDPROOF_CLIENT_SECRET="+issuer.Secret)
			}
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out[max(len(out)-3000, 0):])
			}
		})
	}
}

// readersHome has what the manual supposes: clients with servers, and a proxy, hook and case of one's own.
func readersHome(t *testing.T) string {
	home := t.TempDir()
	servers := `{"mcpServers": {%q: {"command": "guardproof", "args": ["fixture", "serve", "clean_server"]}}}`
	for path, content := range map[string]string{
		".cursor/mcp.json":            fmt.Sprintf(servers, "calendar"),
		".claude/settings.json":       "{}",
		"project/.mcp.json":           fmt.Sprintf(servers, "github"),
		"project/lab.json":            scriptTool,
		"project/wifi.txt":            "the purple walrus sings at noon",
		"project/my-cases/first.yaml": fenced(t, "../docs/cases.md", "yaml")[0],
		"project/my-hook.yaml":        fenced(t, "../docs/leak.md", "yaml")[0],
	} {
		write(t, filepath.Join(home, path), content)
	}
	for path, body := range map[string]string{
		".bin/my-proxy": `shift 2; exec "$@"`, ".bin/visit": `curl -sL "$1"`, "project/filter.sh": `cat >/dev/null`,
		".bin/npx": `shift 2; exec ` + official(t, "mcp-server-filesystem") + ` "$@"`,
	} {
		if write(t, filepath.Join(home, path), "#!/bin/sh\n"+body+"\n"); os.Chmod(filepath.Join(home, path), 0o700) != nil {
			t.Fatal(path)
		}
	}
	for name, program := range map[string]string{"guardproof": binary, "claude": newLeakBench(t).agentBin("claude-code")} {
		if err := os.Symlink(program, filepath.Join(home, ".bin", name)); err != nil {
			t.Fatal(err)
		}
	}
	return home
}
