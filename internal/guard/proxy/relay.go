package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"guardproof/internal/detect"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

const (
	// largeMessage is the size from which a message is judged aside, so that
	// it does not hold up the small ones behind it.
	largeMessage = 128 << 10
	largeAtOnce  = 8
	// lingerTime is how long answers are still passed on after the client has
	// closed its side, as a script that pipes in its requests does.
	lingerTime = 5 * time.Second
	stopGrace  = time.Second
)

// relay joins a session to its own connection with the server.
type relay struct {
	*session
	life     context.Context
	end      context.CancelCauseFunc
	conn     mcp.Conn
	toClient func([]byte)

	inbound, outbound sync.WaitGroup // work aside, for each direction
	failing           sync.Mutex     // held from settling a failed request until the client has its answer
	order             sync.Mutex
	backlog           []mcp.Message // not nil while a request waits that must not be overtaken
	done              chan struct{} // closed once the server is gone and all it said is passed on
}

func (p *Proxy) startRelay(ctx context.Context, id string, toClient func([]byte)) (*relay, error) {
	r := &relay{session: p.newSession(id), toClient: toClient, done: make(chan struct{})}
	r.life, r.end = context.WithCancelCause(ctx)
	options := mcp.Options{MaxMessage: MaxMessage, Stderr: p.stderr, Grace: stopGrace, Listen: true, Tool: p.liveTool}
	if p.access != nil {
		options.Authorize = p.access.Wrap
	}
	var err error
	if r.conn, err = mcp.Dial(r.life, p.endpoint, options); err != nil {
		r.end(err)
		return nil, fmt.Errorf("server %q %w", p.name, p.withLogin(err))
	}
	go r.readServer()
	return r, nil
}

func (p *Proxy) liveTool(name string) rawjson.Value {
	if standing, _, _ := p.catalog.Lookup(detect.Tool, name); standing != nil {
		return standing.Live()
	}
	return rawjson.Value{}
}

func (r *relay) close() {
	r.end(context.Canceled)
	r.conn.Close()
}

// ServeStdio relays between a client on in and out and the server, until
// either leaves. It returns why the server left, if that came first.
func (p *Proxy) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	defer p.settleSignIn()
	lines := mcp.NewLineWriter(out)
	r, err := p.startRelay(ctx, p.id, func(raw []byte) { _ = lines.WriteLine(raw) }) // a client that has gone shows on its input
	if err != nil {
		return err
	}
	defer r.close()
	left := make(chan struct{})
	go func() {
		defer close(left)
		r.readClient(mcp.NewLineReader(in, MaxMessage))
	}()
	select {
	case <-ctx.Done():
		return nil
	case <-r.done:
		return fmt.Errorf("server %q %w", p.name, context.Cause(r.life))
	case <-left:
	}
	r.linger(ctx)
	return nil
}

// linger lets requests that are under way finish.
func (r *relay) linger(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lingerTime)
	defer cancel()
	sent := make(chan struct{})
	go func() {
		r.inbound.Wait()
		r.conn.CloseSend()
		close(sent)
	}()
	for waiting := sent; waiting != nil || len(r.pendingIDs()) > 0; {
		select {
		case <-waiting:
			waiting = nil
		case <-r.idle:
		case <-r.done:
			return
		case <-ctx.Done():
			return
		}
	}
	r.close()
	select { // the last answer may still be on its way out
	case <-r.done:
	case <-ctx.Done():
	}
}

func (r *relay) readClient(lines *mcp.LineReader) {
	for slots := make(chan struct{}, largeAtOnce); ; {
		raw, err := lines.Next()
		if _, tooLarge := errors.AsType[mcp.TooLargeError](err); tooLarge {
			r.act(r.refuseClient(raw, err))
		} else if err != nil {
			return
		} else if len(raw) >= largeMessage {
			setAside(&r.inbound, slots, func() { r.receive(raw) })
		} else if len(bytes.TrimSpace(raw)) > 0 {
			r.receive(raw)
		}
	}
}

// setAside runs work on its own, holding only so many large messages at once.
func setAside(group *sync.WaitGroup, slots chan struct{}, work func()) {
	slots <- struct{}{}
	group.Go(func() {
		defer func() { <-slots }()
		work()
	})
}

func (r *relay) readServer() {
	for slots := make(chan struct{}, largeAtOnce); ; {
		raw, err := r.conn.Receive()
		if _, tooLarge := errors.AsType[mcp.TooLargeError](err); tooLarge && raw != nil {
			r.act(r.refuseServer(raw, err))
		} else if err != nil {
			r.outbound.Wait()
			r.end(err)
			for _, id := range r.pendingIDs() {
				r.fail(id, err)
			}
			r.failing.Lock()
			close(r.done)
			r.failing.Unlock()
			return
		} else if len(raw) >= largeMessage {
			setAside(&r.outbound, slots, func() { r.act(r.fromServer(raw)) })
		} else {
			r.act(r.fromServer(raw))
		}
	}
}

// receive takes one message from the client.
func (r *relay) receive(raw []byte) {
	m, err := parse(raw, false)
	if err != nil {
		r.act(r.refuseClient(raw, err))
		return
	}
	r.order.Lock()
	held := r.backlog != nil && !m.IsResponse()
	if held {
		r.backlog = append(r.backlog, m)
	}
	r.order.Unlock()
	if held {
		return
	}
	o := r.fromClient(m)
	if !o.inOrder {
		r.pass(m, o)
		return
	}
	r.order.Lock()
	if r.backlog == nil {
		r.backlog = []mcp.Message{}
	}
	r.order.Unlock()
	r.inbound.Go(func() { r.drain(m, o) })
}

// drain waits for a held request, then works through those behind it.
func (r *relay) drain(m mcp.Message, o outcome) {
	for {
		if o.inOrder {
			o = o.later(r.life, r)
		}
		r.pass(m, o)
		r.order.Lock()
		if len(r.backlog) == 0 {
			r.backlog = nil
			r.order.Unlock()
			return
		}
		m, r.backlog = r.backlog[0], r.backlog[1:]
		r.order.Unlock()
		o = r.fromClient(m)
	}
}

// pass carries out the outcome of a client's message.
func (r *relay) pass(m mcp.Message, o outcome) {
	switch {
	case o.later != nil:
		go func() { r.pass(m, o.later(r.life, r)) }()
	case len(o.toServer) > 0 && &o.toServer[0] == &m.Raw()[0]: // unchanged, so it need not be parsed again
		r.send(m)
	default:
		r.act(o)
	}
	if o.after != nil {
		o.after()
	}
}

func (r *relay) act(o outcome) {
	if o.toClient != nil {
		r.toClient(o.toClient)
	}
	if o.toServer != nil {
		r.sendToServer(o.toServer)
	}
}

func (r *relay) sendToClient(raw []byte) { r.toClient(raw) }

func (r *relay) sendToServer(raw []byte) {
	v, _ := rawjson.ParseLoose(raw) // built here, or edited from valid JSON
	m, _ := mcp.NewMessage(v)
	if m.IsResponse() { // from the server's reader, which must not wait on the server's input
		go r.send(m)
	} else {
		r.send(m)
	}
}

func (r *relay) send(m mcp.Message) {
	if r.endpoint.Transport == mcp.Stdio {
		_ = r.conn.Send(r.life, m) // a dead server shows in Receive
		return
	}
	exchange := func() {
		ctx, cancel := r.cancellable(r.life, m.ID.Raw())
		defer cancel()
		if err := r.conn.Send(ctx, m); err != nil && m.IsRequest() {
			r.fail(m.ID, err)
		}
	}
	switch {
	case m.IsRequest() && m.Method != "initialize": // all else needs the session that it opens
		go exchange()
	case m.IsRequest():
		exchange()
	default:
		_ = r.conn.Send(r.life, m) // nobody waits for an answer to it
	}
}

// fail answers a request that the server never will.
func (r *relay) fail(id rawjson.Value, cause error) {
	r.failing.Lock()
	defer r.failing.Unlock()
	r.act(r.fromServer(mcp.ErrorReply(id.Raw(), mcp.CodeInternal, fmt.Sprintf("server %q %v", r.name, r.withLogin(cause)))))
}
