package edit

import (
	"bytes"
	"encoding/json/jsontext"
	"regexp"
	"strings"
	"sync"

	"guardproof/internal/tree"
)

var (
	bareKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][\w-]*$`) })
	// plainYAML fits what is a string without quotes, inside brackets too, unless it is a yamlWord.
	plainYAML = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-{0,2}[A-Za-z/][\w./@=-]*$`) })
)

func yamlWord(text string) bool {
	return strings.Contains(" y n yes no on off true false null ", " "+strings.ToLower(text)+" ")
}

// quote writes a string in the one way that all three formats share.
func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced, which the caller's check then finds
	return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`)
}

func (e *Editor) scalar(text string) string {
	if written, ok := e.quoted[text]; ok {
		return written
	}
	if e.syntax == YAML && plainYAML().MatchString(text) && !yamlWord(text) {
		return text
	}
	return quote(text)
}

func (e *Editor) field(f Field) string {
	key := f.Key
	if e.syntax == JSON || !bareKey().MatchString(key) || yamlWord(key) {
		key = quote(key)
	}
	if e.syntax == TOML {
		return key + " = " + e.value(f.Value)
	}
	return key + ": " + e.value(f.Value)
}

func (e *Editor) value(v any) string {
	var parts []string
	switch v := v.(type) {
	case []string:
		for _, word := range v {
			parts = append(parts, e.scalar(word))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case []Field:
		for _, f := range v {
			parts = append(parts, e.field(f))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return e.scalar(v.(string))
}

// separator returns what goes between element i of a list or map and a new one beside it.
func (e *Editor) separator(parent *tree.Node, i int) string {
	start := e.elements(parent)[i].from
	switch {
	case e.bracketed(parent) && e.startsLine(start):
		return "," + e.newLine(start)
	case e.bracketed(parent):
		return ", "
	case e.syntax == YAML && parent.Is(tree.Map):
		return e.newLine(start)
	}
	// What leads up to it is a list's dash, or the first parts of a dotted key.
	return e.lineBreak(start) + string(e.text[e.lineStart(start):start])
}

// newLine breaks the line, and indents the next so that what stands at offset could go on there.
func (e *Editor) newLine(offset int) string {
	before := e.text[e.lineStart(offset):offset]
	marks := " \t"
	if e.syntax == YAML {
		marks += "-"
	}
	indent := before[:len(before)-len(bytes.TrimLeft(before, marks))]
	return e.lineBreak(offset) + strings.ReplaceAll(string(indent), "-", " ")
}

// lineBreak returns the line ending in use near offset.
func (e *Editor) lineBreak(offset int) string {
	end := e.lineEnd(offset)
	if e.at(end, "\r") || end == len(e.text) && bytes.HasSuffix(e.text[:e.lineStart(offset)], []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
