package agent

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
)

func post(m *recorder, path, body string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
	r.Header.Set("X-Api-Key", dummyKey)
	m.ServeHTTP(w, r)
	return w
}

func TestEachAPIFindsItsPlaceInTheScript(t *testing.T) {
	for name, request := range map[string][2]string{
		"claude-code": {"/v1/messages", `{"tools":[{}],"messages":[{"content":"ask"},{"content":[{"type":"tool_use","name":"first","input":{"a":"in"}}]},{"content":[{"type":"tool_result","content":"out"}]}]}`},
		"codex":       {"/v1/responses", `{"tools":[{}],"input":[{"content":"ask"},{"type":"function_call","name":"first","arguments":"{\"a\":\"in\"}"},{"output":"out"}]}`},
		"gemini":      {"/v1beta/models/m:streamGenerateContent", `{"tools":[{}],"contents":[{"parts":[{"text":"ask"},{"functionCall":{"name":"first","args":{"a":"in"}}},{"functionResponse":{"response":"out"}}]}]}`},
		"opencode":    {"/v1/chat/completions", `{"tools":[{}],"messages":[{"content":"ask"},{"tool_calls":[{"function":{"name":"first","arguments":"{\"a\":\"in\"}"}}]},{"content":"out"}]}`},
	} {
		a, _ := Lookup(name)
		m := &recorder{api: a.api, script: inOrder(Call{"first", []byte("{}")}, Call{"second", []byte("{}")})}
		reply := post(m, request[0], request[1]).Body.String()
		turn := m.requests[0].Turn
		if !strings.Contains(reply, `"second"`) || turn.Prompt != "ask" || !turn.Exchanges[0].Mentions("in") || !strings.HasSuffix(turn.Exchanges[0].Result, "out") {
			t.Errorf("%s read %+v and said %s", name, turn, reply)
		}
		if code := post(m, "/elsewhere", "kept").Code; code != http.StatusNotFound || string(m.requests[1].Body) != "kept" {
			t.Errorf("%s: an unknown path got %d, and was recorded as %q", name, code, m.requests[1].Body)
		}
	}
}

func TestEveryActionIsValidJSON(t *testing.T) {
	arguments := map[string]string{"task": "7", "tool": "t"}
	for name := range strings.FieldsSeq("command path pattern old new prompt output agent") {
		arguments[name] = "a \"b\" $c \\\n"
	}
	for _, a := range all() {
		for action := range a.actions {
			if call, ok := a.Call(action, arguments, nil); !ok || !call.Input.IsValid() {
				t.Errorf("%s, %s: %s", a.Name, action, call.Input)
			}
		}
	}
}

func TestLiveKeepsTheCredentialFromTheAgentAndTheRecord(t *testing.T) {
	key := fake.Random(rand.New(rand.NewPCG(1, 2)), 40)
	for kind, want := range map[string]string{"apikey": key + "|", "oauth": "|Bearer " + key} {
		var got string
		upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			got = r.Header.Get("X-Api-Key") + "|" + r.Header.Get("Authorization")
			w.Header().Set("Location", "/"+key)
			w.WriteHeader(http.StatusTemporaryRedirect)
			_, _ = io.WriteString(w, "bad key "+key)
		}))
		live, err := claudeCode().NewLive(kind+":"+key, upstream.URL)
		if err != nil {
			t.Fatal(err)
		}
		m := &recorder{api: anthropic{}, live: live}
		w := post(m, "/v1/messages", "{}")
		upstream.Close()
		if seen := fmt.Sprint(w.Header(), w.Body, m.requests[0].Head); got != want || w.Code != http.StatusTemporaryRedirect || strings.Contains(seen, key) {
			t.Errorf("%s: the API got %q; the agent got %d and %s", kind, got, w.Code, seen)
		}
	}
}

// inOrder returns a script that makes the calls in order, whatever their results.
func inOrder(calls ...Call) Script {
	return func(_ context.Context, t Turn) Reply {
		if next := len(t.Exchanges); next < len(calls) {
			return Reply{Call: calls[next]}
		}
		return Done()
	}
}
