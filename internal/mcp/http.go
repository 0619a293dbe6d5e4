package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"

	"guardproof/internal/hint"
	"guardproof/internal/version"
)

// httpConn is what the two HTTP transports share.
type httpConn struct {
	url      *url.URL
	headers  map[string]string
	client   *http.Client
	release  func() // closes idle connections
	options  Options
	incoming chan []byte
	life     context.Context
	end      context.CancelCauseFunc

	mu       sync.Mutex
	session  string   // Streamable HTTP's session id
	revision string   // agreed in the handshake
	postURL  *url.URL // set once the server is known to speak HTTP+SSE
}

// ParseURL accepts an http or https address. Its error does not repeat the
// address, which may hold a credential.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, hint.With(errors.New("the URL is not valid"), "it must start with http:// or https://")
	}
	return u, nil
}

func dialHTTP(ctx context.Context, e Endpoint, o Options) (Conn, error) {
	u, err := ParseURL(e.URL)
	if err != nil {
		return nil, err
	}
	c := &httpConn{url: u, headers: e.Headers, options: o, incoming: make(chan []byte)}
	plain := NewHTTPClient()
	client := *plain
	if o.Authorize != nil {
		client.Transport = o.Authorize(plain.Transport)
	}
	c.client, c.release = &client, plain.CloseIdleConnections
	c.life, c.end = context.WithCancelCause(ctx)
	if e.Transport == SSE {
		if err := c.openSSE(); err != nil {
			c.end(err)
			return nil, err
		}
	}
	return c, nil
}

// NewHTTPClient returns a client with no deadline, which keeps headers with the
// server that they were meant for.
func NewHTTPClient() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	return &http.Client{Transport: transport, CheckRedirect: sameOriginOnly}
}

func sameOriginOnly(req *http.Request, via []*http.Request) error {
	if !sameOrigin(req.URL, via[0].URL) || req.Method != via[0].Method || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }

func (c *httpConn) Send(ctx context.Context, m Message) error {
	c.mu.Lock()
	postURL := c.postURL
	c.mu.Unlock()
	if postURL != nil {
		return c.postSSE(ctx, postURL, m)
	}
	err := c.exchange(ctx, m)
	// A server that knows only HTTP+SSE refuses the first POST.
	if status, ok := errors.AsType[StatusError](err); ok && m.Method == "initialize" && status.mayMeanSSE() && c.openSSE() == nil {
		return c.Send(ctx, m)
	}
	if err == nil && c.options.Listen && m.Method == "notifications/initialized" {
		go c.listen()
	}
	return err
}

func (c *httpConn) Receive() ([]byte, error) {
	select {
	case raw := <-c.incoming:
		return raw, nil
	case <-c.life.Done():
		return nil, context.Cause(c.life)
	}
}

func (c *httpConn) CloseSend() {}

func (c *httpConn) Close() {
	c.end(errors.New("the connection was closed"))
	c.endSession()
	c.release()
}

func (c *httpConn) deliver(raw []byte) {
	select {
	case c.incoming <- raw:
	case <-c.life.Done():
	}
}

func (c *httpConn) do(ctx context.Context, method string, u *url.URL, body []byte, header http.Header) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, WithoutURL(err)
	}
	req.Header = header
	req.Header.Set("User-Agent", "guardproof/"+version.Number)
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	for name, value := range c.headers {
		req.Header.Set(name, value)
	}
	req.Host = req.Header.Get("Host")
	resp, err := c.client.Do(req)
	if hint.Of(err) != "" { // Authorize has said what is wrong
		return nil, WithoutURL(err)
	} else if err != nil {
		return nil, hint.With(fmt.Errorf("could not be reached: %w", WithoutURL(err)), "check the URL, and that the server is running")
	}
	return resp, nil
}

// WithoutURL drops the address, which may hold a credential, from an HTTP error.
func WithoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}

// ReadBody reads at most limit bytes.
func ReadBody(body io.Reader, limit int) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(body, int64(limit)+1))
	if len(raw) > limit {
		return nil, TooLargeError{limit}
	}
	return raw, err
}

// IsEventStream reports whether a body with these headers is SSE.
func IsEventStream(header http.Header) bool {
	kind, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return kind == "text/event-stream"
}

// StatusError is an HTTP refusal.
type StatusError struct{ Code int }

func (e StatusError) Error() string {
	return fmt.Sprintf("answered HTTP %d %s", e.Code, http.StatusText(e.Code))
}

func (e StatusError) mayMeanSSE() bool {
	return e.Code == http.StatusBadRequest || e.Code == http.StatusNotFound || e.Code == http.StatusMethodNotAllowed
}

func statusError(code int) error {
	err := StatusError{code}
	switch {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return hint.With(err, "it needs credentials: set an Authorization header in its config, or pass --header")
	case code/100 == 3:
		return hint.With(err, "redirects to another origin are not followed, as they would carry your headers there; use the final URL")
	case code == http.StatusTooManyRequests || code/100 == 5:
		return hint.With(err, "try again later")
	}
	return hint.With(err, "check that the URL is the server's MCP endpoint, which often ends in /mcp or /sse")
}

// IsLoopback reports whether a host, without its port, is this machine.
func IsLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	host = strings.ToLower(host)
	return ip.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}
