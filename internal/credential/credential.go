// Package credential finds the values in a server's entry that must appear in
// no output, and removes them from whatever the server says.
package credential

import (
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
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
	previous, signsIn := "", false
	for i, arg := range e.Args {
		location := "/args/" + strconv.Itoa(i)
		all = append(all, inArgument(previous, arg, location)...)
		// Beside a user's name, -p is a password unless it is a port or a path.
		switch flag, value := nameArgument(previous, arg); strings.ToLower(flag) {
		case "u", "user", "username":
			signsIn = !isPath(value) && !strings.HasSuffix(value, ".py")
		case "p":
			if signsIn && !isPath(value) && strings.Trim(value, "0123456789.:") != "" {
				all = append(all, Value{"password", value, location, false}.writtenOut()...)
			}
		}
		previous = arg
	}
	return append(append(all, inText(e.Command, "/command")...), inText(e.URL, "/url")...)
}

func setting(name, value, location string) []Value {
	secret := secrets.IsSecretName(name) && !isPath(value)
	all := Value{name, value, location, secret}.writtenOut()
	if secret && References(value) == "" {
		for _, part := range partsOf(name, value) {
			all = append(all, Value{name, part, location, true})
		}
	}
	return append(all, inText(value, location)...)
}

// partsOf returns the pieces of a secret value that a server takes out of it.
func partsOf(name, value string) (parts []string) {
	if strings.EqualFold(name, "Cookie") {
		for cookie := range strings.SplitSeq(value, ";") {
			_, content, _ := strings.Cut(cookie, "=")
			parts = append(parts, content)
		}
		return parts
	}
	if scheme, token, ok := strings.Cut(value, " "); ok && !strings.Contains(token, " ") { // "Bearer TOKEN"
		parts = append(parts, token)
		if pair, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "Basic") {
			user, password, _ := strings.Cut(string(pair), ":")
			parts = append(parts, cmp.Or(password, user))
		}
	}
	return parts
}

var variableDefault = regexp.MustCompile(`\$\{\w+:-([^{}]+)\}`)

// writtenOut returns c, or if it refers to variables, their defaults. What they
// expand to is added once it is known.
func (c Value) writtenOut() (all []Value) {
	if References(c.Text) == "" {
		return []Value{c}
	}
	for _, m := range variableDefault.FindAllStringSubmatch(c.Text, -1) {
		all = append(all, Value{c.Name, m[1], c.Location, c.Secret && !isPath(m[1])})
	}
	return all
}

// assignment fits --flag=value and NAME=value, but not a line of code that
// starts with one: the rest of that must stay in sight and under its pin.
var assignment = regexp.MustCompile(`(?s)^-+([\w.-]+)=(.*)$|^([\w.-]+)=([^\s;]*)$`)

// nameArgument returns the flag or variable that an argument gives a value to, if any.
func nameArgument(previous, arg string) (name, value string) {
	takesValue := strings.HasPrefix(previous, "-") && !strings.HasPrefix(previous, "--no-") && !strings.Contains(previous, "=")
	if name = strings.TrimLeft(previous, "-"); takesValue && name != "" && !strings.HasPrefix(arg, "-") {
		return name, arg
	}
	if m := assignment.FindStringSubmatch(arg); m != nil {
		return m[1] + m[3], m[2] + m[4]
	}
	return "", arg
}

func inArgument(previous, arg, location string) []Value {
	flag, arg := nameArgument(previous, arg)
	switch {
	case flag == "header" || flag == "headers" || flag == "H":
		if name, value, ok := strings.Cut(arg, ":"); ok {
			return setting(name, strings.TrimSpace(value), location)
		}
	case flag == "env" || flag == "e":
		// To node, -e is code.
		if name, value, ok := strings.Cut(arg, "="); ok && (isVariableName(name) || assignment.MatchString(arg)) {
			return setting(name, value, location)
		}
	case flag == "user" || flag == "u":
		if _, password, ok := strings.Cut(arg, ":"); ok && !strings.ContainsAny(password, `/\`) && !isNumber(password) {
			return Value{"password", password, location, false}.writtenOut() // it may be a container's group
		}
	case isSecretKey(flag), len(flag) > 1 && isVariableName(flag): // the latter as in `env NAME=value server`
		return setting(flag, arg, location)
	case mayNameSecret.MatchString(flag) && len(arg) >= 8 && !isPath(arg):
		return append(Value{flag, arg, location, false}.writtenOut(), inText(arg, location)...)
	case flag != "" && assignment.MatchString(arg) && !looksRandom(arg): // as in `env -i NAME=value`
		return inArgument("", arg, location)
	}
	if looksRandom(arg) {
		return []Value{{"argument", arg, location, false}}
	}
	return inText(arg, location)
}

// mayNameSecret fits flags that take a credential in one program and a mode in another.
var mayNameSecret = regexp.MustCompile(`(?i)((^|[-_])(pat|auth|pw)|bearer)$`)

// isSecretKey is true of a flag or query parameter that holds a secret.
func isSecretKey(name string) bool { return name == "key" || secrets.IsSecretName(name) }

func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }

// inText finds credentials by their shape, and in the parts of an address.
func inText(text, location string) (all []Value) {
	for _, m := range secrets.Find(text) {
		all = append(all, Value{m.Kind, text[m.Start:m.End], location, true})
	}
	return append(all, inAddress(text, location)...)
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
