package policy

import (
	"path"
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
	"guardproof/internal/yamlfile"
)

const unknownCapability = "unknown"

// Selector picks calls. Every condition that is given must hold, and a list
// holds if any entry does. Letter case never matters, and * matches anything.
type Selector struct {
	Server        yamlfile.Strings            `json:"server"`
	Tool          yamlfile.Strings            `json:"tool"`
	Capability    yamlfile.Strings            `json:"capability"`
	Arguments     map[string]yamlfile.Strings `json:"arguments"` // by name, at any depth
	Domain        yamlfile.Strings            `json:"domain"`
	OutsideDomain yamlfile.Strings            `json:"outside_domain"`
}

func (s *Selector) narrow() bool {
	specific := func(patterns []string) bool {
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(p string) bool { return strings.Trim(p, "*") == "" })
	}
	for _, patterns := range s.Arguments {
		if specific(patterns) {
			return true
		}
	}
	return specific(s.Server) || specific(s.Tool) || specific(s.Domain)
}

// selects reports whether the selector picks a call. One that loosens must
// cover every value and host in the call, so that adding a harmless one cannot
// carry a harmful one through; one that tightens needs only one.
func (s *Selector) selects(c *Call, loosens bool) bool {
	holds := func(values []string, test func(string) bool) bool {
		if loosens {
			return len(values) > 0 && !slices.ContainsFunc(values, func(v string) bool { return !test(v) })
		}
		return slices.ContainsFunc(values, test)
	}
	if s.Server != nil && !matchesAny(s.Server, c.Server) || s.Tool != nil && !matchesAny(s.Tool, c.Tool) {
		return false
	}
	if s.Capability != nil {
		can := c.can.Names()
		if c.can == 0 {
			can = []string{unknownCapability}
		} else if c.can != capability.Read && loosens { // whatever writes may also read
			can = (c.can &^ capability.Read).Names()
		}
		if !holds(can, func(name string) bool { return slices.Contains(s.Capability, name) }) {
			return false
		}
	}
	if s.Domain != nil && !holds(c.hosts, func(host string) bool { return within(host, s.Domain) }) ||
		s.OutsideDomain != nil && !holds(c.hosts, func(host string) bool { return !within(host, s.OutsideDomain) }) {
		return false
	}
	for name, patterns := range s.Arguments {
		matches := func(value string) bool {
			if strings.Contains(value, "..") { // a path must not climb out of its pattern
				cleaned := matchesAny(patterns, path.Clean(strings.ReplaceAll(value, `\`, "/")))
				return cleaned || !loosens && matchesAny(patterns, value)
			}
			return matchesAny(patterns, value)
		}
		if !holds(valuesUnder(nil, name, "", c.Arguments), matches) {
			return false
		}
	}
	return true
}

// valuesUnder collects the scalars under keys that match name.
func valuesUnder(values []string, name, key string, v rawjson.Value) []string {
	for member, value := range v.Members() {
		values = valuesUnder(values, name, member.Text(), value)
	}
	for item := range v.Items() {
		values = valuesUnder(values, name, key, item)
	}
	if text, ok := scalar(v); ok && glob(name, key) {
		values = append(values, text)
	}
	return values
}

func scalar(v rawjson.Value) (string, bool) {
	switch v.Kind() {
	case rawjson.String:
		return v.Text(), true
	case rawjson.Number, rawjson.True, rawjson.False:
		return string(v.Raw()), true
	}
	return "", false
}

func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return glob(pattern, text) })
}

// glob differs from path.Match in that * also crosses slashes.
func glob(pattern, text string) bool {
	parts := strings.Split(strings.ToLower(pattern), "*")
	rest, ok := strings.CutPrefix(strings.ToLower(text), parts[0])
	if len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}

// within reports whether a host is one of the domains or below it.
func within(host string, domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return glob(domain, host) || glob("*."+domain, host) })
}
