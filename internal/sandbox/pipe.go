package sandbox

import (
	"io"
	"net"
	"net/http"
)

// multiplexed is plain HTTP/2, which gives one pipe any number of two-way streams.
func multiplexed() *http.Protocols {
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)
	return protocols
}

// pipeConn makes a connection of two pipes. It closes when in ends.
func pipeConn(in io.Reader, out io.Writer) net.Conn {
	ours, theirs := net.Pipe()
	go io.Copy(out, ours) //nolint:errcheck // the other direction ends too
	go func() {
		defer ours.Close()
		_, _ = io.Copy(ours, in)
	}()
	return theirs
}

// serveConn serves one connection until it closes.
func serveConn(server *http.Server, conn net.Conn) {
	pending := make(chan net.Conn, 1)
	pending <- conn
	server.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			close(pending)
		}
	}
	_ = server.Serve(connListener(pending))
}

type connListener chan net.Conn

func (l connListener) Accept() (net.Conn, error) {
	if conn, open := <-l; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (connListener) Close() error   { return nil }
func (connListener) Addr() net.Addr { return &net.UnixAddr{Net: "pipe"} }

type flushing struct{ http.ResponseWriter }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.ResponseWriter.Write(p)
	if err == nil {
		err = http.NewResponseController(f.ResponseWriter).Flush()
	}
	return n, err
}
