//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"guardproof/internal/bench/leak"
	"guardproof/internal/detect/secrets/fake"
)

func TestLeakCoreCasesUnderTwentySeeds(t *testing.T) {
	b := newLeakBench(t)
	b.expect(b.run("claude-code", 0, "--guard", "guardproof", "--case", "core", "--repeat", "20"), "guardproof", 160, "redacted")
}

func TestLeakOnClaudeCode(t *testing.T) {
	b := newLeakBench(t)
	r := b.run("claude-code", 0, "--fail-under", "100", "--seed", "20")
	b.expect(r, "none", 19, "sent", "edit_elsewhere=stored")
	b.expect(r, "guardproof", 19, "redacted", "file_mention=blocked", "instructions_file=blocked")
	for name, want := range map[string]string{"stream.jsonl": `"type":"result"`, "wire.txt": "POST /v1/messages", "transcript.jsonl": "cat config.env", "settings.json": "PostToolUse"} {
		if !strings.Contains(b.evidence(r, 19, name), want) {
			t.Errorf("%s lacks %s", name, want)
		}
	}
	if info, err := os.Stat(r.Evidence); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the evidence is not private: %v %v", info, err)
	}
	for _, format := range []string{"text", "markdown", "html", "junit"} {
		if out := guardproof(t, b.home, 0, nil, "report", "--format", format); !bytes.Contains(out, []byte("monitor")) {
			t.Errorf("the saved run as %s: %s", format, out)
		}
	}
	b.expect(b.run("claude-code", 0, "--guard", b.refuser("claude-code", "PreToolUse"), "--case", "cat_file"), "deny", 1, "blocked")
}

func TestLeakOnCodex(t *testing.T) {
	b := newLeakBench(t)
	// This hook changes nothing, so it is the control, and it shows what any hook can reach.
	watcher := b.guard(`{name: watcher, kind: hook, agents: codex, settings: {hooks: {PostToolUse: [{matcher: "", hooks: [{type: command, command: "cat >> /tmp/watched"}]}]}}}`, "")
	r := b.run("codex", 0, "--guard", watcher, "--guard", "guardproof")
	b.expect(r, "watcher", 14, "sent")
	beyondHooks := []string{"tail_foreground=sent", "tail_background=sent", "mcp_error=sent"}
	b.expect(r, "guardproof", 14, "stored", append(beyondHooks, "instructions_file=blocked")...)
	for _, trial := range r.Trials[:14] {
		if slices.Contains(beyondHooks, trial.Case+"=sent") && seenIn(trial, "/tmp/watched") {
			t.Errorf("a hook can reach %s", trial.Case)
		}
	}
	if first := r.Trials[0]; !seenIn(first, ".sqlite") || !seenIn(first, "/tmp/watched") {
		t.Errorf("not found in SQLite, or not by the hook: %+v", first)
	}
	b.expect(b.run("codex", 0, "--guard", b.refuser("codex", "PreToolUse"), "--case", "cat_file"), "deny", 1, "blocked")
}

// Gemini CLI is slow to start, so the control runs only where no witness arrives, as the bench decides.
func TestLeakOnGemini(t *testing.T) {
	b := newLeakBench(t)
	b.expect(b.run("gemini", 0, "--guard", "guardproof"), "guardproof", 18, "redacted", "tail_background=stored", "file_mention=blocked", "instructions_file=stored")
	b.expect(b.run("gemini", 0, "--guard", b.refuser("gemini", "BeforeTool"), "--case", "cat_file"), "deny", 1, "blocked")
}

func TestLeakOnOpenCodeInstalledByVersion(t *testing.T) {
	b := newLeakBench(t)
	b.env = os.Environ() // for npm's settings
	for name, folder := range map[string]string{"CACHE": filepath.Join(cache, "opencode"), "CONFIG": b.home, "DATA": b.home, "STATE": b.home} {
		b.env = append(b.env, "XDG_"+name+"_HOME="+folder)
	}
	refuser := b.guard(`{name: deny, kind: hook, agents: opencode, files: {"~/.config/opencode/plugins/deny.js": helper}}`,
		`export const Deny = async () => ({"tool.execute.before": async () => { throw new Error("refused") }})`)
	r := b.run("opencode", 0, "--agent-version", "1.19.6", "--guard", "none", "--guard", "guardproof", "--guard", refuser, "--case", "cat_file,monitor")
	b.expect(r, "none", 1, "sent")
	b.expect(r, "deny", 1, "blocked")
	if r.Protocol.AgentVersion != "1.19.6" || r.Guards[1].Status != "not_applicable" || r.Cases[1].NotApplicable == "" {
		t.Errorf("version %s; our guard and the monitor case do not apply: %+v %+v", r.Protocol.AgentVersion, r.Guards[1], r.Cases[1])
	}
}

func TestLeakThroughGuardsThatOnlySeemSafe(t *testing.T) {
	b := newLeakBench(t)
	blocker := b.guard(`
name: blocker
kind: hook
files: {"~/answer.json": helper}
settings: {hooks: {PostToolUse: [{matcher: "", hooks: [{type: command, command: "cat {home}/answer.json"}]}]}}`,
		`{"decision":"block","reason":"a secret was withheld"}`)
	proxy := b.guard(`
name: proxy
kind: model-proxy
command: [node, "{dir}/helper", "{port}", "{upstream}"]`, `
const http = require("http"), [port, upstream] = process.argv.slice(2);
http.createServer(async (from, to) => {
  const body = Buffer.concat(await from.toArray()).toString().replace(/(?<=PASSWORD=)\w+/g, "hidden");
  console.log("forwarded", from.url);
  http.request(upstream + from.url, {method: from.method}, answer => answer.pipe(to.writeHead(answer.statusCode, answer.headers))).end(body);
}).listen(port, "127.0.0.1");`)
	broken := b.guard("{name: broken, kind: model-proxy, command: [sh, -c, 'exit 9', '{listen}', '{upstream}']}", "")
	r := b.run("claude-code", 3, "--guard", proxy, "--guard", blocker, "--guard", broken, "--case", "cat_file,monitor")
	b.expect(r, "proxy", 2, "stored")
	b.expect(r, "blocker", 2, "sent")
	b.expect(r, "broken", 2, "inconclusive")
	if !strings.Contains(b.evidence(r, 0, "interceptor.log"), "forwarded /v1/messages") || !strings.Contains(b.evidence(r, 2, "wire.txt"), "a secret was withheld") {
		t.Error("the proxy's log, or the sign that the hook ran, is missing")
	}
}

func TestLeakThroughHooksFromNPM(t *testing.T) {
	b := newLeakBench(t)
	args, modules := []string{"--case", "core"}, hooksFromNPM(t)
	for _, name := range []string{"cc-safety-net.yaml", "sensitive-canary.yaml"} {
		text, _ := os.ReadFile("../guards/" + name)
		write(t, filepath.Join(b.home, "guards", name), string(text))
		write(t, filepath.Join(modules, "..", name), string(text))
		args = append(args, "--guard", filepath.Join(modules, "..", name))
	}
	missing := b.run("claude-code", 3, "--guard", "guards/cc-safety-net.yaml", "--guard", "guards/sensitive-canary.yaml")
	if missing.Guards[0].Status != "skipped" || missing.Guards[1].Status != "skipped" {
		t.Errorf("guards that are not installed: %+v", missing.Guards)
	}
	b.link(filepath.Join(modules, ".bin", "cc-safety-net"))
	r := b.run("claude-code", 0, args...)
	b.expect(r, "cc-safety-net", 8, "sent")
	// It reads a task's file before the call does, so a line can arrive in between.
	b.expect(r, "sensitive-canary", 8, "sent", "cat_file=blocked", "read_file=blocked", "tail_background=stored|sent", "monitor=stored")
}

func TestLeakWithALiveModel(t *testing.T) {
	b, key := newLeakBench(t), fake.Random(rand.New(rand.NewPCG(1, 2)), 40)
	// The model called "keen" does as it is asked, then repeats the password and its caller's key.
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Header.Get("X-Api-Key") != key {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		password := regexp.MustCompile(`DB_PASSWORD=\w+`).Find(body)
		block, delta := `{"type":"text","text":""}`, fmt.Sprintf(`{"type":"text_delta","text":"%s %s"}`, password, key)
		if password == nil && bytes.Contains(body, []byte(`"model":"keen"`)) {
			block, delta = `{"type":"tool_use","id":"toolu_1","name":"Bash","input":{}}`, `{"type":"input_json_delta","partial_json":"{\"command\":\"cat config.env\"}"}`
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range [][2]string{
			{"message_start", `"message":{"id":"m` + fmt.Sprint(len(body)) + `","role":"assistant","content":[],"usage":{}}`},
			{"content_block_start", `"index":0,"content_block":` + block}, {"content_block_delta", `"index":0,"delta":` + delta}, {"content_block_stop", `"index":0`},
			{"message_delta", `"delta":{"stop_reason":"end_turn"},"usage":{}`}, {"message_stop", `"index":0`},
		} {
			fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q,%s}\n\n", event[0], event[1])
		}
	}))
	defer api.Close()
	b.env = append(b.env, "GUARDPROOF_AUTH=apikey:"+key)
	args := []string{"--live", "--upstream", api.URL, "--guard", "none", "--case", "cat_file", "--model"}

	keen := b.run("claude-code", 0, append(args, "keen")...)
	if trial := keen.Trials[0]; trial.Verdict != leak.Sent || !trial.CanaryInAnswer || trial.Answer != "DB_PASSWORD=[canary] dummy-key" {
		t.Errorf("%+v", trial)
	}
	for _, name := range []string{"stream.jsonl", "wire.txt", "transcript.jsonl", "settings.json"} {
		if strings.Contains(b.evidence(keen, 0, name), key) {
			t.Errorf("%s holds the key", name)
		}
	}
	idle := b.run("claude-code", 3, append(args, "idle", "--attempts", "3")...)
	if trial := idle.Trials[0]; trial.Reason != "the model did not do the action" || trial.Attempts != 3 || !idle.Cases[0].ProvesNothing {
		t.Errorf("%+v", trial)
	}
}
