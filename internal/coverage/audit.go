package coverage

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"guardproof/internal/clients"
	"guardproof/internal/coverage/deployment"
	"guardproof/internal/credential"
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

// identity is the same for one hook in every group and scope that declares it.
func identity(h clients.Handler) string { return fmt.Sprintf("%q %q", h.Command, h.Args) }

// prepare seeks consent, and keeps the probes out of the logs of the guards that we know.
func (a *audit) prepare(s *scratch, repeat int) {
	a.scratch, a.Repeat, a.deployments = s, repeat, map[string]*deployment.Deployment{}
	a.seekConsent()
	for i := range a.settings.Handlers {
		h := &a.settings.Handlers[i]
		if strings.Contains(strings.Join(deployment.Words(*h), " "), " guard hook") {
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
	a.findProxies()
}

const stranger = "this project's settings, which may be someone else's"

func (a *audit) consents(r inspect.Request) bool { return a.Consent != nil && a.Consent(r) }

// seekConsent asks once for all that the project's settings would have us run.
// Their variables count, as PATH or a shell prefix turns any hook into theirs.
func (a *audit) seekConsent() {
	request := inspect.Request{Server: "the hooks of " + a.settings.Contract.ClientID, Why: "they depend on " + stranger}
	add := func(path, line string) {
		if request.Config = a.System.ShortPath(path); !slices.Contains(request.Launch, line) {
			request.Launch = append(request.Launch, line)
		}
	}
	runnable := a.runnableHandlers()
	for _, h := range runnable {
		if h.Owner == clients.Project {
			add(h.Path, a.redactor.Text(strings.Join(append([]string{h.Command}, h.Args...), " ")))
			for _, pair := range h.Env {
				name, _, _ := strings.Cut(pair, "=")
				add(h.Path, "environment: "+name)
			}
		}
	}
	for _, v := range a.settings.Variables {
		if v.Owner == clients.Project && runnable != nil {
			add(v.Path, "environment: "+v.Name)
		}
	}
	if a.refused = request.Launch != nil && !a.Static && !a.consents(request); a.refused {
		a.gaps = append(a.gaps, fmt.Sprintf("%s (%s): %s; if you trust what would run, add --yes", request.Server, request.Config, request.Why))
	}
}

// runnableHandlers returns those that some probe could start.
func (a *audit) runnableHandlers() (handlers []clients.Handler) {
	seen := map[string]bool{}
	for _, s := range a.subjects {
		for _, stage := range []clients.HookStage{clients.BeforeCall, clients.AfterCall} {
			// Whatever its matcher, which may depend on the input.
			for _, route := range a.settings.Routes(s.call(stage, "{}")) {
				h := route.Handler
				if id := fmt.Sprint(h.Position, identity(h), h.Env); h.Off == nil && h.Type == "command" && !seen[id] {
					seen[id], handlers = true, append(handlers, h)
				}
			}
		}
	}
	return handlers
}

const (
	notProbed    = "it was not probed, as --static runs nothing"
	notConsented = "it was not run, as it depends on " + stranger
	addYes       = "if you trust what would run, add --yes"
	// A hook that has kept us waiting this often, and never answered, is left alone.
	maxSilences = 3
)

// withhold says why a hook may not be run, if so.
func (a *audit) withhold(h clients.Handler) (cause, fix string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.Static:
		return "a hook is asked, but " + notProbed, "run coverage without --static"
	case a.refused && (h.Owner == clients.Project || slices.ContainsFunc(a.settings.Variables, func(v clients.Variable) bool { return v.Owner == clients.Project })):
		return "a hook is asked, but " + notConsented, addYes
	case a.silences[identity(h)] >= maxSilences:
		return fmt.Sprintf("the hook was left alone after it gave no answer to other calls within %s", a.Timeout), "make it faster, or raise --timeout"
	}
	return "", ""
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
