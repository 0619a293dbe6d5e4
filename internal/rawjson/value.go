package rawjson

import (
	"bytes"
	"encoding/json/jsontext"
	"iter"
	"strings"
)

// Kind is the JSON type of a value.
type Kind byte

const (
	Missing Kind = 0
	Null    Kind = 'n'
	False   Kind = 'f'
	True    Kind = 't'
	Number  Kind = '0'
	String  Kind = '"'
	Array   Kind = '['
	Object  Kind = '{'
)

// Value is a place in a parsed document. The zero Value is Missing, and every
// method accepts it, so look-ups can be chained without checks.
type Value struct {
	doc   *document
	index int32
}

func (v Value) Kind() Kind {
	if v.doc == nil {
		return Missing
	}
	first := v.doc.raw[v.doc.nodes[v.index].start]
	if first == '-' || '0' <= first && first <= '9' {
		return Number
	}
	return Kind(first)
}

// Exists reports whether the value is present and not null.
func (v Value) Exists() bool { return v.Kind() != Missing && v.Kind() != Null }

// Span returns the value's byte range in its document.
func (v Value) Span() (start, end int) {
	if v.doc == nil {
		return 0, 0
	}
	n := v.doc.nodes[v.index]
	return int(n.start), int(n.end)
}

// Raw returns the value's original bytes, which must not be modified.
func (v Value) Raw() []byte {
	if v.doc == nil {
		return nil
	}
	start, end := v.Span()
	return v.doc.raw[start:end:end]
}

// Text returns a string's content, and "" for any other kind.
func (v Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	return string(v.unquoted())
}

func (v Value) unquoted() []byte {
	raw := v.Raw()
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	// The only possible error is invalid Unicode, which becomes U+FFFD.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
	return text
}

// Get follows a path of keys. Of repeated keys the last wins, as in JavaScript.
func (v Value) Get(path ...string) Value {
	for _, name := range path {
		var found Value
		for key, member := range v.Members() {
			if string(key.unquoted()) == name {
				found = member
			}
		}
		v = found
	}
	return v
}

// Members yields an object's keys and values in their original order.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		if v.Kind() != Object {
			return
		}
		nodes := v.doc.nodes
		for i := v.index + 1; i < nodes[v.index].next; i = nodes[i+1].next {
			if !yield(Value{v.doc, i}, Value{v.doc, i + 1}) {
				return
			}
		}
	}
}

// Items yields an array's elements.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		nodes := v.doc.nodes
		for i := v.index + 1; i < nodes[v.index].next; i = nodes[i].next {
			if !yield(Value{v.doc, i}) {
				return
			}
		}
	}
}

// Strings yields every string in the value at any depth, keys included, with
// the key that it stands under. An array's elements stand under the array's
// key; a key, or a string at the top, stands under a Missing one.
func (v Value) Strings() iter.Seq2[Value, Value] {
	return func(yield func(key, text Value) bool) { v.walkStrings(Value{}, yield) }
}

func (v Value) walkStrings(under Value, yield func(key, text Value) bool) bool {
	switch v.Kind() {
	case String:
		return yield(under, v)
	case Array:
		for item := range v.Items() {
			if !item.walkStrings(under, yield) {
				return false
			}
		}
	case Object:
		for key, member := range v.Members() {
			if !yield(Value{}, key) || !member.walkStrings(key, yield) {
				return false
			}
		}
	}
	return true
}

// Clash returns a key of the object that repeats one of names or differs from
// it only in letter case. Some parsers would read that key in its place.
func (v Value) Clash(names ...string) (string, bool) {
	var seen uint64
	for key := range v.Members() {
		text := key.Text()
		for i, name := range names {
			if strings.EqualFold(text, name) {
				if text != name || seen&(1<<i) != 0 {
					return text, true
				}
				seen |= 1 << i
			}
		}
	}
	return "", false
}

// Child returns the JSON Pointer of a member of the value at pointer.
func Child(pointer, name string) string {
	return string(jsontext.Pointer(pointer).AppendToken(name))
}

// Document returns all the text that the value was parsed from.
func (v Value) Document() []byte {
	if v.doc == nil {
		return nil
	}
	return v.doc.raw
}
