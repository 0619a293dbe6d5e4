package install

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/guard/wrap"
	"guardproof/internal/mcp"
)

var errTangled = errors.New("is written in a way that cannot be edited safely, such as with a YAML alias; edit it by hand")

// planServers adds a step for each chosen server of a config, and an edit if any changes.
func (p *Plan) planServers(file *clients.File) {
	c, err := openConfig(file, p.editOf(file.Path))
	if err == nil {
		err = c.Err
	}
	if err != nil && p.wantsClient(file.Clients()) {
		p.steps = append(p.steps, Step{Kind: KindConfig, Path: file.Path, Clients: file.Clients(), Action: LeaveAlone, Reason: err.Error()})
	}
	if c == nil {
		return
	}
	wanted, stepOf := launches{}, map[int]int{}
	for i, entry := range c.Entries {
		if !p.wants(entry) {
			continue
		}
		action, launch, obstacle := p.decide(c, entry)
		if action == "" {
			continue
		}
		if action != Keep && obstacle == nil {
			obstacle = c.unwritable
		}
		step := Step{Kind: KindServer, Name: secrets.Redact(entry.Name), Path: file.Path, Line: entry.Line, Clients: entry.Clients, Action: action}
		if obstacle != nil {
			step.leaveAlone(obstacle)
		} else if action != Keep {
			wanted[i], stepOf[i] = launch, len(p.steps)
		}
		p.steps = append(p.steps, step)
	}
	if len(wanted) > 0 {
		p.edit(c, wanted, func(i int) { p.steps[stepOf[i]].leaveAlone(errTangled) })
	}
}

// edit plans the new text of a config, and calls refuse for each entry that it must leave out.
func (p *Plan) edit(c *config, wanted launches, refuse func(entry int)) {
	var next *version
	if p.options.Uninstall {
		c.backups = readBackups(p.options.DataDir, c.file.Path)
		next = c.restored(wanted)
	}
	if next == nil {
		next = c.rewritten(wanted)
	}
	if next == nil { // keep the entries that can be edited
		possible := launches{}
		for _, i := range slices.Sorted(maps.Keys(wanted)) {
			possible[i] = wanted[i]
			if attempt := c.rewritten(possible); attempt != nil {
				next = attempt
			} else {
				delete(possible, i)
				refuse(i)
			}
		}
	}
	if next == nil {
		return
	}
	file := p.editOf(c.file.Path)
	if file == nil {
		file = &fileEdit{path: c.file.Path, shared: c.file.Owner == clients.Project, mode: 0o600, before: c.raw, from: &c.version}
		p.edits = append(p.edits, file)
	}
	file.after, file.to = c.encoding.encode(next.text), next
}

// editOf returns the edit that is planned for a config, or nil.
func (p *Plan) editOf(path string) *fileEdit {
	for _, file := range p.edits {
		if file.from != nil && sameFile(file.path, path) {
			return file
		}
	}
	return nil
}

func (p *Plan) wantsClient(ids []string) bool {
	return len(p.options.Clients) == 0 || slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(p.options.Clients, id) })
}

func (p *Plan) wants(entry clients.Entry) bool {
	if !p.wantsClient(entry.Clients) {
		return false
	}
	p.names[entry.Name] = true
	return len(p.options.Servers) == 0 || slices.Contains(p.options.Servers, entry.Name)
}

// decide returns what should happen to an entry, or "" if it is of no
// concern, with its launch afterwards and anything that stands in the way.
func (p *Plan) decide(c *config, entry clients.Entry) (Action, mcp.Endpoint, error) {
	now := entry.Declared
	program := p.options.Program.nameFor(c.file.Owner)
	switch guarded := wrap.IsProxy(now); {
	case p.options.Uninstall && !guarded, entry.Err == nil && now.Command == "" && now.URL == "":
		return "", now, nil
	case entry.Err != nil:
		return LeaveAlone, now, entry.Err
	case p.options.Uninstall:
		inner, err := unwrapped(now)
		return Unwrap, inner, err
	case !guarded:
		return Wrap, wrap.Wrap(program, entry.Name, now), p.obstacle(c.file, entry)
	case p.options.Program.isGone(now.Command):
		now.Command = program
		return Repair, now, nil
	}
	return Keep, now, nil
}

// unwrapped removes every layer of wrapping.
func unwrapped(e mcp.Endpoint) (mcp.Endpoint, error) {
	for wrap.IsProxy(e) {
		inner, ok := wrap.Unwrap(e)
		if !ok {
			return e, errors.New("has a wrapper that names no single server; edit it by hand")
		}
		written := strings.Join(slices.AppendSeq(slices.Clone(e.Args), maps.Values(e.Env)), "\x00")
		for _, value := range slices.AppendSeq([]string{inner.URL}, maps.Values(inner.Headers)) {
			if !strings.Contains(written, value) {
				return e, errors.New("has a wrapper that reads a variable from outside this file; edit it by hand")
			}
		}
		e = inner
	}
	return e, nil
}
