package mcptest

import (
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Handler serves a mock over Streamable HTTP at /mcp, where it replies with
// JSON, and /stream, where it replies with events; and over HTTP+SSE at /sse.
// Each request's headers go to the log.
func (m *Mock) Handler() http.Handler {
	events := make(chan string, 16)
	answer := func(r *http.Request) string {
		body, _ := io.ReadAll(r.Body)
		return m.Answer(body)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /mcp", func(w http.ResponseWriter, r *http.Request) {
		reply := answer(r)
		w.Header().Set("Mcp-Session-Id", "session-1")
		w.Header().Set("Content-Type", "application/json")
		if reply == "" {
			w.WriteHeader(http.StatusAccepted)
		} else if strings.Contains(reply, `"code":-32022`) {
			w.WriteHeader(http.StatusBadRequest)
		}
		fmt.Fprint(w, reply)
	})
	mux.HandleFunc("POST /stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		if reply := answer(r); reply != "" { // it comes only once the stream is resumed
			events <- reply
			fmt.Fprint(w, ": wait\r\nid: 1\r\nretry: 1\r\ndata:\r\n\r\n")
		}
	})
	mux.HandleFunc("GET /stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		if r.Header.Get("Last-Event-ID") == "1" {
			fmt.Fprintf(w, "data: %s\n\n", <-events)
		}
	})
	mux.HandleFunc("GET /sse", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for event := "event: endpoint\ndata: /messages?session=1"; ; {
			fmt.Fprint(w, event, "\n\n")
			w.(http.Flusher).Flush()
			select {
			case reply := <-events:
				event = "event: message\ndata: " + reply
			case <-r.Context().Done():
				return
			}
		}
	})
	mux.HandleFunc("POST /messages", func(w http.ResponseWriter, r *http.Request) {
		if reply := answer(r); reply != "" {
			events <- reply
		}
		w.WriteHeader(http.StatusAccepted)
	})
	mux.HandleFunc("/locked", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "rejected "+r.Header.Get("Authorization")+" at "+r.URL.String(), http.StatusUnauthorized)
	})
	mux.HandleFunc("/moved", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusTemporaryRedirect)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.record(fmt.Sprint(r.Method, " ", r.URL.Path, " ", r.Header))
		mux.ServeHTTP(w, r)
	})
}
