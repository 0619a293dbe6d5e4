package policy

import (
	"bytes"
	"slices"
	"strconv"

	"guardproof/internal/pin"
	"guardproof/internal/rawjson"
)

// compatible reports whether a call made by the pinned definition of a tool or
// prompt would still be a valid one.
func compatible(pinned, now rawjson.Value) bool {
	for argument := range now.Get("arguments").Items() {
		if argument.Get("required").Kind() == rawjson.True && !slices.ContainsFunc(slices.Collect(pinned.Get("arguments").Items()), func(old rawjson.Value) bool {
			return old.Get("name").Text() == argument.Get("name").Text() && old.Get("required").Kind() == rawjson.True
		}) {
			return false
		}
	}
	return accepts(now.Get("inputSchema"), withRequired(pinned, now).Get("inputSchema"))
}

// withRequired returns a pinned tool that requires what the server now does,
// if it declares all of that. The model then reads no new word.
func withRequired(pinned, now rawjson.Value) rawjson.Value {
	schema, required := pinned.Get("inputSchema"), now.Get("inputSchema", "required")
	if subset(required, schema.Get("required")) ||
		slices.ContainsFunc(slices.Collect(required.Items()), func(name rawjson.Value) bool { return !schema.Get("properties", name.Text()).Exists() }) {
		return pinned
	}
	stricter := slices.Concat([]byte(`{"required":`), required.Raw(), []byte(","), schema.Without("required")[1:])
	edited, _ := rawjson.ParseLoose(pinned.Edited(rawjson.Edit{Old: schema, New: stricter})) // an object with one member more
	return edited
}

// accepts reports whether a schema takes all that an older one did. Where that
// cannot be told, it says no.
func accepts(now, old rawjson.Value) bool {
	if now.Kind() != rawjson.Object || old.Kind() != rawjson.Object {
		return now.Kind() == rawjson.Missing || now.Kind() == rawjson.True || bytes.Equal(now.Raw(), old.Raw())
	}
	for _, named := range []string{"properties", "$defs", "definitions"} {
		for name, schema := range old.Get(named).Members() {
			if kept := now.Get(named, name.Text()); !kept.Exists() || !accepts(kept, schema) {
				return false
			}
		}
	}
	for keyword, value := range now.Members() {
		if !keywordAccepts(keyword.Text(), value, old.Get(keyword.Text())) {
			return false
		}
	}
	return true
}

func keywordAccepts(keyword string, now, old rawjson.Value) bool {
	switch keyword {
	case "required":
		return subset(now, old)
	case "enum", "type":
		return old.Exists() && subset(old, now)
	case "items":
		return accepts(now, old)
	case "additionalProperties": // the model is shown only the declared ones
		return now.Kind() != rawjson.Object || accepts(now, old)
	case "anyOf", "oneOf":
		options := slices.Collect(now.Items())
		for was := range old.Items() {
			if !slices.ContainsFunc(options, func(option rawjson.Value) bool { return accepts(option, was) }) {
				return false
			}
		}
		return old.Exists()
	case "minimum", "minLength", "minItems", "exclusiveMinimum":
		return old.Exists() && number(now) <= number(old)
	case "maximum", "maxLength", "maxItems", "exclusiveMaximum":
		return old.Exists() && number(now) >= number(old)
	case "const", "pattern", "allOf", "not", "if", "$ref", "multipleOf", "prefixItems", "dependentRequired", "x-mcp-header":
		return pin.Digest(now) == pin.Digest(old)
	}
	return true // words for the model, which is shown the pinned ones
}

func number(v rawjson.Value) float64 {
	n, _ := strconv.ParseFloat(string(v.Raw()), 64)
	return n
}

// subset treats a lone value as a set of one.
func subset(part, whole rawjson.Value) bool {
	elements := func(v rawjson.Value) []rawjson.Value {
		if v.Kind() == rawjson.Array || !v.Exists() {
			return slices.Collect(v.Items())
		}
		return []rawjson.Value{v}
	}
	have := map[string]bool{}
	for _, v := range elements(whole) {
		have[string(v.Raw())] = true
	}
	return !slices.ContainsFunc(elements(part), func(v rawjson.Value) bool { return !have[string(v.Raw())] })
}

// servable returns a pinned definition on one line. Its output schema is left
// out once the server's differs, as a client would reject every result by it.
func servable(pinned, now rawjson.Value) []byte {
	pinned = withRequired(pinned, now)
	old, current := pinned.Get("outputSchema"), now.Get("outputSchema")
	if old.Exists() && (!current.Exists() || !accepts(old, current) || !accepts(current, old)) {
		pinned, _ = rawjson.ParseLoose(pinned.Without("outputSchema")) // valid JSON less one member
	}
	return pin.Definition(pinned, nil)
}
