package mcp

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The official SDK is a peer that shares none of our assumptions.
func TestListsFromTheOfficialSDK(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "peer", Version: "1"}, &sdk.ServerOptions{PageSize: 2, Instructions: "Be brief."})
	for i := range 5 {
		sdk.AddTool(server, &sdk.Tool{Name: fmt.Sprint("tool", i)}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
			t.Error("a tool was called")
			return nil, nil, nil
		})
	}
	get := func(*http.Request) *sdk.Server { return server }
	stateless := sdk.NewStreamableHTTPHandler(get, &sdk.StreamableHTTPOptions{Stateless: true})
	for name, c := range map[string]struct {
		handler  http.Handler
		revision string
	}{
		"events": {sdk.NewStreamableHTTPHandler(get, nil), LegacyVersion},
		"json":   {sdk.NewStreamableHTTPHandler(get, &sdk.StreamableHTTPOptions{JSONResponse: true}), LegacyVersion},
		"sse":    {sdk.NewSSEHandler(get, nil), LegacyVersion},
		"stateless only": {http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get(HeaderMethod) == "" {
				http.Error(w, "no handshake here", http.StatusBadRequest)
				return
			}
			stateless.ServeHTTP(w, r)
		}), ModernVersion},
	} {
		t.Run(name, func(t *testing.T) {
			web := httptest.NewServer(c.handler)
			defer web.Close()
			conn, err := Dial(t.Context(), Endpoint{Transport: HTTP, URL: web.URL}, Options{MaxMessage: 1 << 20})
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close()
			session := NewSession(t.Context(), conn, SessionOptions{})
			greeting, err := session.Open(time.Minute)
			if err != nil {
				t.Fatal(err)
			}
			l, err := session.List(greeting)
			if err != nil || len(l.Tools) != 5 || l.Revision != c.revision || l.Instructions.Text() != "Be brief." || l.Info.Get("name").Text() != "peer" {
				t.Errorf("%d tools, revision %s, info %s, instructions %s, error %v", len(l.Tools), l.Revision, l.Info.Raw(), l.Instructions.Raw(), err)
			}
		})
	}
}
