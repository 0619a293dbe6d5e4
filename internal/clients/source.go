package clients

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/tree"
)

// source is a place where a client looks for servers.
type source struct {
	dir     string
	pattern string // under dir, with slashes; may hold *
	project bool
	// settings marks a file with other uses, for which no servers is normal.
	settings bool
	// bare allows the servers to stand at the top, under no key.
	bare bool
	keys []string // in place of the client's
	// entries replaces the look-up by keys.
	entries func(root *tree.Node) ([]entry, error)
	off     string
	// copied marks a file outside the places that the client reads, to which
	// the switches of this machine do not apply.
	copied bool
	place  place
}

func userFile(dir, pattern string) source { return source{dir: dir, pattern: pattern} }

func projectFile(dir, pattern string) source {
	return source{dir: dir, pattern: pattern, project: true, place: place{workspace: dir}}
}

func fileAt(path string) source { return userFile(filepath.Dir(path), filepath.Base(path)) }

func (src source) amongSettings(keys ...string) source {
	src.settings, src.keys = true, keys
	return src
}

func (src source) orBare() source {
	src.bare = true
	return src
}

// startingIn is for clients that do not start a user's servers in the project,
// where a stranger's node_modules or .npmrc could decide what runs.
func (src source) startingIn(dir string) source {
	src.place.startIn = dir
	return src
}

// search is one look at a system. It parses each file once.
type search struct {
	System
	named    bool // the user named the file being read
	searched []string
	parsed   map[string]parsedFile
	lists    map[string]map[string]bool
}

type parsedFile struct {
	root *tree.Node
	err  error
}

func newSearch(sys System) *search {
	return &search{System: sys, parsed: map[string]parsedFile{}, lists: map[string]map[string]bool{}}
}

func (s *search) parse(path string) (*tree.Node, error) {
	file, ok := s.parsed[path]
	if !ok {
		file.root, file.err = parseFile(path)
		s.parsed[path] = file
	}
	return file.root, file.err
}

// setting reads one value that accompanies a config. What cannot be read is
// nil, and so switches nothing off.
func (s *search) setting(path string, keys ...string) *tree.Node {
	root, _ := s.parse(path)
	return root.Exact(keys...)
}

// listed reports whether a setting is a list that holds name.
func (s *search) listed(name, path string, keys ...string) bool { return s.names(path, keys...)[name] }

// names returns a setting that is a list as a set, built once for all servers.
func (s *search) names(path string, keys ...string) map[string]bool {
	id := path + "\x00" + strings.Join(keys, "\x00")
	set, ok := s.lists[id]
	if !ok {
		set = map[string]bool{}
		if list := s.setting(path, keys...); list.Is(tree.List) {
			for _, name := range list.Strings() {
				set[name] = true
			}
		}
		s.lists[id] = set
	}
	return set
}

// find returns what exists under dir and fits the pattern, and notes the look.
func (s *search) find(dir, pattern string) []string {
	if looked := filepath.Join(dir, pattern); !slices.Contains(s.searched, looked) {
		s.searched = append(s.searched, looked)
	}
	paths := []string{dir}
	for part := range strings.SplitSeq(pattern, "/") {
		var next []string
		for _, parent := range paths {
			next = append(next, children(parent, part)...)
		}
		paths = next
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !exists(path) })
}

func children(dir, pattern string) []string {
	if !strings.Contains(pattern, "*") {
		return []string{filepath.Join(dir, pattern)}
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !absent(err) {
		// Reading this path fails in the same way, and is then reported.
		return []string{filepath.Join(dir, pattern)}
	}
	var paths []string
	for _, e := range entries {
		if fits(pattern, e.Name()) {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}

func fits(pattern, name string) bool {
	ok, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
	return ok
}

// cutTail returns the folder that is left when the end of path fits the pattern.
func cutTail(path, pattern string) (dir string, ok bool) {
	for _, part := range slices.Backward(strings.Split(pattern, "/")) {
		if !fits(part, filepath.Base(path)) {
			return "", false
		}
		path = filepath.Dir(path)
	}
	return path, true
}
