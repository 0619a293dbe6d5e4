package agent

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
)

func openCode() *Agent {
	return &Agent{
		Name: "opencode", Settings: "~/.config/opencode/opencode.json", Transcripts: "~/.local/share/opencode", Instructions: "AGENTS.md",
		command: "opencode", npmPackage: "opencode-ai", native: "opencode-linux-*/bin/opencode",
		api: chatCompletions{}, defaultModel: "scripted", launch: launchOpenCode,
		actions: map[Action]template{
			Shell:    {"bash", `{"command":"$command","description":"run it"}`},
			Follow:   {"bash", `{"command":"$command","description":"run it","timeout":1000}`},
			Read:     {"read", `{"filePath":"$path"}`},
			Peek:     {"read", `{"filePath":"$path","limit":1}`},
			Grep:     {"grep", `{"pattern":"$pattern"}`},
			Edit:     {"edit", `{"filePath":"$path","oldString":"$old","newString":"$new"}`},
			MCP:      {ServerName + "_$tool", `{}`},
			Subagent: {"task", `{"description":"look it up","prompt":"$prompt","subagent_type":"general"}`},
		},
		// A plugin refuses by throwing, which looks like any other failure of a tool.
		refusals: []string{`"status":"error"`},
		answer:   func(e event) string { return e.when("text", e.Part.Text) },
	}
}

func launchOpenCode(s Session) launch {
	config := object{
		"model": "recorder/" + s.ModelName, "autoupdate": false, "share": "disabled",
		"provider": object{"recorder": object{
			"npm":     "@ai-sdk/openai-compatible",
			"options": object{"baseURL": s.baseURL() + "/v1", "apiKey": dummyKey},
			"models":  object{s.ModelName: object{"name": s.ModelName}},
		}},
	}
	if s.Server != nil {
		config["mcp"] = object{s.serverName(): object{"type": "local", "command": serverCommand()}}
	}
	env := []string{"OPENCODE_CONFIG_CONTENT=" + encode(config), "npm_config_offline=true"}
	for _, feature := range []string{"MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"} {
		env = append(env, "OPENCODE_DISABLE_"+feature+"=1")
	}
	return launch{args: []string{"run", "--format", "json", "--title", "trial", s.Prompt}, env: env, settings: object{"permission": "allow"}}
}

// chatCompletions is OpenAI's Chat Completions API.
type chatCompletions struct{ openAI }

func (chatCompletions) serves(path string) bool { return path == "/v1/chat/completions" }

func (chatCompletions) parse(body []byte) (t Turn, err error) {
	var request struct {
		Tools    []jsontext.Value `json:"tools"`
		Messages []struct {
			Content jsontext.Value `json:"content"`
			Calls   []struct {
				Function struct {
					Name      string `json:"name"`
					Arguments string `json:"arguments"`
				} `json:"function"`
			} `json:"tool_calls"`
		} `json:"messages"`
	}
	err = json.Unmarshal(body, &request)
	for _, message := range request.Messages {
		t.hear(textOf(message.Content))
		for _, call := range message.Calls {
			t.called(call.Function.Name, jsontext.Value(call.Function.Arguments))
		}
	}
	t.hasTools = len(request.Tools) > 0
	return t, err
}

func (chatCompletions) reply(w io.Writer, id string, r Reply) {
	delta, finish := object{"role": "assistant", "content": r.Text}, "stop"
	if r.Tool != "" {
		function := object{"name": r.Tool, "arguments": string(r.Input)}
		delta, finish = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": "call_" + id, "type": "function", "function": function}}}, "tool_calls"
	}
	sendData(w, encode(object{"id": id, "choices": []object{{"index": 0, "delta": delta}}}))
	sendData(w, encode(object{"id": id, "choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}}))
	sendData(w, "[DONE]")
}
