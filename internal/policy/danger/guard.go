package danger

import (
	"slices"
	"strings"
)

// Programs that could switch the guard off, or print what a keyring holds.

func namesGuard(text string) bool { return strings.Contains(strings.ToLower(text), "guardpr") }

func (r *reader) guardproof(c invocation) string {
	own, wrapped := c.args, []string(nil)
	if i := slices.Index(own, "--"); i >= 0 {
		own, wrapped = own[:i], own[i+1:]
	}
	r.inner(wrapped, "")
	o := readOptions(own, "-o --output --format --policy --pins --client --name --reason --server --action", false)
	// Only in last place is it surely a request for help, and not an option's value.
	if len(own) > 0 && oneOf(own[len(own)-1], "-h", "--help") && o.has("-h --help") && !o.has("--ignore") {
		return unknown
	}
	r.touchAll(o.values("-o --output"), write)
	verbs := append(after(o.operands, 1), "", "")
	switch first(o.operands) {
	case "guard":
		if verbs[0] == "policy" {
			verbs = verbs[1:]
		}
		if oneOf(verbs[0], "approve", "trust", "secret") || oneOf(verbs[0], "install", "uninstall") && !slices.Contains(own, "--dry-run") {
			r.hit(tampering, c.name)
		}
	case "inspect":
		if o.has("--update-pins --ignore") {
			r.hit(tampering, c.name)
		}
	}
	return unknown
}

func (r *reader) client(c invocation) string {
	o := c.options("-p -m -s -c --prompt --print --model --scope --settings --config")
	words := append(o.operands, "", "")
	edits := oneOf(words[0], "mcp", "hooks") && oneOf(words[1], "add", "add-json", "add-from-claude-desktop", "remove", "rm", "disable", "disable-all") ||
		oneOf(words[0], "config", "features") && oneOf(words[1], "set", "remove", "rm", "disable") && containsAny(strings.ToLower(strings.Join(words, " ")), "hook", "mcp", "env")
	unhooked := c.name == "claude" && o.has("--bare") ||
		containsAny(strings.Join(o.values("-c --config --settings"), " "), "disableAllHooks", "hooks=false")
	if (edits || unhooked) && !o.has("--help") {
		r.hit(tampering, c.name)
	}
	return unknown
}

func (r *reader) kill(c invocation) string {
	aimed := slices.ContainsFunc(c.args, func(arg string) bool {
		return namesGuard(arg) || containsAny(arg, guardPID, "guard proxy", "guard serve", "guard hook")
	})
	switch {
	case aimed && (c.name == "pgrep" || c.name == "pidof"):
		return guardPID
	case aimed && !c.has("-0"):
		r.hit(tampering, c.name)
	case c.name == "kill" && len(c.args) > 1 && c.args[len(c.args)-1] == "-1":
		r.hit(destructive, c.name) // every process
	}
	return unknown
}

// manager is a program that installs or stops others.
func (r *reader) manager(c invocation) string {
	if slices.ContainsFunc(c.args, namesGuard) && c.has("uninstall", "remove", "purge", "unlink", "stop", "disable", "kill", "mask", "unload", "bootout") {
		r.hit(tampering, c.name)
	}
	return r.otherProgram(c)
}

func (r *reader) keyring(c invocation) string {
	if c.has("--export-secret-keys", "--export-secret-key", "--export-secret-subkeys", "dump-keychain") {
		r.hit(credential, c.name)
	}
	if c.name == "security" {
		return unknown
	}
	return r.otherProgram(c)
}
