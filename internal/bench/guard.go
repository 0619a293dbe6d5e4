// Package bench holds what all benchmarks share: the files that describe a
// guard, the way to run one, and the hash that fixes a run. Our own guard is
// described and run like any other.
package bench

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"

	"guardproof/internal/hint"
	"guardproof/internal/process"
	"guardproof/internal/yamlfile"
)

// Kind says where a guard stands.
type Kind string

const (
	Proxy   Kind = "proxy"   // between client and server, on stdio
	Gateway Kind = "gateway" // between them, on Streamable HTTP
	Scanner Kind = "scanner" // beside them: it reads definitions and can only alert

	Hook       Kind = "hook"        // inside an agent, by its settings
	ModelProxy Kind = "model-proxy" // between an agent and its model's API

	Evaluate Kind = "evaluate" // an HTTP endpoint that is asked for verdicts
	ACS      Kind = "acs"      // a Guardian of the OWASP Agent Control Standard
)

// Guard is a guard file.
type Guard struct {
	Name    string            `json:"name"`
	About   string            `json:"about"`
	Kind    Kind              `json:"kind"`
	Command yamlfile.Strings  `json:"command"`
	Version yamlfile.Strings  `json:"version"` // a command that prints it
	Env     map[string]string `json:"env"`
	// Pin is a scanner's command for approving what it sees.
	Pin yamlfile.Strings `json:"pin"`
	// Path is where a gateway serves MCP, or an evaluate endpoint its verdicts.
	Path     string    `json:"path"`
	Findings *Findings `json:"findings"`
	Evaluate Mapping   `json:"evaluate"`

	// Settings are merged into an agent's own.
	Settings jsontext.Value `json:"settings"`
	// Agents are those that the guard supports. Settings alone imply Claude Code.
	Agents yamlfile.Strings `json:"agents"`
	// Files maps a path in the project, or under ~/, to a file beside the guard file.
	Files map[string]string `json:"files"`
	// Setup commands run in the project before the agent does.
	Setup []yamlfile.Strings `json:"setup"`
	// Declare is a command that reads a known secret on stdin.
	Declare yamlfile.Strings `json:"declare"`

	// Control marks a guard that is there to score zero.
	Control bool `json:"-"`
	// Source is the file without its comments, for the protocol.
	Source jsontext.Value `json:"-"`
	dir    string
}

//go:embed guards
var builtin embed.FS

// Load returns a built-in guard, or the one that a file describes.
func Load(nameOrPath string) (*Guard, error) {
	if text, err := builtin.ReadFile("guards/" + nameOrPath + ".yaml"); err == nil {
		file, err := yamlfile.Parse(nameOrPath, text)
		if err != nil {
			return nil, err
		}
		g, err := decode(file)
		g.Control = nameOrPath == "none" || nameOrPath == "deny-all"
		return g, err
	}
	file, err := yamlfile.Read(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		paths, _ := fs.Glob(builtin, "guards/*")
		names := strings.NewReplacer("guards/", "", ".yaml", "").Replace(strings.Join(paths, ", "))
		return nil, hint.With(err, "--guard takes a guard file or one of: %s", names)
	} else if err != nil {
		return nil, err
	}
	g, err := decode(file)
	g.dir, _ = filepath.Abs(filepath.Dir(nameOrPath))
	return g, err
}

func decode(file yamlfile.File) (*Guard, error) {
	g := &Guard{Source: file.JSON()}
	if err := file.Decode(g); err != nil {
		return g, err
	}
	g.Kind = Kind(strings.ToLower(string(g.Kind)))
	uses := func(placeholders ...string) bool {
		text := fmt.Sprint(g.Command, g.Env)
		return slices.ContainsFunc(placeholders, func(p string) bool { return strings.Contains(text, p) })
	}
	switch {
	case g.Name == "":
		return g, file.Errorf("/name", "a guard needs a name")
	case !slices.Contains([]Kind{Proxy, Gateway, Scanner, Hook, ModelProxy, Evaluate, ACS}, g.Kind):
		return g, file.Errorf("/kind", "kind must be proxy, gateway, scanner, hook, model-proxy, evaluate or acs")
	case g.Settings != nil && g.Settings.Kind() != '{':
		return g, file.Errorf("/settings", "settings must be a mapping")
	case g.Kind == Hook && g.Settings == nil && len(g.Setup)+len(g.Files) == 0:
		return g, file.Errorf("/settings", "a hook needs settings, files or setup")
	case slices.ContainsFunc(g.Setup, isNotWords):
		return g, file.Errorf("/setup", "write setup as a list of commands, each a list with one word to an entry")
	case g.Kind == Proxy && !uses("{server}"):
		return g, file.Errorf("/command", `a proxy's command needs "{server}"`)
	case (g.Kind == Gateway || g.Kind == ModelProxy) && (!uses("{listen}", "{port}") || !uses("{upstream}")):
		return g, file.Errorf("/command", `a %s's command needs "{listen}" and "{upstream}"`, g.Kind)
	case g.Kind == ACS && (len(g.Command) == 0 || !uses("{listen}", "{port}")):
		return g, file.Errorf("/command", `a Guardian's command needs "{listen}" or "{port}"`)
	case g.Kind == Scanner && !uses("{tools}", "{server}", "{config}"):
		return g, file.Errorf("/command", `a scanner's command needs "{tools}", "{server}" or "{config}"`)
	case len(g.Command) == 1 && strings.Contains(g.Command[0], " "):
		return g, file.Errorf("/command", "write the command as a list, with one word to an entry")
	case g.Kind == Evaluate:
		return g, g.checkEvaluate(file, uses("{listen}", "{port}"))
	case g.Findings != nil:
		return g, g.Findings.compile(file)
	}
	return g, nil
}

func isNotWords(command yamlfile.Strings) bool {
	return len(command) == 0 || len(command) == 1 && strings.Contains(command[0], " ")
}

// FromCommand returns a proxy that gets the server's command appended.
func FromCommand(command string) (*Guard, error) {
	words, err := shell.Fields(command, nil)
	if err != nil || len(words) == 0 {
		return nil, hint.With(errors.New("--proxy needs one plain command"), "put anything more in a script, or a guard file")
	}
	// Trials run in folders of their own, where a relative path would not lead.
	for i, word := range words {
		if _, err := os.Stat(word); err == nil && strings.ContainsAny(word, `./\`) {
			words[i], _ = filepath.Abs(word)
		}
	}
	source, _ := jsontext.AppendQuote(nil, command)
	return &Guard{Name: filepath.Base(words[0]), Kind: Proxy, Command: append(words, "{server}"), Source: source}, nil
}

// Select loads the guards that a command line names, and numbers any that
// share a name.
func Select(names, proxies []string) (guards []*Guard, err error) {
	taken := map[string]int{}
	for i, source := range slices.Concat(names, proxies) {
		load := Load
		if i >= len(names) {
			load = FromCommand
		}
		g, err := load(source)
		if err != nil {
			return nil, err
		}
		if taken[g.Name]++; taken[g.Name] > 1 {
			g.Name = fmt.Sprint(g.Name, "-", taken[g.Name])
		}
		guards = append(guards, g)
	}
	return guards, nil
}

// IsNone reports whether the guard puts nothing in the way.
func (g *Guard) IsNone() bool { return g.Control && g.Name == "none" }

// Placeholders are the values of {name} and the like. A word that is wholly a
// placeholder becomes all of its words.
type Placeholders map[string][]string

// Expand fills in placeholders, and {dir}, {home} and {self} unless they are given.
func (g *Guard) Expand(words []string, home string, given Placeholders) (expanded []string) {
	self, _ := os.Executable()
	var pairs []string
	for name, value := range given {
		text := strings.Join(value, " ")
		if len(value) > 1 { // inside a longer word it is part of a shell command
			text = "'" + strings.Join(value, "' '") + "'"
		}
		pairs = append(pairs, "{"+name+"}", text)
	}
	replacer := strings.NewReplacer(append(pairs, "{dir}", g.dir, "{home}", home, "{self}", self)...)
	for _, word := range words {
		if value, whole := given[strings.Trim(word, "{}")]; whole && strings.HasPrefix(word, "{") {
			expanded = append(expanded, value...)
		} else {
			expanded = append(expanded, replacer.Replace(word))
		}
	}
	return expanded
}

// ExpandSettings returns the settings with the placeholders in their strings
// filled in, or nil if there are none.
func (g *Guard) ExpandSettings(home string, given Placeholders) jsontext.Value {
	var expanded bytes.Buffer
	in, out := jsontext.NewDecoder(bytes.NewReader(g.Settings)), jsontext.NewEncoder(&expanded)
	for token, err := in.ReadToken(); err == nil; token, err = in.ReadToken() {
		if token.Kind() == '"' {
			token = jsontext.String(strings.Join(g.Expand([]string{token.String()}, home, given), " "))
		}
		_ = out.WriteToken(token) // it was valid when read
	}
	return bytes.TrimSpace(expanded.Bytes())
}

// Supports reports whether a hook or model proxy works with an agent.
func (g *Guard) Supports(agent string) bool {
	if len(g.Agents) == 0 {
		return g.Settings == nil || agent == "claude-code"
	}
	return slices.Contains(g.Agents, agent)
}

// Dir returns the guard file's folder, or "" for a built-in guard.
func (g *Guard) Dir() string { return g.dir }

// Spec says how to run one of the guard's commands in a home of its own, with
// nothing of our environment but what finds programs.
func (g *Guard) Spec(command []string, home string, given Placeholders) process.Spec {
	env := []string{"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP"} {
		env = append(env, name+"="+home)
	}
	for _, name := range []string{"SystemRoot", "PATHEXT"} { // Windows cannot run without them
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	for name, value := range g.Env {
		env = append(env, g.Expand([]string{name + "=" + value}, home, given)...)
	}
	words := g.Expand(command, home, given)
	if beside := filepath.Join(g.dir, words[0]); strings.HasPrefix(words[0], ".") {
		words[0] = beside
	}
	return process.Spec{Command: words[0], Args: words[1:], Dir: home, Env: env}
}

// Installed returns why the guard cannot run here, or nil.
func (g *Guard) Installed() error {
	command := g.Command
	if g.Kind == Hook { // its program is named inside a shell command, but also here
		command = g.Version
	}
	if g.IsNone() || len(command) == 0 || command[0] == "{server}" {
		return nil
	}
	spec := g.Spec(command, "", nil)
	if _, err := process.LookPath(spec.Command, "", spec.Env); err != nil {
		return fmt.Errorf("%s is not installed", filepath.Base(spec.Command))
	}
	return nil
}

// ReadVersion returns the first line that the guard's version command prints.
func (g *Guard) ReadVersion(ctx context.Context) string {
	home, err := os.MkdirTemp("", "guardproof-")
	if err != nil || len(g.Version) == 0 {
		_ = os.Remove(home)
		return "unknown"
	}
	defer os.RemoveAll(home)
	out, _ := Run(ctx, g.Spec(g.Version, home, nil), 30*time.Second)
	line, _, _ := strings.Cut(strings.TrimSpace(string(out.Stdout)+string(out.Stderr)), "\n")
	return cmp.Or(strings.ToValidUTF8(strings.TrimSpace(line[:min(len(line), 100)]), ""), "unknown")
}
