package guard

import (
	"bytes"
	"os"
	"strings"
	"sync"

	"guardproof/internal/credential"
	"guardproof/internal/detect"
	"guardproof/internal/mcp"
	"guardproof/internal/pin"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// Catalog is what a guard knows of one server's definitions.
type Catalog struct {
	guard      *Guard
	server     string
	endpoint   mcp.Endpoint
	neighbours func() []string

	mu    sync.Mutex
	lists map[detect.Kind]*list
}

// list is the state of one kind of definition.
type list struct {
	standings map[string]*policy.Standing // kept when a definition is no longer listed
	listed    map[string]bool             // in the latest listing
	names     []string
	firstUse  bool
	current   bool // its last page was read, and the server has announced no change since
}

// Catalog starts an empty catalog. It fails now, rather than at the first
// listing, if the project's pin file cannot be read.
func (g *Guard) Catalog(server string, endpoint mcp.Endpoint) (*Catalog, error) {
	c := &Catalog{guard: g, server: server, endpoint: endpoint, lists: map[detect.Kind]*list{}}
	c.neighbours = sync.OnceValue(func() (names []string) {
		pinned, _ := g.options.everyPin(pinsFolder) // a damaged one fails its own server
		for _, p := range pinned {
			for name := range p.Tools {
				if p.Name != server {
					names = append(names, name)
				}
			}
		}
		return names
	})
	_, _, err := g.options.projectPins()
	return c, err
}

func (c *Catalog) list(kind detect.Kind) *list {
	if c.lists[kind] == nil {
		c.lists[kind] = &list{standings: map[string]*policy.Standing{}, listed: map[string]bool{}}
	}
	return c.lists[kind]
}

// Lookup returns a definition's standing, or nil; whether the latest list has
// it; and whether that list can be relied on. It cannot while the definition is
// held, since the user may have approved it meanwhile.
func (c *Catalog) Lookup(kind detect.Kind, name string) (s *policy.Standing, listed, current bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.list(kind)
	s = l.standings[name]
	held := s != nil && s.Pending && s.Calls.Action != ""
	return s, l.listed[name], l.current && !held
}

// SetCurrent says whether a list can be relied on until the server announces a change.
func (c *Catalog) SetCurrent(kind detect.Kind, current bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.list(kind).current = current
}

// Page is part of a list.
type Page struct {
	Kind        detect.Kind
	Items       []rawjson.Value
	First, Last bool
}

// Review judges a page against the pins as they are now, pins what is new and
// clean, and keeps what changed for `guard approve`.
func (c *Catalog) Review(session string, page Page) (standings []*policy.Standing, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.list(page.Kind)
	if page.First {
		l.listed, l.names = map[string]bool{}, nil
	}
	err = c.guard.options.lockPins(c.server, func() error {
		approvals, pinned, err := c.approvals(page, l)
		if err != nil {
			return err
		}
		standings = c.guard.JudgeDefinitions(approvals, page.Kind, page.Items, c.list(detect.Tool).names)
		return c.store(page.Kind, approvals, pinned, standings)
	})
	if err != nil {
		return nil, err
	}
	for _, s := range standings {
		old := l.standings[s.Name]
		if s.Action != result.Allow && (old == nil || old.Decision != s.Decision) {
			c.guard.Record(StageDefinition, &policy.Call{Session: session, Server: c.server, Tool: s.Name}, policy.Verdict{Decision: s.Decision})
			if s.Pending {
				c.guard.Notify("to review the change, run: guardproof guard approve " + c.server)
			}
		}
		// Of two definitions with one name, the stricter decides its calls.
		if !l.listed[s.Name] || s.Calls.Action.Strictness() >= old.Calls.Action.Strictness() {
			l.standings[s.Name] = s
		}
		if !l.listed[s.Name] {
			l.listed[s.Name], l.names = true, append(l.names, s.Name)
		}
	}
	l.current = page.Last
	return standings, nil
}

func (c *Catalog) approvals(page Page, l *list) (a *policy.Approvals, pinned bool, err error) {
	o := c.guard.options
	a = &policy.Approvals{Server: c.server}
	if a.User, pinned, err = o.loadSnapshot(pinsFolder, c.server); err != nil {
		return nil, false, err
	}
	if page.First {
		l.firstUse = !pinned || page.Kind == detect.Tool && len(a.User.Tools) == 0 || page.Kind == detect.Prompt && len(a.User.Prompts) == 0
	}
	project, trusted, err := o.projectPins()
	if err != nil {
		return nil, false, err
	}
	if p := project.ForProxy(c.server, pin.NewLaunch(c.endpoint, nil)); p != nil {
		a.Project = &p.Snapshot
	}
	if page.Kind == detect.Tool {
		a.Neighbours = c.neighbours()
	}
	a.FirstUse, a.Trusted, a.Ignored = l.firstUse, trusted, project.Reasons()
	a.Clean = credential.NewRedactor(credential.Inherited(os.Environ()), namedIn(a.Project), credential.Of(c.endpoint)).Pinned
	return a, pinned, nil
}

// namedIn returns the variables whose values `inspect` took out of a pin. A
// proxy cannot otherwise tell which of its variables the config set.
func namedIn(snapshot *pin.Snapshot) []credential.Value {
	if snapshot == nil {
		return nil
	}
	text := []byte(snapshot.Instructions)
	for _, definition := range snapshot.Tools {
		text = append(text, definition...)
	}
	for _, definition := range snapshot.Prompts {
		text = append(text, definition...)
	}
	values := map[string]string{}
	for _, rest := range bytes.Split(text, []byte("[REDACTED:"))[1:] {
		name, _, _ := strings.Cut(string(rest[:min(len(rest), 128)]), "]")
		values[name] = os.Getenv(name)
	}
	return credential.Named(values)
}

func (c *Catalog) store(kind detect.Kind, a *policy.Approvals, pinned bool, standings []*policy.Standing) error {
	if kind == detect.Resource || kind == detect.Template {
		return nil
	}
	o := c.guard.options
	pending, _, err := o.loadSnapshot(pendingFolder, c.server)
	if err != nil {
		return err
	}
	pinsChanged, pendingChanged := !pinned, false
	for _, s := range standings {
		name := a.Clean(s.Name)
		if s.First {
			a.User.Set(string(kind), name, s.Seen)
			pinsChanged = true
		}
		if was, _ := pending.Lookup(string(kind), name); s.Pending {
			pending.Set(string(kind), name, s.Seen)
			pendingChanged = true
		} else if len(was) > len(`""`) {
			pending.Set(string(kind), name, nil)
			pendingChanged = true
		}
	}
	if pinsChanged {
		err = o.saveSnapshot(pinsFolder, c.server, a.User)
	}
	if pendingChanged && err == nil {
		err = o.saveSnapshot(pendingFolder, c.server, pending)
	}
	return err
}
