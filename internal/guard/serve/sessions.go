package serve

import (
	"container/list"
	"sync"

	"guardproof/internal/guard"
)

const (
	maxSessions       = 2048
	sessionVaultBytes = 128 << 10
	longestName       = 256 // of a session, server or tool
)

// sessionKey keeps each endpoint's sessions apart, so that an unsigned request
// cannot reach a signed session by naming it.
type sessionKey struct{ path, id string }

// session is all that one conversation's decisions may depend on.
type session struct {
	key   sessionKey
	guard *guard.Guard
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
