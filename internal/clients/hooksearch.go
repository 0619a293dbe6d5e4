package clients

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"guardproof/internal/tree"
)

// hookSearch gathers one client's hook settings.
type hookSearch struct {
	*search
	out   *HookSettings
	files []*hookFile // in rising order of precedence
}

// hookFile is a settings file that exists.
type hookFile struct {
	path     string
	owner    Owner
	root     *tree.Node // nil if it cannot be parsed
	rejected *Obstacle
	off      *Obstacle // for the plugin that it belongs to
	env      []string  // for its handlers
}

// jsonDialect is what a client's parser takes beyond plain JSON.
type jsonDialect uint8

const (
	plainJSON jsonDialect = iota
	withComments
)

// open parses the files that fit a pattern, each once whatever its names.
func (s *hookSearch) open(owner Owner, dialect jsonDialect, dir, pattern string) (opened []*hookFile) {
	for _, path := range s.find(dir, pattern) {
		if slices.ContainsFunc(s.files, func(f *hookFile) bool { return realPath(f.path) == realPath(path) }) {
			continue
		}
		f := &hookFile{path: path, owner: owner}
		s.files, opened = append(s.files, f), append(opened, f)
		var err error
		f.root, err = s.parse(path)
		switch syntax, isSyntax := errors.AsType[*tree.SyntaxError](err); {
		case isSyntax:
			s.reject(f, syntax.Line, syntax.Cause, "correct the syntax")
		case err != nil:
			s.reject(f, 0, err.Error(), "make it a readable file")
		case !f.root.Is(tree.Map) && !f.root.Is(tree.Null):
			s.reject(f, f.root.Line, "it is not an object", "put the settings inside { }")
		case filepath.Ext(path) == ".json":
			s.checkDialect(f, dialect)
		}
	}
	return opened
}

func (s *hookSearch) openPath(owner Owner, dialect jsonDialect, path string) []*hookFile {
	return s.open(owner, dialect, filepath.Dir(path), filepath.Base(path))
}

func (s *hookSearch) checkDialect(f *hookFile, dialect jsonDialect) {
	text, _ := readText(f.path, tree.MaxJSONBytes) // it has just been parsed
	comment, comma := tree.Leniencies(text)
	if comma > 0 {
		s.reject(f, comma, "it has a trailing comma", "remove the comma")
	}
	if comment > 0 && dialect == plainJSON {
		s.reject(f, comment, "it has a comment", "remove the comment")
	}
}

// reject records the first reason for which the client drops a whole file.
func (s *hookSearch) reject(f *hookFile, line int, cause, fix string) {
	if f.rejected == nil {
		f.rejected = &Obstacle{Position{f.path, line}, "the client rejects this file: " + cause, fix}
		s.out.Rejected = append(s.out.Rejected, *f.rejected)
	}
}

func (s *hookSearch) skip(f *hookFile, line int, cause, fix string) *Obstacle {
	skipped := Obstacle{Position{f.path, line}, cause, fix}
	s.out.Skipped = append(s.out.Skipped, skipped)
	return &skipped
}

// checkKinds rejects a file in which one of the dotted keys holds another kind of value.
func (s *hookSearch) checkKinds(f *hookFile, kind tree.Kind, keys string) {
	name := map[tree.Kind]string{tree.String: "a string", tree.Number: "a number", tree.Bool: "true or false", tree.List: "a list", tree.Map: "an object"}[kind]
	for key := range strings.FieldsSeq(keys) {
		if n := f.root.Exact(strings.Split(key, ".")...); n != nil && n.Kind != kind {
			s.reject(f, n.Line, fmt.Sprintf("%q is not %s", key, name), "make it "+name+", or remove it")
		}
	}
}

// effective returns a setting from the last accepted file that has it.
func (s *hookSearch) effective(keys ...string) (*hookFile, *tree.Node) {
	for _, f := range slices.Backward(s.files) {
		if n := f.root.Exact(keys...); n != nil && f.rejected == nil && f.owner != Plugin {
			return f, n
		}
	}
	return nil, nil
}

// switchOff applies a switch to every handler, or to all but an administrator's.
func (s *hookSearch) switchOff(f *hookFile, n *tree.Node, key string, sparesManaged bool) {
	s.applySwitch(Obstacle{Position{f.path, n.Line}, fmt.Sprintf("hooks are switched off, as %s is %s", key, n.Text), "remove " + key}, sparesManaged)
}

func (s *hookSearch) applySwitch(off Obstacle, sparesManaged bool) {
	s.out.Switches = append(s.out.Switches, off)
	for i := range s.out.Handlers {
		if h := &s.out.Handlers[i]; h.Off == nil && (h.Owner != Administrator || !sparesManaged) {
			h.Off = &off
		}
	}
}

// hookLayout is how a client lists the handlers under "hooks".
type hookLayout struct {
	// events are those that a guard uses, in the one spelling that works.
	events []string
	// needsGroups refuses a handler that stands outside {"matcher", "hooks"}.
	needsGroups, rejectsUngrouped bool
	// finish reads the keys that are the client's own.
	finish func(h *Handler, group, handler *tree.Node)
}

func (s *hookSearch) readHandlers(f *hookFile, layout hookLayout) {
	first, events := len(s.out.Handlers), f.root.Exact("hooks")
	if events == nil {
		return
	}
	for _, event := range events.Members {
		if events.Exact(event.Key) != event.Value {
			s.skip(f, event.Line, fmt.Sprintf("%q is written again further down, which replaces this", event.Key), "join the two lists")
			continue
		}
		var misspelt *Obstacle
		meant := slices.IndexFunc(layout.events, func(name string) bool { return strings.EqualFold(name, event.Key) })
		switch {
		case meant < 0:
		case !slices.Contains(layout.events, event.Key):
			misspelt = s.skip(f, event.Line, fmt.Sprintf("the client knows no event %q", event.Key), fmt.Sprintf("spell it %q", layout.events[meant]))
		case !event.Value.Is(tree.List):
			s.skip(f, event.Line, fmt.Sprintf("%q is not a list", event.Key), "put its value inside [ ]")
		}
		for _, group := range event.Value.Items {
			s.readGroup(f, layout, event.Key, group, misspelt)
		}
	}
	for i := first; i < len(s.out.Handlers); i++ {
		s.out.Handlers[i].Off = cmp.Or(f.rejected, f.off, s.out.Handlers[i].Off)
	}
}

func (s *hookSearch) readGroup(f *hookFile, layout hookLayout, event string, group *tree.Node, off *Obstacle) {
	if group.Scalar() { // a list of names, such as an older place for disabled hooks
		return
	}
	handlers := []*tree.Node{group}
	const ungrouped, wrap = `a handler stands outside a group`, `write it as {"matcher": "*", "hooks": [HANDLER]}`
	switch list := group.Exact("hooks"); {
	case list.Is(tree.List):
		handlers = list.Items
	case layout.rejectsUngrouped && off == nil:
		s.reject(f, group.Line, ungrouped, wrap)
	case layout.needsGroups && off == nil:
		off = s.skip(f, group.Line, ungrouped, wrap)
	}
	for _, n := range handlers {
		h := Handler{
			Position: Position{f.path, n.Line}, Owner: f.owner, Event: event, Off: off, Env: slices.Clone(f.env),
			Matcher: textOf(group, "matcher"), MatcherLine: cmp.Or(group.Exact("matcher"), group).Line,
			Type: textOf(n, "type"), Name: textOf(n, "name"), Command: textOf(n, "command"),
			Timeout: cmp.Or(durationOf(n, "timeout", s.out.Contract.TimeoutUnit), s.out.Contract.defaultTimeout),
		}
		layout.finish(&h, group, n)
		if h.Off == nil && (h.Type == "" || h.Type == "command" && h.Command == "") {
			h.Off = s.skip(f, n.Line, `a handler lacks its "type" or its command`, `give it "type": "command" and a "command"`)
		}
		s.out.Handlers = append(s.out.Handlers, h)
	}
}

func textOf(n *tree.Node, key string) string {
	if value := n.Exact(key); value.Is(tree.String) {
		return value.Text
	}
	return ""
}

func durationOf(n *tree.Node, key string, unit time.Duration) time.Duration {
	if !n.Exact(key).Is(tree.Number) {
		return 0
	}
	count, _ := strconv.ParseFloat(n.Exact(key).Text, 64)
	return time.Duration(min(max(count*float64(unit), 0), float64(24*time.Hour)))
}

// pairsOf returns a map of scalars as KEY=VALUE.
func pairsOf(n *tree.Node) (pairs []string) {
	if n != nil {
		for _, m := range n.Members {
			pairs = append(pairs, m.Key+"="+m.Value.Text)
		}
	}
	return pairs
}

// wireEvents returns the events of a client that has a HookWire.
func wireEvents(clientID string) []string {
	wire, _ := Wire(clientID)
	return []string{wire.Events[BeforeCall], wire.Events[AfterCall], wire.Events[BeforePrompt]}
}
