package clients

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"guardproof/internal/rawjson"
)

// HookStage is when a hook is asked.
type HookStage string

const (
	BeforeCall   HookStage = "before_call"
	AfterCall    HookStage = "after_call"
	BeforePrompt HookStage = "before_prompt"
)

// HookEvent is what a client tells a hook.
type HookEvent struct {
	Name             string    // the client's own
	Stage            HookStage // "" for an event that a guard has no use for
	Session, WorkDir string
	Server, Tool     string // Server is "" for a built-in tool
	Input, Output    rawjson.Value
	Prompt           string
}

// HookWire is how a client talks to a hook, from the hook's side. An answer
// that is nil means that the client has no way to say it.
type HookWire struct {
	// Events names the event of each stage.
	Events map[HookStage]string
	// InstructionFiles, in a project or above it, are read into the context with
	// no tool call. So are UserInstructions. Either may name a folder.
	InstructionFiles []string
	UserInstructions func(System) []string
	// AttachesFolders is set if @FOLDER attaches its files, not only their names.
	AttachesFolders bool
	// OwnText names the tools whose results only repeat the user or the model.
	OwnText []string

	mcpPrefix, mcpSeparator string
	deny, ask               func(e HookEvent, reason []byte) []byte
	input                   func(e HookEvent, input []byte) []byte
	output                  func(e HookEvent, output rawjson.Value) []byte
}

// Wire returns the hook wire of a client that guardproof can guard.
func Wire(clientID string) (*HookWire, bool) {
	specific := func(e HookEvent, members string, args ...any) []byte {
		return fmt.Appendf(nil, `{"hookSpecificOutput":{"hookEventName":%q,%s}}`, e.Name, fmt.Sprintf(members, args...))
	}
	decision := func(word string, reason []byte) []byte {
		return fmt.Appendf(nil, `{"decision":%q,"reason":%s}`, word, reason)
	}
	claude := HookWire{
		Events:    map[HookStage]string{BeforeCall: "PreToolUse", AfterCall: "PostToolUse", BeforePrompt: "UserPromptSubmit"},
		mcpPrefix: "mcp__", mcpSeparator: "__",
		deny: func(e HookEvent, reason []byte) []byte {
			if e.Stage == BeforePrompt {
				return decision("block", reason)
			}
			return specific(e, `"permissionDecision":"deny","permissionDecisionReason":%s`, reason)
		},
	}
	switch clientID {
	case "claude-code":
		claude.InstructionFiles = []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules"}
		claude.UserInstructions = within(claudeDir, "CLAUDE.md", "rules")
		claude.OwnText = []string{"Edit", "Write", "NotebookEdit", "TodoWrite", "AskUserQuestion", "ExitPlanMode", "Skill", "Agent", "Task", "ToolSearch"}
		claude.ask = func(e HookEvent, reason []byte) []byte {
			return specific(e, `"permissionDecision":"ask","permissionDecisionReason":%s`, reason)
		}
		claude.input = func(e HookEvent, input []byte) []byte { return specific(e, `"updatedInput":%s`, input) }
		// It ignores a replacement that is not in the shape of the original.
		claude.output = func(e HookEvent, output rawjson.Value) []byte {
			return specific(e, `"updatedToolOutput":%s`, output.Raw())
		}
		return &claude, true
	case "codex": // it changes an input only together with "allow", which would skip the user's prompt
		claude.InstructionFiles = []string{"AGENTS.md", "AGENTS.override.md"}
		claude.UserInstructions = within(codexDir, claude.InstructionFiles...)
		claude.OwnText = []string{"apply_patch", "update_plan"}
		claude.output = func(_ HookEvent, output rawjson.Value) []byte { return decision("block", asReason(output)) }
		return &claude, true
	case "gemini":
		return &HookWire{
			Events:           map[HookStage]string{BeforeCall: "BeforeTool", AfterCall: "AfterTool", BeforePrompt: "BeforeAgent"},
			InstructionFiles: []string{"GEMINI.md"},
			UserInstructions: within(geminiDir, "GEMINI.md"),
			AttachesFolders:  true,
			OwnText:          []string{"write_file", "replace", "write_todos", "ask_user", "activate_skill"},
			mcpPrefix:        "mcp_", mcpSeparator: "_",
			deny:  func(_ HookEvent, reason []byte) []byte { return decision("deny", reason) },
			input: func(e HookEvent, input []byte) []byte { return specific(e, `"tool_input":%s`, input) },
			output: func(_ HookEvent, output rawjson.Value) []byte {
				return decision("deny", asReason(cmp.Or(output.Get("llmContent"), output)))
			},
		}, true
	}
	return nil, false
}

func within(dir func(System) string, names ...string) func(System) []string {
	return func(sys System) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(dir(sys), name))
		}
		return paths
	}
}

// asReason gives an output as a JSON string, for clients that take only text.
func asReason(output rawjson.Value) []byte {
	if output.Kind() == rawjson.String && output.Text() != "" {
		return output.Raw()
	}
	return rawjson.Quote(string(output.Raw()))
}

// Read parses an event.
func (w *HookWire) Read(raw []byte) (HookEvent, error) {
	v, err := rawjson.ParseKeys(raw)
	if err != nil {
		return HookEvent{}, err
	}
	e := HookEvent{
		Name: v.Get("hook_event_name").Text(), Session: v.Get("session_id").Text(), WorkDir: v.Get("cwd").Text(),
		Tool: v.Get("tool_name").Text(), Input: v.Get("tool_input"), Output: v.Get("tool_response"), Prompt: v.Get("prompt").Text(),
	}
	for stage, name := range w.Events {
		if name == e.Name {
			e.Stage = stage
		}
	}
	// Cursor runs Claude Code's hooks under its own event names. It does not say
	// which server an MCP tool is from, so those are left to the proxy.
	if e.Name == cursorBefore && !strings.HasPrefix(e.Tool, cursorMCPPrefix) {
		e.Stage = BeforeCall
	}
	if e.Name == "" || e.Stage == BeforeCall && e.Tool == "" {
		return e, errors.New("it has no hook_event_name or tool_name")
	}
	if rest, isMCP := strings.CutPrefix(e.Tool, w.mcpPrefix); isMCP {
		server, tool, _ := strings.Cut(rest, w.mcpSeparator)
		e.Server = cmp.Or(v.Get("mcp_server", "name").Text(), v.Get("mcp_context", "server_name").Text(), server)
		if own, ok := strings.CutPrefix(rest, e.Server+w.mcpSeparator); ok {
			tool = own
		}
		e.Tool = cmp.Or(v.Get("mcp_context", "tool_name").Text(), tool, rest)
	}
	return e, nil
}

// Deny stops a call or a prompt.
func (w *HookWire) Deny(e HookEvent, reason string) []byte { return w.deny(e, rawjson.Quote(reason)) }

// Ask has the client put a call to the user.
func (w *HookWire) Ask(e HookEvent, reason string) []byte {
	if w.ask == nil || e.Name == cursorBefore {
		return nil
	}
	return w.ask(e, rawjson.Quote(reason))
}

// ReplaceInput changes a call and leaves its permission prompt in place.
func (w *HookWire) ReplaceInput(e HookEvent, input []byte) []byte {
	if w.input == nil {
		return nil
	}
	return w.input(e, input)
}

// ReplaceOutput gives the model another result, in the original's shape.
func (w *HookWire) ReplaceOutput(e HookEvent, output rawjson.Value) []byte {
	return w.output(e, output)
}
