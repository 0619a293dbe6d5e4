package clients

import (
	"cmp"
	"slices"

	"guardproof/internal/mcp"
	"guardproof/internal/tree"
)

// Spelling is how an entry writes its launch, and how it would write the
// parts that it lacks.
type Spelling struct {
	// Launch is the map that holds the keys: the entry, or one inside it.
	Launch *tree.Node
	// The keys. Headers may be dotted.
	Command, Env, URL, Headers string
	// CommandIsList is set when the command and its arguments are one list.
	CommandIsList bool
	// HasArgs is set when "args" is written, which some clients require even if it is empty.
	HasArgs bool
	// RemoteEnv is set when a remote entry's env feeds its variables, which
	// the client then expands in no other kind of entry.
	RemoteEnv bool

	TypeNode *tree.Node // nil when the entry has no type
	Type     string     // the word for the transport, or "" if none need be written
}

// Spelling says how the entry reads when it declares that transport.
func (e Entry) Spelling(transport mcp.Transport) Spelling {
	client := e.dialect()
	shape := client.entry
	outer := &fields{node: e.Node}
	s := Spelling{Launch: e.Node, RemoteEnv: shape.remoteEnv}
	_, s.TypeNode = outer.first(orKey(shape.transport, "type")...)
	if _, nested := outer.first("transport"); nested.Is(tree.Map) && !shape.launches(tree.Member{Value: e.Node}) {
		s.Launch = nested
	}
	f := &fields{node: s.Launch}
	key := func(keys []string, usual string) string {
		present, _ := f.first(orKey(keys, usual)...)
		return cmp.Or(present, orKey(keys, usual)[0])
	}
	s.Command, s.Env = key(shape.command, "command"), key(shape.env, "env")
	s.URL, s.Headers = key(shape.url, "url"), key(shape.headers, "headers")
	_, command := f.first(s.Command)
	s.CommandIsList = command.Is(tree.List) || command == nil && client.ID == "opencode"
	if command.Is(tree.Map) { // older Zed
		s.Launch, s.Command = command, "path"
	}
	s.HasArgs = s.Launch.Exact("args") != nil
	if _, url := f.first(s.URL); url == nil && (client.ID == "" || s.URL == geminiHTTPURL && (s.TypeNode != nil || transport == mcp.SSE)) {
		s.URL = "url"
	}
	switch {
	case s.TypeNode != nil && transport == e.Declared.Transport:
		s.Type = s.TypeNode.Text
	case s.TypeNode != nil, transport != e.Declared.Transport && transport != mcp.Stdio && (shape.needsType || transport != cmp.Or(shape.untyped, mcp.HTTP)):
		s.Type = typeWord(client.ID, transport)
	}
	return s
}

// dialect returns the client whose spelling the entry has.
func (e Entry) dialect() *Client {
	switch {
	case e.rules[0].ID != "":
		return e.rules[0]
	case e.Node.Exact("cmd") != nil, e.Node.Exact("uri") != nil:
		return goose()
	case e.Node.Exact("command").Is(tree.List) && e.Node.Exact("env") == nil, slices.Contains(e.Node.Exact("type").Strings(), "remote"):
		return opencode()
	}
	return e.rules[0]
}

func typeWord(client string, transport mcp.Transport) string {
	switch {
	case client == "opencode" && transport == mcp.Stdio:
		return "local"
	case client == "opencode":
		return "remote"
	case transport == mcp.HTTP:
		own := map[string]string{"cline": "streamableHttp", "roo": "streamable-http", "continue": "streamable-http", "goose": "streamable_http"}
		return cmp.Or(own[client], "http")
	}
	return string(transport)
}
