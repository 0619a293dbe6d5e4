// Package clients knows the programs that load MCP servers: where each keeps
// its configs, how it spells an entry, and how it turns one into a launch. For
// those with hooks it has both sides: a [HookWire] and a [HookContract].
//
// [Discover] and [Load] only read config files. Nothing is expanded or run
// until [Server.Resolve], so a stranger's config is safe to list. No error
// holds a value from a config.
package clients

import (
	"maps"
	"slices"

	"guardproof/internal/mcp"
)

// Client is a program that loads MCP servers. Each has a file of its own.
type Client struct {
	ID   string
	Name string

	// sources lists the files that may declare servers.
	sources func(*search) []source
	// fileNames are the trailing parts of a path that give a copied config away.
	fileNames []string
	// keys are the dotted paths under which servers are declared.
	keys []string
	// looseKeys are those of keys that other programs use for other things.
	looseKeys []string
	// ownKey is a key that marks a file as this client's, whatever its name.
	ownKey string
	entry  entryShape
	// switchedOff consults the off switches that lie outside an entry.
	switchedOff func(*search, *Server) string

	variables []syntax
	// passesOn selects the variables that a server inherits. Nil is all of them.
	passesOn func(name string) bool
	// finish applies the client's Extras to an expanded launch.
	finish func(*launch) error
}

// All returns every known client. Of those that share a file, the first that
// would start a server decides how.
func All() []*Client {
	return []*Client{
		claudeDesktop(), claudeCode(), cursor(), vscode(), windsurf(), cline(), roo(), gemini(),
		codex(), zed(), opencode(), continueDev(), kiro(), goose(), copilot(), amazonQ(),
	}
}

// Config is one file that declares servers.
type Config struct {
	Path    string
	Clients []string // IDs; empty when unknown
	Servers []Server
	// Err is why the file, or a part of it, was not understood. Servers may
	// still hold the rest. It does not repeat Path.
	Err error
}

// Server is one entry of a config.
type Server struct {
	Name    string
	Path    string
	Line    int
	Clients []string // IDs; empty when unknown
	// Scope is the folder that a user's file declares this server for, if only
	// one. The same Name can appear in a file once per Scope.
	Scope string
	// Project is set when a file of the project declares the server, so that
	// it may be a stranger's.
	Project bool
	// Off is why none of Clients would start the server, or "".
	Off string
	// Err is set when this entry alone is malformed.
	Err error

	// Declared is the launch as written, with nothing expanded.
	Declared mcp.Endpoint
	// Extras are the other keys that shape the launch, as written. Lists and
	// maps are in JSON.
	Extras map[string]string
	// OAuth is set when the entry configures a sign-in. A server may also ask
	// for one without it.
	OAuth bool

	EnabledTools  []string // nil when the entry has no allow-list
	DisabledTools []string
	AutoApproved  []string // "*" stands for every tool

	rules []*Client // whose rules Resolve follows
	place place
}

// place is what a server takes from where it was declared.
type place struct {
	workspace string              // the project folder; the working directory if empty
	startIn   string              // where a local server starts; workspace if empty
	folders   map[string]string   // variables such as a plugin's root
	options   map[string][]string // what the user has entered for ${user_config.KEY}
}

// environ returns the folders as KEY=VALUE.
func (p place) environ() []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(p.folders)) {
		pairs = append(pairs, name+"="+p.folders[name])
	}
	return pairs
}
