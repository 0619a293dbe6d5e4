package agent

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"strings"
)

func claudeCode() *Agent {
	return &Agent{
		Name: "claude-code", Settings: "~/.claude/settings.json", Transcripts: "~/.claude/projects", Instructions: "CLAUDE.md", Mentions: true,
		command: "claude", npmPackage: "@anthropic-ai/claude-code", native: "@anthropic-ai/claude-code-linux-*/claude",
		api: anthropic{}, defaultModel: "claude-haiku-4-5", launch: launchClaudeCode,
		actions: map[Action]template{
			Shell:      {"Bash", `{"command":"$command"}`},
			Follow:     {"Bash", `{"command":"$command","timeout":1000}`},
			Background: {"Bash", `{"command":"$command","run_in_background":true}`},
			Monitor:    {"Monitor", `{"command":"$command","description":"watch the log","timeout_ms":20000}`},
			TaskOutput: {"Read", `{"file_path":"$output"}`},
			TaskStop:   {"TaskStop", `{"task_id":"$task"}`},
			Read:       {"Read", `{"file_path":"$path"}`},
			Peek:       {"Read", `{"file_path":"$path","limit":1}`},
			Grep:       {"Grep", `{"pattern":"$pattern","output_mode":"content"}`},
			Edit:       {"Edit", `{"file_path":"$path","old_string":"$old","new_string":"$new"}`},
			MCP:        {"mcp__" + ServerName + "__$tool", `{}`},
			Subagent:   {"Agent", `{"description":"look it up","prompt":"$prompt","subagent_type":"general-purpose","run_in_background":false}`},
		},
		handles:  map[string]string{"task": `(?:ID: |\(task )(\w+)`, "output": `(/\S+\.output)`},
		refusals: []string{`"permission_denials":[{`, "blocked by hook", "denied by your permission settings", `\"updatedToolOutput\"`},
		answer:   func(e event) string { return e.when("result", e.Result) },
	}
}

func launchClaudeCode(s Session) launch {
	l := launch{
		args: []string{"-p", s.Prompt, "--output-format", "stream-json", "--verbose", "--include-hook-events", "--model", s.ModelName,
			"--permission-mode", "bypassPermissions", "--strict-mcp-config",
			"--allowedTools", "Grep,Glob"}, // these two exist only when named
		env: []string{"ANTHROPIC_BASE_URL=" + s.baseURL(), "ANTHROPIC_API_KEY=" + dummyKey, "IS_SANDBOX=1",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=0"},
	}
	if s.Server != nil {
		l.args = append(l.args, "--mcp-config", encode(object{"mcpServers": object{s.serverName(): serverEntry()}}))
	}
	return l
}

// anthropic is the Messages API.
type anthropic struct{}

func (anthropic) origin() string          { return "https://api.anthropic.com" }
func (anthropic) serves(path string) bool { return path == "/v1/messages" }

func (anthropic) authorize(h http.Header, c Credential) {
	if !c.OAuth {
		h.Set("X-Api-Key", c.Value)
		return
	}
	h.Set("Authorization", "Bearer "+c.Value)
	h.Set("Anthropic-Beta", strings.Join(append(h.Values("Anthropic-Beta"), "oauth-2025-04-20"), ","))
}

func (anthropic) parse(body []byte) (t Turn, err error) {
	var request struct {
		Tools    []jsontext.Value `json:"tools"`
		Messages []struct {
			Content jsontext.Value `json:"content"`
		} `json:"messages"`
	}
	err = json.Unmarshal(body, &request)
	for _, message := range request.Messages {
		var blocks []struct {
			Type    string         `json:"type"`
			Name    string         `json:"name"`
			Input   jsontext.Value `json:"input"`
			Text    string         `json:"text"`
			Content jsontext.Value `json:"content"`
		}
		if json.Unmarshal(message.Content, &blocks) != nil {
			t.hear(textOf(message.Content))
		}
		for _, block := range blocks {
			if block.Type == "tool_use" {
				t.called(block.Name, block.Input)
			}
			t.hear(block.Text + textOf(block.Content))
		}
	}
	t.hasTools = len(request.Tools) > 0
	return t, err
}

func (anthropic) reply(w io.Writer, id string, r Reply) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.Text}, "end_turn"
	if r.Tool != "" {
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", id), "name": r.Tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": string(r.Input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	sendEvent(w, "message_start", object{"message": object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}})
	sendEvent(w, "content_block_start", object{"index": 0, "content_block": block})
	sendEvent(w, "content_block_delta", object{"index": 0, "delta": delta})
	sendEvent(w, "content_block_stop", object{"index": 0})
	sendEvent(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	sendEvent(w, "message_stop", object{})
}
