package clients

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/tree"
)

// MaxServers is the most servers that one file may declare.
const MaxServers = 1000

// entry is a server's name and its part of the file.
type entry struct {
	tree.Member
	scope      string
	replacedOn int // the line of a later entry with the same name
}

// shapeError means that a file has none of the keys that declare servers.
type shapeError struct{ keys []string }

func (e *shapeError) Error() string {
	return "declares no servers: looked for the keys " + strings.Join(e.keys, ", ")
}

// entries lists the servers that this reader sees in a file. With an error it
// still returns those that it could find.
func (r reader) entries(root *tree.Node) ([]entry, error) {
	find := r.entriesByKey
	if r.source.entries != nil {
		find = r.source.entries
	}
	entries, err := find(root)
	if len(entries) > MaxServers {
		return nil, fmt.Errorf("declares more than the limit of %d servers", MaxServers)
	}
	return entries, err
}

func (r reader) entriesByKey(root *tree.Node) ([]entry, error) {
	keys := r.source.keys
	if keys == nil {
		keys = r.client.keys
	}
	var entries []entry
	var tables []*tree.Node
	var problem error
	for _, key := range keys {
		found, err := tablesAt(root, key)
		problem = cmp.Or(problem, err)
		for _, table := range found {
			more, err := entriesOf(table.Value, key, table.Key)
			// "mcp" may hold settings, or the table "mcp.servers", beside servers.
			isTable := func(m tree.Member) bool { return slices.Contains(tables, m.Value) }
			if slices.Contains(r.client.looseKeys, key) || slices.ContainsFunc(table.Value.Members, isTable) {
				entries = append(entries, slices.DeleteFunc(more, func(e entry) bool {
					return isTable(e.Member) || !r.client.entry.launches(e.Member)
				})...)
				continue
			}
			entries, problem = append(entries, more...), cmp.Or(problem, err)
			if table.Key == "" {
				tables = append(tables, table.Value)
			}
		}
	}
	switch {
	case len(tables) > 0 || len(entries) > 0 || problem != nil:
		return entries, problem
	case r.source.bare && slices.ContainsFunc(root.Members, r.client.entry.launches):
		entries, err := entriesOf(root, "", "")
		return slices.DeleteFunc(entries, func(e entry) bool { return e.Key == "$schema" }), err
	default:
		return nil, &shapeError{keys}
	}
}

// tablesAt returns the values at a dotted key. A * in it stands for any
// folder, which becomes the Key of the result.
func tablesAt(root *tree.Node, key string) ([]tree.Member, error) {
	outer, inner, scoped := strings.Cut(key, ".*.")
	n, err := getDotted(root, outer)
	if n == nil {
		return nil, err
	}
	if !scoped {
		return []tree.Member{{Value: n}}, nil
	}
	var tables []tree.Member
	for _, folder := range n.Members {
		table, problem := getDotted(folder.Value, inner)
		if err = cmp.Or(err, problem); table != nil {
			tables = append(tables, tree.Member{Key: folder.Key, Value: table})
		}
	}
	return tables, err
}

// getDotted follows a dotted key through nested maps, or through a key that
// holds the dot itself, as editor settings allow.
func getDotted(n *tree.Node, key string) (*tree.Node, error) {
	whole, err := n.Get(key)
	first, rest, dotted := strings.Cut(key, ".")
	if err != nil || !dotted || n == nil {
		return whole, err
	}
	child, err := n.Get(first)
	if err != nil {
		return nil, err
	}
	nested, err := getDotted(child, rest)
	if whole != nil && nested != nil {
		return nil, fmt.Errorf("key %q is written twice, on lines %d and %d; remove one", key, whole.Line, nested.Line)
	}
	return cmp.Or(whole, nested), err
}

// entriesOf lists a map of servers by name, or a list of them.
func entriesOf(table *tree.Node, key, scope string) ([]entry, error) {
	if table.Scalar() {
		return nil, fmt.Errorf("line %d: %q must hold servers by name", table.Line, key)
	}
	members := slices.Clone(table.Members)
	for i, item := range table.Items {
		members = append(members, listedServers(item, i)...)
	}
	entries := make([]entry, len(members))
	later := map[string]int{}
	for i, m := range slices.Backward(members) {
		entries[i] = entry{Member: m, scope: scope, replacedOn: later[m.Key]}
		later[m.Key] = m.Line
	}
	return entries, nil
}

// listedServers names the servers in one item of a list.
func listedServers(item *tree.Node, index int) []tree.Member {
	if item.Scalar() || item.Is(tree.Null) {
		return nil // refers to a server that is declared elsewhere
	}
	m := tree.Member{Key: fmt.Sprintf("#%d", index+1), Line: item.Line, Start: item.Start, Value: item}
	if name, _ := item.Get("name"); name.Scalar() {
		m.Key = name.Text
	} else if len(item.Members) > 0 && !slices.ContainsFunc(item.Members, func(m tree.Member) bool { return !m.Value.Is(tree.Map) }) {
		return item.Members
	}
	return []tree.Member{m}
}
