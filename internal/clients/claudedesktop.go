package clients

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/tree"
)

func claudeDesktop() *Client {
	return &Client{
		ID: "claude-desktop", Name: "Claude Desktop",
		sources:   claudeDesktopSources,
		fileNames: []string{"claude_desktop_config.json"},
		keys:      []string{"mcpServers"},
		passesOn:  basicVariable,
	}
}

func claudeDesktopSources(s *search) []source {
	dirs := []string{filepath.Join(s.appData(), "Claude")}
	if s.windows() {
		local := s.pathFrom("LOCALAPPDATA", s.inHome("AppData/Local"))
		dirs = append(dirs, filepath.Join(local, "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude"))
	}
	var sources []source
	for _, dir := range dirs {
		sources = append(sources, userFile(dir, "claude_desktop_config.json").amongSettings().startingIn(s.Home))
		for _, manifest := range s.find(dir, "Claude Extensions/*/manifest.json") {
			sources = append(sources, desktopExtension(s, dir, manifest))
		}
	}
	return sources
}

func desktopExtension(s *search, dir, manifest string) source {
	root := filepath.Dir(manifest)
	settings := filepath.Join(dir, "Claude Extensions Settings", filepath.Base(root)+".json")
	src := fileAt(manifest).startingIn(root)
	if s.setting(settings, "isEnabled").IsBool(false) {
		src.off = "its extension is switched off"
	}
	src.place.folders = map[string]string{
		"__dirname": root, "HOME": s.Home, "/": s.separator(), "pathSeparator": s.separator(),
		"DESKTOP": s.inHome("Desktop"), "DOCUMENTS": s.inHome("Documents"), "DOWNLOADS": s.inHome("Downloads"),
	}
	src.place.options = pluginOptions(s.setting(manifest, "user_config"), s.setting(settings, "userConfig"), src.place.folders)
	src.entries = func(root *tree.Node) ([]entry, error) {
		launch, err := root.Get("server", "mcp_config")
		if launch == nil {
			return nil, cmp.Or(err, errors.New(`has no "server.mcp_config"`))
		}
		platform := strings.Replace(s.OS, "windows", "win32", 1)
		name := append(root.Exact("name").Strings(), filepath.Base(src.dir))[0]
		value := overlay(launch, launch.Exact("platform_overrides", platform))
		return []entry{{Key: name, Line: launch.Line, Start: launch.Start, Value: value}}, nil
	}
	return src
}

// overlay returns base with the members of top in place of its own. Maps in
// both are overlaid in turn.
func overlay(base, top *tree.Node) *tree.Node {
	if top == nil {
		return base
	}
	if !base.Is(tree.Map) || !top.Is(tree.Map) {
		return top
	}
	merged := *base
	merged.Members = slices.DeleteFunc(slices.Clone(base.Members), func(m tree.Member) bool { return top.Exact(m.Key) != nil })
	for _, m := range top.Members {
		m.Value = overlay(base.Exact(m.Key), m.Value)
		merged.Members = append(merged.Members, m)
	}
	return &merged
}

// pluginOptions returns the values of the options that a manifest declares:
// those the user entered, or else the defaults. Sensitive ones are in the
// system's keychain, and so are left out.
func pluginOptions(declared, entered *tree.Node, folders map[string]string) map[string][]string {
	if declared == nil {
		return nil
	}
	var pairs []string
	for name, folder := range folders {
		pairs = append(pairs, "${"+name+"}", folder)
	}
	withFolders := strings.NewReplacer(pairs...)
	options := map[string][]string{}
	for _, m := range declared.Members {
		value := cmp.Or(entered.Exact(m.Key), m.Value.Exact("default"))
		if value == nil || m.Value.Exact("sensitive").IsBool(true) {
			continue
		}
		texts := value.Strings()
		for i, text := range texts {
			texts[i] = withFolders.Replace(text)
		}
		options[m.Key] = texts
	}
	return options
}
