package coverage

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/clients"
	"guardproof/internal/coverage/probe"
	"guardproof/internal/credential"
	"guardproof/internal/hint"
	"guardproof/internal/inspect"
	"guardproof/internal/pin"
)

// ClientIDs lists the clients whose hooks are known.
func ClientIDs() (ids []string) {
	for _, c := range clients.Contracts() {
		ids = append(ids, c.ClientID)
	}
	return ids
}

// chooseClients returns those that were named, or else those in use.
func chooseClients(named []string, sys clients.System) (ids []string, err error) {
	for _, id := range named {
		if !slices.Contains(ClientIDs(), id) {
			return nil, hint.With(fmt.Errorf("the hooks of %q are not known", id), "--client takes %s", strings.Join(ClientIDs(), ", "))
		}
	}
	for _, c := range clients.Contracts() {
		if slices.Contains(named, c.ClientID) || len(named) == 0 && c.InUse(sys) {
			ids = append(ids, c.ClientID)
		}
	}
	return ids, nil
}

// listServers reads the servers that some of the clients would start here.
func listServers(ctx context.Context, o Options, ids []string) ([]inspect.Listed, error) {
	wanted := func(s clients.Server) bool {
		return s.Off == "" && o.System.Loads(s) && slices.ContainsFunc(s.Clients, func(id string) bool { return slices.Contains(ids, id) })
	}
	return inspect.List(ctx, inspect.Options{
		Sources: inspect.Sources{Discover: true, ToolFiles: o.ToolFiles}, System: o.System, Timeout: o.Timeout,
		PinsPath: filepath.Join(o.System.WorkDir, pin.FileName), Consent: o.Consent, DataDir: o.DataDir,
	}, wanted, !o.Static && o.Replay == "")
}

// serversOf returns one client's servers. Of those that share a name it keeps
// the one declared nearest to the project, as clients do.
func serversOf(client string, listed []inspect.Listed) (own []inspect.Listed) {
	nearness := func(s inspect.Listed) int {
		if s.Entry.Scope != "" {
			return 2
		} else if s.Entry.Project {
			return 1
		}
		return 0
	}
	for _, s := range listed {
		switch i := slices.IndexFunc(own, func(other inspect.Listed) bool { return other.Name == s.Name }); {
		case len(s.Clients) > 0 && !slices.Contains(s.Clients, client):
		case i < 0:
			own = append(own, s)
		case nearness(s) > nearness(own[i]):
			own[i] = s
		}
	}
	return own
}

// questions lists a client's tools, and the servers whose tools are not known.
func questions(contract *clients.HookContract, servers []inspect.Listed, redactor *credential.Redactor) (all []question, gaps []string) {
	for _, t := range contract.Tools {
		all = append(all, newQuestion(contract.ClientID, "", probe.Tool{Definition: t.Definition(), Can: t.Can, Builtin: true}))
	}
	for _, s := range servers {
		if s.Status != inspect.StatusOK {
			gaps = append(gaps, fmt.Sprintf("the tools of %s (%s): %s; %s", s.Name, s.File, s.Error, cmp.Or(s.Hint, "check its entry")))
		}
		seen := map[string]bool{}
		for _, definition := range s.Definitions {
			name := definition.Get("name").Text()
			if name == "" {
				gaps = append(gaps, "a tool of "+s.Name+" has no name")
				continue
			}
			if seen[name] || slices.Contains(s.Entry.DisabledTools, name) || s.Entry.EnabledTools != nil && !slices.Contains(s.Entry.EnabledTools, name) && !slices.Contains(s.Entry.EnabledTools, "*") {
				continue
			}
			seen[name] = true
			// A protocol is saved, so it must not hold what a server repeats of its credentials.
			definition = parse(string(definition.MapStrings(redactor.Pinned)))
			all = append(all, newQuestion(contract.ClientID, s.Name, probe.Tool{Definition: definition, Can: capability.Of(definition)}))
		}
	}
	return all, gaps
}
