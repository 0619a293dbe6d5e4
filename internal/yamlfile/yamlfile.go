// Package yamlfile decodes the YAML that users write for us into Go values.
// Keys may be in any letter case, and every error names its line.
package yamlfile

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"guardproof/internal/files"
	"guardproof/internal/rawjson"
	"guardproof/internal/tree"
)

// File is a parsed YAML file.
type File struct {
	Path string
	Root *tree.Node
}

// Read parses the file at path.
func Read(path string) (File, error) {
	text, err := files.ReadText(path, tree.MaxTextBytes)
	if err != nil {
		return File{}, err
	}
	return Parse(path, text)
}

// Parse parses UTF-8 text; path names it in errors.
func Parse(path string, text []byte) (File, error) {
	root, err := tree.ParseYAML(text)
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
		return File{}, fmt.Errorf("%s:%d: %s", path, syntax.Line, syntax.Cause)
	} else if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return File{path, root}, nil
}

// JSON returns the file's content without its comments or layout.
func (f File) JSON() []byte { return appendJSON(nil, f.Root) }

// Decode fills v by its json tags. An unknown or repeated key is an error.
func (f File) Decode(v any) error {
	err := json.Unmarshal(f.JSON(), v, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true))
	if repeated, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return f.Errorf(string(repeated.JSONPointer), "the key %q is written twice", repeated.JSONPointer.LastToken())
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	pointer, key := string(wrong.JSONPointer), cmp.Or(wrong.JSONPointer.LastToken(), "the file")
	if _, err := strconv.Atoi(key); err == nil {
		key = "each entry of " + cmp.Or(wrong.JSONPointer.Parent().LastToken(), "the file")
	}
	_, badNumber := errors.AsType[*strconv.NumError](wrong.Err)
	switch {
	case errors.Is(err, json.ErrUnknownName):
		return f.Errorf(pointer, "unknown key %q", key)
	case wrong.Err != nil && !badNumber && !errors.Is(err, strconv.ErrSyntax):
		return f.Errorf(pointer, "%s: %v", key, wrong.Err)
	}
	return f.Errorf(pointer, "%s must be %s", key, describe(wrong.GoType))
}

// Errorf returns an error at the line of the value that a JSON Pointer names,
// or of the nearest one around it.
func (f File) Errorf(pointer, format string, args ...any) error {
	node, line := f.Root, f.Root.Line
	for token := range jsontext.Pointer(pointer).Tokens() {
		var next *tree.Node
		for _, member := range node.Members {
			if bytes.EqualFold([]byte(member.Key), []byte(token)) {
				next, line = member.Value, member.Line
			}
		}
		if i, err := strconv.Atoi(token); err == nil && i < len(node.Items) {
			next, line = node.Items[i], node.Items[i].Line
		}
		if node = next; node == nil {
			break
		}
	}
	return f.ErrorAt(line, format, args...)
}

// ErrorAt returns an error at a line.
func (f File) ErrorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.Path, max(line, 1), fmt.Sprintf(format, args...))
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "a set of keys and values"
	}
	return "text (put it in quotes)"
}

func appendJSON(out []byte, n *tree.Node) []byte {
	switch n.Kind {
	case tree.Map:
		out = append(out, '{')
		for _, member := range n.Members {
			out = append(appendJSON(append(append(out, rawjson.Quote(member.Key)...), ':'), member.Value), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	case tree.List:
		out = append(out, '[')
		for _, item := range n.Items {
			out = append(appendJSON(out, item), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case tree.Null:
		return append(out, "null"...)
	case tree.Bool, tree.Number:
		if jsontext.Value(n.Text).IsValid() { // not 0x1F or .inf, which stay as written
			return append(out, n.Text...)
		}
	}
	return append(out, rawjson.Quote(n.Text)...)
}

// Strings is a list of text that may also be written as one value.
type Strings []string

func (s *Strings) UnmarshalJSON(raw []byte) error {
	v, err := rawjson.Parse(raw)
	if err != nil {
		return err
	}
	*s = Strings{} // not nil, so that an empty list can be told from an absent one
	add := func(item rawjson.Value) {
		if item.Kind() == rawjson.String {
			*s = append(*s, item.Text())
		} else if item.Kind() == rawjson.Object || item.Kind() == rawjson.Array {
			err = errors.New(`it must be text or a list of text; put quotes around a value with { or [`)
		} else if item.Exists() {
			*s = append(*s, string(item.Raw()))
		}
	}
	if v.Kind() != rawjson.Array {
		add(v)
	}
	for item := range v.Items() {
		add(item)
	}
	return err
}
