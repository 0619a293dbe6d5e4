// Package install puts the guard in front of the servers in clients' configs
// and among their hooks, and takes it away again.
//
// NewPlan only reads. It returns a step for each server or hook and an edit for each
// file, and has checked every edit by reading it as the client would. Apply
// then backs the files up and writes them.
package install

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/hint"
)

// Options say what to plan.
type Options struct {
	Uninstall bool
	Configs   []string // the user's and the project's when empty
	Clients   []string // IDs; all when empty
	Servers   []string // names; all when empty
	// NoHooks is implied by Configs or Servers.
	NoHooks, NoServers bool
	// WithoutLogin also wraps a remote server that may need a sign-in and has none.
	WithoutLogin bool

	System  clients.System
	Program Program
	DataDir string // holds sign-ins, backups and the filter's script
}

// Plan is what would be done. Each kind of step adds to the same two lists.
type Plan struct {
	options Options
	steps   []Step
	edits   []*fileEdit
	notes   []Note
	names   map[string]bool // of the servers seen, chosen or not
}

// NewPlan works out the edits and changes nothing.
func NewPlan(o Options) (*Plan, error) {
	if err := checkClients(o.Clients); err != nil {
		return nil, err
	}
	o.NoHooks = o.NoHooks || len(o.Configs)+len(o.Servers) > 0
	if o.NoHooks && o.NoServers {
		return nil, hint.With(errors.New("there is nothing left to do"), "--no-servers goes with none of --no-hooks, --server and CONFIG")
	}
	configs, err := configFiles(o)
	if err != nil {
		return nil, err
	}
	p := &Plan{options: o, names: map[string]bool{}}
	if !o.NoHooks {
		p.planHooks()
	}
	for _, config := range configs {
		if file := p.editOf(config.Path); file != nil { // the diff hides secrets by the servers they belong to
			for _, v := range []*version{file.from, file.to} {
				if reading, err := config.Read(v.text); err == nil {
					v.Reading = reading
				}
			}
		}
		if !o.NoServers {
			p.planServers(config)
		}
	}
	for _, file := range p.edits {
		file.diff = file.redactedDiff()
	}
	for _, name := range o.Servers {
		if !p.names[name] {
			found := strings.Join(slices.Sorted(maps.Keys(p.names)), ", ")
			return nil, hint.With(fmt.Errorf("no server is called %q", name), "the servers found are: %s", cmp.Or(found, "none"))
		}
	}
	return p, nil
}

func checkClients(ids []string) error {
	var known []string
	for _, client := range clients.All() {
		known = append(known, client.ID)
	}
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return hint.With(fmt.Errorf("no client is called %q", id), "use one of %s", strings.Join(known, ", "))
		}
	}
	return nil
}

func configFiles(o Options) ([]*clients.File, error) {
	if len(o.Configs) == 0 {
		return clients.Files(o.System), nil
	}
	var configs []*clients.File
	for _, path := range o.Configs {
		config, err := clients.FileAt(o.System, path)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(configs, func(c *clients.File) bool { return sameFile(c.Path, config.Path) }) {
			configs = append(configs, config)
		}
	}
	return configs, nil
}

// Empty reports whether there is nothing to write.
func (p *Plan) Empty() bool { return len(p.edits) == 0 }

// Apply writes each file. One that fails is reported and does not stop the others.
func (p *Plan) Apply() {
	for _, edit := range p.edits {
		edit.err = edit.apply(p.options.DataDir)
		edit.written = edit.err == nil
	}
}
