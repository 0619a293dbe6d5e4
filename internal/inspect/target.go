package inspect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"guardproof/internal/capability"
	"guardproof/internal/clients"
	"guardproof/internal/credential"
	"guardproof/internal/guard/wrap"
	"guardproof/internal/hint"
	"guardproof/internal/mcp"
	"guardproof/internal/pin"
	"guardproof/internal/result"
)

// Limits on what one server may send.
const (
	maxMessage = 32 << 20
	maxBytes   = 64 << 20
	// A finding takes far more memory than the text that raises it.
	maxFindings = 10_000 // of medium severity or above
)

// origin says how the user pointed us at a server.
type origin uint8

const (
	configured origin = iota
	typed             // on the command line
	toolFile
)

// target is one server on its way through an inspection.
type target struct {
	clients.Server
	entry       clients.Server // as written, with any wrapper
	guarded     bool
	origin      origin
	file        string // Path as it is shown
	wholeConfig bool   // stands for a config that could not be read
	vanished    bool   // stands for a pinned server that its config no longer has
	hidden      [][]credential.Value
	redactor    *credential.Redactor // of hidden
	launch      pin.Launch
	pinned      *pin.Pin
	unset       []string // variables that its entry uses and the environment lacks
	refused     *Request // consent was needed and not given

	listing  mcp.Listing
	newlines func() []int // their offsets in the tool file
	output   tail
	taken    *pin.Snapshot

	can       []capability.Set // of each tool
	findings  []result.Finding
	pinStatus PinStatus
	approved  bool
}

func newTarget(sys clients.System, server clients.Server) *target {
	// What is judged and pinned is the server behind our own wrapper.
	entry := server
	inner, guarded := wrap.Unwrap(server.Declared)
	server.Declared = inner
	t := &target{
		Server:  server,
		entry:   entry,
		guarded: guarded,
		file:    sys.ShortPath(server.Path),
		launch:  pin.NewLaunch(server.Declared, server.Extras),
	}
	t.hide(credential.Inherited(sys.Environ), credential.Of(inner))
	return t
}

// complete reports whether all that the server advertises was read.
func (t *target) complete() bool { return t.Err == nil && t.Off == "" && t.refused == nil }

func (t *target) seekConsent(o Options) {
	if !t.complete() || t.origin != configured {
		return
	}
	request := Request{Server: t.Name, Config: t.file, Launch: t.describeLaunch()}
	switch {
	case t.launchChange() != "":
		request.Why = "its " + t.launchChange() + " changed since it was pinned"
	case o.PinnedOnly && (t.pinned == nil || t.pinned.Launch == pin.Launch{}):
		request.Why = "it has no pin"
	case t.Project:
		request.Why = "it comes from this project's config, which may be someone else's"
	default:
		return
	}
	if o.Consent == nil || !o.Consent(request) {
		t.refused = &request
	}
}

func (t *target) launchChange() string {
	if t.pinned == nil {
		return ""
	}
	return t.pinned.Launch.Difference(t.launch)
}

// describeLaunch shows the entry as it is written. Nothing is expanded.
func (t *target) describeLaunch() []string {
	e := t.Declared
	lines := []string{t.commandLine()}
	if e.Dir != "" {
		lines = append(lines, "in "+t.redactor.Text(e.Dir))
	}
	for _, set := range []struct {
		label  string
		values map[string]string
	}{{"environment", e.Env}, {"headers", e.Headers}} {
		var names []string
		for _, name := range slices.Sorted(maps.Keys(set.values)) {
			if references := credential.References(set.values[name]); references != "" {
				name += " (from " + references + ")"
			}
			names = append(names, name)
		}
		if names != nil {
			lines = append(lines, set.label+": "+strings.Join(names, ", "))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.Extras)) {
		lines = append(lines, name+": "+t.redactor.Text(t.Extras[name]))
	}
	return lines
}

func (t *target) commandLine() string {
	if t.Declared.Command == "" {
		return t.redactor.Text(t.Declared.URL)
	}
	words := append([]string{t.Declared.Command}, t.Declared.Args...)
	for i, word := range words {
		if words[i] = t.redactor.Text(word); word == "" || strings.ContainsAny(words[i], " \t\n") {
			words[i] = "'" + words[i] + "'"
		}
	}
	return strings.Join(words, " ")
}

var errTimeout = errors.New("timeout")

// read starts or contacts the server and lists what it advertises.
func (t *target) read(ctx context.Context, o Options) {
	if !t.complete() || t.origin == toolFile {
		return
	}
	ctx, cancel := context.WithTimeoutCause(ctx, o.Timeout, errTimeout)
	defer cancel()
	endpoint, err := t.resolve(ctx, o.System)
	if err == nil && endpoint.Transport != mcp.HTTP && endpoint.Transport != mcp.SSE {
		err = t.list(ctx, endpoint, o.Timeout, nil)
	} else if err == nil {
		err = t.listSignedIn(ctx, endpoint, o)
	}
	if err != nil {
		t.Err = t.explain(err, o.Timeout)
	}
}

// explain gives a failure the next thing to try.
func (t *target) explain(err error, timeout time.Duration) error {
	_, exited := errors.AsType[mcp.ExitError](err)
	switch {
	case errors.Is(err, errTimeout) || errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("timed out after %s", timeout)
		if t.Declared.Command == "" {
			return hint.With(err, "check that the server is up and can be reached from here, or raise --timeout")
		}
		return hint.With(err, "a first npx, uvx or docker run has to download the server: raise --timeout, or start it once by hand")
	case len(t.unset) > 0:
		return hint.With(err, "its entry uses %s, which is not set here", strings.Join(t.unset, ", "))
	case exited:
		return hint.With(err, "run its command by hand to see why; it may need a variable or argument that its config lacks")
	case hint.Of(err) == "":
		return hint.With(err, "check its entry and its version; what could not be read has not been checked")
	}
	return err
}

// resolve returns the launch with its variables expanded.
func (t *target) resolve(ctx context.Context, sys clients.System) (mcp.Endpoint, error) {
	if t.origin != configured {
		return t.Declared, nil
	}
	resolved, err := t.entry.Resolve(ctx, sys)
	endpoint := resolved.Endpoint
	if t.unset = resolved.Unset; t.guarded {
		endpoint, _ = wrap.Unwrap(endpoint)
	}
	t.hide(credential.Named(resolved.Expanded), credential.Of(t.Declared), credential.Of(endpoint))
	if needs, ok := errors.AsType[*clients.NeedsInputError](err); ok {
		err = hint.With(err, "only its client can supply %s; inspect it with -- COMMAND or --url instead", needs.Name)
	}
	return endpoint, err
}

// hide adds values to those that no output may show.
func (t *target) hide(values ...[]credential.Value) {
	t.hidden = append(t.hidden, values...)
	t.redactor = credential.NewRedactor(t.hidden...)
}

func (t *target) list(ctx context.Context, endpoint mcp.Endpoint, timeout time.Duration, authorize func(http.RoundTripper) http.RoundTripper) error {
	conn, err := mcp.Dial(ctx, endpoint, mcp.Options{MaxMessage: maxMessage, Stderr: &t.output, Grace: 200 * time.Millisecond, Authorize: authorize})
	if err != nil {
		return err
	}
	defer conn.Close()
	session := mcp.NewSession(ctx, conn, mcp.SessionOptions{MaxBytes: maxBytes, Stray: &t.output})
	greeting, err := session.Open(timeout / 2)
	if err != nil {
		return err
	}
	t.listing, err = session.List(greeting)
	return err
}
