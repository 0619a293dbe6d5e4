package clients

import (
	"path/filepath"
	"slices"
	"time"

	"guardproof/internal/clients/tree"
)

func codexHooks() *HookContract {
	return &HookContract{
		ClientID: "codex", TimeoutUnit: time.Second, defaultTimeout: 10 * time.Minute,
		UserFile:     func(sys System) string { return filepath.Join(codexDir(sys), "hooks.json") },
		load:         loadCodexHooks,
		windowsShell: commandPrompt,
	}
}

func loadCodexHooks(s *hookSearch) {
	layer := func(owner Owner, dir string) {
		s.open(owner, plainJSON, dir, "hooks.json")
		s.open(owner, plainJSON, dir, "config.toml")
	}
	layer(Administrator, codexManagedDir(s.System))
	layer(User, codexDir(s.System))
	for _, dir := range slices.Backward(s.repository()) {
		layer(Project, filepath.Join(dir, ".codex"))
	}
	s.open(Administrator, plainJSON, codexManagedDir(s.System), "managed_config.toml")
	s.open(Administrator, plainJSON, codexManagedDir(s.System), "requirements.toml")
	for _, f := range s.files {
		s.checkKinds(f, tree.Map, "hooks")
		s.readHandlers(f, hookLayout{events: wireEvents("codex"), needsGroups: true, finish: func(h *Handler, _, n *tree.Node) {
			h.Async = n.Exact("async").IsBool(true)
		}})
	}
	if f, n := s.effective("features", "hooks"); n.IsBool(false) {
		s.switchOff(f, n, "features.hooks", false)
	}
	s.out.Caveats = []string{"Codex skips a new or changed hook until you trust it; start Codex and review its hooks"}
}
