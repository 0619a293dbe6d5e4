// Package unmask reads text the way a language model would, through the
// encodings and disguises that keep it from a person or a keyword search, and
// keeps the way back to the original bytes.
//
// Scan the text itself first, then each of its [Views]. Everything here is
// pure, safe for concurrent use and linear in the length of the text.
package unmask

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// MaxDepth is how many encodings inside one another are taken off.
	MaxDepth = 4
	// MaxContext is the most bytes a view holds on each side of what is masked.
	MaxContext = 240

	// A stretch is cut after maxEdits, which bounds working memory. The next
	// one repeats the last overlapEdits, so no sentence is lost in the cut.
	maxEdits     = 4096
	overlapEdits = 256
)

// A mask is a set of ways to disguise text.
type mask uint32

const (
	zeroWidth mask = 1 << iota
	bidi
	tag
	selector
	terminal
	colour
	control
	entity
	backslash
	percent
	hex
	base64
	compatible
	combining
	lookAlike
	spaced
	digits
	rot13
	reversed

	invisible = zeroWidth | bidi | tag | selector | terminal | colour | control
	exact     = invisible | entity | backslash | percent | hex | base64
	letters   = compatible | combining | lookAlike
	every     = exact | letters | spaced | digits
)

var maskNames = [...]string{
	string(ZeroWidth), string(Bidi), string(Tag), string(VariationSelector),
	string(TerminalEscape), string(Colour), string(Control),
	"html-entity", "backslash-escape", "percent", "hex", "base64",
	"nfkc", "combining-marks", "look-alike", "spaced-out", "digits-for-letters",
	"rot13", "reversed",
}

func (m mask) appendNames(names []string) []string {
	for i, name := range maskNames {
		if m&(1<<i) != 0 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// stages is the order in which masks come off. Guesses follow the exact
// readings, and each guess may uncover one more encoding.
var stages = [...]mask{exact, exact, exact, exact, letters, exact, spaced, exact}

// Views returns other readings of the stretches of text that are masked, each
// with the sentence around it. A stretch has one view for each layer taken off
// and for each way to read its invisible characters. Ordinary text has none,
// and costs no allocation.
func Views(text string) []View { return views(text, every) }

// Decoded is Views without the guesses: only encodings are undone and
// invisible characters removed or decoded, so values come out exactly.
func Decoded(text string) []View { return views(text, exact) }

func views(text string, wanted mask) []View {
	s := newScanner(text, wanted)
	e, ok := s.next()
	if !ok {
		return nil
	}
	r := reader{wanted: wanted}
	edits := []edit{e}
	floor := 0
	for ok {
		last := edits[len(edits)-1]
		e, ok = s.next()
		near := ok && e.start-last.end < MaxContext
		if near && len(edits) < maxEdits {
			edits = append(edits, e)
			continue
		}
		r.read(text, contextStart(text, floor, edits[0].start), contextEnd(text, last.end), edits)
		if near {
			floor = edits[len(edits)-overlapEdits-1].end
			edits = slices.Delete(edits, 0, len(edits)-overlapEdits)
		} else {
			floor, edits = last.end, edits[:0]
		}
		edits = append(edits, e)
	}
	return r.views
}

// A reader collects the views of one text.
type reader struct {
	wanted  mask
	views   []View
	first   int    // where the views of the current stretch begin
	scratch []edit // reused from layer to layer
}

// read adds every reading of text[start:end], in which edits were found.
func (r *reader) read(text string, start, end int, edits []edit) {
	r.first = len(r.views)
	met := r.peel(text, start, end, edits, dropped)
	if met&(tag|selector|terminal|zeroWidth) != 0 {
		r.peel(text, start, end, edits, revealed)
	}
	if r.wanted == every && met&invisible&^colour != 0 {
		r.peel(text, start, end, edits, asSpace)
	}
}

// peel takes the masks off in order, adds a view for each layer and returns
// the masks it met.
func (r *reader) peel(text string, start, end int, edits []edit, style style) (met mask) {
	v := View{Text: text}
	present := masksOf(edits)
	for i, stage := range stages {
		afterIdleGuess := i >= MaxDepth && stage == exact && met&stages[i-1] == 0
		if present&stage == 0 || afterIdleGuess {
			continue
		}
		met |= present & stage
		v = v.rewrite(start, end, edits, stage, style)
		r.add(v)
		start, end = 0, len(v.Text)
		r.scratch = r.scratch[:0]
		s := newScanner(v.Text, r.wanted)
		for e, ok := s.next(); ok; e, ok = s.next() {
			r.scratch = append(r.scratch, e)
		}
		edits, present = r.scratch, masksOf(r.scratch)
	}
	if present&digits != 0 {
		for _, one := range [...]oneReading{oneAsI, oneByNeighbours} {
			r.add(v.rewrite(start, end, digitEdits(v.Text, start, end, one), digits, style))
		}
	}
	return met
}

func (r *reader) add(v View) {
	if !slices.ContainsFunc(r.views[r.first:], func(w View) bool { return w.Text == v.Text }) {
		r.views = append(r.views, v)
	}
}

func masksOf(edits []edit) (m mask) {
	for _, e := range edits {
		m |= e.mask
	}
	return m
}

// contextStart returns where the sentence around text[at] begins or, if that
// is too far back, a line or a word.
func contextStart(text string, floor, at int) int {
	limit := max(floor, at-MaxContext)
	for i := at - 2; i >= limit; i-- {
		if endsSentence(text, i) {
			return i + 2
		}
	}
	if limit == floor {
		return floor
	}
	for _, boundary := range []byte("\n ") {
		if i := strings.IndexByte(text[limit:at-MaxContext/2], boundary); i >= 0 {
			return limit + i + 1
		}
	}
	for limit < at && !utf8.RuneStart(text[limit]) {
		limit++
	}
	return limit
}

// contextEnd is contextStart in the other direction.
func contextEnd(text string, at int) int {
	limit := min(len(text), at+MaxContext)
	for i := at; i < limit-1; i++ {
		if endsSentence(text, i) {
			return i + 1
		}
	}
	if limit == len(text) {
		return limit
	}
	for _, boundary := range []byte("\n ") {
		if i := strings.LastIndexByte(text[at+MaxContext/2:limit], boundary); i >= 0 {
			return at + MaxContext/2 + i
		}
	}
	for limit > at && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

// endsSentence reports whether text[i] is a full stop after a word, or the
// line end before a blank line.
func endsSentence(text string, i int) bool {
	switch text[i] {
	case '.':
		return (text[i+1] == ' ' || text[i+1] == '\n') && i > 1 && isLetter(text[i-1]) && isLetter(text[i-2])
	case '\n':
		return text[i+1] == '\n'
	}
	return false
}
