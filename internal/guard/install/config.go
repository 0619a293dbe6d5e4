package install

import (
	"errors"
	"maps"
	"slices"

	"guardproof/internal/clients"
	"guardproof/internal/guard/install/edit"
	"guardproof/internal/guard/wrap"
	"guardproof/internal/mcp"
	"guardproof/internal/tree"
)

// version is one text of a config, and what its clients make of it.
type version struct {
	text []byte
	clients.Reading
}

// config is a client's file as it is now.
type config struct {
	version
	file       *clients.File
	raw        []byte
	encoding   encoding
	unwritable error
	backups    []*backup
}

// launches holds what entries should declare, by their index.
type launches map[int]mcp.Endpoint

// openConfig reads a file, as the edit that is already planned for it would leave it.
func openConfig(file *clients.File, planned *fileEdit) (*config, error) {
	raw, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	c := &config{file: file, raw: raw, encoding: encodingOf(raw)}
	c.text = decode(raw)
	if planned != nil {
		c.text = planned.to.text
	}
	if c.Reading, err = file.Read(c.text); err != nil {
		return nil, err
	}
	switch file.Owner {
	case clients.Plugin:
		c.unwritable = errors.New("belongs to a plugin, whose files its client replaces")
	case clients.Administrator:
		c.unwritable = errors.New("is managed by an administrator")
	default:
		c.unwritable = unwritable(file.Path, raw)
	}
	return c, nil
}

// rewritten returns the config edited to declare what is wanted, or nil if that fails.
func (c *config) rewritten(wanted launches) *version {
	editor := edit.New(c.text, edit.SyntaxOf(c.file.Path))
	for i, launch := range wanted {
		entry := c.Entries[i]
		rewrite(editor, entry, c.spelling(entry, launch), launch)
	}
	text, err := editor.Text()
	if err != nil {
		return nil
	}
	return c.checked(text, wanted)
}

// restored returns the backup that the file was made from, if nobody has
// edited it since and that backup declares what is wanted.
func (c *config) restored(wanted launches) *version {
	for raw := range lineage(c.backups, c.raw) {
		if earlier := c.checked(decode(raw), wanted); earlier != nil {
			return earlier
		}
	}
	return nil
}

// spelling says how to write a launch in an entry. A client has several ways
// to write one, so a server that is in a backup is written as it was there.
func (c *config) spelling(entry clients.Entry, launch mcp.Endpoint) clients.Spelling {
	spelling := entry.Spelling(launch.Transport)
	for _, b := range c.backups {
		for _, old := range b.entries(c.file) {
			if old.Name != entry.Name || old.Scope != entry.Scope || old.Err != nil ||
				old.Declared.Transport != launch.Transport || wrap.IsProxy(old.Declared) {
				continue
			}
			was := old.Spelling(launch.Transport)
			spelling.URL, spelling.Headers, spelling.HasArgs = was.URL, was.Headers, was.HasArgs
			if (was.TypeNode == nil) == (spelling.TypeNode == nil) {
				spelling.Type = was.Type
			}
			return spelling
		}
	}
	return spelling
}

// checked reads text as the file's clients would, and returns nil unless it
// declares what is wanted and all else in it means what it does now.
func (c *config) checked(text []byte, wanted launches) *version {
	reading, err := c.file.Read(text)
	if err != nil || len(reading.Entries) != len(c.Entries) {
		return nil
	}
	launchParts := map[tree.Member]bool{}
	for i, now := range c.Entries {
		next := reading.Entries[i]
		want, changes := wanted[i]
		if !changes {
			want = now.Declared
		}
		if next.Name != now.Name || (next.Err == nil) != (now.Err == nil) || !sameLaunch(next.Declared, want) {
			return nil
		}
		if now.Err == nil {
			markLaunch(launchParts, now)
			markLaunch(launchParts, next)
		}
	}
	if !sameBut(launchParts, c.Root, reading.Root) {
		return nil
	}
	return &version{text, reading}
}

func sameLaunch(a, b mcp.Endpoint) bool {
	return a.Transport == b.Transport && a.Command == b.Command && slices.Equal(a.Args, b.Args) && a.Dir == b.Dir &&
		maps.Equal(a.Env, b.Env) && a.URL == b.URL && maps.Equal(a.Headers, b.Headers)
}

// markLaunch notes the members that spell an entry's launch.
func markLaunch(marked map[tree.Member]bool, entry clients.Entry) {
	spelling := entry.Spelling(entry.Declared.Transport)
	marked[tree.Member{Value: spelling.TypeNode}] = true // under whichever key
	for _, i := range launchMembers(spelling) {
		marked[spelling.Launch.Members[i]] = true
	}
}

// sameBut compares two values, apart from the marked members.
func sameBut(marked map[tree.Member]bool, a, b *tree.Node) bool {
	unmarked := func(n *tree.Node) []tree.Member {
		return slices.DeleteFunc(slices.Clone(n.Members), func(m tree.Member) bool { return marked[m] || marked[tree.Member{Value: m.Value}] })
	}
	return a.Kind == b.Kind && a.Text == b.Text &&
		slices.EqualFunc(a.Items, b.Items, func(a, b *tree.Node) bool { return sameBut(marked, a, b) }) &&
		slices.EqualFunc(unmarked(a), unmarked(b), func(a, b tree.Member) bool { return a.Key == b.Key && sameBut(marked, a.Value, b.Value) })
}
