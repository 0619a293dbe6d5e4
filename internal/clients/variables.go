package clients

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// maxReference bounds the search for the end of a reference, which keeps
// expansion linear.
const maxReference = 1024

// syntax is one way to write a variable. Given text that starts with one, it
// returns the value and the number of bytes that it replaces; otherwise 0.
type syntax func(l *launch, text string) (value string, width int)

// expand replaces variables in one pass, so a value is never expanded again.
func (l *launch) expand(text string) string {
	var out strings.Builder
	for l.err == nil {
		start := strings.IndexAny(text, "${%")
		if start < 0 {
			break
		}
		value, width := l.reference(text[start:min(len(text), start+maxReference)])
		if width == 0 {
			value, width = text[start:start+1], 1
		}
		if l.size += max(len(value), width); l.size > MaxExpandedBytes {
			l.fail(fmt.Errorf("its variables expand to more than the limit of %d MiB", MaxExpandedBytes>>20))
		}
		out.WriteString(text[:start])
		out.WriteString(value)
		text = text[start+width:]
	}
	return out.String() + text
}

func (l *launch) reference(text string) (string, int) {
	if name, width := enclosed(text, "${", "}"); width > 0 {
		if folder, ok := l.place.folders[name]; ok {
			return folder, width
		}
		if key, ok := strings.CutPrefix(name, "user_config."); ok && l.place.folders != nil {
			return strings.Join(l.option(key), ","), width
		}
	}
	for _, client := range l.server.rules {
		for _, match := range client.variables {
			if value, width := match(l, text); width > 0 {
				return value, width
			}
		}
	}
	return "", 0
}

// option returns what the user entered when installing a plugin.
func (l *launch) option(key string) []string {
	values, ok := l.place.options[key]
	if !ok {
		l.needs("user_config." + key)
	}
	for i, value := range values {
		l.supplied(fmt.Sprintf("user_config.%s[%d]", key, i), value)
	}
	return values
}

func (l *launch) expandArgs(args []string) []string {
	var expanded []string
	for _, arg := range args {
		// An option with several values, standing alone, becomes that many arguments.
		if key, width := enclosed(arg, "${user_config.", "}"); width > 0 && width == len(arg) && l.place.folders != nil {
			expanded = append(expanded, l.option(key)...)
		} else {
			expanded = append(expanded, l.expand(arg))
		}
	}
	return expanded
}

func (l *launch) expandValues(pairs map[string]string) map[string]string {
	expanded := maps.Clone(pairs)
	for _, name := range slices.Sorted(maps.Keys(pairs)) { // so that the first error is always the same
		expanded[name] = l.expand(pairs[name])
	}
	return expanded
}

// supplied notes a value that did not come from the config, and returns it.
func (l *launch) supplied(name, value string) string {
	if value != "" {
		l.Expanded[name] = value
	}
	return value
}

func (l *launch) needs(name string) { l.fail(&NeedsInputError{Name: name}) }

// env looks up a variable that the entry uses.
func (l *launch) env(name string) (string, bool) {
	value, set := l.sys.lookupEnv(name)
	if !set {
		l.unset[name] = true
	}
	switch name {
	case "HOME", "USERPROFILE", "PWD", "APPDATA", "LOCALAPPDATA":
		return value, set
	}
	return l.supplied(name, value), set
}

func (l *launch) file(path string) string {
	beside := filepath.Dir(l.sys.absolute(l.sys.WorkDir, l.server.Path))
	text, err := readText(l.sys.absolute(beside, path), MaxExpandedBytes)
	if err != nil {
		l.fail(fmt.Errorf("reading a file that one of its variables names: %w", err))
	}
	return l.supplied("file:"+path, strings.TrimSpace(string(text)))
}

// enclosed returns what stands between the marks at the start of text, and the
// width of the whole. The width is 0 if text does not start so.
func enclosed(text, opening, closing string) (inner string, width int) {
	rest, opened := strings.CutPrefix(text, opening)
	if !opened {
		return "", 0
	}
	inner, _, closed := strings.Cut(rest, closing)
	if !closed {
		return "", 0
	}
	return inner, len(opening) + len(inner) + len(closing)
}

// leadingName returns the name of an environment variable that text starts with.
func leadingName(text string) string {
	for i, r := range text {
		letter := r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
		if !letter && (i == 0 || r < '0' || r > '9') {
			return text[:i]
		}
	}
	return text
}

// bracedEnv is ${VAR} and ${VAR:-default}. An unset variable stays as written.
func bracedEnv(l *launch, text string) (string, int) {
	inner, width := enclosed(text, "${", "}")
	name, fallback, hasFallback := strings.Cut(inner, ":-")
	if name == "" || leadingName(name) != name {
		return "", 0
	}
	if value, _ := l.sys.lookupEnv(name); value == "" && hasFallback {
		return fallback, width
	}
	if value, set := l.env(name); set {
		return value, width
	}
	return "", 0
}

// prefixedEnv is ${env:VAR}. An unset variable is empty.
func prefixedEnv(l *launch, text string) (string, int) {
	name, width := enclosed(text, "${env:", "}")
	if width == 0 {
		return "", 0
	}
	value, _ := l.env(name)
	return value, width
}

// editorVariables are those of VS Code and the editors derived from it.
func editorVariables(l *launch, text string) (string, int) {
	name, width := enclosed(text, "${", "}")
	switch name {
	case "userHome":
		return l.sys.Home, width
	case "workspaceFolder", "workspaceRoot":
		return l.place.workspace, width
	case "workspaceFolderBasename":
		return filepath.Base(l.place.workspace), width
	case "pathSeparator", "/":
		return l.sys.separator(), width
	}
	switch kind, _, qualified := strings.Cut(name, ":"); kind {
	case "input", "command", "config", "workspaceFolder":
		if qualified {
			l.needs(name)
			return "", width
		}
	}
	return "", 0
}
