package clients

import (
	"path/filepath"
	"time"

	"guardproof/internal/tree"
)

// ShellPrefixVariable names a program through which Claude Code starts every
// shell command, hook and local server.
const ShellPrefixVariable = "CLAUDE_CODE_SHELL_PREFIX"

func claudeCodeHooks() *HookContract {
	return &HookContract{
		ClientID: "claude-code", projectSigns: ".claude .mcp.json", TimeoutUnit: time.Second, defaultTimeout: 10 * time.Minute,
		UserFile: claudeUserSettings,
		Observed: "2.1.358", FailClosed: `"onFailure": "block"`,
		Tools: claudeTools(),
		SideDoors: []SideDoor{
			{Name: "! commands"}, {Name: "@file mentions", Stage: BeforePrompt}, {Name: "instruction files", Stage: BeforePrompt},
			{Name: "failing commands", Filtered: true}, {Name: "Monitor events", Stage: BeforePrompt, Filtered: true},
			{Name: "a local MCP server's errors", Filtered: true},
		},
		load: loadClaudeHooks, address: addressClaude, match: matchClaude, read: readClaude,
		mcpName:      wireName("claude-code", "-"),
		denyShape:    claudeDenyShape,
		replaceShape: `{"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": RESPONSE}}`,
		unixShell:    plainShell("/bin/sh"), projectVariables: []string{"CLAUDE_PROJECT_DIR"}, prefixVariable: ShellPrefixVariable,
	}
}

func claudeUserSettings(sys System) string { return filepath.Join(claudeDir(sys), "settings.json") }

func loadClaudeHooks(s *hookSearch) {
	s.openPath(User, plainJSON, claudeUserSettings(s.System))
	for _, path := range claudeProjectSettings(s.WorkDir) {
		s.openPath(Project, plainJSON, path)
	}
	s.open(Administrator, plainJSON, claudeManagedDir(s.System), "managed-settings.json")
	s.open(Administrator, plainJSON, claudeManagedDir(s.System), "managed-settings.d/*.json")
	layout := hookLayout{events: wireEvents("claude-code"), rejectsUngrouped: true, finish: func(h *Handler, _, n *tree.Node) {
		h.If, h.FailClosed = textOf(n, "if"), textOf(n, "onFailure") == "block"
		h.Async = n.Exact("async").IsBool(true) || n.Exact("asyncRewake").IsBool(true)
		if args := n.Exact("args"); args.Is(tree.List) {
			h.Args = append([]string{}, args.Strings()...)
		}
	}}
	for _, f := range s.files {
		checkClaudeSettings(s, f)
		s.readHandlers(f, layout)
		if env := f.root.Exact("env"); env != nil && f.rejected == nil {
			for _, m := range env.Members {
				s.out.Variables = append(s.out.Variables, Variable{Position{f.path, m.Line}, f.owner, m.Key, m.Value.Text})
			}
		}
	}
	for _, root := range s.find(claudeDir(s.System), "plugins/cache/*/*/*") {
		for _, f := range openClaudePlugin(s, root) {
			s.readHandlers(f, layout)
		}
	}
	if f, n := s.effective("disableAllHooks"); n.IsBool(true) {
		s.switchOff(f, n, "disableAllHooks", f.owner != Administrator)
	}
	if f, n := s.effective("allowManagedHooksOnly"); n.IsBool(true) && f.owner == Administrator {
		s.switchOff(f, n, "allowManagedHooksOnly", true)
	}
	if bare := s.out.Variable("CLAUDE_CODE_SIMPLE"); bare.Value == "1" || bare.Value == "true" {
		s.applySwitch(Obstacle{bare.Position, "hooks are switched off by CLAUDE_CODE_SIMPLE, as by --bare", "unset it"}, false)
	}
}

// checkClaudeSettings knows the common keys. Any other of the wrong type loses the file too.
func checkClaudeSettings(s *hookSearch, f *hookFile) {
	s.checkKinds(f, tree.Map, "hooks env permissions sandbox statusLine enabledPlugins extraKnownMarketplaces pluginConfigs")
	s.checkKinds(f, tree.List, `permissions.allow permissions.deny permissions.ask permissions.additionalDirectories
		enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements availableModels`)
	s.checkKinds(f, tree.String, "model apiKeyHelper outputStyle language awsAuthRefresh awsCredentialExport otelHeadersHelper permissions.defaultMode")
	s.checkKinds(f, tree.Bool, `disableAllHooks allowManagedHooksOnly includeCoAuthoredBy enableAllProjectMcpServers
		alwaysThinkingEnabled respectGitignore spinnerTipsEnabled sandbox.enabled`)
	s.checkKinds(f, tree.Number, "cleanupPeriodDays")
}

func openClaudePlugin(s *hookSearch, root string) []*hookFile {
	if exists(filepath.Join(root, ".orphaned_at")) {
		return nil
	}
	const manifest = ".claude-plugin/plugin.json"
	files := s.open(Plugin, plainJSON, root, "hooks/hooks.json")
	declared := s.setting(filepath.Join(root, manifest), "hooks")
	if declared.Is(tree.Map) {
		files = append(files, s.open(Plugin, plainJSON, root, manifest)...)
	}
	for _, path := range declared.Strings() {
		files = append(files, s.openPath(Plugin, plainJSON, s.absolute(root, path))...)
	}
	where, enabled := s.effective("enabledPlugins", pluginID(root))
	for _, f := range files {
		f.env = []string{"CLAUDE_PLUGIN_ROOT=" + root}
		if enabled.IsBool(false) {
			f.off = &Obstacle{Position{where.path, enabled.Line}, "its plugin is switched off in enabledPlugins", "set it to true"}
		}
	}
	return files
}
