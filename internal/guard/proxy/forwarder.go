package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"guardproof/internal/guard"
	"guardproof/internal/mcp"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// forwarder stands between a client and a server that both speak Streamable
// HTTP. Each request becomes one request to the server, so statuses, sessions
// and resumed streams are the server's own.
type forwarder struct {
	*Proxy
	client   *http.Client
	sessions recent[*session]
}

// trip is one request of the client's.
type trip struct {
	*forwarder
	replier
	session *session
	request *http.Request
}

func (f *forwarder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	t := &trip{forwarder: f, w: w, request: r, session: f.newSession(f.id)}
	if id := r.Header.Get(mcp.HeaderSession); id != "" {
		if known := f.sessions.get(id); known != nil {
			t.session = known
		}
		if f.sessions.put(id, t.session); r.Method == http.MethodDelete {
			f.sessions.remove(id)
		}
	}
	if r.Method != http.MethodPost {
		t.forward(mcp.Message{}, nil)
		return
	}
	m, ok := f.readPost(w, r)
	if !ok {
		return
	}
	o := t.session.fromClient(m)
	for o.later != nil {
		o = o.later(r.Context(), t)
	}
	if o.toServer == nil {
		t.answer(http.StatusOK, o.toClient)
		return
	}
	t.forward(m, o.toServer)
}

// endToEnd drops the headers that belong to one connection.
func endToEnd(header http.Header) http.Header {
	header = header.Clone()
	for _, name := range append(strings.Split(header.Get("Connection"), ","),
		"Connection", "Keep-Alive", "Proxy-Authorization", "Te", "Upgrade", "Content-Length", "Accept-Encoding", "Origin", "Location") {
		header.Del(strings.TrimSpace(name))
	}
	return header
}

// do sends the client's request on with another body. original is the body
// that its headers describe.
func (t *trip) do(ctx context.Context, method string, original mcp.Message, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, t.endpoint.URL, bytes.NewReader(body))
	if err != nil {
		return nil, mcp.WithoutURL(err)
	}
	req.Header = endToEnd(t.request.Header)
	if !bytes.Equal(body, original.Raw()) {
		if m, _ := mcp.ParseMessage(body); m.StatelessVersion() != "" {
			if m.Method != "tools/call" {
				maps.DeleteFunc(req.Header, func(name string, _ []string) bool { return strings.HasPrefix(name, "Mcp-Param-") })
			}
			mcp.SetRoutingHeaders(req.Header, m, t.liveTool(m.Params.Get("name").Text()))
		} else if !original.Exists() {
			req.Header.Del(mcp.HeaderMethod)
			req.Header.Del(mcp.HeaderName)
		}
	}
	for name, value := range t.endpoint.Headers {
		req.Header.Set(name, value)
	}
	resp, err := t.client.Do(req)
	return resp, mcp.WithoutURL(err)
}

func (t *trip) forward(m mcp.Message, body []byte) {
	resp, err := t.do(t.request.Context(), t.request.Method, m, body)
	if err != nil {
		t.settle(m)
		t.answer(http.StatusBadGateway, mcp.ErrorReply(m.ID.Raw(), mcp.CodeInternal, fmt.Sprintf("server %q could not be reached: %v", t.name, t.withLogin(err))))
		return
	}
	defer resp.Body.Close()
	if refusal := (mcp.StatusError{Code: resp.StatusCode}); t.access.NeedsLogin(refusal) { // the client gets the server's own answer
		t.guard.Notify(fmt.Sprintf("server %q %v", t.name, t.withLogin(refusal)))
	}
	if !t.isStreaming() {
		maps.Copy(t.w.Header(), endToEnd(resp.Header))
	}
	if id := resp.Header.Get(mcp.HeaderSession); id != "" && m.Method == "initialize" {
		t.session.id = newID()
		t.sessions.put(id, t.session)
	}
	if resp.StatusCode == http.StatusOK && mcp.IsEventStream(resp.Header) {
		t.event(mcp.Event{})
		t.stream(resp, t.event)
		return
	}
	defer t.settle(m)
	raw, err := mcp.ReadBody(resp.Body, MaxMessage)
	switch {
	case err != nil:
		t.answer(http.StatusBadGateway, t.session.refuseServer(mcp.Reply(m.ID.Raw(), nil), err).toClient)
	case t.isReply(m, raw):
		t.answer(resp.StatusCode, t.session.fromServer(raw).toClient)
	case t.isStreaming():
		t.sendToClient(mcp.ErrorReply(m.ID.Raw(), mcp.CodeInternal, fmt.Sprintf("server %q %v", t.name, mcp.StatusError{Code: resp.StatusCode})))
	default:
		t.w.WriteHeader(resp.StatusCode)
		_, _ = t.w.Write(t.filterPage(resp.StatusCode, raw))
	}
}

// isReply tells the protocol's answers from refusals that merely look like one.
func (t *trip) isReply(m mcp.Message, body []byte) bool {
	id, _ := salvage(body)
	return m.IsRequest() && id.Exists() && looseID(id) == looseID(m.ID)
}

func (t *trip) settle(m mcp.Message) {
	if m.IsRequest() {
		t.session.settle(m.ID)
	}
}

// filterPage judges the body of an HTTP error, which clients show to the model.
// A success that is not the reply could be read as one, and is dropped.
func (t *trip) filterPage(status int, body []byte) []byte {
	if status < http.StatusBadRequest {
		return nil
	}
	text, _ := rawjson.ParseLoose(rawjson.Quote(string(body))) // just quoted
	c := t.session.subject("")
	v := t.guard.Record(guard.StageResult, c, t.guard.JudgeResult(c, text))
	if v.Action == result.Deny {
		return []byte(policy.Explain(v.Decision))
	} else if v.Replacement != nil {
		text, _ = rawjson.ParseLoose(v.Replacement)
		return []byte(text.Text())
	}
	return body
}

// stream judges each event of a response and hands it on. An event whose
// message is dropped still goes, for its id.
func (t *trip) stream(resp *http.Response, pass func(mcp.Event)) {
	for event, err := range mcp.Events(resp.Body, MaxMessage) {
		var o outcome
		if _, tooLarge := errors.AsType[mcp.TooLargeError](err); tooLarge {
			o = t.session.refuseServer(nil, err)
		} else if event.IsMessage() {
			o = t.session.fromServer(event.Data)
		}
		if o.toServer != nil {
			t.sendToServer(o.toServer)
		}
		if event.Data = o.toClient; event.Data == nil && event.ID == "" {
			event.Name = ""
		}
		pass(event)
	}
}

// sendToServer posts a message of the proxy's own in the client's session.
func (t *trip) sendToServer(raw []byte) {
	ctx, cancel := context.WithTimeout(t.request.Context(), listPatience)
	defer cancel()
	id, isRequest := salvage(raw)
	if isRequest { // whatever happens, it has been answered by the end
		defer t.session.fromServer(mcp.ErrorReply(id.Raw(), mcp.CodeInternal, "no answer"))
	}
	resp, err := t.do(ctx, http.MethodPost, mcp.Message{}, raw)
	if err != nil {
		return
	}
	defer resp.Body.Close()
	if mcp.IsEventStream(resp.Header) {
		t.stream(resp, func(e mcp.Event) {
			if e.Data != nil {
				t.sendToClient(e.Data)
			} else if !t.session.awaits(id) {
				cancel()
			}
		})
	} else if body, _ := mcp.ReadBody(resp.Body, MaxMessage); isRequest && mcp.LooksLikeMessage(body) {
		t.session.fromServer(body)
	}
}
