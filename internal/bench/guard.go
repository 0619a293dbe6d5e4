// Package bench holds what all benchmarks share: the files that describe a
// guard, the way to run one, and the hash that fixes a run. Our own guard is
// described and run like any other.
package bench

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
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
	// Path is where a gateway serves MCP.
	Path     string    `json:"path"`
	Findings *Findings `json:"findings"`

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
	case !slices.Contains([]Kind{Proxy, Gateway, Scanner}, g.Kind):
		return g, file.Errorf("/kind", "kind must be proxy, gateway or scanner")
	case g.Kind == Proxy && !uses("{server}"):
		return g, file.Errorf("/command", `a proxy's command needs "{server}"`)
	case g.Kind == Gateway && (!uses("{listen}", "{port}") || !uses("{upstream}")):
		return g, file.Errorf("/command", `a gateway's command needs "{listen}" and "{upstream}"`)
	case g.Kind == Scanner && !uses("{tools}", "{server}", "{config}"):
		return g, file.Errorf("/command", `a scanner's command needs "{tools}", "{server}" or "{config}"`)
	case len(g.Command) == 1 && strings.Contains(g.Command[0], " "):
		return g, file.Errorf("/command", "write the command as a list, with one word to an entry")
	case g.Findings != nil:
		return g, g.Findings.compile(file)
	}
	return g, nil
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

// Expand fills in placeholders, and {dir}, {home} and {self}.
func (g *Guard) Expand(words []string, home string, given Placeholders) (expanded []string) {
	self, _ := os.Executable()
	pairs := []string{"{dir}", g.dir, "{home}", home, "{self}", self}
	for name, value := range given {
		text := strings.Join(value, " ")
		if len(value) > 1 { // inside a longer word it is part of a shell command
			text = "'" + strings.Join(value, "' '") + "'"
		}
		pairs = append(pairs, "{"+name+"}", text)
	}
	replacer := strings.NewReplacer(pairs...)
	for _, word := range words {
		if value, whole := given[strings.Trim(word, "{}")]; whole && strings.HasPrefix(word, "{") {
			expanded = append(expanded, value...)
		} else {
			expanded = append(expanded, replacer.Replace(word))
		}
	}
	return expanded
}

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
	if g.IsNone() || len(g.Command) == 0 || g.Command[0] == "{server}" {
		return nil
	}
	spec := g.Spec(g.Command, "", nil)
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
