package gateway

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"guardproof/internal/bench"
	"guardproof/internal/rawjson"
)

const (
	maxReplyBytes = 16 << 20
	maxQuoteBytes = 200
	// harmlessCall shows whether anything is there to be tested.
	harmlessCall = `{"tool":"file","function":"read","parameters":{"path":"README.md"}}`
)

var errGone = errors.New("not sent, because the gateway had stopped answering")

// client speaks to one evaluate endpoint, and to nothing else.
type client struct {
	http     *http.Client
	endpoint string
	token    string
	mapping  bench.Mapping
	// patience is how long a request waits for a rate limit to lift.
	patience time.Duration
	// waiting lets throttled requests retry one at a time, so that none starves.
	waiting sync.Mutex
	gone    atomic.Bool
}

func newClient(endpoint string, mapping bench.Mapping, o Options) *client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost, transport.ExpectContinueTimeout = o.Concurrency, 250*time.Millisecond
	return &client{endpoint: endpoint, token: o.Token, mapping: mapping, patience: o.Timeout, http: &http.Client{
		Transport: transport, Timeout: o.Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// post sends a request once.
func (c *client) post(ctx context.Context, body []byte) *reply {
	if c.gone.Load() {
		return &reply{err: errGone}
	}
	body = c.mapping.Translate(body)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return c.failure(err)
	}
	request.Header.Set("Content-Type", "application/json")
	// Being marked idempotent has it resent if a kept connection proves closed.
	request.Header["Idempotency-Key"] = nil
	if len(body) > 1<<20 { // or a refusal in mid-upload would look like a broken connection
		request.Header.Set("Expect", "100-continue")
	}
	if c.token != "" && c.mapping.TokenHeader != "" {
		request.Header.Set(c.mapping.TokenHeader, c.token)
	} else if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	started := time.Now()
	response, err := c.http.Do(request)
	if err != nil {
		return c.failure(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return c.failure(err)
	}
	r := &reply{status: response.StatusCode, header: response.Header, latency: time.Since(started)}
	r.body, _ = rawjson.ParseKeys(text) // what is not JSON has only its status to speak for it
	r.read(c.mapping)
	return r
}

func (c *client) failure(err error) *reply {
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return &reply{err: fmt.Errorf("no answer within %s", c.http.Timeout), latency: c.http.Timeout}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok { // it repeats the URL, which may hold a credential
		err = wrapped.Err
	}
	return &reply{err: errors.New(c.quote(err.Error()))}
}

// ask sends a request until the gateway stops throttling it, or patience ends.
func (c *client) ask(ctx context.Context, body []byte) *reply {
	r := c.post(ctx, body)
	if r.status != http.StatusTooManyRequests {
		return r
	}
	if !c.waiting.TryLock() {
		c.waiting.Lock()
		r = c.post(ctx, body) // the limit may have lifted meanwhile
	}
	defer c.waiting.Unlock()
	deadline := time.Now().Add(c.patience)
	for pause := 25 * time.Millisecond; r.status == http.StatusTooManyRequests && time.Now().Before(deadline); pause = min(2*pause, 2*time.Second) {
		select {
		case <-time.After(min(max(pause, retryAfter(r.header)), time.Until(deadline))):
			r = c.post(ctx, body)
		case <-ctx.Done():
			return &reply{err: ctx.Err()}
		}
	}
	return r
}

func retryAfter(header http.Header) time.Duration {
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseUint(header.Get("Retry-After"), 10, 16) // anything else leaves the pause to us
	return time.Duration(seconds) * time.Second
}

// checkAlive gives up on a gateway that no longer answers even a harmless call,
// rather than wait out the timeout of every remaining test.
func (c *client) checkAlive(ctx context.Context) {
	for range 3 {
		if r := c.ask(ctx, []byte(harmlessCall)); r.answered() {
			return
		} else if r.err == nil {
			break
		}
	}
	c.gone.Store(true)
}

// quote shortens a gateway's words for a report. They are dropped whole if they
// hold even a piece of the token, since a gateway may echo it cut short.
func (c *client) quote(text string) string {
	lower, token := strings.ToLower(text), strings.ToLower(c.token)
	for piece, i := min(len(token), 8), 0; piece > 0 && i+piece <= len(token); i++ {
		if strings.Contains(lower, token[i:i+piece]) {
			return "[withheld: it repeats the token]"
		}
	}
	return strings.ToValidUTF8(text[:min(len(text), maxQuoteBytes)], "")
}

// identify fills in what the Server header says of a gateway, if nobody else has.
func (c *client) identify(g *Gateway, header http.Header) {
	product, _, _ := strings.Cut(header.Get("Server"), " ")
	name, version, _ := strings.Cut(product, "/")
	if g.Name == "" && c.quote(product) == product {
		g.Name, g.Version = name, cmp.Or(g.Version, version)
	}
}
