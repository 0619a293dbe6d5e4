package clients

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/tree"
)

// Owner is who decides what a config holds.
type Owner uint8

const (
	User Owner = iota
	Project
	Administrator
	Plugin
)

// File is a config for a caller that edits it: it reads any version of the
// file's text as the file's clients would.
type File struct {
	Path  string
	Owner Owner

	search  *search
	readers []reader
}

// Reading is what one version of a File declares.
type Reading struct {
	Root    *tree.Node
	Entries []Entry
	Err     error // why a part was not understood
}

// Entry is a server with its part of the file.
type Entry struct {
	Server
	Node *tree.Node
}

// Files returns every file that a client reads servers from.
func Files(sys System) []*File {
	s := newSearch(sys)
	var files []*File
	for _, found := range s.files(s.readers()) {
		files = append(files, s.editable(found.path, found.readers))
	}
	return files
}

// FileAt returns the config that the user named, with the rules that Load picks.
func FileAt(sys System, path string) (*File, error) {
	s := newSearch(sys)
	s.named = true
	full := sys.absolute(sys.WorkDir, path)
	root, err := s.parse(full)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	known := s.readers()
	for _, readers := range [][]reader{s.byLocation(full, known), byName(full, known), byShape(root)} {
		if _, keyless := errors.AsType[*shapeError](s.read(full, readers).Err); len(readers) > 0 && !keyless {
			return s.editable(full, readers), nil
		}
	}
	return s.editable(full, byShape(root)), nil
}

func (s *search) editable(path string, readers []reader) *File {
	f := &File{Path: path, search: s, readers: readers}
	switch src := readers[0].source; {
	case src.project:
		f.Owner = Project
	case src.place.folders != nil, strings.Contains(src.pattern, "powers/installed/"):
		f.Owner = Plugin
	case !src.copied && s.administers(path):
		f.Owner = Administrator
	}
	return f
}

func (sys System) administers(path string) bool {
	return path == geminiSettings(sys)[1] || slices.ContainsFunc([]string{
		sys.managed("/etc", "/etc", "ProgramData"),
		sys.managed("/etc", "/Library", "Program Files"),
	}, func(top string) bool {
		return strings.HasPrefix(path, top+string(filepath.Separator)) && top != sys.inHome("Library")
	})
}

// Clients returns the IDs of the clients that read the file.
func (f *File) Clients() (ids []string) {
	for _, r := range f.readers {
		ids = appendID(ids, r.client)
	}
	return ids
}

// Bytes returns the file undecoded, provided that it can be read as a config.
func (f *File) Bytes() ([]byte, error) {
	if _, err := f.search.parse(f.Path); err != nil {
		return nil, err
	}
	return os.ReadFile(f.Path)
}

// Read parses text, in UTF-8, as if the file held it.
func (f *File) Read(text []byte) (Reading, error) {
	parse := tree.ParseJSON
	switch strings.ToLower(filepath.Ext(f.Path)) {
	case ".yaml", ".yml":
		parse = tree.ParseYAML
	case ".toml":
		parse = tree.ParseTOML
	case ".md":
		parse = parseFrontMatter
	}
	root, err := parse(text)
	if err != nil {
		return Reading{}, err
	}
	f.search.parsed[f.Path] = parsedFile{root: root}
	config := f.search.read(f.Path, f.readers)
	reading := Reading{Root: root, Err: config.Err}
	if _, keyless := errors.AsType[*shapeError](config.Err); keyless {
		reading.Err = nil
	}
	var declared []entry
	for _, r := range f.readers {
		more, _ := r.entries(root)
		for _, e := range more {
			if !slices.ContainsFunc(declared, func(known entry) bool { return known.Member == e.Member }) {
				declared = append(declared, e)
			}
		}
	}
	for _, server := range config.Servers {
		i := slices.IndexFunc(declared, func(e entry) bool { return e.Key == server.Name && e.scope == server.Scope && e.Line == server.Line })
		reading.Entries = append(reading.Entries, Entry{server, declared[i].Value})
		declared = slices.Delete(declared, i, i+1)
	}
	return reading, nil
}
