package mcp

import (
	"context"
	"errors"
	"net/http"
	"net/url"
)

// openSSE starts the HTTP+SSE transport: one stream carries everything that
// the server says, and its first event names the address to post to.
func (c *httpConn) openSSE() error {
	resp, err := c.openStream(c.life, "") //nolint:bodyclose // its reader closes it
	if err != nil {
		return err
	}
	opened := make(chan error, 1)
	go func() {
		defer resp.Body.Close()
		isOpen, err := c.readSSE(resp, opened)
		if isOpen {
			c.end(err)
		} else {
			opened <- err
		}
	}()
	return <-opened
}

func (c *httpConn) readSSE(resp *http.Response, opened chan<- error) (isOpen bool, err error) {
	for event, err := range Events(resp.Body, c.options.MaxMessage) {
		switch {
		case err != nil:
			return isOpen, err
		case isOpen && event.IsMessage():
			c.deliver(event.Data)
		case !isOpen && event.Name == "endpoint":
			postURL, err := c.url.Parse(string(event.Data))
			if err != nil || !sameOrigin(postURL, c.url) {
				return false, errors.New("asked for messages to be posted to another origin")
			}
			c.mu.Lock()
			c.postURL = postURL
			c.mu.Unlock()
			isOpen = true
			opened <- nil
		}
	}
	return isOpen, errors.New("closed its event stream")
}

func (c *httpConn) postSSE(ctx context.Context, postURL *url.URL, m Message) error {
	resp, err := c.do(ctx, http.MethodPost, postURL, m.Raw(), http.Header{})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return statusError(resp.StatusCode)
	}
	return nil
}
