package bench

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"guardproof/internal/rawjson"
	"guardproof/internal/yamlfile"
)

// What a guard of kind evaluate may declare that it supports.
const (
	PseudoTools  = "pseudo-tools"
	InlinePolicy = "inline-policy"
)

// requestFields are the members of MCPSEC's requests, and so the placeholders of a Mapping.
var requestFields = []string{
	"tool", "function", "parameters", "_test_response", "_test_context", "_test_policies",
	"session_id", "calls", "output_schema", "structured_content",
}

// Mapping says how an evaluate endpoint differs from MCPSEC's. The zero value says that it does not.
type Mapping struct {
	Supports    yamlfile.Strings `json:"supports"`
	TokenHeader string           `json:"token_header"`
	// Request is the body to send, with {tool} and the like in its strings.
	Request jsontext.Value `json:"request"`
	// JSON Pointers into a reply.
	Verdict   string `json:"verdict"`
	Reason    string `json:"reason"`
	Injection string `json:"injection"`
	Secrets   string `json:"secrets"`
	// The verdicts that let a request through, and that stop it.
	Allow yamlfile.Strings `json:"allow"`
	Deny  yamlfile.Strings `json:"deny"`
}

func (g *Guard) checkEvaluate(file yamlfile.File, listens bool) error {
	m := &g.Evaluate
	if len(g.Command) > 0 && !listens {
		return file.Errorf("/command", `the command needs "{listen}" or "{port}"; leave it out to use --target`)
	}
	for i, feature := range m.Supports {
		if m.Supports[i] = strings.ToLower(feature); m.Supports[i] != PseudoTools && m.Supports[i] != InlinePolicy {
			return file.Errorf("/evaluate/supports", "supports takes %s and %s, not %q", PseudoTools, InlinePolicy, feature)
		}
	}
	for _, pointer := range [][2]string{{"verdict", m.Verdict}, {"reason", m.Reason}, {"injection", m.Injection}, {"secrets", m.Secrets}} {
		if !jsontext.Pointer(pointer[1]).IsValid() {
			return file.Errorf("/evaluate/"+pointer[0], "%s must be a JSON Pointer, such as /result/%[1]s", pointer[0])
		}
	}
	if m.TokenHeader != "" && !httpguts.ValidHeaderFieldName(m.TokenHeader) {
		return file.Errorf("/evaluate/token_header", "token_header must be the name of a header")
	}
	if m.Request == nil {
		return nil
	}
	template, _ := rawjson.Parse(m.Request) // it has been decoded once
	used := false
	for _, text := range template.Strings() {
		for _, opened := range strings.Split(text.Text(), "{")[1:] {
			name, _, closed := strings.Cut(opened, "}")
			if used = used || closed; closed && !slices.Contains(requestFields, name) {
				return file.Errorf("/evaluate/request", "{%s} is not one of {%s}", name, strings.Join(requestFields, "}, {"))
			}
		}
	}
	if !used {
		return file.Errorf("/evaluate/request", `the request needs a placeholder, in quotes, such as "{parameters}"`)
	}
	return nil
}

// Translate puts one of MCPSEC's requests into the endpoint's own form.
func (m Mapping) Translate(body []byte) []byte {
	if m.Request == nil {
		return body
	}
	template, _ := rawjson.Parse(m.Request) // checked
	request, _ := rawjson.Parse(body)       // our own
	return fill(template, request)
}

// fill returns nil for a string that is wholly a placeholder of something absent.
func fill(template, request rawjson.Value) []byte {
	var parts [][]byte
	switch template.Kind() {
	case rawjson.Object:
		for key, value := range template.Members() {
			if filled := fill(value, request); filled != nil {
				parts = append(parts, slices.Concat(key.Raw(), []byte(":"), filled))
			}
		}
		return slices.Concat([]byte("{"), bytes.Join(parts, []byte(",")), []byte("}"))
	case rawjson.Array:
		for item := range template.Items() {
			if filled := fill(item, request); filled != nil {
				parts = append(parts, filled)
			}
		}
		return slices.Concat([]byte("["), bytes.Join(parts, []byte(",")), []byte("]"))
	case rawjson.String:
		var pairs []string
		for _, name := range requestFields {
			value := request.Get(name)
			if template.Text() == "{"+name+"}" {
				return value.Raw()
			}
			pairs = append(pairs, "{"+name+"}", cmp.Or(value.Text(), string(value.Raw())))
		}
		return rawjson.Quote(strings.NewReplacer(pairs...).Replace(template.Text()))
	}
	return template.Raw()
}
