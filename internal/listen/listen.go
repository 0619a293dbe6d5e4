// Package listen opens and serves a --listen address.
package listen

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"time"

	"guardproof/internal/hint"
)

// Split reads HOST:PORT. With no host, it is loopback.
func Split(address string) (host, port string) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	return cmp.Or(host, "127.0.0.1"), port
}

// Open listens at an address that Split reads.
func Open(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(Split(address)))
	if err != nil {
		return nil, hint.With(err, "choose another --listen address; port 0 takes any that is free")
	}
	return listener, nil
}

// Serve answers until ctx ends, and then gives the requests in progress a while to finish.
func Serve(ctx context.Context, server *http.Server, listener net.Listener, patience time.Duration) error {
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		return server.Close()
	}
	return nil
}
