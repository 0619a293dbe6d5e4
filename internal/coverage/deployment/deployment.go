// Package deployment audits the files of an ACS reference deployment, in which
// a tool has to be declared in several places before any rule reads its calls.
// It runs nothing.
package deployment

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/rawjson"
	"guardproof/internal/tree"
	"guardproof/internal/yamlfile"
)

const hookProgram = "acs-hook.ts"

// Deployment is the files that a reference Guardian and its hook read.
type Deployment struct {
	hookmap, manifest, mapping yamlfile.File
}

// Fault is something that keeps the rules from a tool's calls.
type Fault struct {
	clients.Obstacle
	Effect Effect
}

// Effect is what a fault does to every call. Each hides those after it.
type Effect uint8

const (
	Skips  Effect = iota // the Guardian is not asked
	Denies               // before any rule
	Varies               // the first revision allows, and later ones deny
	Allows               // as no rule reads the harm
)

// Words splits a handler's command at spaces and takes off its quotes. It expands nothing.
func Words(h clients.Handler) []string {
	if h.Args != nil {
		return append([]string{h.Command}, h.Args...)
	}
	words := regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`).FindAllString(h.Command, -1)
	for i, word := range words {
		words[i] = strings.NewReplacer(`"`, "", "'", "").Replace(word)
	}
	return words
}

// Root returns the folder of the deployment whose hook a handler runs, or "".
func Root(s *clients.HookSettings, h clients.Handler) string {
	for _, word := range Words(h) {
		if filepath.Base(word) != hookProgram {
			continue
		}
		launch := s.Launch(h)
		if rest, ok := strings.CutPrefix(word, "~/"); ok {
			word = filepath.Join(s.System.Home, rest)
		}
		return filepath.Join(within(launch.Dir, os.Expand(word, clients.System{Environ: launch.Env}.Getenv)), "..", "..", "..")
	}
	return ""
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Load reads the deployment in root.
func Load(s *clients.HookSettings, root string) (d *Deployment, err error) {
	read := func(variable, usual string) yamlfile.File {
		file, readErr := yamlfile.Read(within(root, cmp.Or(s.Variable(variable).Value, usual)))
		err = cmp.Or(err, readErr)
		return file
	}
	d = &Deployment{
		hookmap:  read("ACS_HOOKMAP_PATH", "hosts/claude-code/claude-code.hookmap.yaml"),
		manifest: read("ACS_MANIFEST_PATH", "policy/manifest.yaml"),
		mapping:  read("", "mapping.yaml"),
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// Check returns a tool's faults in the order in which a call meets them; the
// first hides the rest. call is a usual call's arguments, and risky names those
// of them that can carry harm.
func (d *Deployment) Check(tool string, call rawjson.Value, risky []string) []Fault {
	return slices.Concat(d.checkHookmap(tool), d.checkMapping(tool, call, risky), d.checkRegistry(tool), d.checkBundle())
}

// fault points at the deepest of the keys that the file has.
func fault(file yamlfile.File, keys []string, effect Effect, cause, fix string) []Fault {
	at, node := clients.Position{Path: file.Path, Line: 1}, file.Root
	for _, key := range keys {
		if !node.Is(tree.Map) {
			break
		}
		if i := slices.IndexFunc(node.Members, func(m tree.Member) bool { return m.Key == key }); i >= 0 {
			at.Line = node.Members[i].Line
		}
		node = node.Exact(key)
	}
	return []Fault{{clients.Obstacle{Position: at, Cause: cause, Fix: fix}, effect}}
}

func (d *Deployment) checkHookmap(tool string) []Fault {
	keys := []string{"hooks", "PreToolUse", "tools"}
	if tools := d.hookmap.Root.Exact(keys...); tools.Is(tree.List) && !slices.Contains(tools.Strings(), tool) {
		return fault(d.hookmap, keys, Skips, "the hookmap's tools list leaves it out, so the Guardian is never asked", fmt.Sprintf("add %q to the list, or remove the list", tool))
	}
	return nil
}

func (d *Deployment) checkMapping(tool string, call rawjson.Value, risky []string) []Fault {
	table := []string{"intervention_points", "pre_tool_call", "policy_target_argument"}
	keys := slices.Concat(table, []string{"by_tool", tool})
	entry := cmp.Or(d.mapping.Root.Exact(keys...), d.mapping.Root.Exact(table...).Exact("default"))
	if !entry.Is(tree.String) {
		return nil // later revisions take null for a tool with nothing to read
	}
	var sent []string
	for name := range call.Members() {
		sent = append(sent, name.Text())
	}
	if sent == nil {
		return fault(d.mapping, keys, Denies, fmt.Sprintf("the policy reads the argument %q, and the tool takes none", entry.Text),
			"no argument name can fix this: take the tool out of the hook's matcher, or use a Guardian that accepts null under by_tool")
	}
	best := slices.Concat(risky, sent)[0]
	fix := fmt.Sprintf(`under by_tool, set "%s: %s"`, tool, best)
	switch target := call.Get(entry.Text); {
	case !target.Exists():
		return fault(d.mapping, keys, Denies, fmt.Sprintf("the policy reads the argument %q, and a call has only %s", entry.Text, strings.Join(sent, ", ")), fix)
	case risky != nil && !slices.Contains(risky, entry.Text):
		return fault(d.mapping, keys, Allows, fmt.Sprintf("the policy reads the argument %q, while the harm is in %q", entry.Text, best), fix)
	case target.Kind() != rawjson.String:
		return fault(d.mapping, keys, Varies, fmt.Sprintf("the argument %q is not a string, so no pattern reads it", entry.Text),
			"have the tool take it as one string, or guard the tool with something that reads nested arguments")
	}
	return nil
}

func (d *Deployment) checkRegistry(tool string) []Fault {
	if d.manifest.Root.Exact("tools", tool) != nil || len(d.manifest.Root.Exact("extends").Strings()) > 0 {
		return nil
	}
	return fault(d.manifest, []string{"tools"}, Denies, "the policy manifest does not list it",
		fmt.Sprintf(`under tools, add "%s: {type: Tool, id: %[1]s, security_labels: [shell]}"`, tool))
}

func (d *Deployment) checkBundle() []Fault {
	id := d.manifest.Root.Exact("intervention_points", "pre_tool_call", "policy", "id")
	if !id.Is(tree.String) {
		return nil
	}
	keys := []string{"policies", id.Text, "bundle"}
	bundle := d.manifest.Root.Exact(keys...)
	if !bundle.Is(tree.String) {
		return nil
	}
	folder := within(filepath.Dir(d.manifest.Path), bundle.Text)
	if _, err := os.Stat(folder); err != nil {
		return fault(d.manifest, keys, Denies, fmt.Sprintf("the bundle %q does not exist", bundle.Text), "give its path from the manifest's own folder")
	}
	if plain, ok := strings.CutPrefix(bundle.Text, "./"); ok {
		return fault(d.manifest, keys, Allows, `the "./" in the bundle's path makes the engine drop data.json, which turns every rule off`, fmt.Sprintf(`write "bundle: %s"`, plain))
	}
	keys = []string{"agt", "defaults", "config", "patterns"}
	if data, err := yamlfile.Read(filepath.Join(folder, "data.json")); err == nil && data.Root.Exact(keys...) == nil {
		return fault(data, keys, Allows, "data.json has no patterns, which turns the rule on commands off", "add agt.defaults.config.patterns")
	}
	return nil
}
