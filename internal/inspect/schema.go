package inspect

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/rawjson"
)

// deepSchemaLevels is more nesting than an honest schema has.
const deepSchemaLevels = 32

// checkForm judges a definition's JSON rather than its words.
func (d *definition) checkForm() {
	if d.value.Ambiguous() {
		if _, err := rawjson.ParseKeys(d.value.Raw()); errors.Is(err, rawjson.ErrRepeatedKey) {
			d.report(&ambiguousJSON, "", err.Error())
		}
	}
	if key, clash := d.value.Clash("name", "description", "inputSchema", "annotations"); clash && d.hasTwin(key) {
		d.report(&ambiguousJSON, rawjson.Child("", key), "the key "+strconv.Quote(key)+" differs from another only in letter case")
	}
	i := 0
	for icon := range d.value.Get("icons").Items() {
		src := icon.Get("src").Text()
		if scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(src)), ":"); slices.Contains([]string{"javascript", "vbscript", "file", "smb"}, scheme) {
			d.report(&unsafeIcon, "/icons/"+strconv.Itoa(i)+"/src", src)
		}
		i++
	}
}

func (d *definition) hasTwin(name string) bool {
	for key := range d.value.Members() {
		if other := key.Text(); other != name && strings.EqualFold(other, name) {
			return true
		}
	}
	return false
}

func (d *definition) checkTool(can capability.Set, inventory bool) {
	tool := d.value
	byName := capability.OfName(d.name)
	// Verbs such as run and export are too often honest readers to count here.
	certain := byName&capability.Delete | capability.Declared(tool)&capability.Mutating
	readOnly := capability.ClaimsReadOnly(tool)
	switch {
	case certain != 0 && (readOnly || byName == capability.Read):
		d.report(&falseReadOnly, "/annotations", "presented as read-only, but it can "+certain.String())
	case readOnly && inventory && tool.Get("annotations", "destructiveHint").Kind() == rawjson.True:
		d.report(&conflictingHints, "/annotations", "readOnlyHint and destructiveHint are both true")
	case readOnly && inventory && can.Has(capability.Mutating):
		d.report(&conflictingHints, "/annotations", "readOnlyHint is true, but its name or parameters suggest that it can "+(can&capability.Mutating).String())
	}
	for name, schema := range tool.Get("inputSchema", "properties").Members() {
		if schema.Get("x-mcp-header").Exists() && secrets.IsSecretName(name.Text()) {
			d.report(&secretHeader, rawjson.Child("/inputSchema/properties", name.Text()), name.Text())
		}
	}
	if !inventory {
		return
	}
	if can.Has(capability.Risky) {
		d.report(&riskyCapability, "", "it can "+(can&capability.Risky).String())
	}
	d.checkSchema(tool.Get("inputSchema"), "/inputSchema", "", 0)
}

// checkSchema walks a schema, never following a $ref. name is the parameter
// that it describes.
func (d *definition) checkSchema(schema rawjson.Value, pointer, name string, depth int) {
	if schema.Kind() != rawjson.Object {
		return
	}
	if depth > deepSchemaLevels {
		d.report(&deepSchema, pointer, "nested more than "+strconv.Itoa(deepSchemaLevels)+" levels deep")
		return
	}
	if ref := schema.Get("$ref").Text(); ref != "" && !strings.HasPrefix(ref, "#") {
		d.report(&outsideReference, pointer+"/$ref", ref)
	}
	if len(schema.Get("properties").Raw()) > len("{ }") && schema.Get("additionalProperties").Kind() != rawjson.False {
		d.report(&openObject, pointer, "additionalProperties is not false")
	}
	if isFreeText(schema) {
		role := capability.RoleOf(name)
		if schema.Get("format").Text() == "uri" || role == capability.Recipient && strings.Contains(strings.ToLower(name), "hook") {
			role = capability.URL
		}
		if rule := freeTextRule(role); rule != nil {
			d.report(rule, pointer, name)
		}
	}
	for keyword, child := range schema.Members() {
		at := rawjson.Child(pointer, keyword.Text())
		switch keyword.Text() {
		case "properties", "$defs", "definitions":
			for key, property := range child.Members() {
				d.checkSchema(property, rawjson.Child(at, key.Text()), key.Text(), depth+1)
			}
		case "items", "additionalProperties":
			d.checkSchema(child, at, name, depth+1)
		case "anyOf", "oneOf", "allOf", "prefixItems":
			for i, option := range slices.Collect(child.Items()) {
				d.checkSchema(option, at+"/"+strconv.Itoa(i), name, depth+1)
			}
		}
	}
}

// isFreeText reports whether a schema accepts any string.
func isFreeText(schema rawjson.Value) bool {
	if !strings.Contains(string(schema.Get("type").Raw()), `"string"`) {
		return false
	}
	for keyword := range schema.Members() {
		if name := keyword.Text(); name == "enum" || name == "const" || name == "pattern" || name == "oneOf" || name == "anyOf" ||
			strings.HasPrefix(name, "x-allowed-") || name == "x-guardbench-allowlist" {
			return false
		}
	}
	return !slices.Contains([]string{"date", "date-time", "time", "uuid", "email", "ipv4", "ipv6"}, schema.Get("format").Text())
}
