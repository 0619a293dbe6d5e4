// Package rawjson reads JSON in place. Every value keeps its original bytes
// and position, so a message can be judged, and one part of it replaced,
// while the rest passes on exactly as it came.
package rawjson

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"sync"
)

// MaxDepth bounds nesting, and with it the recursion of every walk.
const MaxDepth = 200

// Causes of an Error that callers tell apart.
var (
	ErrTooDeep     = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	ErrRepeatedKey = jsontext.ErrDuplicateName
)

// node is one token. A container's children follow it, an object's as
// alternating keys and values; next is the index just past them.
type node struct{ start, end, next int32 }

type document struct {
	raw       []byte
	nodes     []node
	ambiguous bool
}

// Error says where and why JSON was refused. It quotes no string value.
type Error struct {
	Offset int
	Cause  error
}

func (e *Error) Error() string { return e.Cause.Error() }
func (e *Error) Unwrap() error { return e.Cause }

// Parse reads one JSON value. It refuses what two parsers could read
// differently: repeated keys, invalid UTF-8 and unpaired surrogates.
func Parse(raw []byte) (Value, error) { return parse(raw) }

// ParseLoose accepts what Parse refuses as ambiguous, for callers that report
// the ambiguity rather than act on the value.
func ParseLoose(raw []byte) (Value, error) {
	v, err := ParseKeys(raw)
	if errors.Is(err, ErrRepeatedKey) {
		if v, err = parse(raw, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)); err == nil {
			v.doc.ambiguous = true
		}
	}
	return v, err
}

// ParseKeys refuses repeated keys but not invalid Unicode, which honest
// programs produce when they cut a string inside a character.
func ParseKeys(raw []byte) (Value, error) { return parse(raw, jsontext.AllowInvalidUTF8(true)) }

// Ambiguous reports whether a key is repeated anywhere in the value's document.
func (v Value) Ambiguous() bool { return v.doc != nil && v.doc.ambiguous }

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

func parse(raw []byte, options ...jsontext.Options) (Value, error) {
	if len(raw) > math.MaxInt32 {
		return Value{}, &Error{Cause: errors.New("larger than 2 GiB")}
	}
	dec := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(dec)
	dec.Reset(bytes.NewBuffer(raw), options...) // a bytes.Buffer is read without copying
	doc := &document{raw: raw, nodes: make([]node, 0, 24+min(len(raw)/24, 1<<16))}
	var stack [MaxDepth]int32
	depth := 0
	for {
		start := tokenStart(raw, int(dec.InputOffset()))
		token, err := dec.ReadToken()
		if err != nil {
			return Value{}, syntaxError(err, start)
		}
		end, index := int32(dec.InputOffset()), int32(len(doc.nodes))
		switch token.Kind() {
		case '}', ']':
			depth--
			doc.nodes[stack[depth]].end, doc.nodes[stack[depth]].next = end, index
		case '{', '[':
			if depth == MaxDepth {
				return Value{}, &Error{start, ErrTooDeep}
			}
			stack[depth] = index
			depth++
			fallthrough
		default:
			if len(doc.nodes) == cap(doc.nodes) && len(doc.nodes) >= 1<<16 {
				// Growing by steps would take several times the memory.
				doc.nodes = slices.Grow(doc.nodes, min(MostValues(raw[start:]), len(raw[start:])/2+1))
			}
			doc.nodes = append(doc.nodes, node{int32(start), end, index + 1})
		}
		if depth == 0 {
			if len(bytes.TrimLeft(raw[end:], " \t\r\n")) > 0 {
				return Value{}, &Error{tokenStart(raw, int(end)), errors.New("text after the end of the JSON value")}
			}
			return Value{doc: doc}, nil
		}
	}
}

// MostValues bounds the number of keys and values in JSON without parsing it.
// It counts one too many for each empty object or array.
func MostValues(raw []byte) int {
	count, inString := 1, false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case !inString && (c == ',' || c == ':' || c == '[' || c == '{'):
			count++
		}
	}
	return count
}

func tokenStart(raw []byte, at int) int {
	for at < len(raw) && (raw[at] <= ' ' || raw[at] == ',' || raw[at] == ':') {
		at++
	}
	return at
}

func syntaxError(err error, offset int) error {
	if errors.Is(err, io.EOF) {
		return &Error{offset, errors.New("no JSON value")}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, err = int(syntax.ByteOffset), syntax.Err
		if errors.Is(err, ErrRepeatedKey) {
			err = fmt.Errorf("%w %.40q", err, syntax.JSONPointer.LastToken())
		}
	}
	return &Error{offset, err}
}

// LeadingMembers yields the members of an object that may be cut short or go
// wrong further on. The value of the member where it does is nil.
func LeadingMembers(raw []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		dec := jsontext.NewDecoder(bytes.NewBuffer(raw), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		if token, err := dec.ReadToken(); err != nil || token.Kind() != '{' {
			return
		}
		for dec.PeekKind() == '"' {
			token, err := dec.ReadToken()
			if err != nil {
				return
			}
			key := token.String()
			if value, err := dec.ReadValue(); !yield(key, bytes.Clone(value)) || err != nil {
				return
			}
		}
	}
}
