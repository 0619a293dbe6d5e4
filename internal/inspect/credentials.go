package inspect

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"guardproof/internal/clients"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/mcp"
	"guardproof/internal/pin"
	"guardproof/internal/rawjson"
)

// credential is a configured value that must appear in no output.
type credential struct {
	name, value string
	location    string // in the server's entry
	secret      bool   // by its name or shape, rather than merely by being configured
}

// credentialsOf returns every env and header value of an endpoint, and the
// credentials in its arguments and URL.
func credentialsOf(e mcp.Endpoint) (all []credential) {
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

func setting(name, value, location string) []credential {
	if references(value) != "" {
		return inText(value, location) // what it expands to is added once it is known
	}
	secret := secrets.IsSecretName(name) && !isPath(value)
	all := []credential{{name, value, location, secret}}
	if _, token, ok := strings.Cut(value, " "); ok && secret && !strings.Contains(token, " ") {
		all = append(all, credential{name, token, location, true}) // "Bearer TOKEN"
	}
	return append(all, inText(value, location)...)
}

func inArgument(previous, arg, location string) []credential {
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
		return []credential{{"argument", arg, location, false}}
	}
	return inText(arg, location)
}

// inText finds credentials by their shape, and in the parts of a URL.
func inText(text, location string) (all []credential) {
	for _, m := range secrets.Find(text) {
		all = append(all, credential{m.Kind, text[m.Start:m.End], location, true})
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" {
		return all
	}
	if password, ok := u.User.Password(); ok {
		all = append(all, credential{"password", password, location, true})
	} else if u.User != nil {
		all = append(all, credential{"user", u.User.Username(), location, looksRandom(u.User.Username())})
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		name, raw, _ := strings.Cut(pair, "=")
		decoded, _ := url.QueryUnescape(raw)
		secret := name == "key" || secrets.IsSecretName(name)
		all = append(all, credential{name, raw, location, secret}, credential{name, decoded, location, secret})
	}
	for segment := range strings.SplitSeq(u.Path, "/") {
		if looksRandom(segment) {
			all = append(all, credential{"url", segment, location, false})
		}
	}
	return slices.DeleteFunc(all, func(c credential) bool { return references(c.value) != "" })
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

// references returns the variables that a value refers to, without any default.
func references(value string) string {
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

func named(values map[string]string) (all []credential) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		all = append(all, setting(name, values[name], "")...)
	}
	return all
}

// inherited returns the secrets in our own environment, which servers get too.
func inherited(environ []string) (all []credential) {
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); len(value) >= 8 && !strings.HasSuffix(name, "PWD") && secrets.IsSecretName(name) && !isPath(value) {
			all = append(all, credential{name: name, value: value, secret: true})
		}
	}
	return all
}

// private reports whether a value can be told from ordinary text. Hiding every
// "true" or "debug" would garble the report and protect nothing.
func (c credential) private() bool {
	switch strings.ToLower(c.value) {
	case "true", "false", "none", "null", "debug", "error", "trace", "warning", "verbose", "stdio", "local", "default",
		"production", "development", "localhost", "enabled", "disabled", "utf-8", "application/json":
		return false
	}
	return len(c.value) >= 5 || c.secret && len(c.value) >= 4
}

// launchOf fingerprints a server's entry with its secrets left out.
func launchOf(server clients.Server) pin.Launch {
	if server.Declared.Command == "" && server.Declared.URL == "" {
		return pin.Launch{}
	}
	all := slices.DeleteFunc(credentialsOf(server.Declared), func(c credential) bool { return !c.secret || c.value == "" })
	slices.SortStableFunc(all, func(a, b credential) int { return cmp.Compare(len(b.value), len(a.value)) })
	return pin.NewLaunch(server.Declared, server.Extras, func(location, value string) string {
		for _, c := range all {
			if c.location == location {
				value = strings.ReplaceAll(value, c.value, "\x00")
			}
		}
		return value
	})
}
