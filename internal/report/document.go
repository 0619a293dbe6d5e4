// Package report renders results. A command describes its result once, as a
// Document of plain text, and each format escapes that text for its own reader.
package report

import (
	"fmt"
	"slices"
)

// Style is the role of a piece of text.
type Style uint8

const (
	Plain Style = iota
	Strong
	Dim
	Good
	Warn
	Bad
	Code    // a command or identifier
	Marked  // the offending part of a quotation
	Removed // words that a change took out
	Added   // words that it put in
)

// Span is text in one style. It may hold anything that a server sent.
type Span struct {
	Text  string
	Style Style
	Link  string // an address of our own making; only HTML shows it
}

// Line is a run of spans.
type Line []Span

// Text returns a line in one style.
func (s Style) Text(text string) Line { return Line{{Text: text, Style: s}} }

// Textf formats a line in one style.
func (s Style) Textf(format string, args ...any) Line { return s.Text(fmt.Sprintf(format, args...)) }

// Then returns the line with more text after it.
func (l Line) Then(style Style, text string) Line {
	return append(l[:len(l):len(l)], Span{Text: text, Style: style})
}

// To returns the line as a link.
func (l Line) To(address string) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].Link = address
	}
	return l
}

// Document is a titled list of blocks.
type Document struct {
	Title  string // not shown in a terminal
	Blocks []Block
}

// Add appends blocks.
func (d *Document) Add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

// Block is a part of a document, such as a Paragraph or a Table.
type Block interface {
	text(*terminal)
	markdown(*markdown)
	html(*page)
}

// Heading opens a section.
type Heading string

// Paragraph is lines that belong together.
type Paragraph []Line

// Table has one Line in each cell.
type Table struct {
	Header []string
	Rows   [][]Line
}

// Add appends a row.
func (t *Table) Add(cells ...Line) { t.Rows = append(t.Rows, cells) }

// Entry is one item with labelled details, such as a finding.
type Entry struct {
	Title  Line
	Fields []Field
}

// Field is one labelled detail.
type Field struct {
	Label string
	Value Line
}

// Add appends a field, unless it has no text.
func (e *Entry) Add(label string, value Line) {
	for _, span := range value {
		if span.Text != "" {
			e.Fields = append(e.Fields, Field{label, value})
			return
		}
	}
}

// Fold is detail that a reader opens. Only HTML has room for it.
type Fold struct {
	Title  Line
	Blocks []Block
}

// htmlOnly is true of the blocks that other formats leave out.
func htmlOnly(b Block) bool {
	switch b.(type) {
	case Fold, Chart, Tiles, SideBySide:
		return true
	}
	return false
}

func (Fold) text(*terminal)     {}
func (Fold) markdown(*markdown) {}

// Count gives a number with its noun: "1 tool", "2 tools".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
