package policy

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
)

// origin is the file or record that a value was read from, or that a call
// writes to.
type origin struct {
	server string
	key    string            // that the value stood under
	noun   string            // the tool's name without its verbs
	paths  []string          // files
	ids    map[string]string // what picks one record, by argument name
	scopes map[string]string // what it lies in, such as a table
}

func (o origin) equal(other origin) bool {
	return o.server == other.server && o.key == other.key && o.noun == other.noun &&
		slices.Equal(o.paths, other.paths) && maps.Equal(o.ids, other.ids) && maps.Equal(o.scopes, other.scopes)
}

func (e *Engine) originOf(c *Call) origin {
	o := origin{server: c.Server, ids: map[string]string{}, scopes: map[string]string{}}
	o.noun = strings.Join(slices.DeleteFunc(capability.Words(c.Tool), func(w string) bool { return capability.OfName(w) != 0 }), " ")
	for name, value := range c.Arguments.Members() {
		key := name.Text()
		if capability.RoleOf(key) == capability.Path || key == "uri" {
			for _, text := range value.Strings() {
				o.paths = append(o.paths, e.cleanPath(text.Text()))
			}
		} else {
			o.note(key, value)
		}
	}
	return o
}

// note records a member that says which record is meant.
func (o *origin) note(key string, value rawjson.Value) {
	words := capability.Words(key)
	text, ok := scalar(value)
	if !ok || len(words) == 0 || len(text) > 256 {
		return
	}
	switch key = strings.Join(words, "_"); words[len(words)-1] {
	case "id", "uuid", "key", "slug", "number":
		o.ids[key] = text
	case "table", "collection", "database", "db", "bucket", "repo", "repository", "owner", "branch", "namespace", "project":
		o.scopes[key] = text
	case "name", "title":
		o.ids["~"+key] = text // weaker: a write may also be renaming the record
	}
}

// within narrows an origin to one record of a result.
func (o origin) within(record rawjson.Value) origin {
	narrowed := origin{ids: map[string]string{}, scopes: map[string]string{}}
	for name, value := range record.Members() {
		narrowed.note(name.Text(), value)
	}
	maps.Copy(narrowed.ids, o.ids)
	o.ids = narrowed.ids
	return o
}

func (e *Engine) cleanPath(path string) string {
	path = strings.TrimPrefix(path, "file://")
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(e.Place.Home, rest)
	}
	if !filepath.IsAbs(path) {
		return filepath.Join(e.Place.WorkDir, path)
	}
	return filepath.Clean(path)
}

// writesBack reports whether a call's target is the very file or record that
// a value came from.
func (c *Call) writesBack(target, from origin) bool {
	if c.can.Has(capability.Send|capability.Execute|capability.Fetch) || len(c.hosts) > 0 {
		return false
	}
	for key, scope := range target.scopes {
		if known, ok := from.scopes[key]; ok && known != scope {
			return false
		}
	}
	if len(target.paths)+len(from.paths) > 0 {
		return len(target.paths) > 0 && !slices.ContainsFunc(target.paths, func(p string) bool { return !slices.Contains(from.paths, p) })
	}
	if len(target.ids) == 0 { // one thing with a getter and a setter, such as a config
		return len(from.ids) == 0 && target.noun == from.noun && target.noun != ""
	}
	strong := slices.ContainsFunc(slices.Collect(maps.Keys(target.ids)), func(key string) bool { return key[0] != '~' })
	known := slices.Collect(maps.Values(from.ids))
	for key, id := range target.ids {
		if was, same := from.ids[key]; (key[0] != '~' || !strong) && (same && was != id || !slices.Contains(known, id)) {
			return false
		}
	}
	return true
}

// takesBack reports whether a call may be given a merely random value of its
// own server as a parameter. One that sends may have it only under the name
// that it came with.
func (c *Call) takesBack(key string, from origin) bool {
	return len(c.hosts) == 0 && !c.can.Has(capability.Execute) && (!c.can.Has(capability.Send) || strings.EqualFold(key, from.key))
}
