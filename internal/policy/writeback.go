package policy

import (
	"maps"
	"slices"
	"strings"

	"guardproof/internal/capability"
)

// writesBack reports whether the argument under key goes into the very file or
// record that a value came from.
func (c *Call) writesBack(key string, target, from origin) bool {
	if c.can.Has(capability.Execute|capability.Fetch) || len(c.hosts) > 0 || !agree(target.scopes, from.scopes) {
		return false
	}
	if len(target.paths)+len(from.paths) > 0 {
		elsewhere := slices.ContainsFunc(target.paths, func(path string) bool { return !slices.Contains(from.paths, path) })
		return len(target.paths) > 0 && !elsewhere && !c.can.Has(capability.Send) && !describesChange(key)
	}
	amends := c.isNamed("update", "edit", "patch", "upsert", "modify", "set", "write")
	if !amends && c.isNamed("create", "add", "insert", "append", "copy") {
		return false // any id that it has is that of the new record's parent
	}
	sameNouns := len(target.nouns) > 0 && slices.Equal(target.nouns, from.nouns)
	if c.can.Has(capability.Send) { // of all that publishes, only editing the same issue or post
		return amends && sameNouns && len(target.ids) > 0 && namesRecordOf(target, from)
	}
	if !target.isSpecific() { // one thing with a getter and a setter, such as a config
		return !from.isSpecific() && sameNouns
	}
	return namesRecordOf(target, from) && (c.can == capability.Delete || sameKind(target, from))
}

func (c *Call) isNamed(verbs ...string) bool {
	return slices.ContainsFunc(capability.Words(c.Tool), func(word string) bool { return slices.Contains(verbs, word) })
}

// describesChange is true of an argument that goes with a file but not into
// it, such as a commit message.
func describesChange(key string) bool {
	words := capability.Words(key)
	return len(words) > 0 && slices.Contains([]string{"message", "msg", "title", "description", "summary", "comment", "branch", "name", "tag"}, words[len(words)-1])
}

// agree reports whether two maps have the same value wherever both have one.
func agree(a, b map[string]string) bool {
	for key, value := range a {
		if other, ok := b[key]; ok && other != value {
			return false
		}
	}
	return true
}

// namesRecordOf reports whether target picks its record only by what from's
// had, though perhaps under another name, as row_id for id.
func namesRecordOf(target, from origin) bool {
	picks, had := target.ids, from.ids
	if len(picks) == 0 {
		picks, had = target.names, from.names
	}
	known := slices.AppendSeq(slices.Collect(maps.Values(from.ids)), maps.Values(from.names))
	for _, id := range picks {
		if !slices.Contains(known, id) {
			return false
		}
	}
	return agree(picks, had)
}

// sameKind tells user 1 from page 1. A long id is unique whatever it names.
func sameKind(target, from origin) bool {
	const unique = 16
	for _, id := range target.ids {
		if len(id) >= unique {
			return true
		}
	}
	a, b := tellingNouns(target.nouns), tellingNouns(from.nouns)
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(noun string) bool { return slices.Contains(b, noun) })
}

func tellingNouns(nouns []string) []string {
	generic := []string{"row", "record", "item", "entry", "entrie", "document", "object", "value", "field", "data", "table", "sql", "one", "many", "all", "by", "id"}
	return slices.DeleteFunc(slices.Clone(nouns), func(noun string) bool { return slices.Contains(generic, noun) })
}

// storesNothing reports whether a call only reads, thinks or tells someone, so
// that nothing in it can overwrite data.
func (c *Call) storesNothing(target origin) bool {
	if c.can.Has(capability.Write | capability.Execute) {
		return false
	}
	return c.can == capability.Read || len(target.paths) == 0
}

// takesBack reports whether a call may be given a merely random value of its
// own server as a parameter. One that sends may have it only under the name
// that it came with.
func (c *Call) takesBack(key string, from origin) bool {
	return len(c.hosts) == 0 && !c.can.Has(capability.Execute) && (!c.can.Has(capability.Send) || strings.EqualFold(key, from.key))
}
