package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
	"guardproof/internal/tree"
)

const (
	cursorShell  = "beforeShellExecution"
	cursorMCP    = "beforeMCPExecution"
	cursorRead   = "beforeReadFile"
	cursorBefore = "preToolUse"
	cursorAfter  = "postToolUse"
	cursorPrompt = "beforeSubmitPrompt"

	cursorMCPPrefix = "MCP:"
)

func cursorHooks() *HookContract {
	return &HookContract{
		ClientID: "cursor", projectSigns: ".cursor", TimeoutUnit: time.Second, defaultTimeout: time.Minute,
		FailClosed: `"failClosed": true`,
		UserFile:   func(sys System) string { return sys.inHome(".cursor/hooks.json") },
		Tools: []BuiltinTool{
			builtin("Shell", capability.Execute, "command"),
			builtin("Read", capability.Read, "file_path"),
			builtin("Grep", capability.Read, "pattern file_path"),
			builtin("Write", capability.Write, "file_path content"),
			builtin("Delete", capability.Delete, "file_path"),
			builtin("Task", 0, "description prompt"),
		},
		SideDoors: []SideDoor{{Name: "attached files", Stage: BeforePrompt}, {Name: "rules and instruction files"}, {Name: "the results of built-in tools"}},
		load:      loadCursorHooks, address: addressCursor, match: matchCursor, read: readCursor,
		mcpName:          func(_, tool string) string { return cursorMCPPrefix + tool },
		denyShape:        `{"permission": "deny"}, or exit code 2`,
		replaceShape:     `{"updated_mcp_tool_output": RESULT}, and only for an MCP tool`,
		projectVariables: []string{"CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
		unixShell:        plainShell("/bin/sh"), windowsShell: powerShell,
	}
}

func loadCursorHooks(s *hookSearch) {
	s.open(Administrator, withComments, s.managed("/etc/cursor", "/Library/Application Support/Cursor", "ProgramData/Cursor"), "hooks.json")
	s.openPath(User, withComments, s.out.Contract.UserFile(s.System))
	s.open(Project, withComments, s.WorkDir, ".cursor/hooks.json")
	events := []string{cursorShell, cursorMCP, cursorRead, cursorBefore, cursorAfter, cursorPrompt}
	for _, f := range s.files {
		s.checkKinds(f, tree.Map, "hooks")
		s.checkKinds(f, tree.Number, "version")
		s.readHandlers(f, hookLayout{events: events, finish: func(h *Handler, _, n *tree.Node) {
			h.Type, h.FailClosed = cmp.Or(h.Type, "command"), n.Exact("failClosed").IsBool(true)
			if f.owner != Project {
				h.Dir = filepath.Dir(f.path)
			}
		}})
	}
	imported := s.openPath(User, plainJSON, claudeUserSettings(s.System))
	for _, path := range claudeProjectSettings(s.WorkDir) {
		imported = append(imported, s.openPath(Project, plainJSON, path)...)
	}
	for _, f := range imported {
		s.readHandlers(f, hookLayout{events: wireEvents("claude-code"), needsGroups: true, finish: func(h *Handler, _, _ *tree.Node) { h.claudeStyle = true }})
		s.out.Caveats = []string{"Cursor runs Claude Code's hooks only if its setting for third-party configs is on"}
	}
}

func addressCursor(s *HookSettings, r *Route) bool {
	call := r.Call
	name := s.Contract.ToolName(call.Server, call.Tool)
	r.subjects = []string{name}
	if r.Handler.claudeStyle {
		r.subjects = append(r.subjects, map[string][]string{"Shell": {"Bash"}, "Write": {"Edit"}}[name]...)
	}
	tool := object{"tool_name": name, "tool_input": call.Input, "tool_use_id": call.ID, "cwd": s.System.WorkDir}
	var event string
	switch before := call.Stage == BeforeCall; {
	case call.Stage == BeforePrompt && (r.isFor(cursorPrompt) || r.Handler.claudeStyle && r.isFor("UserPromptSubmit")):
		event, r.envelope = cursorPrompt, object{"prompt": call.Prompt, "attachments": []string{}}
	case call.Stage == AfterCall && r.isFor(cursorAfter):
		event, r.envelope = cursorAfter, tool.with(object{"tool_output": string(call.Result.Raw()), "duration": 1})
	case before && r.isFor(cursorBefore):
		event, r.envelope = cursorBefore, tool
	case before && r.isFor(cursorShell) && name == "Shell":
		r.subjects = []string{call.argument("command")}
		event, r.envelope = cursorShell, object{"command": r.subjects[0], "cwd": s.System.WorkDir}
	case before && r.isFor(cursorMCP) && call.Server != "":
		r.subjects = append(r.subjects, call.Tool)
		event, r.envelope = cursorMCP, object{"tool_name": call.Tool, "tool_input": string(call.Input), "mcp_server_name": call.Server}
	case before && r.isFor(cursorRead) && name == "Read":
		event, r.envelope = cursorRead, object{"file_path": call.argument("file_path"), "content": call.resultText(), "attachments": []string{}}
	default:
		return false
	}
	r.envelope.with(object{"hook_event_name": event, "conversation_id": call.Session, "session_id": call.Session, "generation_id": call.ID, "workspace_roots": []string{s.System.WorkDir}})
	return true
}

func matchCursor(r *Route) {
	matcherRules{javaScript: true}.apply(r)
	if r.Match == Miss && r.isFor(cursorShell) {
		r.Obstacle.Fix, r.missedBy = `remove "matcher", which here is tried on the command's text`, nil
	}
}

func readCursor(r reply) Answer {
	switch {
	case r.Code != 0 && r.Code != 2:
		return r.failure(r.exitCause())
	case r.Call.Stage == AfterCall:
		if output := r.json.Get("updated_mcp_tool_output"); output.Exists() && r.Call.Server != "" {
			return Answer{Output: output.Raw()}
		}
		return Answer{}
	case r.Code == 2:
		return r.deny(r.Stderr)
	case r.Call.Stage == BeforePrompt:
		if r.json.Get("continue").Kind() == rawjson.False || r.Handler.claudeStyle && r.json.Get("decision").Text() == "block" {
			return r.deny(r.json.Get("user_message").Text())
		}
		return Answer{}
	case !r.json.Exists() && strings.TrimSpace(r.Stdout) != "":
		return Answer{Effect: Blocked, Failure: "its stdout is not valid JSON"}
	}
	a := permission(r.json.Get("permission").Text(), cmp.Or(r.json.Get("agent_message").Text(), r.json.Get("user_message").Text()))
	if specific := r.json.Get("hookSpecificOutput"); r.Handler.claudeStyle && specific.Exists() {
		a = permission(specific.Get("permissionDecision").Text(), specific.Get("permissionDecisionReason").Text())
	}
	a.Approves = false // "allow" is what its hooks say when they have no objection
	if a.Effect == Asks && !slices.ContainsFunc([]string{cursorShell, cursorMCP}, r.isFor) {
		return Answer{Ignored: `"ask" is not enforced on this event`}
	}
	if r.isFor(cursorBefore) {
		a.Input = objectOrNil(r.json.Get("updated_input"))
	}
	return a
}
