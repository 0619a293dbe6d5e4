package clients

import (
	"fmt"
	"path/filepath"
	"strings"

	"guardproof/internal/tree"
)

// pluginSources lists the files of a plugin in Claude Code's layout, which
// other clients have adopted: a manifest whose "mcpServers" holds servers or
// the paths of files that do, and a file of servers beside it.
func pluginSources(s *search, root, manifest string, like source) []source {
	at := func(path string) source {
		src := like
		src.dir, src.pattern, src.keys = filepath.Dir(path), filepath.Base(path), []string{"mcpServers"}
		return src
	}
	inline := at(filepath.Join(root, manifest))
	declared := s.setting(filepath.Join(root, manifest), "mcpServers")
	var named []source
	var problem error
	for _, path := range declared.Strings() {
		for name, folder := range like.place.folders {
			path = strings.ReplaceAll(path, "${"+name+"}", folder)
		}
		if path = s.absolute(root, path); exists(path) && strings.EqualFold(filepath.Ext(path), ".json") {
			named = append(named, at(path).orBare())
		} else if like.off == "" {
			problem = fmt.Errorf(`line %d: "mcpServers" names a bundle, a URL or a missing file, which was not read`, declared.Line)
		}
	}
	inline.entries = func(root *tree.Node) ([]entry, error) {
		table, err := root.Get("mcpServers")
		if err != nil {
			return nil, err
		}
		if table == nil || table.Scalar() {
			return nil, problem
		}
		entries, _ := entriesOf(table, "mcpServers", "")
		return entries, problem
	}
	var sources []source
	for _, src := range append(named, inline, at(filepath.Join(root, ".mcp.json")).orBare()) {
		if exists(filepath.Join(src.dir, src.pattern)) { // keeps the list of places searched short
			sources = append(sources, src)
		}
	}
	return sources
}

// pluginID names the plugin that is cached at MARKETPLACE/PLUGIN/VERSION.
func pluginID(root string) string {
	plugin := filepath.Dir(root)
	return filepath.Base(plugin) + "@" + filepath.Base(filepath.Dir(plugin))
}
