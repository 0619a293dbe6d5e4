package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"guardproof/internal/clients"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/guard/install/edit"
	"guardproof/internal/tree"
)

const (
	hookArgs    = " guard hook"
	hookTimeout = 30 * time.Second
)

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int64  `json:"timeout"`
	OnFailure string `json:"onFailure,omitempty"`
}

// hookPlan is the change to the file that holds a user's hooks for one client.
type hookPlan struct {
	Options
	*settings
	wire    *clients.HookWire
	merged  *clients.HookSettings
	path    string
	backups []*backup
	// earlier is the newest backup from before the hook, and earlierRoot what it holds.
	earlier     *backup
	earlierRoot *tree.Node
	steps       []Step
	script      *fileEdit
}

// planHooks adds the steps for each chosen client that the guard can be a hook of.
func (p *Plan) planHooks() {
	for _, contract := range clients.Contracts() {
		wire, ok := clients.Wire(contract.ClientID)
		path := contract.UserFile(p.options.System)
		_, err := os.Stat(filepath.Dir(path))
		if !ok || !p.wantsClient([]string{contract.ClientID}) || err != nil && len(p.options.Clients) == 0 {
			continue
		}
		h := &hookPlan{Options: p.options, wire: wire, merged: contract.Settings(p.options.System), path: path}
		edits, err := h.plan()
		if err != nil {
			h.steps = []Step{h.step(KindHook, LeaveAlone)}
			h.steps[0].leaveAlone(err)
		} else {
			p.notes = append(p.notes, h.notes()...)
		}
		p.steps, p.edits = append(p.steps, h.steps...), append(p.edits, edits...)
	}
}

func (h *hookPlan) step(kind Kind, action Action) Step {
	id := h.merged.Contract.ClientID
	return Step{Kind: kind, Name: id + " " + string(kind), Path: h.path, Clients: []string{id}, Action: action}
}

// plan returns the edits in an order that never leaves a prefix without its script.
func (h *hookPlan) plan() ([]*fileEdit, error) {
	for _, rejected := range h.merged.Rejected {
		if rejected.Path == h.path && !h.Uninstall {
			return nil, fmt.Errorf("%s: %s; %s", filepath.Base(rejected.String()), rejected.Cause, rejected.Fix)
		}
	}
	file, err := readForEdit(h.path)
	if err != nil {
		return nil, err
	}
	text := decode(file.before)
	h.settings = parseSettings(text)
	before := version{text, clients.Reading{Root: h.root}}
	h.readEarlier()
	switch {
	case h.Uninstall && !bytes.Contains(text, []byte(bareName)):
		return nil, nil
	case h.err != nil:
	case h.Uninstall:
		h.removeHandlers()
		h.removeFilter()
	default:
		h.addHandlers()
		h.addFilter()
	}
	if h.err != nil {
		return nil, h.err
	}
	if bytes.Equal(h.text, text) {
		return inOrder(h.script), nil
	}
	if err := unwritable(h.path, file.before); err != nil {
		return nil, err
	}
	file.after = encodingOf(file.before).encode(h.text)
	if h.Uninstall {
		h.restore(file)
	}
	file.from, file.to = &before, &version{h.text, clients.Reading{Root: h.root}}
	if h.Uninstall {
		return inOrder(file, h.script), nil
	}
	return inOrder(h.script, file), nil
}

// inOrder makes each edit depend on the one before.
func inOrder(edits ...*fileEdit) []*fileEdit {
	edits = slices.DeleteFunc(edits, func(e *fileEdit) bool { return e == nil })
	for i := 1; i < len(edits); i++ {
		edits[i].needs = edits[i-1]
	}
	return edits
}

func (h *hookPlan) readEarlier() {
	h.backups = readBackups(h.DataDir, h.path)
	for _, b := range h.backups {
		if text := decode(b.content()); !bytes.Contains(text, []byte(hookArgs)) && !bytes.Contains(text, []byte(scriptName)) {
			h.earlier, h.earlierRoot = b, parseSettings(text).root
			return
		}
	}
}

// restore prefers the bytes of a backup that means the same as the edited
// text, or no file at all, if that is what there was.
func (h *hookPlan) restore(file *fileEdit) {
	for raw := range lineage(h.backups, file.before) {
		if old := parseSettings(decode(raw)); old.err == nil && (sameBut(nil, old.root, h.root) || isEmpty(old.root) && isEmpty(h.root)) {
			h.settings, file.after = old, raw
			break
		}
	}
	if h.earlier != nil && h.earlier.lacked != nothing && isEmpty(h.root) && !bytes.Contains(h.text, []byte("/")) {
		h.settings, file.removes = parseSettings(nil), h.earlier.lacked
	}
}

func (h *hookPlan) addHandlers() {
	contract, action := h.merged.Contract, Keep
	program := contract.QuoteProgram(h.System, h.Program.Path)
	for {
		_, _, handler := h.findHandler(func(command string) bool { return h.Program.isGone(programOf(command, hookArgs)) })
		if handler == nil || h.err != nil {
			break
		}
		command := handler.Exact("command")
		h.change(func(e *edit.Editor) { e.Set(command, program+command.Text[strings.Index(command.Text, hookArgs):]) })
		action = Repair
	}
	for _, stage := range []clients.HookStage{clients.BeforeCall, clients.AfterCall, clients.BeforePrompt} {
		event := h.wire.Events[stage]
		if slices.ContainsFunc(h.merged.Handlers, func(old clients.Handler) bool {
			return old.Path == h.path && old.Event == event && isOurHook(old.Command) && old.MatchesAll() && !old.Async && old.Type == "command"
		}) {
			continue
		}
		handler := hookHandler{Type: "command", Command: program + hookArgs + " --client " + contract.ClientID, Timeout: int64(hookTimeout / contract.TimeoutUnit)}
		if stage == clients.BeforeCall && contract.ClientID == claudeCode {
			handler.OnFailure = "block"
		}
		group := hookGroup{Hooks: []hookHandler{handler}}
		if stage != clients.BeforePrompt {
			group.Matcher = "*"
		}
		h.add([]string{"hooks", event}, "", group)
		action = Add
	}
	h.steps = append(h.steps, h.step(KindHook, action))
}

func (h *hookPlan) removeHandlers() {
	for removed := false; h.err == nil; removed = true {
		event, group, handler := h.findHandler(func(string) bool { return true })
		if handler == nil {
			if removed {
				h.steps = append(h.steps, h.step(KindHook, Remove))
			}
			return
		}
		h.change(func(e *edit.Editor) {
			if list := group.Exact("hooks"); len(list.Items) > 1 {
				e.Remove(list, handler)
			} else {
				e.Remove(event.Value, group)
			}
		})
		h.prune(h.earlierRoot, "hooks", event.Key)
	}
}

// findHandler returns the first handler of ours whose command is wanted.
func (h *hookPlan) findHandler(wanted func(command string) bool) (event tree.Member, group, handler *tree.Node) {
	none := &tree.Node{}
	for _, event := range cmp.Or(h.root.Exact("hooks"), none).Members {
		for _, group := range event.Value.Items {
			for _, handler := range cmp.Or(group.Exact("hooks"), none).Items {
				if command := cmp.Or(handler.Exact("command"), none).Text; isOurHook(command) && wanted(command) {
					return event, group, handler
				}
			}
		}
	}
	return tree.Member{}, nil, nil
}

func isOurHook(command string) bool {
	program := strings.ToLower(programOf(command, hookArgs))
	return strings.TrimSuffix(program[strings.LastIndexAny(program, `/\`)+1:], ".exe") == bareName
}

// programOf returns the one word that stands before args in a command, unquoted, or "".
func programOf(command, args string) string {
	word, rest, found := strings.Cut(strings.TrimPrefix(command, "& "), args)
	switch {
	case !found || len(word) < 2 || rest != "" && rest[0] != ' ':
		return ""
	case word[0] == word[len(word)-1] && (word[0] == '\'' || word[0] == '"'):
		return strings.NewReplacer(`'\''`, "'", "''", "'").Replace(word[1 : len(word)-1])
	case strings.Contains(word, " "):
		return ""
	}
	return word
}

// notes names what could keep the hook from working once it is in place.
func (h *hookPlan) notes() (notes []Note) {
	note := func(at clients.Position, disables bool, text string) {
		n := Note{Client: h.merged.Contract.ClientID, Path: at.Path, Line: at.Line, Text: secrets.Redact(text), Disables: disables}
		if !slices.Contains(notes, n) {
			notes = append(notes, n)
		}
	}
	if h.Uninstall {
		if users := h.otherScriptUsers(); len(h.steps) > 0 && len(users) > 0 {
			note(users[0].Position, false, "the filter's script is kept, as "+clients.ShellPrefixVariable+" still names it in "+
				cmp.Or(users[0].Path, "this environment")+"; delete "+users[0].Value+" once nothing does")
		}
		return notes
	}
	for _, off := range h.merged.Switches {
		note(off.Position, true, off.Cause+"; "+off.Fix)
	}
	for _, caveat := range h.merged.Caveats {
		note(clients.Position{Path: h.path}, false, caveat)
	}
	for _, other := range h.merged.Handlers {
		switch ours := isOurHook(other.Command); {
		case ours && other.Off != nil && other.Path == h.path:
			note(other.Off.Position, true, other.Off.Cause+"; "+other.Off.Fix)
		case !ours && other.Off == nil && !other.Async && other.Event == h.wire.Events[clients.AfterCall]:
			note(other.Position, false, "another hook gets each result unredacted, and undoes a redaction if it rewrites one: "+cmp.Or(other.Command, other.Type))
		}
	}
	if prefix := h.merged.Variable(clients.ShellPrefixVariable); h.hasFilter() && prefix.Owner != clients.User && !isOurScript(prefix.Value) {
		note(prefix.Position, true, clients.ShellPrefixVariable+" is overridden here, so the output of failing and background commands is not filtered; remove it")
	}
	return notes
}

// readForEdit starts the edit of a file that need not exist.
func readForEdit(path string) (*fileEdit, error) {
	file := &fileEdit{path: path, mode: 0o600}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Lstat(path); err == nil {
			return nil, errors.New("is a link to a missing file")
		}
		file.creates = theFile
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			file.creates = theFolder
		}
		return file, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > tree.MaxJSONBytes:
		return nil, errors.New("is not a regular file of a readable size")
	}
	file.before, err = os.ReadFile(path)
	return file, err
}
