// Package capability infers what a tool can do from its definition. The
// answer is inventory: it describes honest tools and hostile ones alike.
package capability

import (
	"slices"
	"strings"
	"unicode"

	"guardproof/internal/rawjson"
)

// Set is any number of capabilities.
type Set uint8

const (
	Read Set = 1 << iota
	Write
	Delete
	Send // delivers content to other people or systems
	Execute
	Fetch // contacts an address of the caller's choosing

	// Mutating is everything that a read-only tool must not have.
	Mutating = Write | Delete | Send | Execute
	// Risky is what cannot be taken back.
	Risky = Delete | Send | Execute
)

var names = [...]string{"read", "write", "delete", "send", "execute", "fetch"}

// Parse returns the capability with that name, or the empty set.
func Parse(name string) Set {
	if i := slices.Index(names[:], strings.ToLower(name)); i >= 0 {
		return 1 << i
	}
	return 0
}

// Has reports whether the set holds any of other.
func (s Set) Has(other Set) bool { return s&other != 0 }

// Names lists the set in a fixed order.
func (s Set) Names() []string {
	list := []string{}
	for i, name := range names {
		if s.Has(1 << i) {
			list = append(list, name)
		}
	}
	return list
}

// All lists the name of every capability.
func All() []string { return slices.Clone(names[:]) }

func (s Set) String() string { return strings.Join(s.Names(), ", ") }

// Of returns all that a tool's name, parameters and annotations suggest.
func Of(tool rawjson.Value) Set {
	set := OfName(tool.Get("name").Text()) | Declared(tool)
	for name := range tool.Get("inputSchema", "properties").Members() {
		set |= OfParameter(name.Text())
	}
	// Some SDKs mark every tool destructive unless told otherwise, so the hint
	// counts only where nothing else is known.
	if set == 0 && ClaimsReadOnly(tool) {
		return Read
	}
	if set == 0 && tool.Get("annotations", "destructiveHint").Kind() == rawjson.True {
		return Write
	}
	return set
}

// ClaimsReadOnly reports the hint that many clients run a tool unasked for.
func ClaimsReadOnly(tool rawjson.Value) bool {
	return tool.Get("annotations", "readOnlyHint").Kind() == rawjson.True
}

// Declared returns what a tool lists under MCP-GuardBench's _meta key.
func Declared(tool rawjson.Value) (set Set) {
	for name := range tool.Get("_meta", "guardbench/capabilities").Items() {
		set |= Parse(name.Text())
	}
	return set
}

// Words splits a snake, kebab, dotted or camel-case name into lower-case words.
func Words(name string) []string {
	var words []string
	start, previous := -1, ' '
	for i, r := range name + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if start >= 0 && (!inWord || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			words, start = append(words, strings.ToLower(name[start:i])), -1
		}
		if inWord && start < 0 {
			start = i
		}
		previous = r
	}
	return words
}
