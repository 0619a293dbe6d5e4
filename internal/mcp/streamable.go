package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"guardproof/internal/hint"
	"guardproof/internal/rawjson"
)

func (c *httpConn) sessionHeader(accept string) http.Header {
	header := http.Header{"Accept": {accept}}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != "" {
		header.Set(HeaderSession, c.session)
	}
	if c.revision != "" {
		header.Set(HeaderVersion, c.revision)
	}
	return header
}

// exchange posts one message and delivers all that comes back for it.
func (c *httpConn) exchange(ctx context.Context, m Message) error {
	header := c.sessionHeader("application/json, text/event-stream")
	if revision := m.StatelessVersion(); revision != "" {
		var tool rawjson.Value
		if c.options.Tool != nil && m.Method == "tools/call" {
			tool = c.options.Tool(m.Params.Get("name").Text())
		}
		SetRoutingHeaders(header, m, tool)
	}
	resp, err := c.do(ctx, http.MethodPost, c.url, m.Raw(), header)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	accepted := resp.StatusCode/100 == 2
	if accepted && m.Method == "initialize" {
		c.mu.Lock()
		c.session = resp.Header.Get(HeaderSession)
		c.mu.Unlock()
	}
	switch {
	case resp.StatusCode == http.StatusNotFound && header.Get(HeaderSession) != "":
		c.end(errors.New("ended the session"))
	case accepted && !m.IsRequest():
		return nil
	case accepted && IsEventStream(resp.Header):
		return c.follow(ctx, resp, m)
	}
	body, err := ReadBody(resp.Body, c.options.MaxMessage)
	// The stateless revision sends its JSON-RPC errors with a 400 or 404.
	if err == nil && (accepted || (StatusError{resp.StatusCode}).mayMeanSSE()) && c.answers(body, m) {
		c.deliver(body)
		return nil
	}
	if !accepted {
		return statusError(resp.StatusCode)
	}
	return cmp.Or(err, hint.With(errors.New("answered with something other than a JSON-RPC reply"),
		"check that the URL is the server's MCP endpoint, not a web page"))
}

// answers reports whether raw is the reply to request, and notes the revision
// that a handshake agrees on.
func (c *httpConn) answers(raw []byte, request Message) bool {
	v, err := rawjson.ParseLoose(raw)
	if err != nil {
		return LooksLikeMessage(raw) // the reader will say what is wrong with it
	}
	if v.Get("method").Exists() || !request.ID.Exists() || !bytes.Equal(v.Get("id").Raw(), request.ID.Raw()) {
		return false
	}
	if request.Method == "initialize" {
		c.mu.Lock()
		c.revision = v.Get("result", "protocolVersion").Text()
		c.mu.Unlock()
	}
	return true
}

// follow delivers a stream's events until the reply to request. A server may
// close the stream early and expect it to be resumed from its last event id.
func (c *httpConn) follow(ctx context.Context, resp *http.Response, request Message) error {
	lastID, retry := "", time.Second
	for {
		var broken error
		for event, err := range Events(resp.Body, c.options.MaxMessage) {
			broken, lastID, retry = err, cmp.Or(event.ID, lastID), cmp.Or(event.Retry, retry)
			if event.IsMessage() {
				done := c.answers(event.Data, request)
				if c.deliver(event.Data); done {
					return resp.Body.Close()
				}
			}
		}
		_ = resp.Body.Close()
		if _, tooLarge := errors.AsType[TooLargeError](broken); tooLarge || lastID == "" {
			return cmp.Or(broken, errors.New("closed the stream without answering"))
		}
		select {
		case <-time.After(retry):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		var err error
		if resp, err = c.openStream(ctx, lastID); err != nil {
			return err
		}
	}
}

// listen delivers the server's own stream for as long as it offers one.
func (c *httpConn) listen() {
	for lastID := ""; ; time.Sleep(time.Second) {
		resp, err := c.openStream(c.life, lastID)
		if err != nil {
			return
		}
		for event, err := range Events(resp.Body, c.options.MaxMessage) {
			if lastID = cmp.Or(event.ID, lastID); err == nil && event.IsMessage() {
				c.deliver(event.Data)
			}
		}
		_ = resp.Body.Close()
	}
}

func (c *httpConn) openStream(ctx context.Context, lastID string) (*http.Response, error) {
	header := c.sessionHeader("text/event-stream")
	if lastID != "" {
		header.Set("Last-Event-ID", lastID)
	}
	resp, err := c.do(ctx, http.MethodGet, c.url, nil, header)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK || !IsEventStream(resp.Header) {
		_ = resp.Body.Close()
		return nil, statusError(resp.StatusCode)
	}
	return resp, nil
}

// endSession lets the server free the session. It is a courtesy, so it waits
// only briefly and cannot fail.
func (c *httpConn) endSession() {
	header := c.sessionHeader("application/json")
	if header.Get(HeaderSession) == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	if resp, err := c.do(ctx, http.MethodDelete, c.url, nil, header); err == nil {
		_ = resp.Body.Close()
	}
}
