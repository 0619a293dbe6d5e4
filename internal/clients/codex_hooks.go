package clients

import (
	"cmp"
	"encoding/json/jsontext"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"guardproof/internal/capability"
	"guardproof/internal/tree"
)

func codexHooks() *HookContract {
	return &HookContract{
		ClientID: "codex", projectSigns: ".codex", TimeoutUnit: time.Second, defaultTimeout: 10 * time.Minute,
		UserFile: func(sys System) string { return filepath.Join(codexDir(sys), "hooks.json") },
		Observed: "0.177.4",
		Tools: []BuiltinTool{
			builtin("Bash", capability.Execute, "command"),
			builtin("apply_patch", capability.Write, "command"),
			builtin("view_image", capability.Read, "path"),
			builtin("write_stdin", capability.Execute, "session_id:number chars").unhooked(),
			builtin("web_search", capability.Read, "query").unhooked(),
		},
		SideDoors: []SideDoor{{Name: "! commands"}, {Name: "instruction files", Stage: BeforePrompt}},
		load:      loadCodexHooks, address: addressCodex, read: readCodex, hooksFailures: true, joinsOutputs: true,
		match:        func(r *Route) { matcherRules{nameMarks: "|"}.apply(r) },
		mcpName:      wireName("codex", ""),
		denyShape:    claudeDenyShape + " with a message",
		replaceShape: `{"decision": "block", "reason": TEXT}`,
		unixShell:    func(sys System) []string { return []string{cmp.Or(sys.Getenv("SHELL"), "/bin/sh"), "-lc"} },
		windowsShell: commandPrompt,
	}
}

func loadCodexHooks(s *hookSearch) {
	layer := func(owner Owner, dir string) {
		s.open(owner, plainJSON, dir, "hooks.json")
		s.open(owner, plainJSON, dir, "config.toml")
	}
	layer(Administrator, codexManagedDir(s.System))
	layer(User, codexDir(s.System))
	for _, dir := range slices.Backward(s.repository()) {
		layer(Project, filepath.Join(dir, ".codex"))
	}
	s.open(Administrator, plainJSON, codexManagedDir(s.System), "managed_config.toml")
	s.open(Administrator, plainJSON, codexManagedDir(s.System), "requirements.toml")
	for _, f := range s.files {
		s.checkKinds(f, tree.Map, "hooks")
		s.readHandlers(f, hookLayout{events: wireEvents("codex"), needsGroups: true, finish: func(h *Handler, _, n *tree.Node) {
			h.Async = n.Exact("async").IsBool(true)
		}})
	}
	if f, n := s.effective("features", "hooks"); n.IsBool(false) {
		s.switchOff(f, n, "features.hooks", false)
	}
	s.out.Caveats = []string{"Codex skips a new or changed hook until you trust it; start Codex and review its hooks"}
}

func addressCodex(s *HookSettings, r *Route) bool {
	if !s.addressByWire(r) {
		return false
	}
	call := r.Call
	r.envelope.with(object{"turn_id": call.ID, "permission_mode": "default"})
	if call.Stage != BeforePrompt {
		r.envelope["tool_use_id"] = call.ID
	}
	switch {
	case call.Stage == AfterCall && call.Server != "" && call.Result.Exists():
		r.envelope["tool_response"] = jsontext.Value(call.Result.Raw())
	case call.Stage == AfterCall:
		r.envelope["tool_response"] = call.resultText()
	}
	if r.subjects[0] == "apply_patch" {
		r.subjects = append(r.subjects, "Edit", "Write")
	}
	return true
}

func readCodex(r reply) Answer {
	specific := r.json.Get("hookSpecificOutput")
	word, reason := specific.Get("permissionDecision").Text(), specific.Get("permissionDecisionReason").Text()
	if r.Call.Stage != BeforeCall {
		word = ""
	}
	if r.Code == 2 {
		word, reason = "deny", r.Stderr
	} else if r.json.Get("decision").Text() == "block" {
		word, reason = "deny", r.json.Get("reason").Text()
	}
	switch input := objectOrNil(specific.Get("updatedInput")); {
	case r.Code != 0 && r.Code != 2:
		return r.failure(r.exitCause())
	case r.Code == 0 && !r.json.Exists() && strings.HasPrefix(strings.TrimSpace(r.Stdout), "{"):
		return r.failure("its stdout is not valid JSON")
	case r.Code == 0 && specific.Exists() && !specific.Get("hookEventName").Exists():
		return Answer{Ignored: r.ifMeant(`"hookSpecificOutput" needs "hookEventName"`)}
	case word == "deny" && strings.TrimSpace(reason) == "":
		return Answer{Ignored: "Codex takes a deny only with a reason"}
	case word == "deny":
		return r.deny(reason)
	case word == "ask":
		return Answer{Ignored: `Codex has no "ask"`}
	case input != nil && word != "allow":
		return Answer{Ignored: `Codex takes "updatedInput" only with "permissionDecision": "allow"`}
	default:
		return Answer{Input: input, Approves: word == "allow"}
	}
}
