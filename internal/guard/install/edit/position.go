package edit

import (
	"bytes"
	"strings"

	"guardproof/internal/tree"
)

// element is where an item of a list, or a key and its value, is written.
type element struct {
	from, to int
	value    *tree.Node
}

func (e *Editor) elements(n *tree.Node) []element {
	var all []element
	for _, item := range n.Items {
		all = append(all, element{item.Start, e.end(item), item})
	}
	for _, m := range n.Members {
		all = append(all, element{m.Start, e.end(m.Value), m.Value})
	}
	return all
}

func scalars(n *tree.Node) (all []*tree.Node) {
	if n.Scalar() {
		return []*tree.Node{n}
	}
	for _, item := range n.Items {
		all = append(all, scalars(item)...)
	}
	for _, m := range n.Members {
		all = append(all, scalars(m.Value)...)
	}
	return all
}

// bracketed tells a list or map with commas from one laid out by lines.
func (e *Editor) bracketed(n *tree.Node) bool {
	return e.at(n.Start, "[{") || e.syntax == TOML && n.Is(tree.List)
}

// end returns the offset after a value, which only some parsers report.
func (e *Editor) end(n *tree.Node) int {
	if n.End > 0 {
		return n.End
	}
	var at int
	switch {
	case len(n.Items) > 0:
		at = e.end(n.Items[len(n.Items)-1])
	case len(n.Members) > 0:
		at = e.end(n.Members[len(n.Members)-1].Value)
	case n.Is(tree.List) || n.Is(tree.Map):
		at = n.Start + bytes.IndexAny(e.text[n.Start:], "[{") + 1
	default:
		return e.yamlScalarEnd(n)
	}
	if e.bracketed(n) {
		return min(e.skip(at, ",")+1, len(e.text))
	}
	return at
}

func (e *Editor) yamlScalarEnd(n *tree.Node) int {
	rest := e.text[n.Start:]
	switch {
	case n.Is(tree.Null):
		return n.Start + len(rest) - len(bytes.TrimLeft(rest, "~nulNUL"))
	case e.at(n.Start, `"'`):
		for i, quote := 1, rest[0]; i < len(rest); i++ {
			if quote == '"' && rest[i] == '\\' || quote == '\'' && bytes.HasPrefix(rest[i:], []byte("''")) {
				i++
			} else if rest[i] == quote {
				return n.Start + i + 1
			}
		}
	case bytes.EqualFold(rest[:min(len(rest), len(n.Text))], []byte(n.Text)) && !e.at(n.Start, "|>&!"):
		return n.Start + len(n.Text)
	}
	// It is spread over lines, or follows a tag or an anchor: find its words in turn.
	at := n.Start
	if e.at(at, "|>") {
		at = e.lineEnd(at)
	}
	for word := range strings.FieldsSeq(n.Text) {
		i := bytes.Index(e.text[at:], []byte(word))
		if i < 0 {
			break
		}
		at += i + len(word)
	}
	if e.at(n.Start, "&!") {
		return e.lineEnd(at)
	}
	return at
}

// at reports whether the byte at offset is one of chars.
func (e *Editor) at(offset int, chars string) bool {
	return offset < len(e.text) && strings.IndexByte(chars, e.text[offset]) >= 0
}

// skip passes white space, comments and the bytes of also.
func (e *Editor) skip(at int, also string) int {
	for {
		if end := e.commentEnd(at); end > at {
			at = end
		} else if e.at(at, " \t\r\n"+also) {
			at++
		} else {
			return at
		}
	}
}

// commentEnd returns the end of the comment that starts at offset, or else offset.
func (e *Editor) commentEnd(offset int) int {
	rest := e.text[offset:]
	switch {
	case e.syntax != JSON && e.at(offset, "#"), e.syntax == JSON && bytes.HasPrefix(rest, []byte("//")):
		return e.lineEnd(offset)
	case e.syntax == JSON && bytes.HasPrefix(rest, []byte("/*")):
		_, after, _ := bytes.Cut(rest[2:], []byte("*/"))
		return len(e.text) - len(after)
	}
	return offset
}

func (e *Editor) lineStart(offset int) int { return bytes.LastIndexByte(e.text[:offset], '\n') + 1 }

// lineEnd returns where the line's break starts.
func (e *Editor) lineEnd(offset int) int {
	line, _, _ := bytes.Cut(e.text[offset:], []byte("\n"))
	return offset + len(bytes.TrimSuffix(line, []byte("\r")))
}

func (e *Editor) startsLine(offset int) bool {
	before := bytes.TrimRight(e.text[:offset], " \t")
	return len(before) == 0 || before[len(before)-1] == '\n'
}

func (e *Editor) endsLine(offset int) bool {
	after := bytes.TrimLeft(e.text[offset:], " \t\r")
	return len(after) == 0 || after[0] == '\n'
}
