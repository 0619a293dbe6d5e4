package proxy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"guardproof/internal/hint"
	"guardproof/internal/mcp"
)

// Listen opens a loopback address. There is no other kind, since the proxy
// lends its server's credentials to whoever connects.
func Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if host == "" {
		host = "127.0.0.1"
	}
	if !mcp.IsLoopback(host) {
		return nil, hint.With(fmt.Errorf("%s is not a loopback address", host), "use --listen 127.0.0.1:PORT")
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

// ServeListener serves Streamable HTTP until ctx ends.
func (p *Proxy) ServeListener(ctx context.Context, listener net.Listener) error {
	defer p.settleSignIn()
	var handler http.Handler
	if p.endpoint.Transport == mcp.HTTP {
		client := mcp.NewHTTPClient()
		client.Transport = p.access.Wrap(client.Transport)
		handler = &forwarder{Proxy: p, client: client}
	} else {
		b := newBridge(ctx, p)
		defer b.close()
		handler = b
	}
	server := &http.Server{Handler: localOnly(handler), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// localOnly refuses web pages of other hosts, and names rebound to this one.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, err := url.Parse(r.Header.Get("Origin"))
		foreignPage := err != nil || r.Header.Get("Origin") != "" && !mcp.IsLoopback(origin.Hostname())
		rebound := !mcp.IsLoopback((&url.URL{Host: r.Host}).Hostname())
		switch {
		case foreignPage || rebound:
			writeError(w, http.StatusForbidden, nil, mcp.CodeInvalidRequest, "only programs on this machine may connect")
		case r.URL.Path != "/" && r.URL.Path != "/mcp":
			writeError(w, http.StatusNotFound, nil, mcp.CodeInvalidRequest, "the MCP endpoint is /mcp")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func writeError(w http.ResponseWriter, status int, id []byte, code int, message string) {
	writeJSON(w, status, mcp.ErrorReply(id, code, message))
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// readPost returns a request's message, or answers it with why it is refused.
func (p *Proxy) readPost(w http.ResponseWriter, r *http.Request) (mcp.Message, bool) {
	raw, err := mcp.ReadBody(r.Body, MaxMessage)
	var m mcp.Message
	if err == nil {
		m, err = parse(raw, false)
	}
	if err != nil {
		o := p.newSession(p.id).refuseClient(raw, err)
		writeJSON(w, http.StatusBadRequest, append(o.toClient, o.toServer...))
		return m, false
	}
	if err := mcp.CheckRoutingHeaders(r.Header, m); err != nil {
		writeError(w, http.StatusBadRequest, m.ID.Raw(), mcp.CodeHeaderMismatch, err.Error())
		return m, false
	}
	return m, true
}

// replier writes the reply to one HTTP request: plain JSON if the answer is all
// that there is to say, and otherwise a stream.
type replier struct {
	w         http.ResponseWriter
	mu        sync.Mutex
	streaming bool
}

func (r *replier) isStreaming() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.streaming
}

// event writes one event, opening the stream if need be. The zero Event only opens it.
func (r *replier) event(e mcp.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.streaming {
		r.streaming = true
		r.w.Header().Set("Content-Type", "text/event-stream")
		r.w.Header().Set("Cache-Control", "no-cache")
		r.w.WriteHeader(http.StatusOK)
	}
	if encoded := e.Encode(); len(encoded) > 1 {
		_, _ = r.w.Write(encoded)
	}
	_ = http.NewResponseController(r.w).Flush()
}

func (r *replier) sendToClient(raw []byte) { r.event(mcp.Event{Name: "message", Data: raw}) }

// answer ends the reply. A nil answer accepts a message that has none.
func (r *replier) answer(status int, raw []byte) {
	switch streaming := r.isStreaming(); {
	case streaming && raw != nil:
		r.sendToClient(raw)
	case raw != nil:
		writeJSON(r.w, status, raw)
	case !streaming:
		r.w.WriteHeader(http.StatusAccepted)
	}
}
