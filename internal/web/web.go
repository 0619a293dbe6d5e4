// Package web serves the API and the dashboard. Its routes check a key, make
// one call and return the result. No request names a command or an address.
package web

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"guardproof/internal/jobs"
	"guardproof/internal/listen"
	"guardproof/internal/runs"
	"guardproof/internal/store"
)

// DefaultAddress is where the server listens unless told otherwise.
const DefaultAddress = "127.0.0.1:8000"

// Options are the parts of a server.
type Options struct {
	Store *store.Store
	Queue *jobs.Queue
	// Dashboard answers under /ui/, to those who may read.
	Dashboard http.Handler
	// OperatorKey is an admin key beside those in the store. It may be empty.
	OperatorKey string
	Log         *slog.Logger
}

// Server is the handler of every route.
type Server struct {
	Options
	mux      *http.ServeMux
	indexing sync.Mutex
	// uploads bounds the memory that reports take while they are checked.
	uploads chan struct{}
}

// New returns a server.
func New(o Options) *Server {
	s := &Server{Options: o, mux: http.NewServeMux(), uploads: make(chan struct{}, 4)}
	s.addAPI()
	s.addBrowserRoutes()
	return s
}

// Serve answers until ctx ends, over TLS if it is given a certificate.
func (s *Server) Serve(ctx context.Context, listener net.Listener, certificate *tls.Certificate) error {
	if certificate != nil {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{*certificate}})
	}
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, WriteTimeout: maxWait + time.Minute,
		MaxHeaderBytes: 32 << 10, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	var indexing sync.WaitGroup
	defer indexing.Wait()
	indexing.Go(func() { s.catchUp(ctx) })
	return listen.Serve(ctx, server, listener, 5*time.Second)
}

// catchUp indexes the runs that commands have saved since the last request.
func (s *Server) catchUp(ctx context.Context) {
	s.indexing.Lock()
	defer s.indexing.Unlock()
	if err := runs.Index(ctx, s.Store); err != nil && ctx.Err() == nil {
		s.Log.Error("a run could not be indexed", "error", err)
	}
}

// exchange is what the log says of one request.
type exchange struct {
	http.ResponseWriter
	status int
	key    string // its name
}

func (e *exchange) WriteHeader(status int) {
	e.status = status
	e.ResponseWriter.WriteHeader(status)
}

func (e *exchange) Unwrap() http.ResponseWriter { return e.ResponseWriter }

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'") // a page sets its own
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")
	started, e := time.Now(), &exchange{ResponseWriter: w, status: http.StatusOK}
	r = r.WithContext(context.WithValue(r.Context(), exchangeKey{}, e))
	s.mux.ServeHTTP(e, r)
	// A query may hold a key, and so may a path that leads nowhere.
	path := ""
	if e.status < http.StatusMultipleChoices {
		path = r.URL.Path
	}
	s.Log.Info("request", "method", r.Method, "route", r.Pattern, "path", path, "status", e.status, "key", e.key,
		"client", r.RemoteAddr, "ms", time.Since(started).Milliseconds())
}
