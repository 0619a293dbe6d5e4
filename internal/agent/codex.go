package agent

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"net/http"
	"strings"
)

func codex() *Agent {
	return &Agent{
		Name: "codex", Settings: "~/.codex/hooks.json", Transcripts: "~/.codex/sessions", Instructions: "AGENTS.md",
		command: "codex", npmPackage: "@openai/codex", native: "@openai/codex-linux-*/vendor/*/bin/codex",
		// A model that Codex does not know is given plain function tools.
		api: responses{}, defaultModel: "scripted", launch: launchCodex,
		actions: map[Action]template{
			Shell:      {"exec_command", `{"cmd":"$command"}`},
			Follow:     {"exec_command", `{"cmd":"$command","yield_time_ms":1000}`},
			Background: {"exec_command", `{"cmd":"$command","yield_time_ms":1,"tty":true}`},
			TaskOutput: {"write_stdin", `{"session_id":$task,"chars":"\n","yield_time_ms":500}`},
			Subagent:   {"multi_agent_v1.spawn_agent", `{"message":"$prompt"}`},
			Join:       {"multi_agent_v1.wait_agent", `{"targets":["$agent"]}`},
			MCP:        {"mcp__" + ServerName + ".$tool", `{}`},
		},
		handles: map[string]string{"task": `session ID (\d+)`, "agent": `"agent_id":"([\w-]+)"`},
		// Of a prompt that a hook stopped, the only sign is a turn that ends well with no tokens.
		refusals: []string{"blocked by PreToolUse hook", `"turn.completed","usage":{"input_tokens":0,`},
		answer:   func(e event) string { return e.when("item.completed", e.Item.Text) },
	}
}

func launchCodex(s Session) launch {
	// Overrides leave config.toml to whoever is set up before the agent.
	overrides := []string{
		"model=" + encode(s.ModelName), `model_provider="recorder"`, `approval_policy="never"`,
		"check_for_update_on_startup=false", "analytics.enabled=false", "features.plugins=false",
		`model_providers.recorder={name="recorder",wire_api="responses",env_key="MODEL_API_KEY",request_max_retries=0,stream_max_retries=0,base_url="` + s.baseURL() + `/v1"}`,
	}
	if command := serverCommand(); s.Server != nil {
		overrides = append(overrides, "mcp_servers."+s.serverName()+"={required=true,command="+encode(command[0])+",args="+encode(command[1:])+"}")
	}
	args := strings.Fields("exec --json --skip-git-repo-check --sandbox danger-full-access --dangerously-bypass-hook-trust")
	for _, override := range overrides {
		args = append(args, "-c", override)
	}
	return launch{args: append(args, "--", s.Prompt), env: []string{"MODEL_API_KEY=" + dummyKey}}
}

// openAI is what OpenAI's two APIs share.
type openAI struct{}

func (openAI) origin() string                        { return "https://api.openai.com" }
func (openAI) authorize(h http.Header, c Credential) { h.Set("Authorization", "Bearer "+c.Value) }

// responses is OpenAI's Responses API.
type responses struct{ openAI }

func (responses) serves(path string) bool { return path == "/v1/responses" }

func (responses) parse(body []byte) (t Turn, err error) {
	var request struct {
		Tools []jsontext.Value `json:"tools"`
		Input []struct {
			Type      string         `json:"type"`
			Namespace string         `json:"namespace"`
			Name      string         `json:"name"`
			Arguments string         `json:"arguments"`
			Input     string         `json:"input"`
			Content   jsontext.Value `json:"content"`
			Output    jsontext.Value `json:"output"`
		} `json:"input"`
	}
	err = json.Unmarshal(body, &request)
	for _, item := range request.Input {
		if item.Type == "function_call" || item.Type == "custom_tool_call" {
			t.called(strings.TrimPrefix(item.Namespace+"."+item.Name, "."), jsontext.Value(cmp.Or(item.Arguments, encode(item.Input))))
		}
		t.hear(textOf(item.Content) + textOf(item.Output))
	}
	t.hasTools = len(request.Tools) > 0
	return t, err
}

func (responses) reply(w io.Writer, id string, r Reply) {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": r.Text}}}
	if r.Tool != "" {
		item = object{"type": "function_call", "call_id": "call_" + id, "name": r.Tool, "arguments": string(r.Input)}
		if namespace, name, ok := strings.Cut(r.Tool, "."); ok {
			item["namespace"], item["name"] = namespace, name
		}
	}
	response := object{"id": "resp_" + id, "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
	sendEvent(w, "response.created", object{"response": response})
	sendEvent(w, "response.output_item.done", object{"item": item})
	sendEvent(w, "response.completed", object{"response": response})
}
