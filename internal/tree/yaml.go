package tree

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// ParseYAML parses one UTF-8 YAML document, following aliases and merge keys.
// A text with no value is Null.
func ParseYAML(text []byte) (*Node, error) {
	if err := checkText(text, MaxTextBytes); err != nil {
		return nil, err
	}
	root := &Node{Line: 1}
	c := yamlConverter{text: text, line: 1, column: 1, anchors: map[*yaml.Node]anchor{}}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, yamlError(err)
		}
		for _, content := range document.Content {
			n, err := c.convert(content, 1)
			switch {
			case err != nil:
				return nil, err
			case n.Kind == Null:
			case root.Kind != Null:
				return nil, yamlErrorAt(content, "a second YAML document starts; keep one to a file")
			default:
				root = n
			}
		}
	}
}

func yamlError(err error) error {
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return errors.New("not valid YAML")
	}
	cause := e.Message
	switch {
	case strings.HasPrefix(cause, "unknown anchor"):
		cause = "an alias names no anchor (quote a value that starts with *)"
	case strings.HasPrefix(cause, "found character '"), strings.Contains(cause, "(value: "):
		cause = "found a character that is not allowed here"
	}
	return &SyntaxError{Line: max(e.Mark.Line, 1), Column: max(e.Mark.Column, 1), Cause: cause}
}

func yamlErrorAt(y *yaml.Node, cause string) error {
	return &SyntaxError{Line: y.Line, Column: y.Column, Cause: cause}
}

// anchor is a converted node, with the number of values that an alias to it adds.
type anchor struct {
	node   *Node
	values int
}

type yamlConverter struct {
	text                 []byte
	offset, line, column int
	anchors              map[*yaml.Node]anchor
	values               int
}

func (c *yamlConverter) convert(y *yaml.Node, depth int) (*Node, error) {
	if y.Kind == yaml.AliasNode {
		a, ok := c.anchors[y.Alias]
		if !ok {
			return nil, yamlErrorAt(y, "an alias refers to a value that contains it")
		}
		if c.values += a.values; c.values > MaxValues {
			return nil, yamlErrorAt(y, "aliases expand to "+tooMany())
		}
		return a.node, nil
	}
	if depth > MaxDepth {
		return nil, yamlErrorAt(y, tooDeep())
	}
	before := c.values
	// Long text weighs more, so that repeating it is bounded too.
	c.values += 1 + len(y.Value)/16
	n := &Node{Line: y.Line, Start: c.seek(y.Line, y.Column)}
	children := make([]*Node, len(y.Content))
	for i, child := range y.Content {
		var err error
		if children[i], err = c.convert(child, depth+1); err != nil {
			return nil, err
		}
	}
	switch tag := y.ShortTag(); {
	case y.Kind == yaml.SequenceNode:
		n.Kind, n.Items = List, children
	case y.Kind == yaml.MappingNode:
		n.Kind, n.Members = Map, yamlMembers(y, children)
	case tag == "!!null":
	case tag == "!!bool":
		n.Kind, n.Text = Bool, strings.ToLower(y.Value)
	case tag == "!!int", tag == "!!float":
		n.Kind, n.Text = Number, y.Value
	default:
		n.Kind, n.Text = String, y.Value
	}
	if y.Anchor != "" {
		c.anchors[y] = anchor{n, c.values - before}
	}
	return n, nil
}

// yamlMembers pairs keys with values. What "<<" merges in yields to the keys
// written beside it.
func yamlMembers(y *yaml.Node, children []*Node) []Member {
	var members, merged []Member
	for i := 0; i+1 < len(children); i += 2 {
		key, value := children[i], children[i+1]
		if y.Content[i].ShortTag() != "!!merge" {
			members = append(members, Member{Key: key.Text, Line: key.Line, Start: key.Start, Value: value})
			continue
		}
		merged = append(merged, value.Members...)
		for _, item := range value.Items {
			merged = append(merged, item.Members...)
		}
	}
	if len(merged) == 0 {
		return members
	}
	taken := map[string]bool{}
	for _, m := range members {
		taken[m.Key] = true
	}
	for _, m := range merged {
		if !taken[m.Key] {
			taken[m.Key] = true
			members = append(members, m)
		}
	}
	return members
}

// seek moves forward to a line and a column of characters, and returns its offset.
func (c *yamlConverter) seek(line, column int) int {
	for c.offset < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRune(c.text[c.offset:])
		c.offset += size
		c.column++
		beforeLF := r == '\r' && bytes.HasPrefix(c.text[c.offset:], []byte("\n"))
		if !beforeLF && strings.ContainsRune("\n\r\u0085\u2028\u2029", r) {
			c.line, c.column = c.line+1, 1
		}
	}
	return c.offset
}
