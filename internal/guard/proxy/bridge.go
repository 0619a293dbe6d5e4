package proxy

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

const (
	maxConnections = 64
	// abandonedAfter is how long a session must be unused before it gives way
	// to a new one, as most clients never say that they have finished.
	abandonedAfter = time.Second
)

// bridge serves a stdio or SSE server over Streamable HTTP. Each session has a
// connection of its own, and each stateless request borrows an idle one, so
// that no client ever sees another's messages.
type bridge struct {
	*Proxy
	life context.Context

	mu       sync.Mutex
	all      []*connection
	sessions map[string]*connection
	spare    []*connection
}

// connection is a relay whose client is a changing set of HTTP requests.
type connection struct {
	*relay
	routing  sync.Mutex
	open     []*outlet
	lastUsed time.Time
}

// outlet is an open reply. One with no id is the client's GET stream.
type outlet struct {
	id, progressToken string
	messages          chan mcp.Message
	closed            chan struct{}
}

func newBridge(ctx context.Context, p *Proxy) *bridge {
	return &bridge{Proxy: p, life: ctx, sessions: map[string]*connection{}}
}

func (b *bridge) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	var wg sync.WaitGroup
	for _, c := range b.all {
		wg.Go(c.close)
	}
	wg.Wait()
}

// connect returns a new session's connection, or with no id one to borrow.
func (b *bridge) connect(sessionID string) (*connection, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if last := len(b.spare) - 1; sessionID == "" && last >= 0 {
		c := b.spare[last]
		b.spare = b.spare[:last]
		return c, nil
	}
	if len(b.all) >= maxConnections {
		i := slices.IndexFunc(b.all, (*connection).abandoned)
		if i < 0 {
			return nil, errors.New("the limit of " + strconv.Itoa(maxConnections) + " open sessions is reached")
		}
		go b.all[i].close()
	}
	c, name := &connection{lastUsed: time.Now()}, b.id
	if sessionID != "" {
		name = newID()
	}
	var err error
	if c.relay, err = b.startRelay(b.life, name, c.route); err != nil {
		return nil, err
	}
	if b.all = append(b.all, c); sessionID != "" {
		b.sessions[sessionID] = c
	}
	go func() {
		<-c.done
		c.close()
		b.mu.Lock()
		defer b.mu.Unlock()
		is := func(other *connection) bool { return other == c }
		b.all, b.spare = slices.DeleteFunc(b.all, is), slices.DeleteFunc(b.spare, is)
		delete(b.sessions, sessionID)
	}()
	return c, nil
}

func (c *connection) abandoned() bool {
	c.routing.Lock()
	defer c.routing.Unlock()
	return len(c.open) == 0 && time.Since(c.lastUsed) > abandonedAfter && c.life.Err() == nil
}

func (b *bridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var m mcp.Message
	if r.Method == http.MethodPost {
		var ok bool
		if m, ok = b.readPost(w, r); !ok {
			return
		}
	}
	sessionID := r.Header.Get(mcp.HeaderSession)
	b.mu.Lock()
	c := b.sessions[sessionID]
	b.mu.Unlock()
	switch {
	case m.Method == "initialize" || c == nil && sessionID == "" && r.Method == http.MethodPost:
		b.serveNew(w, r, m)
	case c == nil && sessionID != "":
		writeError(w, http.StatusNotFound, m.ID.Raw(), mcp.CodeInvalidRequest, "the session has ended")
	case c != nil && r.Method == http.MethodDelete:
		c.close()
	case c != nil && (r.Method == http.MethodPost || r.Method == http.MethodGet):
		c.serve(w, r, m)
	default:
		w.WriteHeader(http.StatusMethodNotAllowed)
	}
}

func (b *bridge) serveNew(w http.ResponseWriter, r *http.Request, m mcp.Message) {
	sessionID := ""
	if m.Method == "initialize" {
		sessionID = rand.Text()
		w.Header().Set(mcp.HeaderSession, sessionID)
	}
	c, err := b.connect(sessionID)
	if err != nil {
		writeError(w, http.StatusServiceUnavailable, m.ID.Raw(), mcp.CodeInternal, err.Error())
		return
	}
	if finished := c.serve(w, r, m); sessionID == "" && finished {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.spare = append(b.spare, c)
	} else if sessionID == "" {
		c.close() // closing the stream is how a stateless client cancels
	}
}

// serve relays one request and reports whether it was answered.
func (c *connection) serve(w http.ResponseWriter, r *http.Request, m mcp.Message) bool {
	reply := &replier{w: w}
	if m.Exists() && !m.IsRequest() {
		c.receive(m.Raw())
		reply.answer(http.StatusAccepted, nil)
		return true
	}
	out := &outlet{looseID(m.ID), looseID(m.Params.Get("_meta", "progressToken")), make(chan mcp.Message), make(chan struct{})}
	c.routing.Lock()
	c.open = append(c.open, out)
	c.routing.Unlock()
	defer func() {
		close(out.closed)
		c.routing.Lock()
		defer c.routing.Unlock()
		c.open, c.lastUsed = slices.DeleteFunc(c.open, func(other *outlet) bool { return other == out }), time.Now()
	}()
	if m.Exists() {
		go c.receive(m.Raw())
	} else {
		reply.event(mcp.Event{})
	}
	for {
		select {
		case message := <-out.messages:
			if message.IsResponse() {
				reply.answer(statusOf(m, message.Error), message.Raw())
				return true
			}
			reply.sendToClient(message.Raw())
		case <-c.done:
			if m.Exists() {
				reply.answer(http.StatusBadGateway, mcp.ErrorReply(m.ID.Raw(), mcp.CodeInternal, "the server has gone"))
			}
			return false
		case <-r.Context().Done():
			return false
		}
	}
}

// statusOf gives the HTTP status that the stateless revision ties to an error.
func statusOf(request mcp.Message, rpcError rawjson.Value) int {
	code, _ := strconv.Atoi(string(rpcError.Get("code").Raw()))
	switch {
	case request.StatelessVersion() == "":
	case code == mcp.CodeMethodNotFound:
		return http.StatusNotFound
	case mcp.CodeUnsupportedVersion <= code && code <= mcp.CodeHeaderMismatch:
		return http.StatusBadRequest
	}
	return http.StatusOK
}

// route gives a message to the reply that it belongs to. Stdio does not say
// which that is for most messages, so those go with the newest request.
func (c *connection) route(raw []byte) {
	v, _ := rawjson.ParseLoose(raw) // it has been judged
	m, _ := mcp.NewMessage(v)
	token := looseID(m.Params.Get("progressToken"))
	var best *outlet
	c.routing.Lock()
	for _, out := range c.open {
		isRequest := out.id != ""
		answers := m.IsResponse() && isRequest && out.id == looseID(m.ID)
		if answers || token != "" && out.progressToken == token {
			best = out
			break
		}
		outranks := isRequest || best == nil || best.id == ""
		if !m.IsResponse() && outranks {
			best = out
		}
	}
	c.routing.Unlock()
	if best != nil {
		select {
		case best.messages <- m:
		case <-best.closed:
		}
	}
}
