package tree

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// ParseTOML parses UTF-8 TOML. A key or table that is defined twice appears
// twice, so that the caller can fail that part alone.
func ParseTOML(text []byte) (*Node, error) {
	if err := checkText(text, MaxTextBytes); err != nil {
		return nil, err
	}
	c := tomlConverter{lines: lineCounter{text: text}, latest: map[tomlKey]*Node{}, headed: map[*Node]bool{}}
	root := &Node{Kind: Map, Line: 1}
	table := root
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		var err error
		if e := parser.Expression(); e.Kind == unstable.KeyValue {
			err = c.set(table, e, 1)
		} else {
			table, err = c.open(root, e)
		}
		if err != nil {
			return nil, err
		}
	}
	if e, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		cause, _, _ := strings.Cut(e.Message, " U+") // the rest quotes the file
		cause = strings.TrimSuffix(strings.TrimSuffix(cause, " but got"), ":")
		// The highlight is a slice of text, or nil at the end of the input.
		return nil, errorAt(text, min(cap(text)-cap(e.Highlight), len(text)), cause)
	}
	return root, parser.Error()
}

type tomlKey struct {
	table *Node
	name  string
}

type tomlConverter struct {
	lines  lineCounter
	latest map[tomlKey]*Node
	headed map[*Node]bool // tables that a [header] has opened
}

func (c *tomlConverter) add(table *Node, key Member, value *Node) *Node {
	key.Value = value
	table.Members = append(table.Members, key)
	c.latest[tomlKey{table, key.Key}] = value
	return value
}

func placedAt(key Member, kind Kind) *Node {
	return &Node{Kind: kind, Line: key.Line, Start: key.Start}
}

// descend follows a dotted key to its last part and the table that holds it.
func (c *tomlConverter) descend(table *Node, e *unstable.Node) (*Node, Member, error) {
	var key Member
	for parts, depth := e.Key(), 1; parts.Next(); depth++ {
		start := int(parts.Node().Raw.Offset)
		key = Member{Key: string(parts.Node().Data), Line: c.lines.lineAt(start), Start: start}
		if depth > MaxDepth {
			return nil, key, errorAt(c.lines.text, start, tooDeep())
		}
		if parts.IsLast() {
			break
		}
		next := c.latest[tomlKey{table, key.Key}]
		if next.Is(List) && len(next.Items) > 0 {
			next = next.Items[len(next.Items)-1]
		}
		if !next.Is(Map) {
			next = c.add(table, key, placedAt(key, Map))
		}
		table = next
	}
	return table, key, nil
}

// open returns the table that a [header] or [[header]] starts.
func (c *tomlConverter) open(root *Node, header *unstable.Node) (*Node, error) {
	parent, key, err := c.descend(root, header)
	if err != nil {
		return nil, err
	}
	n := c.latest[tomlKey{parent, key.Key}]
	if header.Kind == unstable.ArrayTable {
		if !n.Is(List) {
			n = c.add(parent, key, placedAt(key, List))
		}
		n.Items = append(n.Items, placedAt(key, Map))
		return n.Items[len(n.Items)-1], nil
	}
	if !n.Is(Map) || c.headed[n] {
		n = c.add(parent, key, placedAt(key, Map))
	}
	c.headed[n] = true
	return n, nil
}

func (c *tomlConverter) set(table *Node, pair *unstable.Node, depth int) error {
	parent, key, err := c.descend(table, pair)
	if err != nil {
		return err
	}
	value, err := c.convert(pair.Value(), key, depth)
	if err != nil {
		return err
	}
	c.add(parent, key, value)
	return nil
}

func (c *tomlConverter) convert(v *unstable.Node, key Member, depth int) (*Node, error) {
	if depth > MaxDepth {
		return nil, errorAt(c.lines.text, key.Start, tooDeep())
	}
	start := int(v.Raw.Offset)
	if v.Kind == unstable.Array { // the parser does not locate arrays
		list := placedAt(key, List)
		for items := v.Children(); items.Next(); {
			item, err := c.convert(items.Node(), key, depth+1)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, item)
		}
		return list, nil
	}
	n := &Node{Kind: String, Text: string(v.Data), Line: c.lines.lineAt(start), Start: start, End: start + int(v.Raw.Length)}
	switch v.Kind {
	case unstable.InlineTable:
		n.Kind, n.End = Map, 0
		for pairs := v.Children(); pairs.Next(); {
			if err := c.set(n, pairs.Node(), depth+1); err != nil {
				return nil, err
			}
		}
	case unstable.Bool:
		n.Kind = Bool
	case unstable.Integer, unstable.Float:
		n.Kind = Number
	}
	return n, nil
}
