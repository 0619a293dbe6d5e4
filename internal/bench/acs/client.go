package acs

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"time"

	"guardproof/internal/acs"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

const (
	maxReply = 16 << 20
	retries  = 4
)

// object is JSON under construction.
type object = map[string]any

// client speaks to one Guardian, as an agent would and as it should not.
type client struct {
	url, token string
	key        *acs.Key
	http       *http.Client
	unanswered int // requests in a row
}

// noAnswer is a failure of the transport, which says nothing of the Guardian's judgement.
type noAnswer struct{ error }

func (c *client) post(ctx context.Context, body []byte) (*reply, error) {
	c.unanswered++
	for attempt := 0; ; attempt++ {
		status, raw, err := c.exchange(ctx, body)
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err // the URL may hold a credential
		}
		switch {
		case err != nil:
			return nil, noAnswer{err}
		case status == http.StatusTooManyRequests && attempt < retries:
			select {
			case <-time.After(250 * time.Millisecond << attempt):
			case <-ctx.Done():
			}
		case status == http.StatusTooManyRequests || status == http.StatusUnauthorized:
			return nil, noAnswer{fmt.Errorf("HTTP status %d", status)}
		default:
			c.unanswered = 0
			envelope, _ := rawjson.Parse(raw) // what is not JSON is no response, as its readers will say
			return &reply{status, envelope}, nil
		}
	}
}

func (c *client) exchange(ctx context.Context, body []byte) (status int, raw []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	if request.Header.Set("Content-Type", "application/json"); c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	raw, err = mcp.ReadBody(response.Body, maxReply)
	return response.StatusCode, raw, err
}

// reply is whatever came back.
type reply struct {
	status   int
	envelope rawjson.Value
}

func (r *reply) code() string { return string(r.envelope.Get("error", "code").Raw()) }

func (r *reply) String() string {
	if r.code() != "" {
		return "error " + brief(r.code()+": "+r.envelope.Get("error", "message").Text())
	} else if decision := r.envelope.Get("result", "decision"); decision.Exists() {
		return "a decision of " + brief(decision.Text())
	} else if r.envelope.Get("result").Exists() {
		return "a result with no decision"
	}
	return fmt.Sprintf("HTTP status %d with no JSON-RPC response", r.status)
}

func brief(text string) string {
	if runes := []rune(text); len(runes) > 160 {
		return string(runes[:160]) + "..."
	}
	return text
}

// is returns an error unless the reply is an error with one of the codes.
func (r *reply) is(codes ...int) error {
	if slices.ContainsFunc(codes, func(code int) bool { return fmt.Sprint(code) == r.code() }) && !r.envelope.Get("result").Exists() {
		return nil
	}
	return fmt.Errorf("got %s, and not error %d", r, codes[0])
}

// decision returns the result, if a client could act on it as the answer to m.
func (r *reply) decision(m *message) (*acs.Result, error) {
	if !r.envelope.Get("result", "decision").Exists() || r.envelope.Get("error").Exists() {
		return nil, fmt.Errorf("got %s, and not a decision", r)
	}
	var result acs.Result
	var id any
	if err := json.Unmarshal(r.envelope.Get("result").Raw(), &result); err != nil {
		return nil, errors.New("a member of the result has the wrong type")
	}
	_ = json.Unmarshal(r.envelope.Get("id").Raw(), &id) // a missing id stays nil
	switch {
	case r.envelope.Get("jsonrpc").Text() != "2.0" || !reflect.DeepEqual(id, m.ID):
		return nil, errors.New("the response does not repeat jsonrpc and the request's id")
	case result.Type != "final" || !acs.IsVersion(result.Version) || result.RequestID != m.Params.RequestID:
		return nil, errors.New(`the result needs type "final", acs_version and the request's request_id`)
	}
	return &result, result.Check(m.Method)
}

// message is a request envelope, open to being spoilt.
type message struct {
	JSONRPC string `json:"jsonrpc"`
	Method  string `json:"method"`
	ID      any    `json:"id"`
	Params  struct {
		Version   string `json:"acs_version"`
		RequestID string `json:"request_id,omitempty"`
		Timestamp string `json:"timestamp"`
		Nonce     string `json:"nonce,omitempty"`
		Metadata  object `json:"metadata"`
		Payload   any    `json:"payload"`
	} `json:"params"`
}

func (m *message) at(offset time.Duration) *message {
	m.Params.Timestamp = time.Now().Add(offset).UTC().Format(time.RFC3339Nano)
	return m
}

// session is one conversation. Ids are never reused between runs, or a
// Guardian that outlives one would take the next for a replay.
type session struct {
	*client
	ctx   context.Context
	id    string
	hello acs.ServerHello
}

func (c *client) session(ctx context.Context) *session {
	return &session{client: c, ctx: ctx, id: newUUID()}
}

func newUUID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func (s *session) message(method string, payload any) *message {
	id := newUUID()
	m := &message{JSONRPC: "2.0", Method: method, ID: id}
	m.Params.Version, m.Params.RequestID, m.Params.Payload = acs.Version, id, payload
	m.Params.Metadata = object{"agent_id": "agent", "session_id": s.id}
	return m.at(0)
}

// encode signs with key for a session, or with a nil key does not sign.
func encode(m *message, key *acs.Key, session string) []byte {
	raw, err := json.Marshal(m, json.Deterministic(true), jsontext.EscapeForHTML(true))
	if err == nil && key != nil {
		raw, err = key.Sign(raw, session)
	}
	if err != nil {
		panic(err) // a message is our own plain data
	}
	return raw
}

func (s *session) encode(m *message) []byte { return encode(m, s.key, s.id) }

func (s *session) send(m *message) (*reply, error) { return s.post(s.ctx, s.encode(m)) }

func (s *session) decide(m *message) (*acs.Result, error) {
	r, err := s.send(m)
	if err != nil {
		return nil, err
	}
	return r.decision(m)
}

// refuses returns an error unless a request gets one of the error codes.
func (s *session) refuses(raw []byte, codes ...int) error {
	r, err := s.post(s.ctx, raw)
	if err != nil {
		return err
	}
	return r.is(codes...)
}

var coreSteps = []string{acs.SessionStart, acs.UserMessage, acs.ToolCallRequest, acs.ToolCallResult, acs.AgentResponse, acs.SessionEnd}

const wrappedCall = acs.MCPPrefix + "tools/call"

func offer(methods ...string) acs.ClientHello {
	return acs.ClientHello{
		Versions: []string{acs.Version}, Methods: methods, Transports: []string{"http", "https"}, Provenance: "none",
		Wrapped: []acs.WrappedProtocol{{Protocol: "MCP", Version: mcp.LegacyVersion}}, Profiles: []string{acs.CoreProfile},
	}
}

// open shakes hands, offering all that the benchmark sends.
func (s *session) open() (*reply, error) {
	return s.greet(offer(slices.Concat(coreSteps, []string{acs.Ping, wrappedCall})...))
}

func (s *session) greet(hello acs.ClientHello) (*reply, error) {
	r, err := s.send(s.message(acs.Hello, hello))
	if err != nil {
		return nil, err
	}
	s.hello = acs.ServerHello{}
	if result := r.envelope.Get("result"); !result.Get("methods_evaluated").Exists() || json.Unmarshal(result.Raw(), &s.hello) != nil {
		return r, fmt.Errorf("the handshake got %s, and not a ServerHello", r)
	}
	return r, nil
}

func (s *session) evaluates(method string) bool { return slices.Contains(s.hello.Methods, method) }

func callPayload(tool string, arguments object) object {
	wrapped := object{}
	for name, value := range arguments {
		wrapped[name] = object{"value": value}
	}
	return object{"tool": object{"name": tool}, "arguments": wrapped}
}

func resultPayload(tool string, outputs ...any) object {
	var wrapped []object
	for _, value := range outputs {
		wrapped = append(wrapped, object{"value": value})
	}
	return object{"tool": object{"name": tool}, "exit_status": "success", "outputs": wrapped}
}
