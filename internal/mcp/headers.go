package mcp

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"

	"guardproof/internal/rawjson"
)

// Headers of Streamable HTTP.
const (
	HeaderSession = "Mcp-Session-Id"
	HeaderVersion = "Mcp-Protocol-Version"
	HeaderMethod  = "Mcp-Method"
	HeaderName    = "Mcp-Name"
	headerParam   = "Mcp-Param-"
)

// SetRoutingHeaders sets the headers that repeat a stateless request's body.
// tool is the definition of the tool that it calls, if any.
func SetRoutingHeaders(header http.Header, m Message, tool rawjson.Value) {
	header.Set(HeaderVersion, m.StatelessVersion())
	header.Set(HeaderMethod, m.Method)
	if header.Del(HeaderName); routingName(m) != "" {
		header.Set(HeaderName, encodeHeader(routingName(m)))
	}
	setParams(header, tool.Get("inputSchema"), m.Params.Get("arguments"))
}

func routingName(m Message) string {
	switch m.Method {
	case "tools/call", "prompts/get", "resources/read", "tasks/get", "tasks/update", "tasks/cancel":
		return cmp.Or(m.Params.Get("name").Text(), m.Params.Get("uri").Text(), m.Params.Get("taskId").Text())
	}
	return ""
}

func setParams(header http.Header, schema, arguments rawjson.Value) {
	for key, property := range schema.Get("properties").Members() {
		value := arguments.Get(key.Text())
		if name := property.Get("x-mcp-header").Text(); name != "" && value.Exists() {
			text := string(value.Raw())
			if value.Kind() == rawjson.String {
				text = value.Text()
			}
			header.Set(headerParam+name, encodeHeader(text))
		}
		setParams(header, property, value)
	}
}

const encodedPrefix, encodedSuffix = "=?base64?", "?="

func encodeHeader(value string) string {
	if strings.TrimSpace(value) == value && !strings.HasPrefix(value, encodedPrefix) && !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
		return value
	}
	return encodedPrefix + base64.StdEncoding.EncodeToString([]byte(value)) + encodedSuffix
}

// CheckRoutingHeaders fails if a header names another method or target than
// the body does. A header that is missing is the server's to complain of.
func CheckRoutingHeaders(header http.Header, m Message) error {
	for name, want := range map[string]string{HeaderMethod: m.Method, HeaderName: routingName(m)} {
		for _, got := range header.Values(name) {
			if inner, ok := strings.CutPrefix(got, encodedPrefix); ok {
				decoded, _ := base64.StdEncoding.DecodeString(strings.TrimSuffix(inner, encodedSuffix))
				got = string(decoded)
			}
			if want != "" && got != want {
				return fmt.Errorf("the %s header does not match the body", name)
			}
		}
	}
	return nil
}
