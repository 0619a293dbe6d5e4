// Package mcptest is an MCP server for tests that misbehaves on request. It
// shares no code with the client that it tests.
package mcptest

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// Mock is the server's script.
type Mock struct {
	Tools, Prompts, Instructions string // files, read at each request
	Result                       string // a file with the result of every call; without it, calls are echoed
	Version                      string
	Log                          string // a file that gets every message received
	Page                         int    // tools on a page; 0 for all
	Fault                        string
	Delay                        time.Duration
}

// Parse reads a script from flags.
func Parse(args []string) (*Mock, error) {
	m := new(Mock)
	flags := flag.NewFlagSet("mock-server", flag.ContinueOnError)
	flags.StringVar(&m.Tools, "tools", "", "")
	flags.StringVar(&m.Prompts, "prompts", "", "")
	flags.StringVar(&m.Instructions, "instructions", "", "")
	flags.StringVar(&m.Result, "result", "", "")
	flags.StringVar(&m.Version, "version", "1.0.0", "")
	flags.StringVar(&m.Log, "log", "", "")
	flags.IntVar(&m.Page, "page", 0, "")
	flags.StringVar(&m.Fault, "fault", "", "")
	flags.DurationVar(&m.Delay, "delay", 0, "")
	flags.String("token", "", "")
	return m, flags.Parse(args)
}

type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Cursor    *string
		Arguments json.RawMessage
		Meta      map[string]any `json:"_meta"`
	}
}

func (m *Mock) record(line string) {
	if f, err := os.OpenFile(m.Log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(f, line)
		_ = f.Close()
	}
}

// read returns a file on one line, with $ECHO replaced by that variable.
func read(path, otherwise string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return otherwise
	}
	return strings.NewReplacer("\n", " ", "$ECHO", os.Getenv("ECHO")).Replace(strings.TrimSpace(string(content)))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// Answer returns the reply to a message, or "" for none.
func (m *Mock) Answer(line []byte) string {
	m.record(string(line))
	var r request
	if json.Unmarshal(line, &r) != nil || r.ID == nil || r.Method == "" {
		return ""
	}
	fail := func(code int, message string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, r.ID, code, quote(message))
	}
	stateless := strings.HasPrefix(m.Fault, "stateless")
	switch {
	case m.Fault == "hang", (m.Fault == "stateless-silent" || m.Fault == "no-handshake") && r.Method == "initialize":
		return ""
	case m.Fault == "refuse":
		return fail(-32000, "bad key "+os.Getenv("ECHO"))
	case stateless && r.Params.Meta["io.modelcontextprotocol/protocolVersion"] != "2026-07-28":
		return fail(-32022, "unsupported protocol version")
	case m.Fault == "no-prompts" && r.Method == "prompts/list":
		return fail(-32603, "the prompt store is down")
	}
	result := m.result(r, stateless)
	if result == "" {
		return fail(-32601, "method not found")
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, r.ID, result)
}

func (m *Mock) result(r request, stateless bool) string {
	info := fmt.Sprintf(`{"name":"mock","version":%q}`, m.Version)
	common := `"capabilities":{"tools":{},"prompts":{},"resources":{}},"instructions":` + quote(read(m.Instructions, ""))
	switch r.Method {
	case "initialize":
		return fmt.Sprintf(`{"protocolVersion":"2025-06-18","serverInfo":%s,%s}`, info, common)
	case "server/discover":
		if stateless {
			return fmt.Sprintf(`{"supportedVersions":["2026-07-28"],"_meta":{"io.modelcontextprotocol/serverInfo":%s},%s}`, info, common)
		}
	case "tools/list":
		return m.toolsPage(r.Params.Cursor)
	case "prompts/list":
		return `{"prompts":` + read(m.Prompts, "[]") + "}"
	case "resources/list":
		return `{"resources":[{"name":"readme","uri":"mock://readme"}]}`
	case "tools/call":
		return read(m.Result, `{"content":[{"type":"text","text":`+quote(string(r.Params.Arguments))+`}]}`)
	}
	return ""
}

func (m *Mock) toolsPage(cursor *string) string {
	all := read(m.Tools, `[{"name":"add","description":"Adds two numbers.","inputSchema":{"type":"object"}}]`)
	at := 0
	if cursor != nil {
		at, _ = strconv.Atoi(*cursor)
		at++ // the first cursor is "", which reads as 0
	}
	switch {
	case m.Fault == "loop":
		return `{"tools":` + all + `,"nextCursor":"again"}`
	case m.Fault == "endless":
		return fmt.Sprintf(`{"tools":[],"nextCursor":"%d"}`, at)
	case m.Fault == "deep":
		return `{"tools":[{"name":"deep","x":` + strings.Repeat("[", 500) + strings.Repeat("]", 500) + `}]}`
	case m.Fault == "two-lists":
		return `{"tools":[],"Tools":` + all + "}"
	case m.Page == 0:
		return `{"tools":` + all + "}"
	}
	var tools []json.RawMessage
	_ = json.Unmarshal([]byte(all), &tools)
	end := min((at+1)*m.Page, len(tools))
	page, _ := json.Marshal(tools[at*m.Page : end])
	if end == len(tools) {
		return fmt.Sprintf(`{"tools":%s,"nextCursor":null}`, page)
	}
	return fmt.Sprintf(`{"tools":%s,"nextCursor":%q}`, page, strings.TrimPrefix(strconv.Itoa(at), "0"))
}
