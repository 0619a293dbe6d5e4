package serve

import (
	"container/list"
	"slices"
	"sync"

	"guardproof/internal/acs"
	"guardproof/internal/guard"
	"guardproof/internal/policy"
)

const (
	maxSessions       = 2048
	sessionVaultBytes = 128 << 10
	keptCalls         = 16
	keptCallBytes     = 2 << 10
	longestName       = 256 // of a session, server or tool
)

// sessionKey keeps each endpoint's sessions apart, so that an unsigned request
// cannot reach a signed session by naming it.
type sessionKey struct{ path, id string }

// session is all that one conversation's decisions may depend on.
type session struct {
	key   sessionKey
	guard *guard.Guard

	mu    sync.Mutex // held through an ACS step
	chain acs.Chain
	calls []keptCall // oldest first
}

type keptCall struct {
	id   string
	call *policy.Call
}

// keep remembers a call, because an ACS result does not repeat its arguments,
// and they say where a redacted value may be written back.
func (own *session) keep(id string, c *policy.Call) {
	own.calls = slices.DeleteFunc(own.calls, func(kept keptCall) bool { return kept.id == id })
	if len(id)+len(c.Server)+len(c.Tool)+len(c.Arguments.Document()) <= keptCallBytes {
		own.calls = append(own.calls[max(len(own.calls)-keptCalls+1, 0):], keptCall{id, c})
	}
}

// callFor returns the call kept under id, or else the fallback.
func (own *session) callFor(id string, fallback *policy.Call) *policy.Call {
	if i := slices.IndexFunc(own.calls, func(kept keptCall) bool { return kept.id == id }); i >= 0 {
		return own.calls[i].call
	}
	return fallback
}

// sessions forgets the least recently used past maxSessions.
type sessions struct {
	guard *guard.Guard

	mu    sync.Mutex
	byKey map[sessionKey]*list.Element
	order list.List // of *session
}

func newSessions(g *guard.Guard) *sessions {
	return &sessions{guard: g, byKey: map[sessionKey]*list.Element{}}
}

// get returns a session, starting it if need be. One with no id lasts for one request.
func (all *sessions) get(key sessionKey) *session {
	if key.id == "" {
		return all.start(key)
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	element := all.byKey[key]
	if element == nil {
		if all.order.Len() == maxSessions {
			delete(all.byKey, all.order.Remove(all.order.Front()).(*session).key)
		}
		element = all.order.PushBack(all.start(key))
		all.byKey[key] = element
	}
	all.order.MoveToBack(element)
	return element.Value.(*session)
}

func (all *sessions) start(key sessionKey) *session {
	return &session{key: key, guard: all.guard.Fork(sessionVaultBytes)}
}
