package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"

	"guardproof/internal/rawjson"
)

// Session is the client's side of a conversation: it numbers requests and
// matches their answers.
type Session struct {
	conn    Conn
	options SessionOptions
	life    context.Context
	end     context.CancelCauseFunc
	meta    string // the _meta member that stateless requests carry

	mu      sync.Mutex
	lastID  int
	waiting map[string]chan Message
}

// SessionOptions say what a session does besides asking.
type SessionOptions struct {
	MaxBytes int       // all that the server may send; 0 means no limit
	Stray    io.Writer // receives lines that are not messages
}

// NewSession starts reading from conn. The session ends with ctx or conn.
func NewSession(ctx context.Context, conn Conn, options SessionOptions) *Session {
	s := &Session{conn: conn, options: options, waiting: map[string]chan Message{}}
	s.life, s.end = context.WithCancelCause(ctx)
	go func() { s.end(s.read()) }()
	return s
}

// RPCError is a server's refusal of one request.
type RPCError struct {
	Method  string
	Code    int
	Message string
}

func (e *RPCError) Error() string {
	return fmt.Sprintf("refused %s: %s (code %d)", e.Method, e.Message, e.Code)
}

// Call sends a request and returns its result. members is the inside of its
// params object, without the braces.
func (s *Session) Call(method, members string) (rawjson.Value, error) {
	return s.call(method, members, s.meta)
}

func (s *Session) call(method string, members ...string) (rawjson.Value, error) {
	answer := make(chan Message, 1)
	s.mu.Lock()
	s.lastID++
	id := strconv.Itoa(s.lastID)
	s.waiting[id] = answer
	s.mu.Unlock()

	failed := make(chan error, 1)
	go func() {
		if err := s.send(Request(id, method, members...)); err != nil {
			failed <- err
		}
	}()
	var m Message
	select {
	case m = <-answer:
	case err := <-failed:
		return rawjson.Value{}, err
	case <-s.life.Done():
		if len(answer) == 0 { // a server may answer and exit at once
			return rawjson.Value{}, context.Cause(s.life)
		}
		m = <-answer
	}
	if m.Error.Exists() {
		code, _ := strconv.Atoi(string(m.Error.Get("code").Raw()))
		return rawjson.Value{}, &RPCError{method, code, m.Error.Get("message").Text()}
	}
	return m.Result, nil
}

func (s *Session) send(raw []byte) error {
	m, err := ParseMessage(raw)
	if err != nil {
		return err
	}
	if err = s.conn.Send(s.life, m); err != nil && s.life.Err() != nil {
		return context.Cause(s.life)
	}
	return err
}

func (s *Session) read() error {
	// Answers go out on their own goroutine, so that a server that writes
	// without reading cannot stop us from reading.
	replies := make(chan []byte, 64)
	defer close(replies)
	go func() {
		for reply := range replies {
			_ = s.send(reply) // a dead connection shows in Receive
		}
	}()
	for total := 0; s.life.Err() == nil; {
		raw, err := s.conn.Receive()
		if err != nil {
			return err
		}
		if total += len(raw) + 1; s.options.MaxBytes > 0 && total > s.options.MaxBytes {
			return fmt.Errorf("sent more than the limit of %d MiB", s.options.MaxBytes>>20)
		}
		if err := s.dispatch(raw, replies); err != nil {
			return fmt.Errorf("sent a message that cannot be read: %w", err)
		}
	}
	return nil
}

func (s *Session) dispatch(raw []byte, replies chan<- []byte) error {
	if !LooksLikeMessage(raw) {
		s.setAside(raw)
		return nil
	}
	v, err := rawjson.ParseLoose(raw)
	if err != nil {
		return err
	}
	batch := []rawjson.Value{v}
	if v.Kind() == rawjson.Array {
		batch = slices.Collect(v.Items())
	}
	for _, v := range batch {
		m, err := NewMessage(v)
		switch {
		case errors.Is(err, ErrNotMessage):
			s.setAside(raw)
		case err != nil:
			return err
		case m.IsResponse():
			s.resolve(m)
		case m.IsRequest():
			select {
			case replies <- answerServer(m):
			default:
			}
		}
	}
	return nil
}

func (s *Session) setAside(line []byte) {
	if s.options.Stray != nil {
		_, _ = s.options.Stray.Write(append(line, '\n'))
	}
}

func (s *Session) resolve(m Message) {
	id := string(m.ID.Raw())
	if m.ID.Kind() == rawjson.String {
		id = m.ID.Text()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !m.ID.Exists() && m.Error.Exists() {
		id = strconv.Itoa(s.lastID) // a server that could not read the request cannot name it
	}
	if answer, ok := s.waiting[id]; ok {
		delete(s.waiting, id)
		answer <- m
	}
}

// answerServer gives a server nothing: no folders, no model and no user.
func answerServer(m Message) []byte {
	switch m.Method {
	case "ping":
		return Reply(m.ID.Raw(), []byte(`{}`))
	case "roots/list":
		return Reply(m.ID.Raw(), []byte(`{"roots":[]}`))
	}
	return ErrorReply(m.ID.Raw(), CodeMethodNotFound, "this client does not serve that request")
}
