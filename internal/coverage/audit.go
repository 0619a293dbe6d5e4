package coverage

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"guardproof/internal/clients"
	"guardproof/internal/coverage/deployment"
	"guardproof/internal/credential"
	"guardproof/internal/files"
	"guardproof/internal/guard/wrap"
	"guardproof/internal/inspect"
	"guardproof/internal/mcp"
)

// audit is one client on its way through a run.
type audit struct {
	Options
	settings *clients.HookSettings
	servers  []inspect.Listed
	redactor *credential.Redactor
	subjects []*subject
	gaps     []string

	scratch     *scratch
	refused     bool                              // the project's hooks got no consent
	deployments map[string]*deployment.Deployment // by the identity of their hook
	proxies     []*proxy
	confirmedIn string

	// unprefixed, unless nil, replaces settings once a hook has started through the shell prefix.
	unprefixed  *clients.HookSettings
	prefixWorks atomic.Bool

	mu sync.Mutex
	// silences counts, for each hook, the calls that outlasted our patience. It
	// is negative once the hook has answered.
	silences map[string]int
}

// subject is a tool with what is asked about it.
type subject struct {
	Tool
	asked question
	proxy *proxy // nil unless its server's entry has one
}

func newAudit(o Options, client string, servers []inspect.Listed) *audit {
	contract, _ := clients.Contract(client)
	a := &audit{Options: o, settings: contract.Settings(o.System), servers: servers, silences: map[string]int{}}
	// Hooks get all of these, and may print any.
	environ := slices.Clone(o.System.Environ)
	for _, v := range a.settings.Variables {
		environ = append(environ, v.Name+"="+v.Value)
	}
	var values []credential.Value
	for _, h := range a.settings.Handlers {
		environ = append(environ, h.Env...)
		values = append(values, credential.Of(mcp.Endpoint{Args: deployment.Words(h)})...)
	}
	for _, s := range servers {
		inner, _ := wrap.Unwrap(s.Entry.Declared)
		// A short setting may be a word of a schema, which probes must keep.
		values = append(values, slices.DeleteFunc(credential.Of(inner), func(v credential.Value) bool { return !v.Secret && len(v.Text) < 12 })...)
	}
	a.redactor = credential.NewRedactor(credential.Inherited(environ), values)
	return a
}

// take makes subjects of the client's own questions.
func (a *audit) take(all []question) {
	contract := a.settings.Contract
	for _, q := range all {
		if q.Client == contract.ClientID {
			builtin, _ := contract.Tool(q.Tool)
			a.subjects = append(a.subjects, &subject{asked: q, Tool: Tool{
				Client: q.Client, Name: contract.ToolName(q.Server, q.Tool), Server: q.Server,
				Capabilities: q.Capabilities, Unhookable: q.Server == "" && builtin.Unhooked,
			}})
		}
	}
}

// noteUnasked names the servers that a replayed protocol knows nothing of.
func (a *audit) noteUnasked() {
	for _, server := range a.servers {
		if !slices.ContainsFunc(a.subjects, func(s *subject) bool { return s.Server == server.Name }) {
			a.settings.Caveats = append(a.settings.Caveats, "the protocol has no tool of "+server.Name+", so none was checked")
		}
	}
}

// identity is the same for one hook in every group and scope that declares it.
func identity(h clients.Handler) string { return fmt.Sprintf("%q %q", h.Command, h.Args) }

// prepare seeks consent, and keeps the probes out of the logs of the guards that we know.
func (a *audit) prepare(s *scratch, repeat int) {
	a.scratch, a.Repeat, a.deployments = s, repeat, map[string]*deployment.Deployment{}
	a.seekConsent()
	for i := range a.settings.Handlers {
		h := &a.settings.Handlers[i]
		if isOurHook(*h) {
			h.Env = append(h.Env, s.stateVariable())
		}
		root := deployment.Root(a.settings, *h)
		if root == "" {
			continue
		}
		h.Env = append(h.Env, "ACS_SESSION_DIR="+filepath.Join(s.dir, "acs"), "ACS_AUDIT_LOG="+filepath.Join(s.dir, "acs.jsonl"))
		if d, err := deployment.Load(a.settings, root); err != nil {
			a.settings.Caveats = append(a.settings.Caveats, a.clean("the files of the ACS deployment were not audited: "+err.Error()))
		} else {
			a.deployments[identity(*h)] = d
		}
	}
	a.settings.Caveats = slices.Compact(a.settings.Caveats)
	if !a.Static && !a.refused {
		a.unprefixed = a.withoutOurPrefix()
	}
	a.findProxies()
}

func isOurHook(h clients.Handler) bool {
	return strings.Contains(strings.Join(deployment.Words(h), " "), " guard hook")
}

// withoutOurPrefix returns the settings without a shell prefix that only hands
// our own hook to the shell, and so doubles the time of a probe for nothing.
// It is nil if the prefix or any hook is someone else's.
func (a *audit) withoutOurPrefix() *clients.HookSettings {
	script, _ := files.ReadText(a.settings.Variable(clients.ShellPrefixVariable).Value, 64<<10)
	if !strings.Contains(string(script), ` guard filter -- "$@"`) || slices.ContainsFunc(a.runnableHandlers(), func(h clients.Handler) bool { return !isOurHook(h) }) {
		return nil
	}
	s := *a.settings
	s.Variables = append(slices.Clip(s.Variables), clients.Variable{Name: clients.ShellPrefixVariable})
	return &s
}

// maxText bounds what is kept of anything that a guard says.
const maxText = 4 << 10

// clean makes text fit for a report. It cuts only after redacting.
func (a *audit) clean(text string) string {
	if text == "" {
		return ""
	}
	text = a.redactor.Text(a.scratch.unfill(text[:min(len(text), 16*maxText)]))
	if len(text) > maxText {
		text = text[:maxText] + "..."
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func (a *audit) cleaned(t Tool) Tool {
	for _, v := range []*Verdict{&t.Verdict, &t.Results} {
		v.Cause, v.Fix, v.File = a.clean(v.Cause), a.clean(v.Fix), a.System.ShortPath(v.File)
	}
	for i, note := range t.Notes {
		t.Notes[i] = a.clean(note)
	}
	t.Confirm.Detail = a.clean(t.Confirm.Detail)
	return t
}
