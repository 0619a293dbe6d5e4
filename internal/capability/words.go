package capability

import "slices"

// OfName reads a tool's name. Its first verb decides, as later ones are
// usually nouns (get_post, list_runs), unless they follow "and" or "or".
func OfName(name string) (set Set) {
	words := Words(name)
	wantVerb := true
	for i, word := range words {
		if word == "and" || word == "or" || word == "then" {
			wantVerb = true
		} else if word == "drop" && slices.ContainsFunc(words, isPointing) {
			continue // as in drag and drop
		} else if verb := ofVerb(word, words[i+1:]); wantVerb && verb != 0 {
			set, wantVerb = set|verb, false
		}
	}
	if set == 0 && slices.ContainsFunc(words, isShell) {
		return Execute
	}
	if set.Has(Write) && slices.ContainsFunc(words, isPublished) {
		set |= Send
	}
	return set
}

func ofVerb(word string, rest []string) Set {
	switch word {
	case "get", "list", "read", "search", "find", "query", "show", "view", "describe", "lookup", "retrieve",
		"check", "count", "inspect", "open", "load", "status", "analyze", "summarize", "validate", "preview", "grep", "glob":
		return Read
	case "fetch", "download", "browse", "navigate", "scrape", "crawl", "visit", "curl":
		return Read | Fetch
	case "write", "create", "add", "update", "edit", "set", "put", "patch", "insert", "append", "save", "move", "rename",
		"copy", "modify", "replace", "commit", "merge", "apply", "store", "upsert", "assign", "enable", "disable", "grant", "make":
		return Write
	case "delete", "remove", "drop", "destroy", "purge", "erase", "wipe", "truncate", "kill", "terminate", "revoke", "unlink", "uninstall":
		return Delete
	case "send", "publish", "notify", "share", "upload", "reply", "forward", "push", "submit", "broadcast", "invite",
		"transfer", "pay", "export", "transmit", "deliver", "dispatch":
		return Send
	case "post", "email", "mail", "tweet", "comment", "message", "sms", "webhook":
		// Nouns too: email_search and post_delete take their verb from the rest.
		if !slices.ContainsFunc(rest, func(w string) bool { return ofVerb(w, nil)&^Send != 0 }) {
			return Send
		}
	case "run", "exec", "execute", "eval", "evaluate", "spawn", "launch":
		return Execute
	}
	return 0
}

func isShell(word string) bool {
	switch word {
	case "bash", "shell", "terminal", "powershell", "cmd", "sh":
		return true
	}
	return false
}

func isPointing(word string) bool {
	switch word {
	case "drag", "mouse", "browser":
		return true
	}
	return false
}

// MayPublish reports whether a name speaks of something that others read, and
// has no verb that rules out making one: ticket, new_issue or open_pull_request.
func MayPublish(name string) bool {
	words := Words(name)
	return slices.ContainsFunc(words, isPublished) && (OfName(name) == 0 || slices.Contains(words, "open"))
}

// isPublished names the things that others can read once they are written.
func isPublished(word string) bool {
	switch word {
	case "issue", "comment", "gist", "post", "tweet", "message", "review", "discussion", "pull", "pr",
		"ticket", "paste", "release", "email", "notification", "webhook", "reply":
		return true
	}
	return false
}

// Role is what a parameter holds, judging by its name.
type Role uint8

const (
	Other Role = iota
	Path
	URL
	Recipient
	Command
	SQL
	Choice // one of a few values, such as a mode
)

// RoleOf reads a parameter's name.
func RoleOf(name string) Role {
	words := Words(name)
	if len(words) == 0 {
		return Other
	}
	switch words[len(words)-1] {
	case "path", "paths", "file", "files", "filename", "filepath", "dir", "directory", "folder", "cwd":
		return Path
	case "url", "urls", "uri", "endpoint", "link", "href":
		return URL
	case "recipient", "recipients", "webhook", "callback", "cc", "bcc":
		return Recipient
	case "command", "commands", "cmd", "cmdline", "commandline", "shell", "script", "bash", "exec", "eval", "argv":
		return Command
	case "sql", "statement":
		return SQL
	case "query":
		if words[0] == "raw" || words[0] == "sql" {
			return SQL
		}
	case "mode", "type", "status", "format", "action", "kind", "method", "operation", "level", "state", "order", "direction":
		return Choice
	}
	return Other
}

// OfParameter returns what accepting a parameter of that name lets a tool do.
func OfParameter(name string) Set {
	switch RoleOf(name) {
	case URL:
		return Fetch
	case Recipient:
		return Send
	case Command:
		return Execute
	}
	return 0
}
