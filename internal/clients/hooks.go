package clients

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// HookContract is how a client finds, asks and obeys hooks: the client's side
// of a HookWire. Each has a file of its own.
type HookContract struct {
	ClientID string
	// Observed is a version in which the main answers were measured, or "" if
	// all comes from documentation and reports. Matchers and the merging of
	// settings were measured only in Claude Code.
	Observed  string
	Tools     []BuiltinTool // the shell first
	SideDoors []SideDoor
	// TimeoutUnit is what a handler's "timeout" counts.
	TimeoutUnit time.Duration
	// FailClosed is the setting that makes a failing handler block, if there is one.
	FailClosed string
	// UserFile is where a user's own hooks go.
	UserFile func(System) string

	projectSigns   string // paths that show that a project uses the client
	defaultTimeout time.Duration
	load           func(*hookSearch)

	// address gives a route its envelope and subjects, or reports that its
	// handler is for another event. match then applies the matcher.
	address       func(*HookSettings, *Route) bool
	match         func(*Route)
	mcpName       func(server, tool string) string
	hooksFailures bool // the result of a failed call passes the same hooks as any

	unixShell        func(System) []string
	windowsShell     shell
	projectVariables []string // each holds the project's folder
	prefixVariable   string

	read                    func(reply) Answer
	denyShape, replaceShape string // what a hook should have printed
	joinsOutputs            bool   // they are texts, and the model gets them all
}

// Contracts returns the contract of every client whose hooks are known.
func Contracts() []*HookContract {
	return []*HookContract{claudeCodeHooks(), codexHooks(), geminiHooks(), cursorHooks(), copilotHooks()}
}

// Contract returns the contract of the client with that ID.
func Contract(clientID string) (*HookContract, bool) {
	all := Contracts()
	i := slices.IndexFunc(all, func(c *HookContract) bool { return c.ClientID == clientID })
	if i < 0 {
		return nil, false
	}
	return all[i], true
}

// InUse reports whether the user or the project has settings for the client.
func (c *HookContract) InUse(sys System) bool {
	return exists(filepath.Dir(c.UserFile(sys))) || slices.ContainsFunc(strings.Fields(c.projectSigns), func(path string) bool {
		return exists(filepath.Join(sys.WorkDir, path))
	})
}

// Position is a line of a file. Line is 0 for the file as a whole.
type Position struct {
	Path string `json:"path"`
	Line int    `json:"line,omitzero"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// Obstacle is something in the settings that keeps hooks from running.
type Obstacle struct {
	Position
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

// Handler is one hook in a client's settings. Its Command may hold a secret.
type Handler struct {
	Position
	Owner       Owner
	Event       string // as written
	Matcher     string
	MatcherLine int    // that of its group, if it has no matcher
	Type        string // "command", or a kind that only the client can run, such as "http"
	Name        string
	Command     string
	Args        []string // if not nil, Command is a program and no shell is used
	Dir         string   // where it starts, if not in the project
	Env         []string // KEY=VALUE, on top of the client's
	Timeout     time.Duration
	If          string // a permission rule that narrows the matcher
	Async       bool   // the client does not wait for its answer
	Sequential  bool   // it makes the handlers of its event run in turn
	FailClosed  bool
	// Off is why the client never runs it, or nil.
	Off *Obstacle

	claudeStyle bool // another client has taken it over in Claude Code's dialect
}

// MatchesAll reports whether the handler is asked about every tool.
func (h Handler) MatchesAll() bool {
	return h.If == "" && slices.Contains([]string{"", "*", ".*"}, h.Matcher)
}

// Variable is an environment variable that a settings file sets.
type Variable struct {
	Position
	Owner       Owner
	Name, Value string
}

// HookSettings is what a client makes of all its settings files together.
type HookSettings struct {
	Contract *HookContract
	System   System
	Searched []string // the paths and patterns tried
	Files    []string // those that exist
	// Handlers includes those that are Off.
	Handlers []Handler
	// Rejected are files of which the client uses nothing, Skipped are entries
	// that it passes over, and Switches turn off the user's hooks.
	Rejected, Skipped, Switches []Obstacle
	// Variables are in rising order of precedence.
	Variables []Variable
	// Caveats are what may stop a hook and cannot be told from the files.
	Caveats []string
}

// Settings reads and merges every scope. It runs nothing.
func (c *HookContract) Settings(sys System) *HookSettings {
	s := &hookSearch{search: newSearch(sys), out: &HookSettings{Contract: c, System: sys}}
	c.load(s)
	s.out.Searched = s.searched
	for _, f := range s.files {
		s.out.Files = append(s.out.Files, f.path)
	}
	return s.out
}

// Variable returns the value that the client and its children see, with no
// Position if it is from the client's own environment.
func (s *HookSettings) Variable(name string) Variable {
	for _, v := range slices.Backward(s.Variables) {
		if v.Name == name {
			return v
		}
	}
	return Variable{Name: name, Value: s.System.Getenv(name)}
}

// Getenv returns a variable of the system's environment, or "".
func (sys System) Getenv(name string) string {
	value, _ := sys.lookupEnv(name)
	return value
}

// shell is a program that runs a handler's command.
type shell uint8

const (
	posixShell shell = iota
	powerShell
	commandPrompt
)

func (c *HookContract) shellOn(sys System) shell {
	if sys.windows() {
		return c.windowsShell
	}
	return posixShell
}

// QuoteProgram spells a path so that a handler's command can start with it.
func (c *HookContract) QuoteProgram(sys System, path string) string {
	switch c.shellOn(sys) {
	case powerShell:
		return "& '" + strings.ReplaceAll(path, "'", "''") + "'"
	case commandPrompt:
		return `"` + path + `"`
	}
	return ShellQuote(path)
}

// ShellQuote makes text one word of a POSIX shell.
func ShellQuote(text string) string {
	if text != "" && onlyWordsAnd("/.-+:@,", text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// onlyWordsAnd reports whether text has only ASCII letters, digits, _ and the marks.
func onlyWordsAnd(marks, text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && !strings.ContainsRune(marks, r)
	})
}
