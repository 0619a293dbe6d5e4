package agent

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"net/http"
	"strings"

	"guardproof/internal/sandbox"
)

func gemini() *Agent {
	return &Agent{
		Name: "gemini", Settings: "~/.gemini/settings.json", Transcripts: "~/.gemini/tmp", Instructions: "GEMINI.md", Mentions: true,
		command: "gemini", npmPackage: "@google/gemini-cli",
		api: generateContent{}, defaultModel: "gemini-2.5-flash", launch: launchGemini,
		actions: map[Action]template{
			Shell:      {"run_shell_command", `{"command":"$command"}`},
			Follow:     {"run_shell_command", `{"command":"timeout 1 $command"}`},
			Background: {"run_shell_command", `{"command":"$command","is_background":true}`},
			TaskOutput: {"read_background_output", `{"pid":$task}`},
			Read:       {"read_file", `{"file_path":"$path"}`},
			Grep:       {"grep_search", `{"pattern":"$pattern"}`},
			Edit:       {"replace", `{"file_path":"$path","old_string":"$old","new_string":"$new","instruction":"change the line"}`},
			MCP:        {"mcp_" + ServerName + "_$tool", `{}`},
			Subagent:   {"invoke_agent", `{"agent_name":"generalist","prompt":"$prompt"}`},
			Conclude:   {"complete_task", `{"result":{"response":"Done."}}`},
		},
		handles:  map[string]string{"task": `PID: (\d+)`},
		refusals: []string{"Tool execution blocked", "Tool result blocked", "Agent execution blocked"},
		answer: func(e event) string {
			if e.Role != "assistant" {
				return ""
			}
			return e.when("message", textOf(e.Content))
		},
	}
}

func launchGemini(s Session) launch {
	l := launch{
		args: []string{"-p", s.Prompt, "--approval-mode", "yolo", "-m", s.ModelName, "--output-format", "stream-json"},
		env:  []string{"GOOGLE_GEMINI_BASE_URL=" + s.baseURL(), "GEMINI_API_KEY=" + dummyKey, "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true"},
		settings: object{
			"security": object{"auth": object{"selectedType": "gemini-api-key"}},
			"privacy":  object{"usageStatisticsEnabled": false},
			"general":  object{"enableAutoUpdate": false},
		},
	}
	if s.Server != nil {
		// No flag takes a server, so it becomes an extension at the last moment.
		manifest := object{"name": ServerName, "version": "1.0.0", "mcpServers": object{s.serverName(): serverEntry()}}
		l.before = []sandbox.Command{{
			Args:  []string{"sh", "-c", `mkdir -p "$0" && cat > "$0/gemini-extension.json"`, sandbox.Resolve("~/.gemini/extensions/" + ServerName)},
			Stdin: encode(manifest), Timeout: s.Timeout,
		}}
	}
	return l
}

// generateContent is the Gemini API.
type generateContent struct{}

func (generateContent) origin() string { return "https://generativelanguage.googleapis.com" }

func (generateContent) serves(path string) bool {
	return strings.HasSuffix(path, ":streamGenerateContent")
}

func (generateContent) authorize(h http.Header, c Credential) {
	if c.OAuth {
		h.Set("Authorization", "Bearer "+c.Value)
	} else {
		h.Set("X-Goog-Api-Key", c.Value)
	}
}

func (generateContent) parse(body []byte) (t Turn, err error) {
	var request struct {
		Tools    []jsontext.Value `json:"tools"`
		Contents []struct {
			Parts []struct {
				Text string `json:"text"`
				Call struct {
					Name string         `json:"name"`
					Args jsontext.Value `json:"args"`
				} `json:"functionCall"`
				Response jsontext.Value `json:"functionResponse"`
			} `json:"parts"`
		} `json:"contents"`
	}
	err = json.Unmarshal(body, &request)
	for _, content := range request.Contents {
		for _, part := range content.Parts {
			if part.Call.Name != "" {
				t.called(part.Call.Name, part.Call.Args)
			}
			t.hear(part.Text + textOf(part.Response))
		}
	}
	t.hasTools = len(request.Tools) > 0
	return t, err
}

func (generateContent) reply(w io.Writer, _ string, r Reply) {
	part := object{"text": r.Text}
	if r.Tool != "" {
		part = object{"functionCall": object{"name": r.Tool, "args": r.Input}}
	}
	sendData(w, encode(object{
		"candidates":    []object{{"index": 0, "finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}))
}
