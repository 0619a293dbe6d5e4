package install

import (
	"maps"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/guard/install/edit"
	"guardproof/internal/mcp"
	"guardproof/internal/tree"
)

// rewrite makes an entry declare a launch, unless the entry is not spelt as expected.
func rewrite(editor *edit.Editor, entry clients.Entry, s clients.Spelling, launch mcp.Endpoint) {
	replaced := memberIndex(s.Launch, s.Command)
	if entry.Declared.Transport != mcp.Stdio {
		replaced = memberIndex(s.Launch, s.URL)
	}
	if replaced < 0 {
		return
	}
	editor.KeepQuotes(entry.Node)
	if entry.Declared.Transport == launch.Transport {
		setCommand(editor, s, launch)
		return
	}
	var fields []edit.Field
	if s.TypeNode != nil {
		editor.Set(s.TypeNode, s.Type)
	} else if s.Type != "" {
		fields = append(fields, edit.Field{Key: "type", Value: s.Type})
	}
	if launch.Transport == mcp.Stdio {
		fields = append(fields, commandFields(s, launch)...)
	} else {
		fields = append(fields, edit.Field{Key: s.URL, Value: launch.URL})
	}
	changes := map[int][]edit.Field{}
	for _, i := range launchMembers(s) {
		changes[i] = nil
	}
	changes[replaced] = slices.Concat(fields, pairs(s.Headers, launch.Headers), pairs(s.Env, launch.Env))
	editor.Replace(s.Launch, changes)
}

// setCommand changes a local entry's command and arguments, and nothing else.
func setCommand(editor *edit.Editor, s clients.Spelling, launch mcp.Endpoint) {
	command, args := memberIndex(s.Launch, s.Command), memberIndex(s.Launch, "args")
	if s.CommandIsList {
		words := append([]string{launch.Command}, launch.Args...)
		if args >= 0 { // these follow the list, and stay
			words = words[:max(len(words)-len(s.Launch.Members[args].Value.Items), 1)]
		}
		editor.SetList(s.Launch, command, words)
		return
	}
	editor.Set(s.Launch.Members[command].Value, launch.Command)
	switch {
	case args < 0:
		editor.AddAfter(s.Launch, command, edit.Field{Key: "args", Value: launch.Args})
	case len(launch.Args) == 0 && !s.HasArgs:
		editor.Replace(s.Launch, map[int][]edit.Field{args: nil})
	default:
		editor.SetList(s.Launch, args, launch.Args)
	}
}

func commandFields(s clients.Spelling, launch mcp.Endpoint) []edit.Field {
	if s.CommandIsList {
		return []edit.Field{{Key: s.Command, Value: append([]string{launch.Command}, launch.Args...)}}
	}
	return []edit.Field{{Key: s.Command, Value: launch.Command}, {Key: "args", Value: launch.Args}}
}

// pairs returns the field that holds values under a dotted key, unless there are none.
func pairs(key string, values map[string]string) (fields []edit.Field) {
	if len(values) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fields = append(fields, edit.Field{Key: name, Value: values[name]})
	}
	for _, part := range slices.Backward(strings.Split(key, ".")) {
		fields = []edit.Field{{Key: part, Value: fields}}
	}
	return fields
}

// launchMembers returns the index of each member that spells a launch, local or remote.
func launchMembers(s clients.Spelling) (indexes []int) {
	headers, _, _ := strings.Cut(s.Headers, ".")
	for _, key := range []string{s.Command, "args", s.Env, s.URL, headers} {
		if i := memberIndex(s.Launch, key); i >= 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func memberIndex(n *tree.Node, key string) int {
	return slices.IndexFunc(n.Members, func(m tree.Member) bool { return strings.EqualFold(m.Key, key) })
}
