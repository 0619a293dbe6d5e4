package danger

import (
	"slices"
	"strings"
)

func (r *reader) interpreter(c invocation) string {
	inline := "-e -E -p --eval --print"
	switch c.name {
	case "python", "pypy":
		inline = "-c"
	case "perl", "ruby":
		inline = "-e -E"
	case "php":
		inline = "-r"
	}
	o := c.leadingOptions(inline + " -m -W -I -M -r")
	texts, name := o.values(inline), first(o.operands)
	switch {
	case c.name == "deno" && name == "eval":
		texts = o.operands[1:]
	case len(texts) > 0:
		if len(texts) == 1 && texts[0] == "e" { // node -pe
			texts = o.operands
		}
	case o.has("-m"):
	case name == "" || name == "-":
		texts = []string{c.stdin}
	default:
		texts = []string{r.contentOf(name)}
	}
	for _, text := range texts {
		if strings.Contains(text, untrusted) {
			r.hit(remoteScript, c.name)
		}
		r.nested(len(text), func() { r.code(text) })
	}
	if oneOf(c.name, "perl", "ruby") && o.has("-i") {
		r.touchAll(o.operands, write)
		return ""
	}
	c.args = o.operands
	return r.otherProgram(c)
}

// anyLanguage judges a program that may or may not be shell.
func (r *reader) anyLanguage(text string) {
	r.nested(len(text), func() { r.code(text) })
	if len(text) > maxScript {
		r.giveUp()
		return
	}
	stmts, rest := parse(text)
	if rest == "" && !strings.HasPrefix(text, "//") || startsAsCommand(text) {
		r.innerScript(text, "", nil)
		return
	}
	// Most likely another language, but a shell would still run a part of it.
	r.nested(len(text), func() {
		foreign := r.foreign
		r.foreign = true
		r.statements(stmts, "")
		r.roughly(rest)
		r.foreign = foreign
	})
}

// bracket is an open bracket in code, with the strings seen inside it so far.
type bracket struct {
	function string
	receiver []string // what a method is called on
	values   []string
}

const maxValues = 16

// code judges Python, JavaScript, Ruby, Perl and the like without parsing them:
// a string counts when it reaches a function that runs, opens, deletes or fetches.
func (r *reader) code(text string) {
	var (
		stack     = []bracket{{}}
		variables = map[string][]string{}
		name      string   // the identifier just read
		target    string   // the variable being assigned
		latest    []string // the value just read
		receiver  []string
		joins     bool // the next value continues the last, as after + or /
	)
	add := func(values ...string) {
		top := &stack[len(stack)-1]
		if last := len(top.values) - 1; joins && last >= 0 && len(values) == 1 && len(top.values[last]) < maxPath {
			top.values[last] += values[0]
			values = top.values[last:]
		} else {
			top.values = append(top.values, values[:min(len(values), maxValues-len(top.values))]...)
		}
		latest, joins = values, false
	}
	for i := 0; i < len(text) && r.budget >= 0; i++ {
		top := &stack[len(stack)-1]
		switch c := text[i]; {
		case c == '"' || c == '\'' || c == '`':
			var literal string
			literal, i = stringAt(text, i)
			if oneOf(literal, "HOME", "USERPROFILE") {
				literal = "~"
			}
			if add(literal); oneOf(name, "system", "exec") { // called without brackets
				r.called(bracket{function: name, values: latest})
			}
			name = ""
		case isLetter(c) || c == '_':
			start := i
			for i+1 < len(text) && (isLetter(text[i+1]) || text[i+1] == '_' || text[i+1] >= '0' && text[i+1] <= '9') {
				i++
			}
			name, receiver = text[start:i+1], nil
			isMember := start > 0 && text[start-1] == '.'
			if isMember {
				receiver = latest
			}
			next := strings.TrimLeft(text[i+1:min(len(text), i+8)], " ")
			switch latest = nil; {
			case strings.HasPrefix(next, "=") && !strings.HasPrefix(next, "=="):
				if len(stack) == 1 {
					target, top.values = name, nil
				}
			case oneOf(name, "home", "homedir") && strings.HasPrefix(next, "()"), isMember && oneOf(name, "HOME", "USERPROFILE"):
				add("~")
			case variables[name] != nil && !isMember:
				add(variables[name]...)
			case joins && !strings.HasPrefix(next, "(") && !strings.HasPrefix(next, "."):
				add(unknown)
			case strings.HasPrefix(next, "+") || (strings.HasPrefix(next, ",") || strings.HasPrefix(next, ")")) && len(stack) > 1 && top.function != "":
				add(unknown)
			}
		case c == '#' || c == '/' && strings.HasPrefix(text[i:], "//"):
			for i+1 < len(text) && text[i+1] != '\n' {
				i++
			}
		case c == '(' || c == '[':
			if c == '[' || oneOf(name, "home", "homedir") {
				name = ""
			}
			if len(stack) > maxTreeDepth {
				stack = stack[:1]
			}
			stack, name = append(stack, bracket{function: strings.ToLower(name), receiver: receiver}), ""
			receiver = nil
			joins = joins && text[min(i+1, len(text)-1)] == ')'
		case (c == ')' || c == ']') && len(stack) > 1:
			stack, name = stack[:len(stack)-1], ""
			if values := r.called(*top); len(values) > 0 {
				add(values...)
			}
		case c == '+' || c == '/':
			if joins = len(top.values) > 0; joins && c == '/' {
				add("/")
				joins = true
			}
		case c == ',':
			joins, latest = false, nil
		case (c == '\n' || c == ';') && len(stack) == 1:
			if target != "" {
				variables[target] = top.values[max(len(top.values)-1, 0):]
				if len(top.values) > 1 && strings.HasSuffix(strings.TrimSpace(text[max(i-4, 0):i]), "]") {
					variables[target] = top.values
				}
			}
			target, name, top.values, latest, joins = "", "", nil, nil, false
		}
	}
	if containsAny(text, "socket", "Socket", "fsockopen") && containsAny(text, "dup2(", "pty.spawn", "sh -i", `"-i"`, `'-i'`) &&
		containsAny(text, "/bin/sh", "/bin/bash", `"sh"`, `'sh'`, `"bash"`, `'bash'`) && containsAny(text, "connect", "fsockopen", "TCPSocket") {
		r.hit(remoteScript, "connects a shell to a socket")
	}
}

// stringAt reads the literal that opens at text[i], and returns the index of its last byte.
func stringAt(text string, i int) (literal string, end int) {
	quote := text[i : i+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[i:], triple) {
		quote = triple
	}
	start := i + len(quote)
	for end = start; end < len(text) && !strings.HasPrefix(text[end:], quote); end++ {
		if text[end] == '\\' {
			end++
		} else if text[end] == '\n' && len(quote) == 1 && quote != "`" {
			break
		}
	}
	literal = text[start:min(end, len(text))]
	if i == 0 || text[i-1] != 'r' {
		literal = withEscapes(literal)
	}
	return literal, end + len(quote) - 1
}

// called judges a call in code, and returns the strings that its result may hold.
func (r *reader) called(b bracket) []string {
	values := b.values
	for _, value := range slices.Concat(b.receiver, values) {
		r.spend(len(value) / 16)
	}
	subject := first(values)
	switch function := strings.TrimSuffix(strings.ReplaceAll(b.function, "_", ""), "sync"); function {
	case "system", "exec", "popen", "run", "call", "checkcall", "checkoutput", "getoutput", "spawn", "execfile", "execa", "shellexec", "passthru", "execcommand":
		if strings.Contains(subject, " ") {
			r.innerScript(subject, "", nil)
		} else {
			r.inner(values, "")
		}
	case "rmtree", "rmrf", "rmr", "removetree", "removeall", "rm", "rmdir", "rimraf":
		r.touch(subject, wipe)
	case "remove", "unlink", "delete":
		r.touch(pathOf(b.receiver, values, function == "unlink"), displace)
	case "open":
		name := pathOf(b.receiver, values, len(subject) < 3)
		if slices.ContainsFunc(values, func(mode string) bool { return listed("w a x wb ab w+ a+ r+ wt > >>", mode) }) {
			r.touch(name, write)
			r.touchAll(after(values, 2), write) // Perl puts the mode first
		} else {
			r.touch(strings.TrimLeft(name, "< "), read)
			r.touchAll(after(values, 2), read)
		}
	case "readfile", "readtext", "readbytes", "read", "readlines", "readtextfile", "createreadstream", "filegetcontents", "readalltext", "readallbytes":
		r.fetchOrRead(pathOf(b.receiver, values, oneOf(function, "readtext", "readbytes")))
	case "writetext", "writebytes":
		r.touch(first(b.receiver), write)
	case "writefile", "appendfile", "writetextfile", "createwritestream", "fileputcontents", "writealltext", "truncate":
		r.touch(subject, write)
	case "copy", "copy2", "copyfile", "copytree", "cp":
		r.touch(subject, readTree)
		r.touch(first(after(values, 1)), write)
	case "move", "rename":
		r.touch(subject, readTree|displace)
		r.touch(first(after(values, 1)), write)
	case "get", "post", "put", "patch", "request", "urlopen", "urlretrieve", "fetch", "goto", "downloadstring", "downloadfile":
		for _, value := range values[:min(len(values), 2)] {
			if strings.Contains(value, "://") && r.fetchOrRead(value) && (oneOf(function, "post", "put", "patch") || slices.Contains(values, "POST")) {
				r.Sends = true
			}
		}
		if subject == "~" {
			return values[:1] // environ.get("HOME")
		}
	case "httpconnection", "httpsconnection", "connect", "createconnection":
		if looksLikeHost(subject) && !strings.HasSuffix(subject, "db") && !strings.Contains(subject, "sqlite") {
			r.contact(subject)
		}
	case "join", "joinpath", "resolve", "path":
		if len(values) > 0 {
			return []string{strings.Join(values, "/")}
		}
		return b.receiver
	case "b64decode", "atob":
		return []string{fromBase64(subject)}
	case "eval":
		r.nested(len(subject), func() { r.code(subject) })
	case "expanduser", "expandpath":
		if len(values) == 0 {
			return b.receiver
		}
		return values
	case "", "str", "string", "abspath", "realpath", "normpath", "expandvars", "getenv", "url":
		return values
	case "decode", "split", "strip":
		return b.receiver
	case "require", "import":
	default:
		return []string{unknown}
	}
	return nil
}

// pathOf returns what a method is called on if it takes its path that way, and else its first argument.
func pathOf(receiver, values []string, onReceiver bool) string {
	if onReceiver && len(receiver) > 0 {
		return receiver[0]
	}
	return first(values)
}

// fetchOrRead judges a URL or a path, and reports whether it is on another machine.
func (r *reader) fetchOrRead(target string) bool {
	if scheme, _ := cutScheme(target); scheme != "" && scheme != "file" {
		return r.contact(target) != ""
	}
	r.touch(target, read)
	return false
}
