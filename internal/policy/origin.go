package policy

import (
	"cmp"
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
	nouns  []string          // the tool's name without its verbs
	paths  []string          // files
	ids    map[string]string // what picks one record, by argument name
	names  map[string]string // weaker than ids: a write may also be renaming the record
	scopes map[string]string // what it lies in, such as a table
	// mentionsMarker says that the text had something like a marker of its own.
	mentionsMarker bool
}

func (o origin) equal(other origin) bool {
	return o.server == other.server && o.key == other.key && o.mentionsMarker == other.mentionsMarker &&
		slices.Equal(o.nouns, other.nouns) && slices.Equal(o.paths, other.paths) &&
		maps.Equal(o.ids, other.ids) && maps.Equal(o.names, other.names) && maps.Equal(o.scopes, other.scopes)
}

// isSpecific reports whether it names a file or a record.
func (o origin) isSpecific() bool { return len(o.paths)+len(o.ids)+len(o.names) > 0 }

func blankOrigin() origin {
	return origin{ids: map[string]string{}, names: map[string]string{}, scopes: map[string]string{}}
}

func (e *Engine) originOf(c *Call) origin {
	o := blankOrigin()
	o.server = c.Server
	for _, word := range capability.Words(c.Tool) {
		if !capability.OfName(word).Has(^capability.Send) { // "comment" and "message" are nouns too
			o.nouns = append(o.nouns, strings.TrimSuffix(word, "s"))
		}
	}
	return e.placeIn(o, c.Arguments)
}

// placeIn adds the files and the record that an object of arguments names.
func (e *Engine) placeIn(o origin, arguments rawjson.Value) origin {
	o.paths, o.ids, o.names, o.scopes = slices.Clip(o.paths), maps.Clone(o.ids), maps.Clone(o.names), maps.Clone(o.scopes)
	for name, value := range arguments.Members() {
		switch key := name.Text(); {
		case isPathKey(key):
			for _, path := range append(slices.Collect(value.Items()), value) {
				if path.Kind() == rawjson.String {
					o.paths = append(o.paths, e.cleanPath(path.Text()))
				}
			}
		case key == "where" || key == "filter" || key == "match":
			for column, wanted := range value.Members() {
				o.note(column.Text(), wanted)
			}
		default:
			o.note(key, value)
		}
	}
	return o
}

func isPathKey(key string) bool { return capability.RoleOf(key) == capability.Path || key == "uri" }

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
		o.names[key] = text
	}
}

// record is what an object in a result says of which file or record it is.
type record struct {
	ids, names map[string]string
	path       string
}

// records reads each object once, however many secrets it holds.
type records map[rawjson.Value]record

func (all records) of(object rawjson.Value) record {
	const mostIDs = 32
	r, known := all[object]
	if known {
		return r
	}
	noted := blankOrigin()
	for name, value := range object.Members() {
		if key := name.Text(); isPathKey(key) {
			r.path = cmp.Or(r.path, value.Text())
		} else if len(noted.ids)+len(noted.names) < mostIDs {
			noted.note(key, value)
		}
	}
	r.ids, r.names = noted.ids, noted.names
	all[object] = r
	return r
}

// within narrows an origin to one record of a result.
func (o origin) within(r record) origin {
	ids, names := maps.Clone(r.ids), maps.Clone(r.names)
	maps.Copy(ids, o.ids)
	maps.Copy(names, o.names)
	o.ids, o.names = ids, names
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

// longestKey bounds the name that a value is judged under. A longer one says
// nothing, and would be read again for every item of an array.
const longestKey = 256

func keyText(key rawjson.Value) string {
	if len(key.Raw()) > longestKey {
		return ""
	}
	return key.Text()
}
