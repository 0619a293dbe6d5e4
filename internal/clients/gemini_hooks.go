package clients

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"guardproof/internal/clients/tree"
)

func geminiHooks() *HookContract {
	return &HookContract{
		ClientID: "gemini", TimeoutUnit: time.Millisecond, defaultTimeout: time.Minute,
		UserFile:     func(sys System) string { return geminiSettings(sys)[0] },
		load:         loadGeminiHooks,
		windowsShell: powerShell,
	}
}

func loadGeminiHooks(s *hookSearch) {
	own := geminiSettings(s.System)
	s.open(Administrator, withComments, filepath.Dir(own[1]), "system-defaults.json")
	s.openPath(User, withComments, own[0])
	if s.open(Project, withComments, s.WorkDir, ".gemini/settings.json") != nil {
		s.out.Caveats = []string{"Gemini CLI reads a project's settings only in a folder that you trust"}
	}
	s.openPath(Administrator, withComments, own[1])
	s.open(Plugin, plainJSON, geminiDir(s.System), "extensions/*/hooks/hooks.json")
	for _, f := range s.files {
		s.readHandlers(f, hookLayout{events: wireEvents("gemini"), needsGroups: true, finish: func(h *Handler, group, n *tree.Node) {
			h.Env, h.Sequential = pairsOf(n.Exact("env")), group.Exact("sequential").IsBool(true)
			if f.owner == Plugin {
				h.Command = strings.NewReplacer("${extensionPath}", filepath.Dir(filepath.Dir(f.path)), "${workspacePath}", s.WorkDir,
					"${/}", s.separator(), "${pathSeparator}", s.separator()).Replace(h.Command)
			}
		}})
	}
	if f, n := s.effective("hooksConfig", "enabled"); n.IsBool(false) {
		s.switchOff(f, n, "hooksConfig.enabled", false)
	}
	for _, f := range s.files { // the lists of all scopes add up
		disabled := f.root.Exact("hooksConfig", "disabled")
		for i := range s.out.Handlers {
			h := &s.out.Handlers[i]
			if f.rejected == nil && h.Off == nil && s.listed(cmp.Or(h.Name, h.Command), f.path, "hooksConfig", "disabled") {
				h.Off = &Obstacle{Position{f.path, disabled.Line}, "the hook is listed in hooksConfig.disabled", "take it off the list"}
			}
		}
	}
}
