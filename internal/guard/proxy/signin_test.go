package proxy

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"guardproof/internal/mcp"
)

// slowClient takes a while to accept each line.
type slowClient chan string

func (c slowClient) Write(line []byte) (int, error) {
	time.Sleep(50 * time.Millisecond)
	c <- string(line)
	return len(line), nil
}

func TestAClientThatHasClosedItsSideIsStillToldToSignIn(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	defer server.Close()
	p, client := newProxy(t, mcp.Endpoint{Transport: mcp.HTTP, URL: server.URL}), make(slowClient, 2)
	if err := p.ServeStdio(t.Context(), strings.NewReader(string(mcp.Request("1", "ping"))+"\n"), client); err != nil {
		t.Fatal(err)
	}
	if len(client) == 0 || !strings.Contains(<-client, "guardproof login "+server.URL) {
		t.Error("the proxy ended without saying so")
	}
}
