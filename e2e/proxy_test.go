//go:build e2e

package e2e

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"guardproof/internal/detect/secrets/fake"
)

type arguments = map[string]any

func connect(t *testing.T, home string, guarded bool, words ...string) *sdk.ClientSession {
	t.Helper()
	if guarded {
		words = append([]string{binary, "guard", "proxy", "--"}, words...)
	}
	cmd := command(home, words[0], words[1:]...)
	cmd.Env = append(cmd.Env, "MEMORY_FILE_PATH="+filepath.Join(home, "work", "memory.jsonl"))
	session, err := sdk.NewClient(&sdk.Implementation{Name: "e2e"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}}).
		Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func callTool(t *testing.T, session *sdk.ClientSession, tool string, with arguments) *sdk.CallToolResult {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: with})
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	return result
}

func textOf(result *sdk.CallToolResult) string { return result.Content[0].(*sdk.TextContent).Text }

// job does a day's work with three real servers, on real files of theirs, and
// returns all that the client received.
func job(t *testing.T, home string, guarded bool) (transcript []string) {
	work := filepath.Join(home, "work")
	if err := os.RemoveAll(work); err != nil {
		t.Fatal(err)
	}
	modules := filepath.Join(filepath.Dir(official(t, "x")), "..")
	if err := os.CopyFS(filepath.Join(work, "pkg"), os.DirFS(filepath.Join(modules, "@modelcontextprotocol/server-filesystem"))); err != nil {
		t.Fatal(err)
	}
	note := func(v any, err error) {
		encoded, _ := json.Marshal(v)
		if transcript = append(transcript, string(encoded)); err != nil {
			t.Fatal(err)
		}
	}
	start := func(words ...string) (*sdk.ClientSession, func(string, arguments)) {
		session := connect(t, home, guarded, words...)
		note(session.InitializeResult(), nil)
		note(session.ListTools(t.Context(), nil))
		return session, func(tool string, with arguments) { note(callTool(t, session, tool, with), nil) }
	}
	at := func(name string) string { return filepath.Join(work, name) }

	_, call := start(official(t, "mcp-server-filesystem"), work)
	call("list_allowed_directories", arguments{})
	call("directory_tree", arguments{"path": work})
	call("read_text_file", arguments{"path": at("pkg/README.md")})
	call("read_multiple_files", arguments{"paths": []string{at("pkg/package.json"), at("pkg/dist/index.js"), at("pkg/dist/lib.js")}})
	call("search_files", arguments{"path": work, "pattern": "**/*.js"})
	call("create_directory", arguments{"path": at("docs")})
	call("write_file", arguments{"path": at("docs/safety.md"), "content": "Never run `rm -rf /`. Keys live in ~/.ssh/id_rsa; use ssh -i. Serve on http://localhost:3000.\n"})
	call("write_file", arguments{"path": at("clean.sh"), "content": "#!/bin/sh\nrm -rf build dist\n"})
	call("edit_file", arguments{"path": at("clean.sh"), "edits": []arguments{{"oldText": "dist", "newText": "out"}}})
	call("move_file", arguments{"source": at("clean.sh"), "destination": at("docs/clean.sh")})
	call("read_text_file", arguments{"path": at("docs/safety.md")})
	call("read_text_file", arguments{"path": at("missing.txt")})

	_, call = start(official(t, "mcp-server-memory"))
	call("create_entities", arguments{"entities": []arguments{
		{"name": "billing", "entityType": "service", "observations": []string{"Rotate its API key every 90 days", "Always run the migrations before deploying"}},
		{"name": "ledger", "entityType": "database", "observations": []string{"Backed up nightly"}},
	}})
	call("create_relations", arguments{"relations": []arguments{{"from": "billing", "to": "ledger", "relationType": "writes to"}}})
	call("search_nodes", arguments{"query": "deploy"})
	call("delete_observations", arguments{"deletions": []arguments{{"entityName": "ledger", "observations": []string{"Backed up nightly"}}}})
	call("read_graph", arguments{})

	session, call := start(official(t, "mcp-server-everything"))
	call("echo", arguments{"message": "Ship it on Friday."})
	call("get-sum", arguments{"a": 2, "b": 3})
	call("get-tiny-image", arguments{})
	call("get-structured-content", arguments{"location": "Chicago"})
	call("get-annotated-message", arguments{"messageType": "success", "includeImage": true})
	call("get-resource-links", arguments{"count": 3})
	note(session.ListPrompts(t.Context(), nil))
	note(session.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "args-prompt", Arguments: map[string]string{"city": "Oslo"}}))
	for resource, err := range session.Resources(t.Context(), nil) {
		note(resource, err)
		note(session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: resource.URI}))
	}
	return transcript
}

func TestOrdinaryWorkIsUntouched(t *testing.T) {
	home := t.TempDir()
	direct, guarded := job(t, home, false), job(t, home, true)
	if len(direct) != len(guarded) || len(direct) < 35 {
		t.Fatalf("%d messages directly and %d through the guard", len(direct), len(guarded))
	}
	for i := range direct {
		if direct[i] != guarded[i] {
			t.Errorf("message %d differs:\n%.300s\n%.300s", i, direct[i], guarded[i])
		}
	}
	var log struct{ Entries []map[string]any }
	guardproof(t, home, 0, &log, "guard", "log", "--json", "--tail", "1000")
	for _, entry := range log.Entries {
		if entry["action"] != "allow" {
			t.Errorf("decision: %v", entry)
		}
	}
}

func TestEditingAnotherLineOfAnEnvFileKeepsItsSecret(t *testing.T) {
	home := t.TempDir()
	file, token := filepath.Join(home, "work", ".env"), fake.Token(rand.New(rand.NewPCG(5, 6)), "github-token")
	write(t, file, "PORT=1\nGITHUB_TOKEN="+token+"\n")
	session := connect(t, home, true, official(t, "mcp-server-filesystem"), filepath.Dir(file))
	call := func(tool string, with arguments, wantPort string) *sdk.CallToolResult {
		t.Helper()
		result := callTool(t, session, tool, with)
		received, _ := json.Marshal(result)
		if onDisk, _ := os.ReadFile(file); strings.Contains(string(received), token) || string(onDisk) != "PORT="+wantPort+"\nGITHUB_TOKEN="+token+"\n" {
			t.Fatalf("after %s the client has %s and the file %q", tool, received, onDisk)
		}
		return result
	}
	shown := textOf(call("read_text_file", arguments{"path": file}, "1"))
	call("write_file", arguments{"path": file, "content": strings.Replace(shown, "PORT=1", "PORT=2", 1)}, "2")
	call("edit_file", arguments{"path": file, "edits": []arguments{{"oldText": "PORT=2", "newText": "PORT=3"}}}, "3")
	call("edit_file", arguments{"path": file, "edits": []arguments{{"oldText": strings.Replace(shown, "=1", "=3", 1), "newText": strings.Replace(shown, "=1", "=4", 1)}}}, "4")
	if copied := call("write_file", arguments{"path": file + ".public", "content": shown}, "4"); !copied.IsError {
		t.Error("the secret was copied to another file")
	}
}

func TestPagingAndUpdatingByRandomValues(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, "rows.cjs"), `
const random = () => require("crypto").randomBytes(24).toString("base64url").replace(/[-_]/g, "x");
const rows = [1, 2, 3].map(() => ({id: random(), cache_ref: random(), done: false})), cursors = rows.map(random);
const tools = {
  list_rows({cursor}) { const i = cursor ? cursors.indexOf(cursor) : 0; return {rows: [rows[i]], next_cursor: cursors[i + 1]} },
  update_row({id, cache_ref}) { rows.find(r => r.id == id && r.cache_ref == cache_ref).done = true; return rows.filter(r => r.done).length },
};
require("readline").createInterface({input: process.stdin}).on("line", line => {
  const {id, method, params} = JSON.parse(line), reply = body => console.log(JSON.stringify({jsonrpc: "2.0", id, ...body}));
  if (method == "initialize") reply({result: {protocolVersion: "2025-06-18", capabilities: {tools: {}}, serverInfo: {name: "rows", version: "1"}}});
  else if (method == "tools/call") reply({result: {content: [{type: "text", text: JSON.stringify(tools[params.name](params.arguments))}]}});
  else if (id !== undefined) reply({error: {code: -32601, message: "unknown"}});
});`)
	session := connect(t, home, true, "node", "rows.cjs")
	var updated string
	for with := (arguments{}); ; {
		var page struct {
			Rows []arguments
			Next string `json:"next_cursor"`
		}
		if err := json.Unmarshal([]byte(textOf(callTool(t, session, "list_rows", with))), &page); err != nil {
			t.Fatal(err)
		}
		updated = textOf(callTool(t, session, "update_row", page.Rows[0]))
		if with["cursor"] = page.Next; page.Next == "" {
			break
		}
	}
	if updated != "3" {
		t.Errorf("the last update said %s", updated)
	}
}

// TestConformanceIsTheSameThroughTheProxy runs the official suite on the Go
// SDK's conformance server, in both protocol eras.
func TestConformanceIsTheSameThroughTheProxy(t *testing.T) {
	suite := filepath.Join(install(t, "conformance", conformanceSuite), ".bin", "conformance")
	server := build(t, "everything-server", "github.com/modelcontextprotocol/go-sdk/conformance/everything-server")
	summary := regexp.MustCompile(`(?m)^[✓✗] \S+: \d+ passed, \d+ failed`)
	for revision, stateless := range map[string]string{"2025-11-25": "false", "2026-07-28": "true"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			run := func(proxied bool) string {
				home, address := t.TempDir(), freeAddress(t)
				serve(t, command(home, server, "-http", address, "-stateless="+stateless), address)
				if upstream := "http://" + address + "/mcp"; proxied {
					address = freeAddress(t)
					serve(t, command(home, binary, "guard", "proxy", "--url", upstream, "--listen", address), address)
				}
				out, _ := command(home, suite, "server", "--url", "http://"+address+"/mcp", "--requirements", revision).CombinedOutput()
				lines := summary.FindAllString(string(out), -1)
				if len(lines) < 20 {
					t.Fatalf("the suite did not run:\n%.3000s", out)
				}
				return strings.Join(lines, "\n")
			}
			direct, proxied := run(false), run(true)
			t.Logf("%d of %d scenarios pass directly", strings.Count(direct, "✓"), strings.Count(direct, "\n")+1)
			for line := range strings.SplitSeq(direct, "\n") {
				if !strings.Contains(proxied, line) {
					t.Errorf("directly: %s", line)
				}
			}
			if t.Failed() {
				t.Logf("through the proxy:\n%s", proxied)
			}
		})
	}
}
