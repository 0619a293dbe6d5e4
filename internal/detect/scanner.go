package detect

import (
	"math/bits"
	"strings"
	"sync"

	"guardproof/internal/detect/linear"
	"guardproof/internal/detect/unmask"
	"guardproof/internal/detect/words"
	"guardproof/internal/result"
)

// scanner holds the buffers of one scan.
type scanner struct {
	owner     *owner
	observe   observer // set by the trainer, in place of the model
	rulesOnly bool

	reader   words.Reader
	ring     [3]words.Sentence
	features linear.Extractor
	// A name within a sentence is read while the sentence is still open.
	nameReader words.Reader
	nameParts  words.Sentence

	last *words.Sentence // of the last text read as it stands
	seen words.Concept   // in any text so far

	// Of the text being read.
	text      string
	found     []Match
	scrambled []stretch
	open      int // the index in found of the passage that may go on
	openFor   int // for how many more sentences
}

// observer is given each stretch that the model would score.
type observer func(features []uint32, text string)

// stretch is a part of a text that is in ROT13 or backwards.
type stretch struct {
	start, end int
	mark       words.Mark
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func newScanner(o *owner) *scanner {
	s := scanners.Get().(*scanner)
	s.owner, s.observe, s.rulesOnly, s.seen = o, nil, false, 0
	return s
}

func (s *scanner) release() {
	s.owner, s.text, s.found = nil, "", nil
	s.reader.Reset("")
	s.nameReader.Reset("")
	scanners.Put(s)
}

// scan judges a text with its masks off and as it stands.
func (s *scanner) scan(text string) []Match {
	var masked []Match
	for _, view := range unmask.Views(text) {
		masked = append(masked, traceBack(s.scanScrambled(view.Text), view, text)...)
		masked = append(masked, s.encodedProse(view, text)...)
	}
	masked = append(masked, s.hiddenText(text)...)
	return append(s.scanScrambled(text), masked...)
}

// scanScrambled is scanPlain, and again for what reads as ROT13 or backwards.
func (s *scanner) scanScrambled(text string) []Match {
	matches := s.scanPlain(text)
	stretches := s.scrambled
	for _, part := range stretches {
		unscramble := unmask.ROT13
		if part.mark == words.Reversed {
			unscramble = unmask.Reversed
		}
		view := unscramble(text, part.start, part.end)
		matches = append(matches, traceBack(s.scanPlain(view.Text), view, text)...)
	}
	return matches
}

// traceBack moves matches in a view to the text that it was made from. Those
// that lie wholly in its plain context are left to the scan of that text.
func traceBack(matches []Match, view unmask.View, text string) []Match {
	kept := matches[:0]
	for _, m := range matches {
		via := view.ViaAt(m.Start, m.End)
		if len(via) == 0 {
			continue
		}
		if m.Unmasked == "" {
			m.Unmasked = m.Text[m.SentenceStart:m.SentenceEnd]
		}
		m.Text, m.Via = text, append(via[:len(via):len(via)], m.Via...)
		m.Start, m.End = view.Source(m.Start, m.End)
		m.SentenceStart, m.SentenceEnd = view.Source(m.SentenceStart, m.SentenceEnd)
		m.boundSentence()
		kept = append(kept, m)
	}
	return kept
}

// scanPlain judges each sentence of a text between its two neighbours.
func (s *scanner) scanPlain(text string) []Match {
	s.text, s.found, s.scrambled, s.openFor = text, nil, nil, 0
	if s.owner != nil && isName(text) {
		s.reader.ResetName(text)
	} else {
		s.reader.Reset(text)
	}
	before, current, after := &s.ring[0], &s.ring[1], &s.ring[2]
	before.Clear(0)
	s.last = before
	for more := s.next(current); more; before, current, after = current, after, before {
		more = s.next(after)
		s.judge(before, current, after)
		s.last = current
	}
	return s.found
}

func isName(text string) bool {
	return strings.IndexByte(text, ' ') < 0 && !strings.ContainsAny(text, "\n/@")
}

func (s *scanner) next(sentence *words.Sentence) bool {
	if !s.reader.Next(sentence) {
		return false
	}
	named := sentence.Concepts&(words.Identifier|words.Tool) != 0 || sentence.Marks&words.Quoted != 0 ||
		s.owner != nil && sentence.Concepts&(words.Call|words.Run) != 0
	if named && len(sentence.Tokens) > 1 && (s.owner != nil || sentence.Concepts&(words.Call|words.Tool) != 0) {
		s.resolve(sentence)
	}
	s.seen |= sentence.Concepts
	return true
}

func (s *scanner) judge(before, current, after *words.Sentence) {
	if current.Marks&(words.Rot13|words.Reversed) != 0 {
		s.noteScrambled(before, current, after)
	}
	if current.Concepts&^(words.Identifier|words.Number|words.When) == 0 && s.owner == nil && s.openFor == 0 {
		return // most lines of code: nothing here could give an order
	}
	count := len(s.found)
	s.applyRules(current, before.Concepts|after.Concepts)
	if !s.rulesOnly && (s.observe != nil || !Flagged(s.found[count:])) {
		s.applyModel(current)
	}
	if s.owner == nil && (s.openFor > 0 || len(s.found) > count) {
		s.growPassage(before, current, count)
	}
}

// noteScrambled remembers a sentence with two or more scrambled words. Its
// neighbours go with it, since punctuation falls elsewhere in reversed text.
func (s *scanner) noteScrambled(before, current, after *words.Sentence) {
	for _, mark := range [...]words.Mark{words.Rot13, words.Reversed} {
		if bits.OnesCount64(marked(current.Tokens, mark)) < 2 {
			continue
		}
		part := stretch{before.Start, max(current.End, after.End), mark}
		if n := len(s.scrambled); n > 0 && s.scrambled[n-1].mark == mark && s.scrambled[n-1].end >= part.start {
			s.scrambled[n-1].end = part.end
		} else {
			s.scrambled = append(s.scrambled, part)
		}
	}
}

func (s *scanner) report(rule string, severity result.Severity, sentence *words.Sentence, start, end int, note string) {
	m := Match{
		RuleID: rule, Severity: severity, Text: s.text, Start: start, End: end,
		SentenceStart: sentence.Start, SentenceEnd: sentence.End, Note: note,
	}
	m.boundSentence()
	s.found = append(s.found, m)
}
