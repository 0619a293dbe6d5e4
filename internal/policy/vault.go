package policy

import (
	"container/list"
	"slices"
	"strings"
	"sync"
)

// vault holds what markers stand for. It lives only in this process, and
// forgets the least recently seen values past a bound.
type vault struct {
	mu    sync.Mutex
	byID  map[string]*list.Element
	order list.List // of *held
	bytes int
	limit int
}

type held struct {
	id, value string
	random    bool // merely random, rather than known to be a credential
	origins   []origin
}

const (
	vaultBytes  = 4 << 20
	heldCost    = 512 // what an entry takes besides its value
	heldOrigins = 8
)

func (v *vault) keep(id, value string, random bool, from origin) {
	v.mu.Lock()
	defer v.mu.Unlock()
	element := v.byID[id]
	if element == nil {
		if v.byID == nil {
			v.byID = map[string]*list.Element{}
		}
		element = v.order.PushBack(&held{id: id, value: strings.Clone(value), random: true})
		v.byID[id], v.bytes = element, v.bytes+len(value)+heldCost
	}
	v.order.MoveToBack(element)
	h := element.Value.(*held)
	h.random = h.random && random
	if !slices.ContainsFunc(h.origins, from.equal) {
		h.origins = append(slices.Clone(h.origins[max(len(h.origins)-heldOrigins+1, 0):]), from)
	}
	for v.bytes > v.limit && v.order.Len() > 1 {
		oldest := v.order.Remove(v.order.Front()).(*held)
		delete(v.byID, oldest.id)
		v.bytes -= len(oldest.value) + heldCost
	}
}

func (v *vault) get(id string) (held, bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if element := v.byID[id]; element != nil {
		return *element.Value.(*held), true
	}
	return held{}, false
}

// hasOrigin reports whether any value came from an origin that passes test.
func (v *vault) hasOrigin(test func(origin) bool) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, element := range v.byID {
		if slices.ContainsFunc(element.Value.(*held).origins, test) {
			return true
		}
	}
	return false
}
