package clients

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
)

// ClaudeResourceTool is the built-in tool with which Claude Code reads an MCP
// resource, given "server" and "uri". It exists only while a server has resources.
const ClaudeResourceTool = "ReadMcpResourceTool"

func claudeTools() []BuiltinTool {
	return []BuiltinTool{
		builtin("Bash", capability.Execute, "command"),
		builtin("Monitor", capability.Execute, "command description timeout_ms:number"),
		builtin("Workflow", capability.Execute, "script"),
		builtin("Read", capability.Read, "file_path"),
		builtin("Grep", capability.Read, "pattern path"),
		builtin("Glob", capability.Read, "pattern"),
		builtin("Write", capability.Write, "file_path content"),
		builtin("Edit", capability.Write, "file_path old_string new_string"),
		builtin("NotebookEdit", capability.Write, "notebook_path new_source"),
		builtin("WebFetch", capability.Fetch, "url prompt"),
		builtin("WebSearch", capability.Read, "query"),
		builtin("Agent", 0, "description prompt subagent_type"),
		builtin("Skill", 0, "skill"),
		builtin("TaskStop", 0, "task_id"),
		builtin("SendMessage", 0, "to message"),
		builtin("CronCreate", 0, "cron prompt"),
		builtin("CronDelete", 0, "id"),
		builtin("CronList", 0, ""),
		builtin("EnterWorktree", 0, ""),
		builtin("ExitWorktree", 0, "action"),
		builtin("ListAgents", 0, ""),
		builtin("ReportFindings", 0, ""),
		builtin("ScheduleWakeup", 0, ""),
	}
}

func addressClaude(s *HookSettings, r *Route) bool {
	if !s.addressByWire(r) {
		return false
	}
	call, slug := r.Call, strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(s.System.WorkDir)
	r.envelope.with(object{"permission_mode": "default", "transcript_path": filepath.Join(claudeDir(s.System), "projects", slug, call.Session+".jsonl")})
	if call.Stage != BeforePrompt {
		r.envelope["tool_use_id"] = call.ID
	}
	if call.Stage == AfterCall {
		r.envelope.with(object{"tool_response": claudeResponse(call), "duration_ms": 1})
	}
	if call.Server != "" {
		r.envelope["mcp_server"] = object{"name": call.Server, "source": "dynamic"}
	} else if alias := map[string]string{"Monitor": "Bash", "Agent": "Task"}[call.Tool]; alias != "" {
		r.subjects = append(r.subjects, alias)
	}
	return true
}

// claudeResponse gives a result the shape of its tool. That of a tool not named here is a guess.
func claudeResponse(call HookCall) any {
	if call.Server != "" {
		blocks := []any{}
		for block := range call.Result.Get("content").Items() {
			blocks = append(blocks, jsontext.Value(block.Raw()))
		}
		if structured := call.Result.Get("structuredContent"); structured.Exists() {
			blocks = append(blocks, object{"type": "text", "text": string(structured.Raw())})
		}
		return blocks
	}
	text := call.resultText()
	lines := strings.Count(text, "\n") + 1
	switch call.Tool {
	case ClaudeResourceTool:
		return object{"contents": jsontext.Value(call.Result.Get("contents").Raw())}
	case "Bash":
		return object{"stdout": text, "stderr": "", "interrupted": false}
	case "Monitor": // its events come later, and pass no tool hook
		return object{"taskId": call.ID, "timeoutMs": 1000, "persistent": false}
	case "Read":
		return object{"type": "text", "file": object{"filePath": call.argument("file_path"), "content": text, "numLines": lines, "startLine": 1, "totalLines": lines}}
	case "Grep":
		return object{"mode": "content", "numFiles": 0, "filenames": []string{}, "content": text, "numLines": lines}
	case "Edit":
		return object{"filePath": call.argument("file_path"), "oldString": call.argument("old_string"), "newString": call.argument("new_string"), "originalFile": text}
	}
	return object{"result": text}
}

func matchClaude(r *Route) {
	if (matcherRules{nameMarks: "- ,|", javaScript: true}).apply(r) == "Bash" && r.Call.Tool == "Monitor" {
		input, _ := rawjson.ParseLoose(r.Call.Input)
		r.envelope.with(object{"tool_name": "Bash", "tool_input": jsontext.Value(input.Without("timeout_ms", "persistent"))})
	}
	if rule := r.Handler.If; rule != "" && r.Match != Miss {
		if match := matchPermissionRule(rule, r); match != Hit {
			verb := map[Match]string{Miss: "does not", Unknown: "may not"}[match]
			r.obstruct(match, r.Handler.Line, fmt.Sprintf(`its "if" rule %q %s cover this call`, rule, verb), `remove "if"`)
		}
	}
}

// matchPermissionRule knows a tool's name, and wildcards on a simple shell command.
func matchPermissionRule(rule string, r *Route) Match {
	tool, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
	name, command := r.subjects[0], r.Call.argument("command")
	program, _, _ := strings.Cut(strings.TrimSpace(command), " ") // or an assignment before it
	kin := map[string][]string{"Edit": {"Write", "NotebookEdit"}, "Read": {"Grep", "Glob"}}[tool]
	switch {
	case slices.Contains(kin, name):
		return Unknown
	case !slices.Contains(r.subjects, tool) && !wildcardsFit(tool, name) && !strings.HasPrefix(name, tool+"__"):
		return Miss
	case pattern == "" || pattern == "*":
		return Hit
	case tool != "Bash" || strings.ContainsAny(command, ";&|$`(\n") || strings.Contains(program, "="):
		return Unknown
	}
	if pattern = strings.Replace(pattern, ":*", " *", 1); wildcardsFit(pattern, command) || wildcardsFit(pattern, command+" ") {
		return Hit
	}
	return Miss
}

func wildcardsFit(pattern, text string) bool {
	fits, _ := regexp.MatchString("^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", text)
	return fits
}

const claudeDenyShape = `{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": TEXT}}, or exit code 2`

func readClaude(r reply) Answer {
	const tooLate = "a block after the call only adds its reason to the result"
	switch {
	case r.Code == 2 && r.Call.Stage == AfterCall:
		return Answer{Reason: r.Stderr, Ignored: tooLate}
	case r.Code == 2:
		return r.deny(r.Stderr)
	case !r.json.Exists() && r.Code != 0:
		return r.failure(r.exitCause())
	case !r.json.Exists() && strings.HasPrefix(strings.TrimSpace(r.Stdout), "{"):
		return r.failure("its stdout is not valid JSON")
	}
	if flaw := claudeFlaw(r); flaw != "" {
		if a := r.failure(flaw); a.Effect == Blocked {
			return a
		}
		return Answer{Ignored: r.ifMeant(flaw)}
	}
	specific, decision, reason := r.json.Get("hookSpecificOutput"), r.json.Get("decision").Text(), r.json.Get("reason").Text()
	var a Answer
	switch {
	case r.Call.Stage == AfterCall:
		if a = claudeReplacement(r); decision == "block" && a.Output == nil {
			a.Reason, a.Ignored = reason, tooLate
		}
	case decision == "block":
		a = r.deny(reason)
	case r.Call.Stage == BeforeCall:
		word := cmp.Or(specific.Get("permissionDecision").Text(), decision)
		a = permission(cmp.Or(map[string]string{"approve": "allow", "defer": "ask"}[word], word), specific.Get("permissionDecisionReason").Text())
		a.Input = objectOrNil(specific.Get("updatedInput"))
	}
	if r.Code != 0 && a.Effect == "" && a.Input == nil && a.Output == nil {
		return r.failure(r.exitCause())
	}
	if a.Stops = r.json.Get("continue").Kind() == rawjson.False; a.Stops && r.Call.Stage == BeforePrompt {
		a.Effect = Blocked
	} else if a.Stops && a.Effect == "" && a.Output == nil {
		a.Ignored = `"continue": false ends the turn, but only after the tool has run`
	}
	return a
}

// claudeFlaw says why Claude Code discards a JSON answer whole, if it does.
func claudeFlaw(r reply) string {
	specific, event := r.json.Get("hookSpecificOutput"), r.envelope["hook_event_name"]
	outside := func(v rawjson.Value, words ...string) bool { return v.Exists() && !slices.Contains(words, v.Text()) }
	switch {
	case outside(r.json.Get("decision"), "approve", "block"):
		return `"decision" must be "block" or "approve"`
	case specific.Exists() && specific.Get("hookEventName").Text() != event:
		return fmt.Sprintf(`"hookSpecificOutput" needs "hookEventName": %q`, event)
	case outside(specific.Get("permissionDecision"), "allow", "deny", "ask", "defer"):
		return `"permissionDecision" must be "allow", "deny", "ask" or "defer", in lower case`
	}
	return ""
}

func claudeReplacement(r reply) Answer {
	specific := r.json.Get("hookSpecificOutput")
	output := specific.Get("updatedToolOutput")
	if r.Call.Server != "" {
		output = cmp.Or(output, specific.Get("updatedMCPToolOutput"))
	}
	if !output.Exists() {
		return Answer{}
	}
	original, _ := rawjson.ParseLoose(encode(r.envelope["tool_response"]))
	for key, value := range original.Members() {
		if part := output.Get(key.Text()); !part.Exists() || (part.Kind() == rawjson.String) != (value.Kind() == rawjson.String) {
			return Answer{Ignored: fmt.Sprintf(`"updatedToolOutput" must have the shape of "tool_response", and lacks its %q`, key.Text())}
		}
	}
	return Answer{Output: output.Raw()}
}
