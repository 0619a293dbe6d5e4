package pin

import (
	"bytes"
	"encoding/json/jsontext"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"guardproof/internal/rawjson"
)

// canonical writes JSON compactly with sorted keys, which is also the form
// that MCP-GuardBench hashes.
type canonical struct {
	clean func(string) string // applied to every string and key, if set
	// normalise also removes the differences that mean nothing: spacing in
	// prose, Unicode composition, number spelling and the order of sets.
	normalise bool
}

func normal(v rawjson.Value) []byte { return canonical{normalise: true}.append(nil, v, "", false) }

// append writes v, which stands under keyword. holdsNames says that its keys
// are a schema author's names, not keywords.
func (c canonical) append(out []byte, v rawjson.Value, keyword string, holdsNames bool) []byte {
	switch v.Kind() {
	case rawjson.Object:
		return c.appendObject(out, v, holdsNames)
	case rawjson.Array:
		return c.appendArray(out, v, c.normalise && (keyword == "required" || keyword == "enum" || keyword == "type"))
	case rawjson.String:
		text := c.text(v)
		if c.normalise {
			text = norm.NFC.String(text)
			if keyword == "description" || keyword == "title" || keyword == "$comment" {
				text = squeeze(text)
			}
		}
		out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8 becomes U+FFFD
		return out
	case rawjson.Number:
		if c.normalise && bytes.ContainsAny(v.Raw(), ".eE") {
			out, _ = jsontext.AppendFormat(out, v.Raw(), jsontext.CanonicalizeRawFloats(true))
			return out
		}
	}
	return append(out, v.Raw()...)
}

func (c canonical) appendArray(out []byte, v rawjson.Value, isSet bool) []byte {
	out = append(out, '[')
	if isSet {
		var items [][]byte
		for item := range v.Items() {
			items = append(items, c.append(nil, item, "", false))
		}
		slices.SortFunc(items, bytes.Compare)
		return append(append(out, bytes.Join(items, []byte(","))...), ']')
	}
	for item := range v.Items() {
		out = append(c.append(out, item, "", false), ',')
	}
	return append(bytes.TrimSuffix(out, []byte(",")), ']')
}

func (c canonical) appendObject(out []byte, v rawjson.Value, holdsNames bool) []byte {
	members := map[string]rawjson.Value{}
	for key, member := range v.Members() {
		members[c.text(key)] = member
	}
	out = append(out, '{')
	for i, key := range slices.Sorted(maps.Keys(members)) {
		if i > 0 {
			out = append(out, ',')
		}
		out, _ = jsontext.AppendQuote(out, key)
		keyword := key
		if holdsNames {
			keyword = ""
		}
		out = c.append(append(out, ':'), members[key], keyword, namesSchemas(keyword))
	}
	return append(out, '}')
}

func (c canonical) text(v rawjson.Value) string {
	text := strings.ToValidUTF8(v.Text(), "\ufffd")
	if c.clean != nil {
		text = c.clean(text)
	}
	return text
}

func namesSchemas(keyword string) bool {
	switch keyword {
	case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
		return true
	}
	return false
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
