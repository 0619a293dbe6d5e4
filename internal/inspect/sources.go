package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"guardproof/internal/clients"
	"guardproof/internal/files"
	"guardproof/internal/hint"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

const maxToolFile = 256 << 20

// Sources name the servers to inspect. With none, they are discovered.
type Sources struct {
	Configs   []string
	Discover  bool
	Command   []string
	URL       string
	Headers   map[string]string
	Name      string // of the Command or URL server
	ToolFiles []string
	Only      []string // keep only servers with these names
}

func (s Sources) discovers() bool {
	return s.Discover || len(s.Configs)+len(s.Command)+len(s.ToolFiles) == 0 && s.URL == ""
}

// section is a config, or the part of one that is for a single project folder.
type section struct{ file, folder string }

func (t *target) section() section { return section{t.file, t.Scope} }

// inventory is what the sources hold.
type inventory struct {
	targets  []*target
	searched []string
	// declared lists every server of each config that could be read, whether
	// or not it is a target.
	declared map[section][]string
	vanished []*target // pinned, but no longer declared
}

func (s Sources) collect(sys clients.System) (inventory, error) {
	found := inventory{declared: map[section][]string{}}
	for _, name := range s.Configs {
		config, err := clients.Load(sys, name)
		if errors.Is(err, fs.ErrNotExist) && filepath.Ext(name) == "" {
			return found, hint.With(err, "an argument is a config file; a server's command goes after --")
		} else if err != nil {
			return found, err
		}
		found.searched = append(found.searched, name)
		found.addConfig(sys, config)
	}
	if s.discovers() {
		configs, searched := clients.Discover(sys)
		found.searched = append(found.searched, searched...)
		for _, config := range configs {
			found.addConfig(sys, config)
		}
	}
	if len(s.Command) > 0 {
		e := mcp.Endpoint{Transport: mcp.Stdio, Command: s.Command[0], Args: s.Command[1:]}
		found.addTyped(sys, s.Name, e)
	}
	if s.URL != "" {
		if _, err := mcp.ParseURL(s.URL); err != nil {
			return found, err
		}
		e := mcp.Endpoint{Transport: mcp.HTTP, URL: s.URL, Headers: s.Headers}
		found.addTyped(sys, s.Name, e)
	}
	for _, name := range s.ToolFiles {
		if err := found.addToolFile(sys, name); err != nil {
			return found, err
		}
	}
	return found, found.keepOnly(s.Only)
}

func (found *inventory) addConfig(sys clients.System, config clients.Config) {
	shown := section{file: sys.ShortPath(config.Path)}
	if _, seen := found.declared[shown]; seen {
		return
	}
	if config.Err != nil {
		t := newTarget(sys, clients.Server{Name: filepath.Base(config.Path), Path: config.Path, Clients: config.Clients, Err: config.Err})
		t.wholeConfig = true
		found.targets = append(found.targets, t)
	} else {
		found.declared[shown] = nil
	}
	for _, server := range config.Servers {
		t := newTarget(sys, server)
		found.targets = append(found.targets, t)
		if config.Err == nil {
			found.declared[t.section()] = append(found.declared[t.section()], server.Name)
		}
	}
}

func (found *inventory) addTyped(sys clients.System, name string, e mcp.Endpoint) {
	t := newTarget(sys, clients.Server{Declared: e})
	t.Name, t.origin = t.redactor.Text(cmp.Or(name, t.Declared.DefaultName())), typed
	found.targets = append(found.targets, t)
}

func (found *inventory) addToolFile(sys clients.System, name string) error {
	t := newTarget(sys, clients.Server{Name: strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)), Path: name, Line: 1})
	t.origin = toolFile
	if slices.ContainsFunc(found.targets, func(other *target) bool { return other.origin == toolFile && other.file == t.file }) {
		return nil
	}
	found.targets, found.searched = append(found.targets, t), append(found.searched, name)
	doc, err := files.ReadJSON(name, maxToolFile)
	if errors.Is(err, rawjson.ErrTooDeep) {
		t.Err = err
		return nil
	}
	if err != nil {
		return err
	}
	holder := cmp.Or(doc.Get("result"), doc)
	// A saved server may hold more than tools, and none of it may pass unread.
	t.listing = mcp.Listing{
		Instructions: holder.Get("instructions"),
		Tools:        slices.Collect(cmp.Or(holder.Get("tools"), holder).Items()),
		Prompts:      slices.Collect(holder.Get("prompts").Items()),
		Resources:    slices.Collect(holder.Get("resources").Items()),
		Templates:    slices.Collect(holder.Get("resourceTemplates").Items()),
	}
	t.newlines = sync.OnceValue(func() (offsets []int) {
		for i, c := range doc.Document() {
			if c == '\n' {
				offsets = append(offsets, i)
			}
		}
		return offsets
	})
	_, repeatsResult := doc.Clash("result")
	_, repeatsTools := holder.Clash("tools")
	switch {
	case repeatsResult || repeatsTools:
		t.Err = errors.New(`"result" or "tools" is repeated or in another letter case`)
	case len(t.listing.Tools) > mcp.MaxDefinitions:
		t.listing.Tools = t.listing.Tools[:mcp.MaxDefinitions]
		t.Err = hint.With(fmt.Errorf("the file holds more than the limit of %d tools", mcp.MaxDefinitions), "split it")
	case t.listing.Tools == nil && holder.Get("mcpServers").Exists():
		t.Err = hint.With(errors.New("the file is a config, not a tool list"), "name it without --tools-json")
	case !slices.ContainsFunc(t.listing.Tools, func(tool rawjson.Value) bool { return tool.Get("name").Exists() }):
		t.Err = hint.With(errors.New("the file holds no tools"), `it must be a list of named tools, an object with "tools", or a tools/list reply`)
	case holder.Get("nextCursor").Exists():
		t.Err = hint.With(errors.New("the file is one page of a longer list"), "join the pages into one list, or inspect the server itself")
	}
	return nil
}

func (found *inventory) keepOnly(names []string) error {
	if len(names) == 0 {
		return nil
	}
	var known []string
	unreadable := false
	for _, t := range found.targets {
		known, unreadable = append(known, t.Name), unreadable || t.wholeConfig
	}
	for _, name := range names {
		if !slices.Contains(known, name) && !unreadable {
			slices.Sort(known)
			return hint.With(fmt.Errorf("no server is called %q", name), "the servers found are: %s", cmp.Or(strings.Join(slices.Compact(known), ", "), "none"))
		}
	}
	// A config that could not be read may hold the server, so it stays.
	found.targets = slices.DeleteFunc(found.targets, func(t *target) bool { return !t.wholeConfig && !slices.Contains(names, t.Name) })
	return nil
}
