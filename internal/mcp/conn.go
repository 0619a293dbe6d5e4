package mcp

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"guardproof/internal/rawjson"
)

// Conn carries raw messages to and from one server.
type Conn interface {
	// Send delivers a message. Over HTTP it returns only when the exchange is
	// over, so Receive must be running. It is safe for concurrent use.
	Send(ctx context.Context, m Message) error
	// Receive returns the next line or event, which may not be JSON at all.
	// Its error says why the server is gone.
	Receive() ([]byte, error)
	// CloseSend tells a local server that nothing more will come.
	CloseSend()
	// Close ends the session and any process behind it.
	Close()
}

// Options tune a connection.
type Options struct {
	MaxMessage int           // bytes
	Stderr     io.Writer     // receives a local server's stderr
	Grace      time.Duration // for each step of stopping a local server
	// Listen also receives what an HTTP server says outside any request.
	Listen bool
	// Tool returns a tool's definition, from which stateless HTTP calls get
	// their parameter headers. It may be nil.
	Tool func(name string) rawjson.Value
	// Authorize adds a sign-in to HTTP requests. It may be nil.
	Authorize func(http.RoundTripper) http.RoundTripper
}

// Dial starts or contacts a server.
func Dial(ctx context.Context, e Endpoint, o Options) (Conn, error) {
	switch e.Transport {
	case HTTP, SSE:
		return dialHTTP(ctx, e, o)
	default:
		return startStdio(e, o)
	}
}

// TooLargeError reports a message past the size limit.
type TooLargeError struct{ Limit int }

func (e TooLargeError) Error() string {
	return fmt.Sprintf("a message is larger than the limit of %d MiB", e.Limit>>20)
}
