// Package edit changes values in JSON, TOML and YAML text and leaves every
// other byte, and every comment, as it was.
//
// It works from positions and does not understand every spelling, such as a
// YAML alias. Parse the result, and check it, before relying on it.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/tree"
)

// Syntax is a file's format.
type Syntax uint8

const (
	JSON Syntax = iota
	TOML
	YAML
)

// SyntaxOf goes by the file's extension. Markdown's front matter is YAML.
func SyntaxOf(path string) Syntax {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml":
		return TOML
	case ".yaml", ".yml", ".md":
		return YAML
	}
	return JSON
}

// Field is a key to write. Its Value is a string, a []string or a []Field.
type Field struct {
	Key   string
	Value any
}

// Editor collects changes to one text. The nodes given to it must have been
// parsed from that text.
type Editor struct {
	text    []byte
	syntax  Syntax
	splices []splice
	quoted  map[string]string // how the text spells the strings that are being moved
}

type splice struct {
	from, to int
	text     string
}

// New starts editing text.
func New(text []byte, syntax Syntax) *Editor {
	return &Editor{text: text, syntax: syntax, quoted: map[string]string{}}
}

// Text returns the text with every change made.
func (e *Editor) Text() ([]byte, error) {
	slices.SortStableFunc(e.splices, func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	var out bytes.Buffer
	at := 0
	for _, s := range e.splices {
		if s.from < at || s.to < s.from {
			return nil, errors.New("two changes overlap")
		}
		out.Write(e.text[at:s.from])
		out.WriteString(s.text)
		at = s.to
	}
	out.Write(e.text[at:])
	return out.Bytes(), nil
}

func (e *Editor) put(from, to int, text string) {
	e.splices = append(e.splices, splice{from, to, text})
}

// KeepQuotes makes the strings under n keep their quotes wherever they are written again.
func (e *Editor) KeepQuotes(n *tree.Node) {
	for _, s := range scalars(n) {
		if e.at(s.Start, `"'`) {
			e.quoted[s.Text] = string(e.text[s.Start:e.end(s)])
		}
	}
}

// Set replaces a scalar with a string.
func (e *Editor) Set(n *tree.Node, text string) { e.put(n.Start, e.end(n), e.scalar(text)) }

// SetList makes member i of a map this list of words. The items that already
// end the list stay as they are written.
func (e *Editor) SetList(parent *tree.Node, i int, words []string) {
	list := parent.Members[i].Value
	old, kept := len(list.Items), 0
	for kept < min(old, len(words)) && list.Items[old-1-kept].Text == words[len(words)-1-kept] {
		kept++
	}
	if old == 0 || len(words) == 0 {
		e.Replace(parent, map[int][]Field{i: {{parent.Members[i].Key, words}}})
		return
	}
	var added []string
	for _, word := range words[:len(words)-kept] {
		added = append(added, e.scalar(word))
	}
	items := e.elements(list)
	if kept == old {
		e.put(items[0].from, items[0].from, strings.Join(append(added, ""), e.separator(list, 0)))
		return
	}
	changes := map[int][]string{0: added}
	for i := 1; i < old-kept; i++ {
		changes[i] = nil
	}
	e.rewrite(list, changes)
}

// AddAfter writes a field after member i of a map.
func (e *Editor) AddAfter(parent *tree.Node, i int, field Field) {
	at := e.elements(parent)[i].to
	if !e.bracketed(parent) {
		at = e.lineEnd(at) // a comment stays with its line
	}
	e.put(at, at, e.separator(parent, i)+e.field(field))
}

// Replace puts fields in place of the members of a map, by index. No fields
// removes the member; at least one member must remain.
func (e *Editor) Replace(parent *tree.Node, members map[int][]Field) {
	changes := map[int][]string{}
	for i, fields := range members {
		if len(fields) == 0 && e.syntax == TOML && !e.bracketed(parent) {
			e.removeLines(parent.Members[i])
			continue
		}
		changes[i] = nil
		for _, field := range fields {
			changes[i] = append(changes[i], e.field(field))
		}
	}
	e.rewrite(parent, changes)
}

// rewrite replaces elements of a list or map. One that is removed takes the
// separator before it along, or the one after if nothing remains before.
func (e *Editor) rewrite(parent *tree.Node, changes map[int][]string) {
	elements := e.elements(parent)
	leading := 0
	for _, i := range slices.Sorted(maps.Keys(changes)) {
		switch this := elements[i]; {
		case len(changes[i]) > 0:
			written := strings.Join(changes[i], e.separator(parent, i))
			e.put(this.from, this.to, written+e.keptComments(this.from, this.to, this.value))
		case i == leading && i+1 < len(elements):
			leading++
			next := elements[i+1].from
			e.put(this.from, next, strings.TrimLeft(e.keptComments(this.from, next, this.value), " \t\r\n"))
		case i > 0:
			e.cut(elements[i-1].to, this.to, this.value)
		}
	}
}

// removeLines removes a member of a TOML table, whose parts may lie apart.
func (e *Editor) removeLines(m tree.Member) {
	from, to := e.lineStart(m.Start), e.end(m.Value)
	if m.Value.Is(tree.Map) && !e.bracketed(m.Value) {
		for _, inner := range m.Value.Members {
			e.removeLines(inner)
		}
		if !e.at(e.skip(from, ""), "[") { // a dotted key, with no header of its own
			return
		}
		to = m.Start + bytes.IndexByte(e.text[m.Start:], ']') + 1
	}
	if !e.endsLine(to) {
		to = len(e.text) - len(bytes.TrimLeft(e.text[to:], " \t")) // its comment takes the line
	} else if from > 0 {
		from = e.lineEnd(e.lineStart(from - 1))
	}
	e.cut(from, to, m.Value)
}

func (e *Editor) cut(from, to int, value *tree.Node) {
	e.put(from, to, e.keptComments(from, to, value))
}

// keptComments returns the comments in a stretch that holds value, laid out
// to stand in its place.
func (e *Editor) keptComments(from, to int, value *tree.Node) string {
	var kept strings.Builder
	values := scalars(value)
	for at := from; at < to; at++ {
		if len(values) > 0 && values[0].Start <= at {
			at, values = max(at, e.end(values[0])-1), values[1:]
		} else if end := e.commentEnd(at); end > at {
			if e.startsLine(at) || kept.Len() > 0 {
				kept.WriteString(e.newLine(at))
			} else {
				kept.WriteByte(' ')
			}
			kept.Write(e.text[at:end])
			at = end - 1
		}
	}
	if kept.Len() > 0 && !e.endsLine(to) {
		kept.WriteString(e.newLine(to))
	}
	return kept.String()
}
