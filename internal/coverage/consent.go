package coverage

import (
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/inspect"
)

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
