package secrets

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"math/bits"
	"slices"
	"strings"

	"guardproof/internal/detect/unmask"
)

// MinKnown is the length of the shortest value that [Known] can find.
const MinKnown = 6

// The widths of text that are hashed at every offset. A block of a random
// value is as wide as it takes to hold 64 bits, so that guessing one is out of
// reach even with the key.
const (
	shortWindow = MinKnown
	blockWindow = 12
	hexWindow   = 16

	blockStride = 4
	maxBlocks   = 48
)

// Fingerprint lets [Known] find a value without holding it. It is safe to
// store: it has keyed hashes and lengths only.
type Fingerprint struct {
	// ID is the same for the same key and value.
	ID     string  `json:"id"`
	Pieces []Piece `json:"pieces"`
}

// Piece describes one way to write a value, or one block of it.
type Piece struct {
	Length int `json:"len"`
	// Anchor is a fast keyed hash of the middle Width bytes of the piece, which
	// says where to check Sum. Unless they are random only its upper 16 bits
	// are kept: too few to confirm a guess at that part alone.
	Width  int    `json:"width"`
	Anchor uint32 `json:"anchor"`
	// Sum is a truncated HMAC-SHA-256 of the piece.
	Sum   string `json:"sum"`
	Block bool   `json:"block,omitempty"`
	// Via names how the value was rewritten to make the piece, if it was.
	Via string `json:"via,omitempty"`
}

// NewFingerprint returns the fingerprint of value under key. That of a value
// shorter than [MinKnown] matches nothing.
func NewFingerprint(key []byte, value string) Fingerprint {
	mac, seed := hmac.New(sha256.New, key), newSeed(key)
	f := Fingerprint{ID: sum(mac, "id", value)}
	if len(value) < MinKnown {
		return f
	}
	blocks := blocksOf(value)
	add := func(text, via string, block bool) {
		width := windowFor(text)
		middle := text[(len(text)-width)/2:][:width]
		p := Piece{len(text), width, seed.hash(middle, width), sum(mac, "piece", text), block, via}
		if len(blocks) == 0 || !isBlock(middle) {
			p.Anchor &= weakAnchor
		}
		if !slices.ContainsFunc(f.Pieces, func(q Piece) bool { return q.Sum == p.Sum }) {
			f.Pieces = append(f.Pieces, p)
		}
	}
	add(value, "", false)
	add(unmask.Reversed(value, 0, len(value)).Text, "reversed", false)
	if bare := squeeze(value); len(bare) >= blockWindow {
		add(bare, viaSeparators, false)
	}
	for _, form := range formsOf(value) {
		// Decoding the text finds the longer runs, and every other escape.
		isRun := form.via == "base64" || form.via == "hex"
		if form.via != "" && (!isRun || len(value) < 24) {
			add(form.text, form.via, false)
		}
	}
	for _, block := range blocks {
		add(block, "", true)
	}
	return f
}

const weakAnchor = 0xffff0000

func windowFor(piece string) int {
	switch {
	case len(piece) >= hexWindow && (hexChars | dash).all(piece):
		return hexWindow
	case len(piece) >= blockWindow:
		return blockWindow
	}
	return shortWindow
}

func sum(mac hash.Hash, purpose, text string) string {
	mac.Reset()
	mac.Write([]byte(purpose + ":" + text))
	return hex.EncodeToString(mac.Sum(nil)[:8])
}

// blocksOf returns overlapping blocks of the random parts of value.
func blocksOf(value string) (blocks []string) {
	value = privatePart(value)
	stride := max(blockStride, len(value)/maxBlocks+1)
	for start := 0; start < len(value); start++ {
		end := tokenChars.skip(value, start)
		run, width := value[start:end], blockWindow
		start = end
		if (hexChars | dash).all(run) {
			run, width = squeeze(run), hexWindow
		}
		if len(run) < minGenerated || !isGenerated(run[:min(len(run), maxJudged)]) {
			continue
		}
		for i := 0; i < len(run)-width+stride; i += stride {
			if block := run[min(i, len(run)-width):][:width]; isBlock(block) {
				blocks = append(blocks, block)
			}
		}
	}
	return blocks
}

// isBlock reports whether s is too random to guess, or to occur by chance
// where the secret does not, as words, numbers and padding do.
func isBlock(s string) bool {
	t := textureOf(s)
	return len(s) >= blockWindow && (len(s) >= hexWindow || !(hexChars | dash).all(s)) &&
		3*t.wordy <= 2*len(s) && t.distinct >= 7 && t.classes&letter != 0 && t.separators <= 4
}

// privatePart drops the beginning that value shares with others of its kind.
func privatePart(value string) string {
	if _, block, ok := strings.Cut(value, pemOpening); ok {
		label, body, _ := strings.Cut(block, pemDashes)
		body, _, _ = strings.Cut(body, pemClosing)
		preamble := len("\nMIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQg")
		if strings.HasPrefix(label, "OPENSSH") {
			preamble = 220 // the format's name, then the public key twice
		}
		return body[min(preamble, len(body)):]
	}
	v, body, _ := vendorAt(value, 0, 1<<len(vendors)-1)
	switch {
	case v != nil && v.kind == kindJWT:
		return value[strings.LastIndexByte(value, '.')+1:]
	case v != nil:
		value = value[body:]
	}
	// A label such as "api03-" or "live_".
	for {
		end := (lower | digit).skip(value, 0)
		if end < 2 || end > 7 || !(dash|underscore).at(value, end) || hexChars.all(value[:end]) {
			return value
		}
		value = value[end+1:]
	}
}

// squeeze keeps only the letters and digits of s.
func squeeze(s string) string {
	kept, n := make([]byte, len(s)), 0
	for _, c := range []byte(s) {
		kept[n] = c
		n += int(classOf[c]&alnum+alnum) / int(alnum+1) // 0 or 1, without a branch to mispredict
	}
	return string(kept[:n])
}

// A seed keys the hash of a window of text.
type seed [3]uint64

func newSeed(key []byte) (s seed) {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("seed"))
	digest := mac.Sum(nil)
	for i := range s {
		s[i] = binary.LittleEndian.Uint64(digest[8*i:])
	}
	return s
}

// hash mixes the first width bytes of text. Two overlapping loads cover a
// window, which is as cheap as a rolling hash and, unlike one, not linear.
func (s *seed) hash(text string, width int) uint32 {
	if width == shortWindow {
		return s.mix(load32(text), load32(text[2:]))
	}
	return s.mix(load64(text), load64(text[width-8:]))
}

func load32(s string) uint64 { return uint64(binary.LittleEndian.Uint32([]byte(s[:4]))) }
func load64(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }

func (s *seed) mix(a, b uint64) uint32 {
	high, low := bits.Mul64(a^s[0], b^s[1])
	return uint32((high ^ low) * (s[2] | 1) >> 32)
}
