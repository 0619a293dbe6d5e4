package secrets

import (
	"crypto/hmac"
	"crypto/sha256"
	"hash"
	"slices"
	"sync"
)

const viaSeparators = "separators"

// Known finds values from their fingerprints: those that the user declared,
// or that another process saw. A nil or empty Known finds nothing, for free.
type Known struct {
	key  []byte
	seed seed

	mu      sync.RWMutex
	ids     map[string]bool
	windows []*window
}

// A window indexes the pieces whose anchors have one width.
type window struct {
	width int
	// filter has a bit for the upper 20 bits of each anchor, so that hardly any
	// offset of a text needs the map.
	filter [1 << 16]uint16
	pieces map[uint16][]knownPiece // by the upper 16 bits
}

type knownPiece struct {
	Piece
	id string
}

// NewKnown returns an empty set for fingerprints made with key.
func NewKnown(key []byte) *Known {
	return &Known{key: slices.Clone(key), seed: newSeed(key), ids: map[string]bool{}}
}

// Add makes k find the value of f. Adding it again changes nothing.
func (k *Known) Add(f Fingerprint) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.ids[f.ID] {
		return
	}
	k.ids[f.ID] = true
	for _, p := range f.Pieces {
		if p.Length < p.Width || p.Width != shortWindow && p.Width != blockWindow && p.Width != hexWindow {
			continue // only a damaged store has these
		}
		w, upper := k.window(p.Width), uint16(p.Anchor>>16)
		w.pieces[upper] = append(w.pieces[upper], knownPiece{p, f.ID})
		if p.Anchor&^weakAnchor != 0 {
			w.filter[upper] |= 1 << (p.Anchor >> 12 & 15)
		} else {
			w.filter[upper] = 0xffff
		}
	}
}

func (k *Known) window(width int) *window {
	for _, w := range k.windows {
		if w.width == width {
			return w
		}
	}
	w := &window{width: width, pieces: map[uint16][]knownPiece{}}
	k.windows = append(k.windows, w)
	return w
}

// Find returns the known values in text, in order and without overlaps: whole
// or in large part, plain, encoded, reversed, or with separators put in.
func (k *Known) Find(text string) []Match {
	if k == nil || len(text) < MinKnown {
		return nil
	}
	k.mu.RLock()
	defer k.mu.RUnlock()
	if len(k.windows) == 0 {
		return nil
	}
	s := search{Known: k}
	return merge(inEveryReading(text, func(reading string) []Match {
		return append(s.find(reading, shortWindow), s.findSqueezed(reading)...)
	}))
}

// A search holds what one call of Find cannot share with another.
type search struct {
	*Known
	mac hash.Hash // made on first use
}

// find looks for the pieces whose window is at least minWidth.
func (s *search) find(text string, minWidth int) (matches []Match) {
	for _, w := range s.windows {
		if w.width < minWidth {
			continue
		}
		for i := w.next(&s.seed, text, 0); i >= 0; i = w.next(&s.seed, text, i+1) {
			anchor := s.seed.hash(text[i:], w.width)
			for _, p := range w.pieces[uint16(anchor>>16)] {
				start := i - (p.Length-w.width)/2
				if start >= 0 && p.Length <= len(text)-start && (p.Anchor == anchor || p.Anchor == anchor&weakAnchor) && s.confirms(p, text[start:start+p.Length]) {
					matches = append(matches, p.match(start))
				}
			}
		}
	}
	return matches
}

// next returns the first offset from i on that passes the filter, or -1.
func (w *window) next(s *seed, text string, i int) int {
	keys, last := *s, len(text)-w.width
	if w.width == shortWindow {
		for ; i <= last; i++ {
			if w.admits(keys.mix(load32(text[i:]), load32(text[i+2:]))) {
				return i
			}
		}
		return -1
	}
	for tail := w.width - 8; i <= last; i++ {
		if w.admits(keys.mix(load64(text[i:i+8]), load64(text[i+tail:i+tail+8]))) {
			return i
		}
	}
	return -1
}

func (w *window) admits(anchor uint32) bool { return w.filter[anchor>>16]>>(anchor>>12&15)&1 != 0 }

func (s *search) confirms(p knownPiece, text string) bool {
	if s.mac == nil {
		s.mac = hmac.New(sha256.New, s.key)
	}
	return sum(s.mac, "piece", text) == p.Sum
}

func (p knownPiece) match(start int) Match {
	m := Match{Kind: kindDeclared, Class: KnownValue, Start: start, End: start + p.Length, ID: p.id, Partial: p.Block}
	if p.Via != "" {
		m.Via = []string{p.Via}
	}
	return m
}

// findSqueezed searches the letters and digits of text alone. Short values
// would match ordinary words that way, so they are left out.
func (s *search) findSqueezed(text string) []Match {
	squeezed := squeeze(text)
	if len(squeezed) == len(text) {
		return nil
	}
	matches := merge(s.find(squeezed, blockWindow))
	at, count := -1, 0
	offsetOf := func(n int) int { // of the nth kept byte; n never decreases
		for count <= n {
			if at++; alnum.has(text[at]) {
				count++
			}
		}
		return at
	}
	for i := range matches {
		m := &matches[i]
		length := m.End - m.Start
		m.Start, m.End = offsetOf(m.Start), offsetOf(m.End-1)+1
		if m.End-m.Start > length && !slices.Contains(m.Via, viaSeparators) {
			m.Via = append(m.Via, viaSeparators)
		}
	}
	return matches
}
