package clients

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"guardproof/internal/capability"
	"guardproof/internal/tree"
)

func copilotHooks() *HookContract {
	return &HookContract{
		ClientID: "copilot", projectSigns: ".github/hooks .github/copilot", TimeoutUnit: time.Second, defaultTimeout: 30 * time.Second,
		UserFile: func(sys System) string { return sys.absolute(copilotDir(sys), "settings.json") },
		Tools: []BuiltinTool{
			builtin("bash", capability.Execute, "command description"),
			builtin("view", capability.Read, "path"),
			builtin("grep", capability.Read, "pattern path"),
			builtin("glob", capability.Read, "pattern"),
			builtin("create", capability.Write, "path file_text"),
			builtin("edit", capability.Write, "path old_str new_str"),
			builtin("web_fetch", capability.Fetch, "url"),
			builtin("task", 0, "description prompt"),
		},
		SideDoors: []SideDoor{{Name: "@file mentions"}, {Name: "instruction files"}, {Name: "the results of failing calls"}},
		load:      loadCopilotHooks, address: addressCopilot, match: matchCopilot, read: readCopilot,
		mcpName:      func(server, tool string) string { return server + "-" + tool },
		denyShape:    `{"permissionDecision": "deny", "permissionDecisionReason": TEXT}, or an exit code other than 0`,
		replaceShape: `{"modifiedResult": {"resultType": "success", "textResultForLlm": TEXT}}`,
		unixShell:    plainShell("bash"), windowsShell: powerShell,
	}
}

// copilotEvents are its own names. It also takes Claude Code's, with another envelope.
func copilotEvents() map[HookStage]string {
	return map[HookStage]string{BeforeCall: "preToolUse", AfterCall: "postToolUse"}
}

func loadCopilotHooks(s *hookSearch) {
	folders := s.repository()
	root := folders[len(folders)-1]
	hookFiles := slices.Concat(
		s.open(Administrator, plainJSON, s.managed("/etc/github-copilot", "/etc/github-copilot", "ProgramData/GitHub/Copilot"), "policy.d/*.json"),
		s.open(User, plainJSON, copilotDir(s.System), "hooks/*.json"),
		s.open(Project, plainJSON, root, ".github/hooks/*.json"),
	)
	s.openPath(User, withComments, s.out.Contract.UserFile(s.System))
	for _, path := range append(claudeProjectSettings(root), ".github/copilot/settings.json", ".github/copilot/settings.local.json") {
		s.openPath(Project, withComments, s.absolute(root, path))
	}
	events := append(wireEvents("claude-code")[:2], copilotEvents()[BeforeCall], copilotEvents()[AfterCall])
	for _, f := range s.files {
		if slices.Contains(hookFiles, f) {
			checkCopilotHookFile(s, f, events)
		}
		s.readHandlers(f, hookLayout{events: events, finish: func(h *Handler, _, n *tree.Node) { finishCopilotHandler(s.System, root, h, n) }})
	}
	if f, n := s.effective("disableAllHooks"); n.IsBool(true) && !slices.Contains(hookFiles, f) {
		s.switchOff(f, n, "disableAllHooks", true)
	}
	s.out.Caveats = []string{"Copilot CLI runs a project's hooks only in a folder that you trust, and its plugins' hooks were not read"}
}

func checkCopilotHookFile(s *hookSearch, f *hookFile, events []string) {
	if version := f.root.Exact("version"); version != nil && version.Text != "1" {
		s.reject(f, version.Line, `"version" is not 1`, "set it to 1")
	}
	s.checkKinds(f, tree.List, "hooks."+strings.Join(events, " hooks."))
	if n := f.root.Exact("disableAllHooks"); n.IsBool(true) && f.owner != Administrator {
		f.off = &Obstacle{Position{f.path, n.Line}, "this file's hooks are switched off, as disableAllHooks is true", "remove disableAllHooks"}
	}
}

func finishCopilotHandler(sys System, root string, h *Handler, n *tree.Node) {
	own := "bash"
	if sys.windows() {
		own = "powershell"
	}
	h.Type, h.Command = cmp.Or(h.Type, "command"), cmp.Or(textOf(n, own), h.Command)
	h.Timeout, h.Dir = cmp.Or(durationOf(n, "timeoutSec", time.Second), h.Timeout), sys.absolute(root, textOf(n, "cwd"))
	h.Sequential, h.claudeStyle = true, slices.Contains(wireEvents("claude-code"), h.Event)
	for _, pair := range pairsOf(n.Exact("env")) {
		h.Env = append(h.Env, os.Expand(pair, sys.Getenv))
	}
	if program := textOf(n, "exec"); program != "" {
		h.Command, h.Args = program, append([]string{}, n.Exact("args").Strings()...)
	}
}

func addressCopilot(s *HookSettings, r *Route) bool {
	call, now := r.Call, time.Now()
	name := s.Contract.ToolName(call.Server, call.Tool)
	r.subjects = []string{name}
	r.envelope = object{"sessionId": call.Session, "timestamp": now.UnixMilli(), "cwd": s.System.WorkDir, "toolName": name, "toolArgs": string(call.Input)}
	result := object{"toolResult": object{"resultType": "success", "textResultForLlm": call.resultText()}}
	if r.Handler.claudeStyle {
		claude := cmp.Or(map[string]string{
			"bash": "Bash", "view": "Read", "grep": "Grep", "glob": "Glob", "create": "Write", "edit": "Edit", "web_fetch": "WebFetch", "task": "Agent",
		}[name], name)
		r.subjects = []string{claude, name}
		r.envelope = object{
			"hook_event_name": r.Handler.Event, "session_id": call.Session, "timestamp": now.Format(time.RFC3339), "cwd": s.System.WorkDir,
			"tool_name": claude, "tool_input": call.Input,
		}
		result = object{"tool_result": object{"result_type": "success", "text_result_for_llm": call.resultText()}}
	}
	if call.Stage == AfterCall {
		r.envelope.with(result)
	}
	return r.isFor(copilotEvents()[call.Stage])
}

func matchCopilot(r *Route) { matcherRules{anchored: true, javaScript: true}.apply(r) }

func readCopilot(r reply) Answer {
	var rest strings.Builder
	for line := range strings.Lines(r.Stdout) {
		if parseObject(line).Get("type").Text() != "progress" {
			rest.WriteString(line)
		}
	}
	out := parseObject(rest.String())
	a := permission(out.Get("permissionDecision").Text(), out.Get("permissionDecisionReason").Text())
	switch {
	case r.Call.Stage == AfterCall && r.Code != 0:
		return r.failure(r.exitCause())
	case r.Call.Stage == AfterCall:
		return Answer{Output: objectOrNil(out.Get("modifiedResult"))}
	case r.Code == 2 || r.Code != 0 && a.Effect == Blocked:
		return r.deny(cmp.Or(a.Reason, r.Stderr))
	case r.Code != 0:
		return Answer{Effect: Blocked, Reason: r.Stderr, Failure: r.exitCause()}
	}
	a.Input = objectOrNil(out.Get("modifiedArgs"))
	return a
}
