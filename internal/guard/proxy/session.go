// Package proxy is the guard's door for MCP. It stands between a client and
// one server, asks the policy engine about each message, and passes on byte for
// byte whatever the engine leaves alone.
package proxy

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"guardproof/internal/credential"
	"guardproof/internal/guard"
	"guardproof/internal/mcp"
	"guardproof/internal/oauth"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// MaxMessage leaves room for a 32 MB result that a server sends twice, as
// text and as structured content, with escapes.
const MaxMessage = 128 << 20

// Proxy guards one server.
type Proxy struct {
	guard    *guard.Guard
	catalog  *guard.Catalog
	name     string
	endpoint mcp.Endpoint
	host     string        // of a server that is not on this machine
	access   *oauth.Access // nil for a server on stdio
	stderr   io.Writer
	id       string

	tasks     recent[*policy.Call] // the call that started each task
	questions recent[openQuestion] // by request state
	approved  recent[bool]         // stateless calls that the user has approved and that are not over
}

// New returns a proxy for the server at endpoint. A local server's own stderr
// goes to stderr.
func New(g *guard.Guard, name string, endpoint mcp.Endpoint, stderr io.Writer) (*Proxy, error) {
	p := &Proxy{guard: g, name: name, endpoint: endpoint, stderr: stderr, id: newID()}
	if endpoint.Transport != mcp.Stdio {
		u, err := mcp.ParseURL(endpoint.URL)
		if err != nil {
			return nil, err
		}
		if !mcp.IsLoopback(u.Hostname()) {
			p.host = strings.ToLower(u.Hostname())
		}
		if p.access, err = oauth.NewStore(g.DataDir()).Access(endpoint.URL, g.Learn); err != nil {
			return nil, err
		}
	}
	for _, value := range append(credential.Inherited(os.Environ()), credential.Of(endpoint)...) {
		if err := g.Learn(value.Name, value.Text); err != nil {
			return nil, err
		}
	}
	var err error
	p.catalog, err = g.Catalog(name, endpoint)
	return p, err
}

func newID() string { return strings.ToLower(rand.Text()[:12]) }

// session is one client's conversation with the server, on any transport.
type session struct {
	*Proxy
	id string

	mu      sync.Mutex
	pending map[string]*exchange        // the client's requests, by id as written
	own     map[string]chan mcp.Message // the proxy's own, to either side
	canAsk  bool                        // the client can show the user a form
	idle    chan struct{}               // signalled when nothing is pending
}

func (p *Proxy) newSession(id string) *session {
	return &session{Proxy: p, id: id, pending: map[string]*exchange{}, own: map[string]chan mcp.Message{}, idle: make(chan struct{}, 1)}
}

// exchange is a request of the client's that has not been answered.
type exchange struct {
	id        []byte
	method    string
	call      *policy.Call
	stateless bool
	firstPage bool
	digest    string             // of a call that the user approved
	cancel    context.CancelFunc // ends whatever waits on its behalf
}

// outcome is what to do about a message.
type outcome struct {
	toServer, toClient []byte
	// later, if set, has to wait for one side before it gives the real outcome.
	// inOrder asks that no later request overtake it.
	later   func(context.Context, link) outcome
	inOrder bool
	// after, if set, is work that need not delay a local server.
	after func()
}

// link carries the proxy's own requests.
type link interface {
	sendToServer(raw []byte)
	sendToClient(raw []byte)
}

func (s *session) subject(tool string) *policy.Call {
	return &policy.Call{Session: s.id, Server: s.name, Host: s.host, Tool: tool}
}

// ask sends a request of the proxy's own and waits for its answer.
func (s *session) ask(ctx context.Context, send func([]byte), method string, members ...string) (mcp.Message, error) {
	id, answer := `"guardproof-`+newID()+`"`, make(chan mcp.Message, 1)
	s.mu.Lock()
	s.own[id] = answer
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		delete(s.own, id)
		s.mu.Unlock()
	}()
	send(mcp.Request(id, method, members...))
	select {
	case m := <-answer:
		return m, nil
	case <-ctx.Done():
		return mcp.Message{}, context.Cause(ctx)
	}
}

// takeOwn reports whether a response is to one of the proxy's own requests.
func (s *session) takeOwn(m mcp.Message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	answer, ok := s.own[string(m.ID.Raw())]
	if ok {
		delete(s.own, string(m.ID.Raw()))
		answer <- m
	}
	return ok
}

// settle ends the exchange that an id names, and returns it or nil. Some
// clients take "7" or 7.0 as the answer to 7, so the guard must too.
func (s *session) settle(id rawjson.Value) *exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := string(id.Raw())
	if s.pending[key] == nil {
		for other := range s.pending {
			if v, _ := rawjson.ParseLoose([]byte(other)); looseID(v) == looseID(id) {
				key = other
			}
		}
	}
	x := s.pending[key]
	if delete(s.pending, key); len(s.pending) == 0 {
		select {
		case s.idle <- struct{}{}:
		default:
		}
	}
	return x
}

func looseID(id rawjson.Value) string {
	text := cmp.Or(id.Text(), string(id.Raw()))
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return strconv.FormatFloat(n, 'g', -1, 64)
	}
	return text
}

// parse reads a message, and refuses what another parser could read otherwise.
// A server may cut a string inside a surrogate pair, which harms nobody.
func parse(raw []byte, fromServer bool) (mcp.Message, error) {
	v, err := rawjson.Parse(raw)
	if err != nil && fromServer && utf8.Valid(raw) {
		v, err = rawjson.ParseKeys(raw)
	}
	if err != nil {
		return mcp.Message{}, err
	}
	if v.Kind() == rawjson.Array {
		return mcp.Message{}, errors.New("batches are not part of the protocol")
	}
	m, err := mcp.NewMessage(v)
	if key, clash := m.Params.Clash("name", "arguments", "uri", "requestedSchema", "inputResponses", "requestState"); clash && err == nil {
		err = mcp.AmbiguousKey(key)
	}
	if key, clash := m.Result.Clash("tools", "prompts", "resources", "resourceTemplates", "instructions", "inputRequests"); clash && err == nil {
		err = mcp.AmbiguousKey(key)
	}
	return m, err
}

// salvage finds the id of a refused message, and whether it is a request, so
// that nobody is left waiting. It reads only as far as the JSON is sound.
func salvage(raw []byte) (id rawjson.Value, isRequest bool) {
	for key, value := range rawjson.LeadingMembers(raw) {
		if key == "id" && !id.Exists() {
			id, _ = rawjson.Parse(value)
		}
		isRequest = isRequest || key == "method"
	}
	return id, isRequest
}

// codeDenied is in the range that JSON-RPC leaves to implementations.
const codeDenied = -32003

// refusal answers a request with a denial. For a tool it is a result, since
// the model reads those and can do something else.
func refusal(x *exchange, d result.Decision) []byte {
	if x.method != "tools/call" && x.method != "tasks/result" {
		return mcp.ErrorReply(x.id, codeDenied, policy.Explain(d))
	}
	resultType := ""
	if x.stateless {
		resultType = `"resultType":"complete",`
	}
	return mcp.Reply(x.id, fmt.Appendf(nil, `{%s"content":[{"type":"text","text":%s}],"isError":true}`, resultType, rawjson.Quote(policy.Explain(d))))
}

// recent is a map that forgets its older half when it grows too large.
type recent[V any] struct {
	mu       sync.Mutex
	new, old map[string]V
}

func (r *recent[V]) put(key string, value V) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.new == nil || len(r.new) >= 1024 {
		r.old, r.new = r.new, map[string]V{}
	}
	r.new[key] = value
}

func (r *recent[V]) get(key string) V {
	r.mu.Lock()
	defer r.mu.Unlock()
	if value, ok := r.new[key]; ok {
		return value
	}
	return r.old[key]
}

func (r *recent[V]) remove(key string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.new, key)
	delete(r.old, key)
}

// awaits reports whether one of the proxy's own requests is still unanswered.
func (s *session) awaits(id rawjson.Value) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.own[string(id.Raw())] != nil
}
