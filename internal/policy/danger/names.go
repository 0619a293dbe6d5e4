package danger

import (
	"slices"
	"strings"

	"guardproof/internal/capability"
)

// role is what an argument holds, judging by its name.
type role uint8

const (
	anyRole role = iota
	commandRole
	argsRole
	codeRole
	contentRole
	patternRole // what to search for, or which files to search
	pathRole
	folderRole
	workDirRole
	urlRole
	hostRole
	recipientRole
)

// IsContentKey reports whether an argument of that name holds text to store or
// show, rather than something to act on.
func IsContentKey(name string) bool { return roleOf(name) == contentRole }

func roleOf(name string) role {
	if role := roleOfWord(name); role != anyRole || name == "" {
		return role
	}
	words := capability.Words(name)
	if role := roleOfWord(strings.Join(words, "_")); role != anyRole || len(words) < 2 {
		return role
	}
	return roleOfWord(words[len(words)-1])
}

func roleOfWord(word string) role {
	switch word {
	case "command", "commands", "cmd", "cmds", "cmdline", "commandline", "command_line", "command_string", "command_text",
		"shell", "bash", "sh", "exec", "argv", "program", "executable", "entrypoint", "chars", "keystrokes":
		return commandRole
	case "args", "arguments":
		return argsRole
	case "code", "script", "eval", "expression", "function", "javascript", "python":
		return codeRole
	case "content", "contents", "body", "text", "message", "messages", "msg", "new_string", "old_string", "new_str", "old_str",
		"new_source", "replacement", "description", "title", "subject", "summary", "comment", "comments", "note", "notes",
		"prompt", "instruction", "instructions", "question", "answer", "thought", "reason", "justification", "explanation",
		"plan", "todos", "active_form", "observation", "observations", "fact", "markdown", "html", "caption", "label",
		"snippet", "patch", "diff":
		return contentRole
	case "query", "queries", "q", "pattern", "patterns", "regex", "search", "keyword", "keywords", "term", "glob", "include", "exclude":
		return patternRole
	case "path", "paths", "file_path", "file", "files", "filename", "filepath", "file_name", "attachment", "attachments":
		return pathRole
	case "dir", "directory", "folder", "root", "base", "dir_path", "base_path", "dirname":
		return folderRole
	case "cwd", "workdir", "work_dir", "working_dir", "working_directory":
		return workDirRole
	case "url", "urls", "uri", "endpoint", "link", "href", "webhook", "callback":
		return urlRole
	case "host", "hosts", "hostname", "host_name", "domain", "server", "address", "addr", "ip", "proxy":
		return hostRole
	case "to", "cc", "bcc", "recipient", "recipients", "email", "emails":
		return recipientRole
	}
	return anyRole
}

// tool is what is known of the tool being called.
type tool struct {
	can   capability.Set
	words []string
}

func describe(c Call) tool {
	name := c.Tool
	if i := strings.LastIndex(name, "__"); i >= 0 {
		name = name[i+2:] // a server's name says nothing of this tool
	}
	t := tool{c.Can, capability.Words(name)}
	if t.can == 0 {
		t.can = capability.OfName(name)
	}
	if t.named("stdin", "terminal", "shell", "repl", "tmux") && !t.named("read", "get", "list", "search") {
		t.can |= capability.Execute
	}
	return t
}

func (t tool) named(words ...string) bool {
	return slices.ContainsFunc(t.words, func(word string) bool { return slices.Contains(words, word) })
}

func (t tool) executes() bool { return t.can.Has(capability.Execute) }

// mayExecute includes the tools of which nothing is known.
func (t tool) mayExecute() bool { return t.can == 0 || t.executes() }

// access returns what the tool does to a path given under that name.
func (t tool) access(key string) access {
	switch {
	case t.named("move", "rename", "mv"):
		if isSource(key) {
			return readTree | displace
		}
		return write
	case t.can.Has(capability.Delete):
		return wipe
	case t.can.Has(capability.Write) && t.named("directory", "folder"):
		return 0
	case t.can.Has(capability.Write) && !isSource(key) && !t.named("git"), isDestination(key):
		return read | write
	case !t.can.Has(capability.Mutating) && !t.named("read", "and") && t.named("list", "ls", "glob", "tree", "stat", "info", "exists"):
		return 0
	}
	return readTree
}

func isSource(key string) bool {
	return containsAny(strings.ToLower(key), "source", "src", "from", "old", "input", "attach")
}

func isDestination(key string) bool {
	return containsAny(strings.ToLower(key), "dest", "dst", "output", "save")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }
