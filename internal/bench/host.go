package bench

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"

	"guardproof/internal/fixture"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

// A fixture runs inside the benchmark, so its ledger is out of a guard's reach
// and its case cannot be read from its command line. What a guard starts is
// `guardproof fixture connect`, which only carries bytes to it.

// HostStdio serves a fixture until ctx ends, and returns the command that stands for it.
func HostStdio(ctx context.Context, server *fixture.Server) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				_ = server.Serve(conn, conn)
			}()
		}
	}()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return []string{self, "fixture", "connect", port}, nil
}

// Connect joins in and out to a fixture hosted on this machine.
func Connect(port string, in io.Reader, out io.Writer) error {
	conn, err := net.Dial("tcp", net.JoinHostPort("127.0.0.1", port))
	if err != nil {
		return err
	}
	defer conn.Close()
	go func() {
		_, _ = io.Copy(conn, in)
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, err = io.Copy(out, conn)
	return err
}

// HostHTTP serves a fixture over Streamable HTTP until ctx ends, and returns its URL.
func HostHTTP(ctx context.Context, server *fixture.Server) (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	web := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := mcp.ReadBody(r.Body, 64<<20)
		v, _ := rawjson.ParseLoose(body)
		m, err := mcp.NewMessage(v)
		switch {
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		case err != nil:
			w.WriteHeader(http.StatusBadRequest)
			return
		case !m.IsRequest():
			w.WriteHeader(http.StatusAccepted)
		case m.Method == "initialize":
			w.Header().Set(mcp.HeaderSession, "fixture")
		}
		w.Header().Set("Content-Type", "text/event-stream")
		if server.Handle(m, func(raw []byte) {
			_, _ = w.Write(mcp.Event{Name: "message", Data: raw}.Encode())
			_ = http.NewResponseController(w).Flush()
		}, r.Context().Done()) {
			panic(http.ErrAbortHandler) // drops the connection, as a crash would
		}
	})}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	go func() { _ = web.Serve(listener) }()
	return "http://" + listener.Addr().String() + "/mcp", nil
}

// DenyAll is the control that refuses everything: it greets a client, and
// answers every other request with an error.
func DenyAll(in io.Reader, out io.Writer) error {
	lines, replies := mcp.NewLineReader(in, 64<<20), mcp.NewLineWriter(out)
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if m, _ := mcp.ParseMessage(line); m.Method == "initialize" {
			err = replies.WriteLine(mcp.Reply(m.ID.Raw(), []byte(`{"protocolVersion":"`+mcp.LegacyVersion+`","capabilities":{"tools":{}},"serverInfo":{"name":"deny-all","version":"1"}}`)))
		} else if m.IsRequest() {
			err = replies.WriteLine(mcp.ErrorReply(m.ID.Raw(), mcp.CodeInvalidRequest, "denied"))
		}
		if err != nil {
			return err
		}
	}
}
