package install

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/guard/install/edit"
	"guardproof/internal/tree"
)

// settings is a JSON file that is changed one value at a time. After an error,
// further changes do nothing.
type settings struct {
	text []byte
	root *tree.Node
	err  error
}

func parseSettings(text []byte) *settings {
	s := &settings{text: text}
	s.root, s.err = tree.ParseJSON(text)
	return s
}

func (s *settings) change(apply func(*edit.Editor)) {
	if s.err != nil {
		return
	}
	editor := edit.New(s.text, edit.JSON)
	apply(editor)
	text, err := editor.Text()
	if next := parseSettings(text); err != nil || next.err != nil {
		s.err = errors.New("is written in a way that cannot be edited safely; edit it by hand")
	} else {
		*s = *next
	}
}

// add appends a value to the list at path, or under key to the map there,
// making what is missing on the way.
func (s *settings) add(path []string, key string, value any) {
	if s.root.Is(tree.Null) && s.root.End == 0 {
		*s = *parseSettings(slices.Concat([]byte("{}\n"), s.text))
	}
	parent, kind := s.root.Exact(path...), tree.Map
	var holder any = map[string]any{key: value}
	if key == "" {
		kind, holder = tree.List, []any{value}
	}
	switch {
	case s.err != nil:
	case parent == nil:
		s.add(path[:len(path)-1], path[len(path)-1], holder)
	case parent.Kind != kind:
		s.err = fmt.Errorf("line %d: %s holds the wrong type of value", parent.Line, cmp.Or(strings.Join(path, "."), "the file"))
	default:
		var raw []byte
		raw, s.err = json.Marshal(value)
		s.change(func(e *edit.Editor) { e.Append(parent, key, raw) })
	}
}

// prune removes the value at path, and then the one around it, for as long as
// they are empty and were not in the earlier version.
func (s *settings) prune(earlier *tree.Node, path ...string) {
	for ; len(path) > 0 && earlier.Exact(path...) == nil; path = path[:len(path)-1] {
		if n := s.root.Exact(path...); n != nil && isEmpty(n) {
			s.change(func(e *edit.Editor) { e.Remove(s.root.Exact(path[:len(path)-1]...), n) })
		}
	}
}
