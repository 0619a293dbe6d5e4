package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/rawjson"
)

// Protocol revisions: the newest with a handshake, and the stateless one.
const (
	LegacyVersion = "2025-11-25"
	ModernVersion = "2026-07-28"
)

// Keys of _meta in the stateless revision.
const (
	metaVersion      = "io.modelcontextprotocol/protocolVersion"
	metaClientInfo   = "io.modelcontextprotocol/clientInfo"
	metaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	metaServerInfo   = "io.modelcontextprotocol/serverInfo"
)

// JSON-RPC error codes.
const (
	CodeParse              = -32700
	CodeInvalidRequest     = -32600
	CodeMethodNotFound     = -32601
	CodeInvalidParams      = -32602
	CodeInternal           = -32603
	CodeHeaderMismatch     = -32020
	CodeUnsupportedVersion = -32022
)

// Message is one JSON-RPC message, still in its original bytes.
type Message struct {
	rawjson.Value
	Method                    string
	ID, Params, Result, Error rawjson.Value
}

// ErrNotMessage marks JSON that is not JSON-RPC, such as a log line.
var ErrNotMessage = errors.New("not a JSON-RPC message")

// NewMessage reads the envelope of a parsed value.
func NewMessage(v rawjson.Value) (Message, error) {
	m := Message{Value: v, ID: v.Get("id"), Params: v.Get("params"), Result: v.Get("result"), Error: v.Get("error")}
	method := v.Get("method")
	answers := m.Result.Kind() != rawjson.Missing || m.Error.Exists()
	if v.Get("jsonrpc").Kind() == rawjson.Missing && (m.ID.Kind() == rawjson.Missing || !answers && !method.Exists()) {
		return m, ErrNotMessage
	}
	if key, clash := v.Clash("jsonrpc", "id", "method", "params", "result", "error"); clash {
		return m, AmbiguousKey(key)
	}
	m.Method = method.Text()
	switch {
	case method.Exists() && answers, m.Result.Exists() && m.Error.Exists():
		return m, errors.New("it holds more than one of method, result and error")
	case m.Method == "" && !answers:
		return m, errors.New("it holds no method, result or error")
	}
	return m, nil
}

// AmbiguousKey is the error for a key that rawjson.Value.Clash found.
func AmbiguousKey(key string) error {
	return fmt.Errorf("the key %.40q is repeated or in another letter case, which parsers read differently", key)
}

// ParseMessage strictly parses one message.
func ParseMessage(raw []byte) (Message, error) {
	v, err := rawjson.Parse(raw)
	if err != nil {
		return Message{}, err
	}
	return NewMessage(v)
}

// IsRequest reports whether the message expects an answer.
func (m Message) IsRequest() bool { return m.Method != "" && m.ID.Exists() }

// IsResponse reports whether the message is an answer.
func (m Message) IsResponse() bool { return m.Method == "" }

// StatelessVersion returns the revision that a stateless request declares.
func (m Message) StatelessVersion() string { return m.Params.Get("_meta", metaVersion).Text() }

// StatelessCapabilities returns what the client of a stateless request can do.
func (m Message) StatelessCapabilities() rawjson.Value {
	return m.Params.Get("_meta", metaCapabilities)
}

// StatelessMeta returns the _meta member, or "", that another request must
// carry to be in this one's revision.
func (m Message) StatelessMeta() string {
	if m.StatelessVersion() == "" {
		return ""
	}
	var members []string
	for _, key := range []string{metaVersion, metaClientInfo, metaCapabilities} {
		if v := m.Params.Get("_meta", key); v.Exists() {
			members = append(members, fmt.Sprintf("%q:%s", key, v.Raw()))
		}
	}
	return `"_meta":{` + strings.Join(members, ",") + "}"
}

// Request builds a request. members are those of its params; "" is left out.
func Request(id, method string, members ...string) []byte {
	members = slices.DeleteFunc(members, func(member string) bool { return member == "" })
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"method":%q,"params":{%s}}`, id, method, strings.Join(members, ","))
}

// LooksLikeMessage tells a damaged message from a banner or log line.
func LooksLikeMessage(line []byte) bool {
	rest := bytes.TrimLeft(line, " \t[")
	return bytes.HasPrefix(rest, []byte("{")) && bytes.Contains(rest, []byte(`"jsonrpc"`))
}

// Reply builds the answer to the request with that id.
func Reply(id, result []byte) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, result)
}

// ErrorReply builds an error answer. A nil id is written as null.
func ErrorReply(id []byte, code int, message string) []byte {
	if id == nil {
		id = []byte("null")
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, id, code, rawjson.Quote(message))
}
