package clients

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"guardproof/internal/mcp"
	"guardproof/internal/tree"
)

// MaxExpandedBytes bounds an envFile, a helper's output, and all that the
// variables of one server expand to.
const MaxExpandedBytes = 1 << 20

const envFile = "envFile"

// Resolved is a server as its client would start it.
type Resolved struct {
	Endpoint mcp.Endpoint
	// Expanded holds every value that a variable, file or helper supplied, by
	// name, other than folders. Any of them may be a secret.
	Expanded map[string]string
	// Unset names the variables that the entry uses and the environment lacks:
	// a likely cause if the server then fails.
	Unset []string
}

// NeedsInputError means that a launch needs a value that its client would ask
// for or take from a store of secrets.
type NeedsInputError struct {
	Name string // such as "input:api-key" or "secrets.TOKEN"
}

func (e *NeedsInputError) Error() string {
	return fmt.Sprintf("needs a value for %q, which only its client can supply", e.Name)
}

// launch is a server on its way to being Resolved.
type launch struct {
	Resolved
	ctx    context.Context
	sys    System
	server Server
	place  place
	size   int  // of all expansions so far
	inEnv  bool // the text being expanded is a value of "env"
	unset  map[string]bool
	err    error
}

// Resolve turns Declared and Extras into a launch by the client's own rules.
// It reads the environment and files and may run a command, so a project's
// server needs consent first. Expanded is filled as far as it got, even with
// an error.
func (s Server) Resolve(ctx context.Context, sys System) (Resolved, error) {
	if s.Err != nil {
		return Resolved{}, s.Err
	}
	if s.Declared.Command == "" && s.Declared.URL == "" {
		return Resolved{}, errors.New("has neither a command nor a URL")
	}
	l := &launch{ctx: ctx, sys: sys, server: s, place: s.place, unset: map[string]bool{}}
	l.Expanded = map[string]string{}
	l.place.workspace = cmp.Or(l.place.workspace, sys.WorkDir)
	if err := l.build(); err != nil {
		return Resolved{Expanded: l.Expanded}, err
	}
	l.Unset = slices.Sorted(maps.Keys(l.unset))
	return l.Resolved, nil
}

func (l *launch) build() error {
	declared, e := l.server.Declared, &l.Endpoint
	e.Transport = declared.Transport
	if l.local() {
		e.Command, e.Args = l.expand(declared.Command), l.expandArgs(declared.Args)
		l.inEnv = true
		e.Env = l.expandValues(declared.Env)
		l.inEnv = false
		e.Dir = cmp.Or(l.place.startIn, l.place.workspace)
		if declared.Dir != "" {
			e.Dir = l.sys.absolute(e.Dir, l.expand(declared.Dir))
		}
		e.Inherited = l.inherited()
	} else {
		e.URL, e.Headers = strings.TrimSpace(l.expand(declared.URL)), l.expandValues(declared.Headers)
		l.fail(l.checkTransport())
	}
	for _, client := range l.server.rules {
		if l.err == nil && client.finish != nil {
			l.fail(client.finish(l))
		}
	}
	return l.err
}

func (l *launch) fail(err error) { l.err = cmp.Or(l.err, err) }

func (l *launch) local() bool { return l.Endpoint.Transport == mcp.Stdio }

func (l *launch) checkTransport() error {
	scheme, _, _ := strings.Cut(strings.ToLower(l.Endpoint.URL), "://")
	switch {
	case l.Endpoint.Transport == webSocket, scheme == "ws", scheme == "wss":
		return errors.New("uses WebSocket, which is not supported; only stdio, HTTP and SSE are")
	case scheme == "unix", scheme == "pipe":
		return errors.New("uses a Unix socket or a named pipe, which is not supported; only stdio, HTTP and SSE are")
	case scheme == "http", scheme == "https":
		return nil
	case len(l.unset) > 0:
		return fmt.Errorf("has no usable URL; set %s in the environment", strings.Join(slices.Sorted(maps.Keys(l.unset)), ", "))
	default:
		return errors.New("has a URL that does not start with http:// or https://")
	}
}

// inherited is never nil, which would mean this process's environment.
func (l *launch) inherited() []string {
	environ := append([]string{}, l.sys.Environ...)
	if len(l.server.rules) == 0 || l.server.rules[0].passesOn == nil {
		return environ
	}
	return slices.DeleteFunc(environ, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		if l.sys.windows() {
			name = strings.ToUpper(name)
		}
		return !l.server.rules[0].passesOn(name)
	})
}

// basicVariable is what clients built on the TypeScript SDK's default pass on.
func basicVariable(name string) bool {
	switch name {
	case "HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER",
		"APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATHEXT", "PROCESSOR_ARCHITECTURE",
		"PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE":
		return true
	}
	return false
}

// defaultEnv sets a variable for the server unless its entry already does.
func (l *launch) defaultEnv(name, value string) {
	if l.Endpoint.Env == nil {
		l.Endpoint.Env = map[string]string{}
	}
	if _, set := l.Endpoint.Env[name]; !set {
		l.Endpoint.Env[name] = value
	}
}

// setHeader replaces a header, in whatever letter case it was written.
func (l *launch) setHeader(name, value string) {
	if l.Endpoint.Headers == nil {
		l.Endpoint.Headers = map[string]string{}
	}
	maps.DeleteFunc(l.Endpoint.Headers, func(other, _ string) bool { return strings.EqualFold(other, name) })
	l.Endpoint.Headers[name] = value
}

func (l *launch) readEnvFile() error {
	path := l.server.Extras[envFile]
	if path == "" || !l.local() {
		return nil
	}
	if path = l.expand(path); l.err != nil {
		return l.err
	}
	values, err := readDotenv(l.sys.absolute(l.place.workspace, path))
	if err != nil {
		return fmt.Errorf("reading its envFile: %w", err)
	}
	for name, value := range values {
		l.defaultEnv(name, l.supplied("envFile:"+name, value))
	}
	return nil
}

func readDotenv(path string) (map[string]string, error) {
	text, err := readText(path, MaxExpandedBytes)
	if err != nil {
		return nil, err
	}
	values, err := godotenv.UnmarshalBytes(text)
	if _, nameless := values[""]; err != nil || nameless {
		return nil, errors.New("expected lines of NAME=value") // the library's error quotes the file
	}
	return values, nil
}

// extra parses a list or map of Extras. It is empty when absent or malformed.
func (l *launch) extra(key string, kind tree.Kind) (*tree.Node, error) {
	written, ok := l.server.Extras[key]
	if !ok {
		return &tree.Node{}, nil
	}
	if n, _ := tree.ParseJSON([]byte(written)); n.Is(kind) {
		return n, nil
	}
	return &tree.Node{}, fmt.Errorf("its %q does not hold names of variables", key)
}
