package clients

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/tree"
)

// reader is a client, and the reason it reads a file.
type reader struct {
	client *Client
	source source
}

type foundFile struct {
	path    string
	readers []reader
}

// Discover reads every config of every client: first the user's, the managed
// ones and those of plugins, then the project's. It also returns the paths and
// patterns that it tried.
func Discover(sys System) (configs []Config, searched []string) {
	s := newSearch(sys)
	for _, file := range s.files(s.readers()) {
		config := s.read(file.path, file.readers)
		if _, keyless := errors.AsType[*shapeError](config.Err); keyless && s.unremarkable(file) {
			continue
		}
		if len(config.Servers) > 0 || config.Err != nil {
			configs = append(configs, config)
		}
	}
	return configs, s.searched
}

// unremarkable reports whether it is normal for the file to have no key for servers.
func (s *search) unremarkable(file *foundFile) bool {
	root, _ := s.parse(file.path)
	return root.Is(tree.Null) || root.Is(tree.Map) && len(root.Members) == 0 || file.readers[0].source.settings
}

// readers lists every source of every client, the project's last.
func (s *search) readers() []reader {
	var own, project []reader
	for _, client := range All() {
		for _, src := range client.sources(s) {
			if src.project {
				project = append(project, reader{client, src})
			} else {
				own = append(own, reader{client, src})
			}
		}
	}
	return append(own, project...)
}

// files returns each file that exists once, with the clients that read it.
func (s *search) files(readers []reader) []*foundFile {
	var files []*foundFile
	byPath := map[string]*foundFile{}
	for _, r := range readers {
		for _, path := range s.find(r.source.dir, r.source.pattern) {
			// A link with another extension is parsed in another format.
			resolved := realPath(path) + strings.ToLower(filepath.Ext(path))
			file := byPath[resolved]
			if file == nil {
				file = &foundFile{path: path}
				byPath[resolved], files = file, append(files, file)
			}
			// The user's file stays theirs, and is read by their rules, even
			// when the project links to it or is the home folder.
			if len(file.readers) == 0 || file.readers[0].source.project == r.source.project {
				file.readers = append(file.readers, r)
			}
		}
	}
	return files
}

// read combines what each reader makes of one file.
func (s *search) read(path string, readers []reader) Config {
	config := Config{Path: path}
	root, err := s.parse(path)
	var everyone []string
	var keyless error
	understood := false
	type identity struct {
		start       int
		name, scope string
	}
	index := map[identity]int{}
	for _, r := range readers {
		everyone = appendID(everyone, r.client)
		if err != nil {
			continue
		}
		entries, problem := r.entries(root)
		if _, ok := errors.AsType[*shapeError](problem); ok {
			keyless = cmp.Or(keyless, problem)
			continue
		}
		understood = true
		config.Clients, config.Err = appendID(config.Clients, r.client), cmp.Or(config.Err, problem)
		for _, e := range entries {
			server, ok := s.server(path, r, e)
			if !ok {
				continue
			}
			id := identity{e.Start, e.Key, e.scope}
			if i, seen := index[id]; seen {
				config.Servers[i] = merge(config.Servers[i], server)
			} else {
				index[id], config.Servers = len(config.Servers), append(config.Servers, server)
			}
		}
	}
	if !understood {
		config.Clients, config.Err = everyone, cmp.Or(err, keyless)
	}
	slices.SortStableFunc(config.Servers, func(a, b Server) int { return a.Line - b.Line })
	return config
}

func appendID(ids []string, c *Client) []string {
	if c.ID == "" || slices.Contains(ids, c.ID) {
		return ids
	}
	return append(ids, c.ID)
}

// server reads one entry, unless the client says that it is no MCP server.
func (s *search) server(path string, r reader, e entry) (Server, bool) {
	server := Server{
		Name: e.Key, Path: path, Line: e.Line, Scope: e.scope,
		Clients: appendID(nil, r.client), Project: r.source.project && !s.named,
		rules: []*Client{r.client}, place: r.source.place,
	}
	if !r.client.entry.read(e.Value, &server) {
		return Server{}, false
	}
	if e.scope != "" {
		server.place.workspace = e.scope
		if !exists(e.scope) {
			server.place.workspace = s.Home
			if !s.named {
				server.Off = "declared for a folder that no longer exists"
			}
		}
	}
	server.Off = cmp.Or(server.Off, r.source.off)
	if server.Off == "" && r.client.switchedOff != nil && !r.source.copied {
		server.Off = r.client.switchedOff(s, &server)
	}
	if e.replacedOn != 0 {
		server.Off = ""
		server.Err = fmt.Errorf("the name %q is used again on line %d; rename or remove one", e.Key, e.replacedOn)
	}
	return server, true
}

// merge joins two clients' readings of one entry. The launch is that of the
// first to start it, with what only the other would add.
func merge(first, second Server) Server {
	if slices.Contains(first.Clients, second.rules[0].ID) {
		return first
	}
	clients := slices.Concat(first.Clients, second.Clients)
	if readiness(second) > readiness(first) {
		first, second = second, first
	}
	first.Clients = clients
	if readiness(second) < readiness(first) || second.Declared.Transport != first.Declared.Transport {
		return first
	}
	first.rules = slices.Concat(first.rules, second.rules)
	first.OAuth = first.OAuth || second.OAuth
	if len(second.Extras) > 0 {
		maps.Copy(second.Extras, first.Extras)
		first.Extras = second.Extras
	}
	return first
}

// readiness ranks a server that starts over one that is broken, and that over
// one that is off, so that Off needs every client to agree.
func readiness(server Server) int {
	switch {
	case server.Off != "":
		return 0
	case server.Err != nil:
		return 1
	default:
		return 2
	}
}
