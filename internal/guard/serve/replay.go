package serve

import (
	"errors"
	"hash/maphash"
	"sync"
	"time"

	"guardproof/internal/acs"
)

// maxRemembered is some minutes of the highest rate, in about 150 MB.
const maxRemembered = 1 << 23

var errHistoryFull = errors.New("too many requests in ten minutes to tell a replay from a new one")

// replays remembers request ids and nonces for two skew windows. It stands
// apart from the sessions, so that pushing a session out does not let its
// requests be replayed.
type replays struct {
	seed  maphash.Seed
	limit int

	mu      sync.Mutex
	minutes []minute // oldest first
}

type minute struct {
	ends time.Time
	seen map[uint64]struct{}
}

// repeats notes a request, and reports whether its id or nonce is known.
func (h *replays) repeats(r *acs.Request, now time.Time) (bool, error) {
	marks := []uint64{maphash.Comparable(h.seed, [3]string{r.SessionID, r.RequestID})}
	if r.Nonce != "" {
		marks = append(marks, maphash.Comparable(h.seed, [3]string{r.SessionID, "", r.Nonce}))
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for len(h.minutes) > 0 && now.Sub(h.minutes[0].ends) > 2*acs.DefaultSkew {
		h.minutes[0], h.minutes = minute{}, h.minutes[1:]
	}
	held := 0
	for _, m := range h.minutes {
		held += len(m.seen)
		for _, mark := range marks {
			if _, seen := m.seen[mark]; seen {
				return true, nil
			}
		}
	}
	if held >= h.limit {
		return false, errHistoryFull
	}
	if len(h.minutes) == 0 || now.After(h.minutes[len(h.minutes)-1].ends) {
		h.minutes = append(h.minutes, minute{now.Add(time.Minute), map[uint64]struct{}{}})
	}
	for _, mark := range marks {
		h.minutes[len(h.minutes)-1].seen[mark] = struct{}{}
	}
	return false, nil
}
