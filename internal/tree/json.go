package tree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"
)

// ParseJSON parses UTF-8 JSON that may have comments and trailing commas.
// A text with no value is Null.
func ParseJSON(text []byte) (*Node, error) {
	if err := checkText(text, MaxJSONBytes); err != nil {
		return nil, err
	}
	empty, err := surveyJSON(text)
	if err != nil {
		return nil, err
	}
	if empty {
		return &Node{Line: 1}, nil
	}
	// hujson wants a line break after a closing line comment.
	value, err := hujson.Parse(append(text[:len(text):len(text)], '\n'))
	if err != nil {
		return nil, jsonError(err)
	}
	return fromJSON(&value, &lineCounter{text: text}), nil
}

// surveyJSON applies the limits before hujson, which has none, allocates.
func surveyJSON(text []byte) (empty bool, err error) {
	depth, values := 0, 0
	empty = true
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '/':
			if last, ok := commentEnd(text, i); ok {
				i = last
				continue
			}
			return false, nil // hujson stops here too, and says why
		case '"':
			i = stringEnd(text, i)
		case '{', '[':
			values++
			if depth++; depth > MaxDepth {
				return false, errorAt(text, i, tooDeep())
			}
		case '}', ']':
			depth--
		case ',':
			if values++; values > MaxValues {
				return false, errorAt(text, i, tooMany())
			}
		}
		empty = false
	}
	return empty, nil
}

// commentEnd returns the offset of the last byte of the comment at start.
func commentEnd(text []byte, start int) (last int, ok bool) {
	if body, ok := bytes.CutPrefix(text[start:], []byte("//")); ok {
		_, rest, _ := bytes.Cut(body, []byte("\n"))
		return len(text) - len(rest) - 1, true
	}
	if body, ok := bytes.CutPrefix(text[start:], []byte("/*")); ok {
		_, rest, closed := bytes.Cut(body, []byte("*/"))
		return len(text) - len(rest) - 1, closed
	}
	return 0, false
}

// jsonError keeps the position from hujson's message and none of its quotes.
func jsonError(err error) error {
	e := &SyntaxError{Line: 1, Column: 1, Cause: "not valid JSON"}
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &e.Line, &e.Column)
	switch cause := errors.Unwrap(err).Error(); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		e.Cause = "the file ends before a bracket, string or comment is closed"
	case strings.HasPrefix(cause, `invalid literal: "`):
		e.Cause = `a string holds a line break, a tab or a bad escape (a backslash is written \\)`
	case strings.HasPrefix(cause, "invalid literal"):
		e.Cause = "expected a string in double quotes, a number, true, false or null"
	case strings.HasPrefix(cause, "invalid character"):
		_, where, _ := strings.Cut(cause[len("invalid character 'x"):], "' ")
		e.Cause = "unexpected character " + where
	}
	return e
}

func fromJSON(v *hujson.Value, lines *lineCounter) *Node {
	n := &Node{Line: lines.lineAt(v.StartOffset), Start: v.StartOffset, End: v.EndOffset}
	switch v := v.Value.(type) {
	case *hujson.Object:
		n.Kind, n.Members = Map, make([]Member, len(v.Members))
		for i := range v.Members {
			key := fromJSON(&v.Members[i].Name, lines)
			n.Members[i] = Member{Key: key.Text, Line: key.Line, Start: key.Start, Value: fromJSON(&v.Members[i].Value, lines)}
		}
	case *hujson.Array:
		n.Kind, n.Items = List, make([]*Node, len(v.Elements))
		for i := range v.Elements {
			n.Items[i] = fromJSON(&v.Elements[i], lines)
		}
	case hujson.Literal:
		switch v.Kind() {
		case '"':
			n.Kind, n.Text = String, v.String()
		case '0':
			n.Kind, n.Text = Number, string(v)
		case 't', 'f':
			n.Kind, n.Text = Bool, string(v)
		}
	}
	return n
}

// Leniencies returns the lines of the first comment and the first trailing
// comma in a text that ParseJSON accepts, or 0 where there is none.
func Leniencies(text []byte) (comment, trailingComma int) {
	lines, comma := lineCounter{text: text}, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '/':
			comment = cmp.Or(comment, lines.lineAt(i))
			last, _ := commentEnd(text, i)
			i = max(i, last)
			continue
		case ',':
			comma = lines.lineAt(i)
			continue
		case '"':
			i = stringEnd(text, i)
		case '}', ']':
			trailingComma = cmp.Or(trailingComma, comma)
		}
		comma = 0
	}
	return comment, trailingComma
}

// stringEnd returns the offset of the quote that closes the one at start.
func stringEnd(text []byte, start int) int {
	i := start + 1
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}
