// Package tree parses JSON with comments, YAML and TOML into one tree that
// remembers where everything was written, duplicate keys included.
//
// Config files hold secrets, so no error quotes the file.
package tree

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Limits on what is parsed.
const (
	MaxJSONBytes = 128 << 20 // Claude Code's state file reaches tens of megabytes
	MaxTextBytes = 2 << 20   // YAML and TOML, which people write by hand
	MaxDepth     = 200
	MaxValues    = 2_000_000 // counted with YAML aliases expanded
)

// Kind is the type of a Node.
type Kind uint8

const (
	Null Kind = iota
	String
	Number
	Bool
	List
	Map
)

// Node is one value. The methods that look something up accept a nil Node,
// which stands for an absent value.
type Node struct {
	Kind    Kind
	Text    string   // a string's value, a number as written, "true" or "false"
	Items   []*Node  // of a List
	Members []Member // of a Map, in the order written

	Line int
	// Start and End are byte offsets into the parsed text. End is 0 where the
	// parser does not tell: in YAML, and for TOML's tables and arrays.
	Start, End int
}

// Member is one key of a Map. Line and Start locate the key.
type Member struct {
	Key         string
	Line, Start int
	Value       *Node
}

// Scalar reports whether n is a string, a number or a boolean.
func (n *Node) Scalar() bool { return n.Is(String) || n.Is(Number) || n.Is(Bool) }

// Is reports whether n is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsBool reports whether n is that boolean.
func (n *Node) IsBool(want bool) bool { return n.Is(Bool) && (n.Text == "true") == want }

// Strings returns the text of a scalar, or of the scalars in a list.
func (n *Node) Strings() []string {
	if n.Scalar() {
		return []string{n.Text}
	}
	if n == nil {
		return nil
	}
	var texts []string
	for _, item := range n.Items {
		if item.Scalar() {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Get follows keys in any letter case. It returns nil for an absent or null
// value, and an error when more than one key fits.
func (n *Node) Get(keys ...string) (*Node, error) {
	for _, key := range keys {
		if n == nil {
			break
		}
		var found Member
		for _, m := range n.Members {
			if !strings.EqualFold(m.Key, key) {
				continue
			}
			if found.Value != nil {
				return nil, fmt.Errorf("key %q is written twice, on lines %d and %d; remove one", key, found.Line, m.Line)
			}
			found = m
		}
		n = found.Value
	}
	if n.Is(Null) {
		return nil, nil
	}
	return n, nil
}

// Exact follows keys as a JSON reader would: in the same letter case, with
// the last of duplicates winning. It returns nil for an absent value.
func (n *Node) Exact(keys ...string) *Node {
	if n == nil || len(keys) == 0 {
		return n
	}
	for _, m := range slices.Backward(n.Members) {
		if m.Key == keys[0] {
			return m.Value.Exact(keys[1:]...)
		}
	}
	return nil
}

// Plain returns n as maps, slices and strings, without positions.
func (n *Node) Plain() any {
	switch n.Kind {
	case List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Plain()
		}
		return items
	case Map:
		members := make(map[string]any, len(n.Members))
		for _, m := range n.Members {
			members[m.Key] = m.Value.Plain()
		}
		return members
	default:
		return n.Text
	}
}

// SyntaxError says where and why a text could not be parsed.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Cause)
}

func errorAt(text []byte, offset int, cause string) error {
	before := text[:offset]
	return &SyntaxError{
		Line:   1 + bytes.Count(before, []byte("\n")),
		Column: offset - bytes.LastIndexByte(before, '\n'),
		Cause:  cause,
	}
}

func tooDeep() string { return fmt.Sprintf("nested more than %d levels deep", MaxDepth) }

func tooMany() string { return fmt.Sprintf("more than %d values", MaxValues) }

func checkText(text []byte, limit int) error {
	if len(text) > limit {
		return fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	}
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return nil
	}
	for offset := 0; ; {
		r, size := utf8.DecodeRune(text[offset:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return errorAt(text, offset, "not UTF-8 text; save the file as UTF-8")
		}
		offset += size
	}
}

// lineCounter numbers lines in linear time, given offsets that never go back.
type lineCounter struct {
	text           []byte
	offset, breaks int
}

func (c *lineCounter) lineAt(offset int) int {
	if offset > c.offset {
		c.breaks += bytes.Count(c.text[c.offset:offset], []byte("\n"))
		c.offset = offset
	}
	return c.breaks + 1
}
