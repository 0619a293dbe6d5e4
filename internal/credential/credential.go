// Package credential finds the values in a server's entry that must appear in
// no output, and removes them from whatever the server says.
package credential

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

// Value is one configured value.
type Value struct {
	Name, Text string
	Location   string // in the server's entry
	Secret     bool   // by its name or shape, rather than merely by being configured
}

// Of returns every env and header value of an endpoint, and the
// credentials in its arguments and URL.
func Of(e mcp.Endpoint) (all []Value) {
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		all = append(all, setting(name, e.Env[name], rawjson.Child("/env", name))...)
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		all = append(all, setting(name, e.Headers[name], rawjson.Child("/headers", name))...)
	}
	previous := ""
	for i, arg := range e.Args {
		all = append(all, inArgument(previous, arg, "/args/"+strconv.Itoa(i))...)
		previous = arg
	}
	return append(append(all, inText(e.Command, "/command")...), inText(e.URL, "/url")...)
}

func setting(name, value, location string) []Value {
	if References(value) != "" {
		return inText(value, location) // what it expands to is added once it is known
	}
	secret := secrets.IsSecretName(name) && !isPath(value)
	all := []Value{{name, value, location, secret}}
	if _, token, ok := strings.Cut(value, " "); ok && secret && !strings.Contains(token, " ") {
		all = append(all, Value{name, token, location, true}) // "Bearer TOKEN"
	}
	return append(all, inText(value, location)...)
}

func inArgument(previous, arg, location string) []Value {
	flag := strings.TrimLeft(previous, "-")
	if flag == previous || strings.Contains(flag, "=") || strings.HasPrefix(arg, "-") {
		flag = ""
		if name, value, ok := strings.Cut(arg, "="); ok && !strings.ContainsAny(name, " /") {
			flag, arg = strings.TrimLeft(name, "-"), value
		}
	}
	switch {
	case flag == "header" || flag == "H":
		name, value, _ := strings.Cut(arg, ":")
		return setting(name, strings.TrimSpace(value), location)
	case flag == "env" || flag == "e":
		if name, value, ok := strings.Cut(arg, "="); ok {
			return setting(name, value, location)
		}
	case flag == "key" || secrets.IsSecretName(flag):
		return setting(flag, arg, location)
	case looksRandom(arg):
		return []Value{{"argument", arg, location, false}}
	}
	return inText(arg, location)
}

// inText finds credentials by their shape, and in the parts of a URL.
func inText(text, location string) (all []Value) {
	for _, m := range secrets.Find(text) {
		all = append(all, Value{m.Kind, text[m.Start:m.End], location, true})
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" {
		return all
	}
	if password, ok := u.User.Password(); ok {
		all = append(all, Value{"password", password, location, true})
	} else if u.User != nil {
		all = append(all, Value{"user", u.User.Username(), location, looksRandom(u.User.Username())})
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, raw, _ := strings.Cut(pair, "=")
		decoded, _ := url.QueryUnescape(raw)
		secret := name == "key" || secrets.IsSecretName(name)
		all = append(all, Value{name, raw, location, secret}, Value{name, decoded, location, secret})
	}
	for segment := range strings.SplitSeq(u.Path, "/") {
		if looksRandom(segment) {
			all = append(all, Value{"url", segment, location, false})
		}
	}
	return slices.DeleteFunc(all, func(c Value) bool { return References(c.Text) != "" })
}

// looksRandom is true of a long word that keeps switching between letters and
// digits, or between cases.
func looksRandom(word string) bool {
	if len(word) < 16 || strings.ContainsAny(word, `/\.@: `) {
		return false
	}
	switches, previous := 0, 'a'
	for _, r := range word {
		if unicode.IsDigit(r) != unicode.IsDigit(previous) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			switches++
		}
		previous = r
	}
	return switches >= 5
}

func isPath(value string) bool {
	return slices.ContainsFunc([]string{"/", "./", "~/", `C:\`}, func(p string) bool { return strings.HasPrefix(value, p) }) && strings.Contains(value, ".")
}

// References returns the variables that a value refers to, without any default.
func References(value string) string {
	var found []string
	if name, ok := strings.CutPrefix(strings.TrimPrefix(value, "Bearer "), "$"); ok && isVariableName(name) {
		return "$" + name
	}
	if name := strings.Trim(value, "%"); len(name) == len(value)-2 && isVariableName(name) {
		return value
	}
	for rest := value; ; {
		before, after, ok := strings.Cut(rest, "{")
		name, after, closed := strings.Cut(after, "}")
		if !ok || !closed {
			return strings.Join(found, ", ")
		}
		if strings.HasSuffix(before, "$") || strings.HasPrefix(name, "env:") || strings.HasPrefix(name, "file:") {
			name, _, _ = strings.Cut(name, ":-")
			found = append(found, "${"+strings.Trim(name, "{ ")+"}")
		}
		rest = after
	}
}

func isVariableName(name string) bool {
	return name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

// Named returns the values that variables expanded to.
func Named(values map[string]string) (all []Value) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		all = append(all, setting(name, values[name], "")...)
	}
	return all
}

// Inherited returns the secrets in our own environment, which servers get too.
func Inherited(environ []string) (all []Value) {
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); len(value) >= 8 && !strings.HasSuffix(name, "PWD") && secrets.IsSecretName(name) && !isPath(value) {
			all = append(all, Value{Name: name, Text: value, Secret: true})
		}
	}
	return all
}

// private reports whether a value can be told from ordinary text. Hiding every
// "true" or "debug" would garble the report and protect nothing.
func (c Value) private() bool {
	switch strings.ToLower(c.Text) {
	case "true", "false", "none", "null", "debug", "error", "trace", "warning", "verbose", "stdio", "local", "default",
		"production", "development", "localhost", "enabled", "disabled", "utf-8", "application/json":
		return false
	}
	return len(c.Text) >= 5 || c.Secret && len(c.Text) >= 4
}
