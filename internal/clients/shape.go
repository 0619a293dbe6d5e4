package clients

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/mcp"
	"guardproof/internal/tree"
)

// webSocket is a transport that a config can declare and Resolve refuses.
const webSocket mcp.Transport = "ws"

// entryShape is how a client spells one server. The zero value is the usual
// type, command, args, env, url and headers, with no switches.
type entryShape struct {
	// Keys in place of the usual ones. The first that is present wins.
	transport, command, env, url, headers []string

	untyped    mcp.Transport // of a URL without a type; HTTP if empty
	needsType  bool          // a URL without a type is an error
	cwd        bool          // "cwd" is honoured
	remoteEnv  bool          // a remote entry's env feeds its variables
	notServers []string      // types that are something else
	elsewhere  string        // a key that marks a server whose launch is in no file
	extras     []string

	disabled, enabled                         string // keys of the off switch
	enabledTools, disabledTools, autoApproved string // keys of lists of tools
	approvesAll                               func(entry *tree.Node) bool
}

func orKey(keys []string, usual string) []string {
	if keys == nil {
		return []string{usual}
	}
	return keys
}

// launches reports whether a member looks like a server.
func (shape entryShape) launches(m tree.Member) bool {
	f := fields{node: m.Value}
	_, n := f.first(slices.Concat(orKey(shape.command, "command"), orKey(shape.url, "url"))...)
	return n != nil || f.err != nil
}

// read fills in what an entry declares, and reports whether it is a server.
func (shape entryShape) read(n *tree.Node, server *Server) bool {
	if !n.Is(tree.Map) {
		server.Err = errors.New("must be an object with a command or a URL")
		return true
	}
	f := &fields{node: n}
	kind := strings.ToLower(strings.TrimSpace(f.text(orKey(shape.transport, "type")...)))
	launches := shape.launches(tree.Member{Value: n})
	if slices.Contains(shape.notServers, kind) && !launches {
		return false
	}
	server.Off = cmp.Or(f.offSwitch(shape.disabled, true), f.offSwitch(shape.enabled, false))
	if server.Off != "" && !launches {
		return true
	}
	server.Declared = shape.endpoint(f, kind)
	server.Extras = f.asWritten(shape.extras)
	_, signIn := f.first("oauth", "auth")
	server.OAuth = signIn != nil && !signIn.IsBool(false) && !signIn.Exact("enabled").IsBool(false)
	server.EnabledTools, server.DisabledTools = f.names(shape.enabledTools), f.names(shape.disabledTools)
	server.AutoApproved = f.names(shape.autoApproved)
	if shape.approvesAll != nil && shape.approvesAll(n) {
		server.AutoApproved = []string{"*"}
	}
	server.Err = f.err
	return true
}

func (shape entryShape) endpoint(f *fields, kind string) mcp.Endpoint {
	// Cline may keep the launch under "transport".
	if _, nested := f.first("transport"); nested.Is(tree.Map) && !shape.launches(tree.Member{Value: f.node}) {
		inner := &fields{node: nested}
		defer func() { f.fail(inner.err) }()
		return shape.endpoint(inner, kind)
	}
	local := shape.local(f)
	urlKey, _ := f.first(orKey(shape.url, "url")...)
	remote := mcp.Endpoint{URL: f.text(urlKey), Headers: f.pairs(orKey(shape.headers, "headers")...)}
	if shape.remoteEnv {
		remote.Env = local.Env
	}
	switch strings.NewReplacer("-", "", "_", "", " ", "").Replace(kind) {
	case "stdio", "local":
		if local.Command == "" {
			f.fail(errors.New("is local by its type but has no command"))
		}
		return local
	case "http", "streamablehttp", "remote":
		remote.Transport = mcp.HTTP
	case "sse":
		remote.Transport = mcp.SSE
	case "ws", "websocket":
		remote.Transport = webSocket
	case "":
		if remote.URL == "" {
			if local.Command == "" {
				f.fail(shape.noLaunch(f))
			}
			return local
		}
		if shape.needsType && local.Command == "" {
			f.fail(errors.New(`has a URL but no "type", which its client needs; add "type": "http"`))
		}
		remote.Transport = cmp.Or(shape.untyped, mcp.HTTP)
	default:
		f.fail(errors.New(`has an unknown "type"; expected stdio, http or sse`))
	}
	if local.Command != "" && remote.URL != "" { // clients differ on which of the two they use
		f.fail(errors.New("has both a command and a URL; remove one"))
	}
	if urlKey == geminiHTTPURL {
		remote.Transport = mcp.HTTP
	}
	if remote.URL == "" {
		f.fail(errors.New("is remote by its type but has no URL"))
	}
	return remote
}

func (shape entryShape) noLaunch(f *fields) error {
	if _, n := f.first(shape.elsewhere); n != nil {
		return errors.New("takes its command from an extension or a registry, so it is not in this file")
	}
	return fmt.Errorf("has neither %q nor %q", orKey(shape.command, "command")[0], orKey(shape.url, "url")[0])
}

func (shape entryShape) local(f *fields) mcp.Endpoint {
	e := mcp.Endpoint{Transport: mcp.Stdio, Args: f.list("args"), Env: f.pairs(orKey(shape.env, "env")...)}
	if shape.cwd {
		e.Dir = f.text("cwd")
	}
	switch key, command := f.first(orKey(shape.command, "command")...); {
	case command.Is(tree.List): // opencode
		if words := f.list(key); len(words) > 0 {
			e.Command, e.Args = words[0], slices.Concat(words[1:], e.Args)
		}
	case command.Is(tree.Map): // older Zed
		inner := &fields{node: command}
		e.Command, e.Args, e.Env = inner.text("path"), inner.list("args"), inner.pairs("env")
		f.fail(inner.err)
	default:
		e.Command = f.text(key)
	}
	return e
}

// fields reads the keys of one entry, and keeps the first thing wrong with it.
type fields struct {
	node *tree.Node
	err  error
}

func (f *fields) fail(err error) { f.err = cmp.Or(f.err, err) }

func (f *fields) mustBe(n *tree.Node, key, what string) {
	f.fail(fmt.Errorf("line %d: %q must be %s", n.Line, key, what))
}

// first returns the first of the keys that has a value. An empty key has none.
func (f *fields) first(keys ...string) (string, *tree.Node) {
	for _, key := range keys {
		if key == "" {
			continue
		}
		n, err := getDotted(f.node, key)
		if f.fail(err); n != nil {
			return key, n
		}
	}
	return "", nil
}

func (f *fields) text(keys ...string) string {
	key, n := f.first(keys...)
	if n == nil {
		return ""
	}
	if !n.Scalar() {
		f.mustBe(n, key, "a string")
	}
	return n.Text
}

func (f *fields) list(key string) []string {
	_, n := f.first(key)
	if n == nil {
		return nil
	}
	texts := n.Strings()
	if !n.Is(tree.List) || len(texts) != len(n.Items) {
		f.mustBe(n, key, "a list of strings")
	}
	return texts
}

// names reads a list of tools, which is not worth failing a server for.
func (f *fields) names(key string) []string {
	if _, n := f.first(key); n.Is(tree.List) {
		return append([]string{}, n.Strings()...)
	}
	return nil
}

func (f *fields) pairs(keys ...string) map[string]string {
	key, n := f.first(keys...)
	if n == nil {
		return nil
	}
	if !n.Is(tree.Map) && (n.Scalar() || len(n.Items) > 0) {
		f.mustBe(n, key, "an object of names and strings")
	}
	pairs, lines := map[string]string{}, map[string]int{}
	for _, m := range n.Members {
		name := m.Key
		if strings.HasSuffix(key, "headers") {
			name = strings.ToLower(name)
		}
		switch line, twice := lines[name]; {
		case name == "" || strings.ContainsAny(name, "= "):
			// Such a name may be a whole "NAME=value" line, so it is not shown.
			f.mustBe(m.Value, key, "an object whose names hold no space or =")
			continue
		case twice:
			f.fail(fmt.Errorf("%q sets %q twice, on lines %d and %d; remove one", key, m.Key, line, m.Line))
		case m.Value.Scalar():
			pairs[m.Key] = m.Value.Text
		case !m.Value.Is(tree.Null):
			f.mustBe(m.Value, key, "an object of names and strings")
		}
		lines[name] = m.Line
	}
	if len(pairs) == 0 {
		return nil
	}
	return pairs
}

// offSwitch says why a switch turns the server off. One that the client might
// not honour is an error, since believing it would hide a running server.
func (f *fields) offSwitch(key string, offWhen bool) string {
	switch _, n := f.first(key); {
	case n == nil, n.IsBool(!offWhen):
	case !n.Is(tree.Bool):
		f.mustBe(n, key, "true or false, without quotes")
	case f.node.Exact(key) == nil:
		f.mustBe(n, key, "written in lower case, or the client may start the server anyway")
	default:
		return fmt.Sprintf("%q is %t", key, offWhen)
	}
	return ""
}

func (f *fields) asWritten(keys []string) map[string]string {
	var written map[string]string
	for _, key := range keys {
		_, n := f.first(key)
		if n == nil || n.Text == "" && len(n.Items)+len(n.Members) == 0 {
			continue
		}
		if written == nil {
			written = map[string]string{}
		}
		if n.Is(tree.Map) {
			f.pairs(key) // names a duplicate, which Plain would drop
		}
		written[key] = n.Text
		if !n.Scalar() {
			encoded, err := json.Marshal(n.Plain())
			f.fail(err)
			written[key] = string(encoded)
		}
	}
	return written
}
