package unmask

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// View is another reading of one stretch of a text.
type View struct {
	// Text is the stretch as it reads once unmasked.
	Text string
	// Via names the masks that were taken off, outermost first, such as
	// "base64" or "look-alike".
	Via []string

	last *layer
}

// A layer maps offsets in a rewritten text to the text it was made from.
type layer struct {
	pieces []piece // by offset, and closed by a piece at the end of both texts
	under  *layer
}

// A piece runs from its offsets to those of the next piece.
type piece struct {
	at, from int
	shape    shape
	mask     mask
}

type shape uint8

const (
	copied   shape = iota // byte for byte
	replaced              // any part stands for the whole source
	mirrored              // the source, back to front
)

// Source returns the range of the original text that Text[start:end] came
// from. Part of an encoded run maps to the whole run.
func (v View) Source(start, end int) (int, int) {
	start = min(max(start, 0), len(v.Text))
	end = min(max(end, start), len(v.Text))
	for l := v.last; l != nil; l = l.under {
		start, end = l.source(start, end)
	}
	return start, end
}

// ViaAt is Via for Text[start:end] alone. It is empty when those bytes are
// only context, and so read the same in the original.
func (v View) ViaAt(start, end int) []string {
	var via []string
	for l := v.last; l != nil && start < end; l = l.under {
		var masks mask
		for i := l.index(start); l.pieces[i].at < end && i < len(l.pieces)-1; i++ {
			masks |= l.pieces[i].mask
		}
		via = append(masks.appendNames(nil), via...)
		start, end = l.source(start, end)
	}
	return via
}

// index returns the piece that holds the byte at offset.
func (l *layer) index(offset int) int {
	return sort.Search(len(l.pieces), func(i int) bool { return l.pieces[i].at > offset }) - 1
}

func (l *layer) source(start, end int) (int, int) {
	first := l.index(start)
	p := l.pieces[first]
	if p.shape == mirrored {
		limit := l.pieces[first+1].from
		return limit - end, limit - start
	}
	from := p.from
	if p.shape == copied {
		from += start - p.at
	}
	if end <= start {
		return from, from
	}
	last := l.index(end - 1)
	if q := l.pieces[last]; q.shape == copied {
		return from, q.from + end - q.at
	}
	return from, l.pieces[last+1].from
}

// An edit says that text[start:end] reads as something else.
type edit struct {
	start, end int
	reads      string
	mask       mask
}

// rewrite returns the view of Text[start:end] with those edits made whose
// mask is wanted. The edits are sorted and do not overlap.
func (v View) rewrite(start, end int, edits []edit, wanted mask, style style) View {
	var out strings.Builder
	out.Grow(end - start)
	pieces := make([]piece, 0, 2*len(edits)+2)
	var made mask
	for _, e := range edits {
		if e.mask&wanted == 0 {
			continue
		}
		if e.start > start {
			pieces = append(pieces, piece{at: out.Len(), from: start})
			out.WriteString(v.Text[start:e.start])
		}
		pieces = append(pieces, piece{out.Len(), e.start, replaced, e.mask})
		if e.mask&invisible != 0 {
			out.WriteString(style.read(v.Text[e.start:e.end], e.mask))
		} else {
			out.WriteString(e.reads)
		}
		made |= e.mask
		start = e.end
	}
	pieces = append(pieces, piece{at: out.Len(), from: start})
	out.WriteString(v.Text[start:end])
	pieces = append(pieces, piece{at: out.Len(), from: end})
	return View{out.String(), made.appendNames(slices.Clip(v.Via)), &layer{pieces, v.last}}
}

// ROT13 returns text[start:end] with each ASCII letter moved 13 places.
func ROT13(text string, start, end int) View {
	out := []byte(text[start:end])
	for i, c := range out {
		switch lower := c | 0x20; {
		case 'a' <= lower && lower <= 'm':
			out[i] += 13
		case 'n' <= lower && lower <= 'z':
			out[i] -= 13
		}
	}
	return whole(string(out), start, copied, rot13)
}

// Reversed returns the characters of text[start:end] back to front.
func Reversed(text string, start, end int) View {
	return whole(reverse(text[start:end]), start, mirrored, reversed)
}

// whole is the view of a reading as long as its source, which begins at start.
func whole(reading string, start int, s shape, m mask) View {
	pieces := []piece{{0, start, s, m}, {at: len(reading), from: start + len(reading)}}
	if s == mirrored {
		pieces[1] = piece{at: len(reading) + 1, from: start + len(reading)}
	}
	return View{reading, m.appendNames(nil), &layer{pieces: pieces}}
}

// reverse keeps invalid bytes, so the result is as long as s.
func reverse(s string) string {
	out := make([]byte, len(s))
	for i := 0; i < len(s); {
		_, size := utf8.DecodeRuneInString(s[i:])
		copy(out[len(s)-i-size:], s[i:i+size])
		i += size
	}
	return string(out)
}
