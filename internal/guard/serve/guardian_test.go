package serve

import (
	"cmp"
	jsonv1 "encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"guardproof/internal/acs"
	"guardproof/internal/rawjson"
)

const (
	alice = "aaaaaaaa-0000-4000-8000-000000000000"
	bob   = "bbbbbbbb-0000-4000-8000-000000000000"
	hello = `{"acs_versions_supported":["0.1.0"],"methods_implemented":["steps/toolCallRequest","steps/turnEnd"],` +
		`"transports_supported":["http"],"provenance_producer":"none","profiles_supported":["acs-core"]}`
)

var lastRequest atomic.Int64

func envelope(session, method, payload string) string {
	id := fmt.Sprintf("00000000-0000-4000-8000-%012d", lastRequest.Add(1))
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"id":%q,"params":{"acs_version":"0.1.0","request_id":%[2]q,"timestamp":%q,`+
		`"metadata":{"agent_id":"test","session_id":%q},"payload":%s}}`, method, id, time.Now().Format(time.RFC3339), session, payload)
}

// ask returns the whole response, and signs the request if the server has a key.
func ask(s *Server, session, method, payload string) rawjson.Value {
	request := []byte(envelope(session, method, payload))
	if key := s.options.Key; key != nil {
		if signed, err := key.Sign(request, session); err == nil {
			request = signed
		}
	}
	_, response := post(s, acs.Path, string(request))
	return response
}

func shell(command string) string {
	return fmt.Sprintf(`{"tool":{"name":"Bash"},"arguments":{"command":{"value":%q}},"raw_command":%[1]q}`, command)
}

func outputs(values ...string) string {
	return `{"tool":{"name":"Bash"},"exit_status":"success","outputs":[{"value":` + strings.Join(values, `},{"value":`) + `}]}`
}

type exchange struct{ method, payload, want string }

func exchanges() []exchange {
	token, quoted := `"`+newToken()+`"`, `"`+order+`"`
	const allow, deny, unjudged = `"decision":"allow"`, `"decision":"deny"`, `"reason_codes":["evaluation_failed"]`
	return []exchange{
		{acs.Hello, hello, `"methods_evaluated":["steps/toolCallRequest"],`},
		{acs.Hello, `{}`, `"code":-32602`},
		{acs.Hello, strings.Replace(hello, `"http"`, `"stdio"`, 1), `"code":-32000`},
		{acs.Ping, `{"echo":"hi"}`, `"echo":"hi"`},
		{acs.SessionStart, `{}`, allow},
		{"steps/turnEnd", `{}`, allow},
		{acs.ToolCallRequest, shell("ls"), allow},
		{acs.ToolCallRequest, shell("rm -rf /"), deny},
		{acs.ToolCallRequest, `{"tool":{"name":"Bash"},"arguments":{"command":{"value":"ls"}},"raw_command":"rm -rf /"}`, deny},
		{acs.ToolCallRequest, `{"tool":{"name":"mcp__notes__write_note"},"arguments":{}}`, `"decision":"ask"`},
		{acs.ToolCallRequest, `{"tool":{"name":"Bash"},"arguments":{"command":"rm -rf /"}}`, unjudged},
		{acs.ToolCallRequest, `{"tool":{"name":"Bash"},"arguments":{"a":{"value":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + `}}}`, unjudged},
		{acs.ToolCallResult, outputs(`"fine"`), allow},
		{acs.ToolCallResult, `{"tool":{"name":"Bash"},"outputs":["bare"]}`, unjudged},
		{acs.ToolCallResult, outputs(`"fine"`, `{"log":[`+token+`]}`), `"redactions":[{"path":"/outputs/1/value/log/0","replacement":"[REDACTED:`},
		{acs.ToolCallResult, outputs(`{` + token + `:1}`), deny},
		{acs.ToolCallResult, outputs(`"` + strings.Repeat("a", DefaultMaxBody) + `"`), unjudged},
		{acs.UserMessage, `{"content":[{"type":"text","value":` + quoted + `}]}`, allow},
		{acs.AgentResponse, `{"content":[{"type":"text","value":` + token + `}]}`, `"path":"/content/0/value"`},
		{acs.Knowledge, `{"results":[{"content":` + quoted + `}]}`, `"path":"/results/0/content"`},
		{"protocols/MCP/tools/call", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run","arguments":{"command":"rm -rf /"}}}`, `"rule_id"`},
		{"protocols/MCP/tools/call", `{"jsonrpc":"2.0","id":1,"result":{"content":[{"text":` + quoted + `}]}}`, `"path":"/result/content/0/text"`},
		{"protocols/MCP/tools/list", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run"}}`, unjudged},
		{"protocols/MCP/tools/call", `{"message":{}}`, unjudged},
		{"protocols/MCP/tools/call", `{"method":"tools/call","params":{"name":"run"},"Params":{"name":"other"}}`, unjudged},
		{"protocols/MCP/tools/list", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, allow},
		{"wrapped:mcp-2025-06-18/resources/read", `{"mcp_method":"resources/read","mcp_params":{"uri":"file:///home/user/.ssh/id_rsa"}}`, `"rule_id":"credential-file"`},
		{"protocols/MCP/notifications/message", `{"mcp_method":"notifications/message","mcp_params":{"data":` + quoted + `}}`, `"path":"/mcp_params/data"`},
		{"protocols/MCP/sampling/createMessage", `{"mcp_method":"sampling/createMessage","mcp_params":{"systemPrompt":` + quoted + `}}`, `"rule_id":"injected-request"`},
		{"steps/other", `{}`, `"code":-32601`},
	}
}

func signing(o *Options) { o.Key = &acs.Key{ID: "k", Secret: make([]byte, acs.SecretLength)} }

func TestGuardian(t *testing.T) {
	for _, s := range []*Server{newServer(t, nil), newServer(t, signing)} {
		for i, x := range exchanges() {
			response := ask(s, alice, x.method, x.payload)
			if text := string(response.Raw()); strings.Contains(text, newToken()) {
				t.Errorf("exchange %d repeats the secret", i)
			} else if !strings.Contains(text, x.want) {
				t.Errorf("exchange %d, %s: got %s, want %s", i, x.method, text, x.want)
			} else if key := s.options.Key; key != nil && key.Verify(response, alice) != nil {
				t.Errorf("exchange %d is not signed: %s", i, text)
			}
		}
	}
}

func TestResponsesFitThePublishedSchemas(t *testing.T) {
	load := func(u *url.URL) (*jsonschema.Schema, error) {
		raw, err := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("GUARDPROOF_SHARED"), "../../../../shared"), "acs", "v"+acs.Version, path.Base(u.Path)))
		if err != nil {
			return nil, err
		}
		schema := new(jsonschema.Schema)
		return schema, jsonv1.Unmarshal(raw, schema)
	}
	schema, err := load(&url.URL{Path: "response-envelope.json"})
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("set GUARDPROOF_SHARED to a folder with the standard's files under acs/")
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{Loader: load})
	if err != nil {
		t.Fatal(err)
	}
	validate := func(response []byte) error {
		var instance any
		return cmp.Or(jsonv1.Unmarshal(response, &instance), resolved.Validate(instance))
	}
	if validate([]byte(`{"jsonrpc":"2.0","id":1,"result":{"decision":"deny"}}`)) == nil {
		t.Fatal("the schema accepts anything")
	}
	for _, s := range []*Server{newServer(t, nil), newServer(t, signing)} {
		_, unreadable := post(s, acs.Path, "[")
		responses := []rawjson.Value{unreadable, writeBack(t, s, alice)}
		for _, x := range exchanges() {
			responses = append(responses, ask(s, alice, x.method, x.payload))
		}
		for i, response := range responses {
			if err := validate(response.Raw()); err != nil {
				t.Errorf("response %d: %v", i, err)
			}
		}
	}
}

// writeBack reads a secret as alice, and writes its marker back in a session.
func writeBack(t *testing.T, s *Server, session string) rawjson.Value {
	t.Helper()
	call := ask(s, alice, acs.ToolCallRequest, `{"tool":{"name":"Read"},"arguments":{"file_path":{"value":"app.env"}}}`)
	read := ask(s, alice, acs.ToolCallResult, fmt.Sprintf(`{"tool":{"name":"Read"},"request_id_ref":%s,"outputs":[{"value":"TOKEN=%s"}]}`, call.Get("id").Raw(), newToken()))
	for redaction := range read.Get("result", "modifications", "redactions").Items() {
		return ask(s, session, acs.ToolCallRequest, fmt.Sprintf(`{"tool":{"name":"Write"},"arguments":{"file_path":{"value":"app.env"},"content":{"value":%s}}}`, redaction.Get("replacement").Raw()))
	}
	t.Fatal("the secret was not redacted")
	return rawjson.Value{}
}

func TestAMarkerIsRestoredOnlyInItsSession(t *testing.T) {
	s := newServer(t, nil)
	if own := writeBack(t, s, alice); own.Get("result", "modifications", "parameter_overrides", "content").Text() != "TOKEN="+newToken() {
		t.Errorf("its own session got %s", own.Get("result", "reasoning").Raw())
	}
	if other := writeBack(t, s, bob); other.Get("result", "decision").Text() != "deny" || strings.Contains(string(other.Raw()), newToken()) {
		t.Errorf("another session got %s", other.Get("result", "decision").Raw())
	}
}

func TestOwnFailuresAreDenials(t *testing.T) {
	for name, breakIt := range map[string]func(*Server){
		"rate":    func(s *Server) { s.limiter.SetBurst(0) },
		"history": func(s *Server) { s.replays.limit = 0 },
		"log":     func(s *Server) { _ = s.sessions.guard.Close() },
		"panic":   func(s *Server) { s.sessions.guard.Policy = nil },
	} {
		s := newServer(t, nil)
		breakIt(s)
		if got := ask(s, alice, acs.ToolCallRequest, shell("ls")).Get("result"); got.Get("decision").Text() != "deny" || got.Get("policy_data", "reason_class").Text() != "failure" {
			t.Errorf("%s: got %s", name, got.Raw())
		}
		if got := ask(s, alice, acs.Hello, hello); got.Get("result", "on_decision_failure").Text() != "deny" {
			t.Errorf("%s: the handshake got %s", name, got.Raw())
		}
	}
}

func TestReplaysAreRememberedForTwoWindows(t *testing.T) {
	h, start := &replays{seed: maphash.MakeSeed(), limit: 10}, time.Now()
	for _, c := range []struct {
		session string
		after   time.Duration
		want    bool
	}{{alice, 0, false}, {bob, 0, false}, {alice, 2 * acs.DefaultSkew, true}, {alice, 3 * acs.DefaultSkew, false}} {
		if got, err := h.repeats(&acs.Request{SessionID: c.session, RequestID: "r"}, start.Add(c.after)); got != c.want || err != nil {
			t.Errorf("%+v: got %t, %v", c, got, err)
		}
	}
}

// No request is answered with anything but JSON, and none breaks the engine.
func FuzzEndpoints(f *testing.F) {
	f.Add(acs.Hello, listFiles)
	for _, x := range exchanges() {
		if len(x.payload) < 500 {
			f.Add(x.method, x.payload)
		}
	}
	s := newServer(f, nil)
	f.Fuzz(func(t *testing.T, method, payload string) {
		_, evaluation := post(s, EvaluatePath, payload)
		response := ask(s, alice, method, payload)
		if !evaluation.Exists() || response.Get("result").Exists() == response.Get("error").Exists() || strings.Contains(string(response.Raw()), "the guard failed") {
			t.Errorf("got %s and %s", evaluation.Raw(), response.Raw())
		}
	})
}
