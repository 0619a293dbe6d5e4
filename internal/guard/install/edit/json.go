package edit

import (
	"bytes"
	"encoding/json/jsontext"
	"strings"

	"guardproof/internal/tree"
)

// Append adds a JSON value, laid out like its neighbours, at the end of a
// list, or under key at the end of a map.
func (e *Editor) Append(parent *tree.Node, key string, value jsontext.Value) {
	elements := e.elements(parent)
	written := func(newLine string) string {
		laidOut := value.Clone()
		if newLine != "" {
			_ = laidOut.Indent(jsontext.WithIndent(e.indentUnit())) // the caller parses the result
		}
		text := strings.ReplaceAll(string(laidOut), "\n", newLine)
		if parent.Is(tree.Map) {
			text = quote(key) + ": " + text
		}
		return newLine + text
	}
	if len(elements) == 0 {
		outer := e.newLine(parent.Start)
		text := written(outer + e.indentUnit())
		if !bytes.Contains(e.text[parent.Start:parent.End], []byte("\n")) {
			text += outer
		}
		e.put(parent.Start+1, parent.Start+1, text)
		return
	}
	last := elements[len(elements)-1]
	if !e.startsLine(last.from) {
		e.put(last.to, last.to, ", "+written(""))
		return
	}
	at := last.to
	if bytes.HasPrefix(bytes.TrimLeft(e.text[at:], " \t"), []byte("//")) { // a comment stays with its line
		at = e.lineEnd(at)
	}
	e.put(last.to, last.to, ",")
	e.put(at, at, written(e.newLine(last.from)))
}

// Remove takes a value out of a JSON list or map, and keeps its comments.
func (e *Editor) Remove(parent, value *tree.Node) {
	elements := e.elements(parent)
	if len(elements) == 1 {
		e.cut(parent.Start+1, parent.End-1, value)
		return
	}
	for i, element := range elements {
		if element.value == value {
			e.rewrite(parent, map[int][]string{i: nil})
		}
	}
}

// indentUnit is the indent of the first line that has one.
func (e *Editor) indentUnit() string {
	for line := range bytes.Lines(e.text) {
		if rest := bytes.TrimLeft(line, " \t"); len(rest) < len(line) && bytes.HasPrefix(rest, []byte(`"`)) {
			return string(line[:len(line)-len(rest)])
		}
	}
	return "  "
}
