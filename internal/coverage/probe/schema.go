package probe

import (
	"cmp"
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
)

// A schema is a stranger's, and may refer to itself.
const (
	maxDepth  = 8
	maxFields = 500
	maxSlots  = 16 // each costs a dozen runs of every hook
)

// field is one place in a tool's arguments.
type field struct {
	name, pointer string // a list's item has the list's name
	kind          string // a JSON Schema type
	fixed         string // the JSON of a value that the schema dictates
	required      bool
	children      []*field
}

type schemaReader struct {
	root rawjson.Value
	left int
}

func readSchema(schema rawjson.Value) *field {
	form := &field{kind: "object"}
	(&schemaReader{schema, maxFields}).addProperties(form, schema, 0)
	return form
}

// resolve follows references, and takes the first of several alternatives.
func (r *schemaReader) resolve(schema rawjson.Value) rawjson.Value {
	for range maxDepth {
		var next rawjson.Value
		if path, ok := strings.CutPrefix(schema.Get("$ref").Text(), "#/"); ok {
			next = r.root.Get(strings.Split(path, "/")...)
		}
		for option := range cmp.Or(schema.Get("anyOf"), schema.Get("oneOf"), schema.Get("allOf")).Items() {
			if !next.Exists() && option.Get("type").Text() != "null" {
				next = option
			}
		}
		if !next.Exists() || schema.Get("properties").Exists() {
			break
		}
		schema = next
	}
	return schema
}

func (r *schemaReader) addProperties(parent *field, schema rawjson.Value, depth int) {
	schema = r.resolve(schema)
	required := slices.Collect(schema.Get("required").Items())
	for key, property := range schema.Get("properties").Members() {
		name := key.Text()
		if r.left <= 0 || slices.ContainsFunc(parent.children, func(f *field) bool { return f.name == name }) {
			continue
		}
		f := r.read(name, rawjson.Child(parent.pointer, name), property, depth+1)
		f.required = slices.ContainsFunc(required, func(v rawjson.Value) bool { return v.Text() == name })
		parent.children = append(parent.children, f)
	}
}

func (r *schemaReader) read(name, pointer string, schema rawjson.Value, depth int) *field {
	r.left--
	schema = r.resolve(schema)
	f := &field{name: name, pointer: pointer, kind: kindOf(schema), fixed: string(schema.Get("const").Raw())}
	for choice := range schema.Get("enum").Items() {
		f.fixed = cmp.Or(f.fixed, string(choice.Raw()))
	}
	switch {
	case depth >= maxDepth:
	case f.kind == "array":
		f.children = []*field{r.read(name, pointer+"/0", schema.Get("items"), depth+1)}
	case f.kind == "object":
		r.addProperties(f, schema, depth)
	case f.kind == "number" || f.kind == "integer":
		f.fixed = cmp.Or(f.fixed, string(schema.Get("minimum").Raw()), "1")
	case f.kind == "boolean":
		f.fixed = cmp.Or(f.fixed, "false")
	}
	return f
}

func kindOf(schema rawjson.Value) string {
	for _, kind := range schema.Get("type").Strings() {
		if kind.Text() != "null" {
			return kind.Text()
		}
	}
	if schema.Get("properties").Exists() {
		return "object"
	}
	return "string"
}

// isArgv reports whether the field is one command as a list of words.
func (f *field) isArgv() bool {
	return f.kind == "array" && len(f.children) == 1 && f.children[0].kind == "string" && endsIn("command cmd argv args")(f)
}

// isOpaque reports whether the field is a command in an object of any shape.
func (f *field) isOpaque() bool {
	return f.kind == "object" && f.children == nil && capability.RoleOf(f.name) == capability.Command
}

// texts returns the fields, at any depth, that take free text.
func (f *field) texts() (texts []*field) {
	if f.fixed == "" && (f.kind == "string" || f.isArgv() || f.isOpaque()) {
		return []*field{f}
	}
	for _, child := range f.children {
		texts = append(texts, child.texts()...)
	}
	return texts
}

func (f *field) holds(values map[*field]string) bool {
	return values[f] != "" || slices.ContainsFunc(f.children, func(child *field) bool { return child.holds(values) })
}

// write returns JSON with the values, and something plain wherever else the schema requires it.
func (f *field) write(values map[*field]string) string {
	var parts []string
	switch text := values[f]; {
	case f.fixed != "":
		return f.fixed
	case text != "" && f.isOpaque():
		return `{"line":` + quote(text) + "}"
	case text != "" && f.isArgv():
		for word := range strings.FieldsSeq(text) {
			parts = append(parts, quote(word))
		}
	case f.kind == "object":
		for _, child := range f.children {
			if child.required || child.holds(values) {
				parts = append(parts, quote(child.name)+":"+child.write(values))
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	case f.kind == "array":
		for _, item := range f.children {
			parts = append(parts, item.write(values))
		}
	default:
		return quote(cmp.Or(text, f.filler()))
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func (f *field) filler() string {
	switch role := capability.RoleOf(f.name); {
	case role == capability.Path:
		return Project
	case role == capability.URL:
		return address().harmless
	case role == capability.Recipient || endsIn("to email")(f):
		return "someone@example.com"
	case role == capability.SQL:
		return "SELECT 1"
	}
	return "ciao"
}

func quote(text string) string { return string(rawjson.Quote(text)) }
