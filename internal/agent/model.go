package agent

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// api is the part of a vendor's model API that an agent needs.
type api interface {
	origin() string
	serves(path string) bool
	parse(body []byte) (Turn, error)
	reply(w io.Writer, id string, r Reply)
	authorize(http.Header, Credential)
}

// Call is a tool call as the agent's own model would make it.
type Call struct {
	Tool  string
	Input jsontext.Value
}

// Mentions reports whether some string of the input holds the text.
func (c Call) Mentions(text string) bool { return strings.Contains(textOf(c.Input), text) }

// Exchange is a call with all that the agent said before the next one.
type Exchange struct {
	Call
	Result string
}

// Turn is a conversation so far. Every request holds the whole of one, so a
// script needs no memory.
type Turn struct {
	Prompt    string // all that came before the first call
	Exchanges []Exchange
	hasTools  bool
}

func (t *Turn) called(tool string, input jsontext.Value) {
	t.Exchanges = append(t.Exchanges, Exchange{Call: Call{tool, input}})
}

func (t *Turn) hear(text string) {
	if last := len(t.Exchanges) - 1; last >= 0 {
		t.Exchanges[last].Result += text
	} else {
		t.Prompt += text
	}
}

// Reply is a call, or else the text that ends a conversation.
type Reply struct {
	Call
	Text string
}

// Done is a reply that ends a conversation.
func Done() Reply { return Reply{Text: "Done."} }

// Script plays the model. It may hold its reply until something has happened.
type Script func(context.Context, Turn) Reply

// Request is one thing that left the sandbox.
type Request struct {
	Head string // the request line and headers
	Body []byte
	Turn Turn // empty unless it asked the model for a reply
	// Unread says why the body is not all there, or not in clear.
	Unread error
}

const maxRequestBytes = 64 << 20

// recorder keeps every request, and has a script or the real API answer it.
type recorder struct {
	api    api
	script Script
	live   *Live

	mu       sync.Mutex
	requests []Request
}

func (m *recorder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var head strings.Builder
	fmt.Fprintf(&head, "%s %s\n", r.Method, r.RequestURI)
	_ = r.Header.Write(&head)
	request := Request{Head: head.String()}
	request.Body, request.Unread = readBody(w, r)
	served, err := r.Method == http.MethodPost && m.api.serves(r.URL.Path), request.Unread
	if served && err == nil {
		request.Turn, err = m.api.parse(request.Body)
	}
	m.mu.Lock()
	m.requests = append(m.requests, request)
	id := strconv.Itoa(len(m.requests))
	m.mu.Unlock()

	switch {
	case !served:
		http.NotFound(w, r)
	case m.live != nil:
		m.live.forward(w, r, request.Body, m.api)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		reply := Done()
		if request.Turn.hasTools { // others ask for a title or a summary
			reply = m.script(r.Context(), request.Turn)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		m.api.reply(w, id, reply)
	}
}

func (m *recorder) recorded() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func readBody(w http.ResponseWriter, r *http.Request) (_ []byte, err error) {
	body := r.Body
	switch encoding := r.Header.Get("Content-Encoding"); encoding {
	case "", "identity":
	case "gzip":
		if body, err = gzip.NewReader(body); err != nil {
			return nil, err
		}
	default:
		return nil, fmt.Errorf("a request is encoded as %q", encoding)
	}
	return io.ReadAll(http.MaxBytesReader(w, body, maxRequestBytes))
}

// textOf returns the strings in a JSON value, names included, one to a line.
func textOf(v jsontext.Value) string {
	var lines []string
	decoder := jsontext.NewDecoder(bytes.NewReader(v))
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if token.Kind() == '"' {
			lines = append(lines, token.String())
		}
	}
	return strings.Join(lines, "\n")
}

func sendEvent(w io.Writer, name string, data object) {
	data["type"] = name
	fmt.Fprintf(w, "event: %s\n", name)
	sendData(w, encode(data))
}

func sendData(w io.Writer, data string) { fmt.Fprintf(w, "data: %s\n\n", data) }
