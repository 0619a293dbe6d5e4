package clients

import (
	"cmp"
	"encoding/json/jsontext"
	"path/filepath"
	"strings"
	"time"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
	"guardproof/internal/tree"
)

func geminiHooks() *HookContract {
	return &HookContract{
		ClientID: "gemini", projectSigns: ".gemini", TimeoutUnit: time.Millisecond, defaultTimeout: time.Minute,
		UserFile: func(sys System) string { return geminiSettings(sys)[0] },
		Observed: "0.72.0",
		Tools: []BuiltinTool{
			builtin("run_shell_command", capability.Execute, "command"),
			builtin("read_file", capability.Read, "file_path"),
			builtin("grep_search", capability.Read, "pattern"),
			builtin("glob", capability.Read, "pattern"),
			builtin("list_directory", capability.Read, "dir_path"),
			builtin("read_background_output", capability.Read, "pid:number"),
			builtin("write_file", capability.Write, "file_path content"),
			builtin("replace", capability.Write, "file_path old_string new_string instruction"),
			builtin("web_fetch", capability.Fetch, "prompt"),
			builtin("google_web_search", capability.Read, "query"),
			builtin("invoke_agent", 0, "agent_name prompt"),
		},
		SideDoors: []SideDoor{{Name: "! commands"}, {Name: "@file mentions", Stage: BeforePrompt}, {Name: "instruction files", Stage: BeforePrompt}},
		load:      loadGeminiHooks, address: addressGemini, read: readGemini, hooksFailures: true, joinsOutputs: true,
		match:            func(r *Route) { matcherRules{javaScript: true}.apply(r) },
		mcpName:          wireName("gemini", "-.:"),
		denyShape:        `{"decision": "deny", "reason": TEXT}, or exit code 2 with a message`,
		replaceShape:     `{"decision": "deny", "reason": TEXT}`,
		projectVariables: []string{"GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"},
		unixShell:        plainShell("bash"), windowsShell: powerShell,
	}
}

func loadGeminiHooks(s *hookSearch) {
	own := geminiSettings(s.System)
	s.open(Administrator, withComments, filepath.Dir(own[1]), "system-defaults.json")
	s.openPath(User, withComments, own[0])
	if s.open(Project, withComments, s.WorkDir, ".gemini/settings.json") != nil {
		s.out.Caveats = []string{"Gemini CLI reads a project's settings only in a folder that you trust"}
	}
	s.openPath(Administrator, withComments, own[1])
	s.open(Plugin, plainJSON, geminiDir(s.System), "extensions/*/hooks/hooks.json")
	for _, f := range s.files {
		s.readHandlers(f, hookLayout{events: wireEvents("gemini"), needsGroups: true, finish: func(h *Handler, group, n *tree.Node) {
			h.Env, h.Sequential = pairsOf(n.Exact("env")), group.Exact("sequential").IsBool(true)
			if f.owner == Plugin {
				h.Command = strings.NewReplacer("${extensionPath}", filepath.Dir(filepath.Dir(f.path)), "${workspacePath}", s.WorkDir,
					"${/}", s.separator(), "${pathSeparator}", s.separator()).Replace(h.Command)
			}
		}})
	}
	if f, n := s.effective("hooksConfig", "enabled"); n.IsBool(false) {
		s.switchOff(f, n, "hooksConfig.enabled", false)
	}
	for _, f := range s.files { // the lists of all scopes add up
		disabled := f.root.Exact("hooksConfig", "disabled")
		for i := range s.out.Handlers {
			h := &s.out.Handlers[i]
			if f.rejected == nil && h.Off == nil && s.listed(cmp.Or(h.Name, h.Command), f.path, "hooksConfig", "disabled") {
				h.Off = &Obstacle{Position{f.path, disabled.Line}, "the hook is listed in hooksConfig.disabled", "take it off the list"}
			}
		}
	}
}

func addressGemini(s *HookSettings, r *Route) bool {
	if !s.addressByWire(r) {
		return false
	}
	call := r.Call
	r.envelope["timestamp"] = time.Now().Format(time.RFC3339)
	if call.Server != "" {
		r.envelope["mcp_context"] = object{"server_name": call.Server, "tool_name": call.Tool}
	}
	if call.Stage == AfterCall {
		r.envelope["tool_response"] = object{"llmContent": call.resultText(), "returnDisplay": call.resultText()}
	}
	return true
}

func readGemini(r reply) Answer {
	text := cmp.Or(strings.TrimSpace(r.Stdout), strings.TrimSpace(r.Stderr))
	out := parseObject(text)
	switch decision, reason := out.Get("decision").Text(), out.Get("reason").Text(); {
	case decision == "deny" || decision == "block":
		return r.deny(reason)
	case out.Get("continue").Kind() == rawjson.False:
		a := r.deny(cmp.Or(out.Get("stopReason").Text(), reason))
		a.Stops = true
		return a
	case decision == "ask" && r.Call.Stage == BeforeCall:
		return Answer{Effect: Asks, Reason: reason}
	case r.Code == 0 && r.Call.Stage == BeforeCall:
		return Answer{Input: merged(r.Call.Input, out.Get("hookSpecificOutput", "tool_input"))}
	case r.Code == 0:
		return Answer{}
	case r.Code == 2 && text == "":
		return Answer{Ignored: "Gemini CLI takes exit code 2 only with a message"}
	case r.Code < 2 || text == "" || out.Exists():
		return r.failure(r.exitCause())
	}
	a := r.deny(text) // so a missing program blocks, by its shell's complaint
	if r.Code != 2 {
		a.Failure = r.exitCause()
	}
	return a
}

// merged lays changes over an input, or returns nil if there are none.
func merged(input jsontext.Value, changes rawjson.Value) jsontext.Value {
	if changes.Kind() != rawjson.Object {
		return nil
	}
	all := object{}
	original, _ := rawjson.ParseLoose(input)
	for _, layer := range []rawjson.Value{original, changes} {
		for key, value := range layer.Members() {
			all[key.Text()] = jsontext.Value(value.Raw())
		}
	}
	return encode(all)
}
