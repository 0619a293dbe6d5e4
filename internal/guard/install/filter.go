package install

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/files"
	"guardproof/internal/guard/install/edit"
	"guardproof/internal/tree"
)

const (
	claudeCode  = "claude-code"
	scriptName  = "guardproof-filter-"
	scriptStart = "#!/bin/sh\nexec "
	filterArgs  = " guard filter"
	// replacedMark starts the line that remembers the value which the settings held.
	replacedMark = "# guard uninstall restores "
)

// filterScript is the shell prefix that sends commands through guard filter.
type filterScript struct {
	program  string // quoted
	args     string // quoted, with their line's end
	replaced string // as a Go string literal, or "" if the settings had no prefix
}

func newFilterScript(chain string) filterScript {
	s := filterScript{args: ` -- "$@"` + "\n"}
	if chain != "" {
		s.args = " --chain " + clients.ShellQuote(chain) + s.args
	}
	return s
}

func readFilterScript(path string) (s filterScript, ok bool) {
	text, _ := files.ReadText(path, 1<<20)
	body, ours := strings.CutPrefix(string(text), scriptStart)
	body, s.replaced, _ = strings.Cut(body, replacedMark)
	s.replaced = strings.TrimSpace(s.replaced)
	s.program, s.args, ok = strings.Cut(body, filterArgs)
	return s, ok && ours
}

func (s filterScript) bytes() []byte {
	text := scriptStart + s.program + filterArgs + s.args
	if s.replaced != "" {
		text += replacedMark + s.replaced + "\n"
	}
	return []byte(text)
}

func isOurScript(prefix string) bool { return strings.HasPrefix(filepath.Base(prefix), scriptName) }

func (h *hookPlan) hasFilter() bool {
	return h.merged.Contract.ClientID == claudeCode && h.System.OS != "windows"
}

// scriptPath differs for each settings file, as each may chain another prefix.
func (h *hookPlan) scriptPath() string {
	return filepath.Join(h.DataDir, scriptName+digest([]byte(h.path))[:8])
}

func prefixIn(root *tree.Node) *tree.Node { return root.Exact("env", clients.ShellPrefixVariable) }

// wantedScript keeps what an installed script chains, and never chains one of ours.
func (h *hookPlan) wantedScript() filterScript {
	set, inherited := prefixIn(h.root), h.System.Getenv(clients.ShellPrefixVariable)
	if set != nil && isOurScript(set.Text) {
		if script, ok := readFilterScript(set.Text); ok {
			return script
		}
		set = prefixIn(h.earlierRoot)
	}
	switch {
	case set != nil:
		script := newFilterScript(set.Text)
		script.replaced = strconv.Quote(set.Text)
		return script
	case !isOurScript(inherited):
		return newFilterScript(inherited)
	}
	if script, ok := readFilterScript(inherited); ok {
		return filterScript{args: script.args}
	}
	return newFilterScript("")
}

func (h *hookPlan) addFilter() {
	if !h.hasFilter() || h.err != nil {
		return
	}
	script, path, action := h.wantedScript(), h.scriptPath(), Keep
	if program := programOf(script.program+filterArgs, filterArgs); program == "" || h.Program.isGone(program) {
		script.program = clients.ShellQuote(h.Program.Path)
	}
	var file *fileEdit
	if file, h.err = readForEdit(path); h.err != nil {
		return
	}
	file.after, file.mode = script.bytes(), 0o700
	if info, err := os.Stat(path); err != nil || info.Mode()&0o100 == 0 || !slices.Equal(file.before, file.after) {
		h.script, action = file, Repair
	}
	switch set := prefixIn(h.root); {
	case set == nil:
		h.add([]string{"env"}, clients.ShellPrefixVariable, path)
		action = Add
	case set.Text != path:
		h.change(func(e *edit.Editor) { e.Set(set, path) })
		action = Add
	}
	h.steps = append(h.steps, h.step(KindFilter, action))
}

func (h *hookPlan) removeFilter() {
	set := prefixIn(h.root)
	if set == nil || !isOurScript(set.Text) {
		return
	}
	if replaced, err := strconv.Unquote(h.wantedScript().replaced); err == nil {
		h.change(func(e *edit.Editor) { e.Set(set, replaced) })
	} else {
		h.change(func(e *edit.Editor) { e.Remove(h.root.Exact("env"), set) })
		h.prune(h.earlierRoot, "env")
	}
	h.steps = append(h.steps, h.step(KindFilter, Remove))
	if file, err := readForEdit(h.scriptPath()); err == nil && file.creates == nothing && len(h.otherScriptUsers()) == 0 {
		h.script, file.removes, file.mode = file, theFile, 0o700
	}
}

// otherScriptUsers returns where else the script is the prefix. A session that
// is running has it in its environment, and could start no command without it.
func (h *hookPlan) otherScriptUsers() []clients.Variable {
	inherited := clients.Variable{Value: h.System.Getenv(clients.ShellPrefixVariable)}
	return slices.DeleteFunc(append(slices.Clone(h.merged.Variables), inherited), func(v clients.Variable) bool {
		return v.Path == h.path || v.Value != h.scriptPath()
	})
}
