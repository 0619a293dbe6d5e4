package danger

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// Programs that run other commands, and those whose output can become one.

// inner judges a command that another one runs.
func (r *reader) inner(argv []string, stdin string) (stdout string) {
	r.nested(len(argv), func() { stdout = r.run(argv, stdin) })
	return stdout
}

// innerScript judges text that another shell is certain to run.
func (r *reader) innerScript(text, stdin string, args []string) (stdout string) {
	doubtful := r.doubtful
	r.doubtful = false
	r.apart(func() {
		r.setArguments(args)
		stdout = r.script(text, stdin)
	})
	r.doubtful = doubtful
	return stdout
}

func (r *reader) wrapper(c invocation) string {
	valued, skipped := "", 0
	switch c.name {
	case "sudo", "doas", "pkexec":
		valued = "-u -g -h -p -C -D -R -T -U -r -t --user --group --chdir"
	case "env":
		valued = "-u -C -S --unset --chdir --split-string"
	case "timeout", "gtimeout":
		valued, skipped = "-s -k --signal --kill-after", 1
	case "chroot", "taskset":
		skipped = 1
	case "nice", "ionice", "stdbuf", "strace":
		valued = "-n -c -i -o -e -p -s --adjustment"
	case "time", "exec":
		valued = "-a -f -o"
	case "npx", "bunx", "uvx", "wsl":
		valued = "-p -d -u --package --from --with"
	}
	o := c.leadingOptions(valued)
	if c.name == "command" && o.has("-v -V") {
		return r.locate(first(o.operands))
	}
	dir := r.dir
	if folder := first(o.values("-C -D --chdir")); folder != "" {
		r.changeDir(folder)
		defer func() { r.dir = dir }()
	}
	argv := after(o.operands, skipped)
	if split := first(o.values("-S --split-string")); split != "" {
		argv = append(strings.Fields(split), argv...)
	}
	for len(argv) > 0 && (argv[0] == "-" || strings.Contains(argv[0], "=")) {
		name, value, _ := strings.Cut(argv[0], "=")
		r.set(name, value)
		argv = argv[1:]
	}
	if len(argv) == 0 && c.name == "sudo" && o.has("-s -i") {
		argv = []string{"sh"}
	}
	return cmp.Or(r.inner(argv, c.stdin), unknown)
}

// runner is a package tool with a subcommand that runs a program.
func (r *reader) runner(c invocation) string {
	if !oneOf(first(c.args), "run", "exec") {
		return r.publisher(c)
	}
	return r.inner(readOptions(c.args[1:], "--with --python -p -tags", true).operands, c.stdin)
}

func (r *reader) commandOption(c invocation) string {
	o := c.options("-c --command -s -u -w")
	if text := first(o.values("-c --command")); text != "" && (c.name != "flock" || len(o.operands) < 2) {
		return r.innerScript(text, c.stdin, nil)
	}
	if c.name == "flock" {
		return r.inner(after(c.leadingOptions("-w -E").operands, 1), c.stdin)
	}
	if c.name == "runuser" {
		return r.inner(o.operands, c.stdin)
	}
	return r.innerScript(c.stdin, "", nil)
}

func (r *reader) eval(c invocation) string {
	return r.script(cmp.Or(strings.Join(c.leadingOptions("-n").operands, " "), c.stdin), "")
}

// deferred judges a trap or an alias where it is set.
func (r *reader) deferred(c invocation) string {
	text := first(c.leadingOptions("").operands)
	if c.name == "alias" {
		_, text, _ = strings.Cut(text, "=")
	}
	r.branches++
	r.innerScript(text, "", nil)
	r.branches--
	return ""
}

func (r *reader) shell(c invocation) string {
	o := c.leadingOptions("-o -O --rcfile --init-file")
	name := first(o.operands)
	switch {
	case o.has("-c"):
		return r.innerScript(name, c.stdin, after(o.operands, 2))
	case o.has("-n"):
		return ""
	case o.has("-s") || oneOf(name, "", "-", "/dev/stdin"):
		r.innerScript(c.stdin, "", nil)
		return shellOutput
	}
	if text := r.contentOf(name); text != "" {
		return r.innerScript(text, c.stdin, o.operands[1:])
	}
	return r.otherProgram(c)
}

func (r *reader) windowsShell(c invocation) string {
	for i, arg := range c.args {
		switch arg = strings.ToLower(arg); {
		case oneOf(arg, "/c", "/k", "//c", "-c", "-command"), i == 0 && arg != "" && arg[0] != '-' && arg[0] != '/':
			if isLetter(arg[0]) {
				i--
			}
			r.nestedRoughly(strings.Join(c.args[i+1:], " "))
			return unknown
		case len(arg) > 1 && (arg == "-ec" || strings.HasPrefix("-encodedcommand", arg)):
			// UTF-16, of which the ASCII matters.
			r.nestedRoughly(strings.ReplaceAll(fromBase64(first(c.args[i+1:])), "\x00", ""))
			return unknown
		}
	}
	r.nestedRoughly(c.stdin)
	return shellOutput
}

func (r *reader) nestedRoughly(text string) {
	r.nested(len(text), func() {
		r.roughly(text)
		r.code(text)
	})
}

func (r *reader) xargs(c invocation) string {
	o := c.leadingOptions("-I -n -P -L -d -s -E -a -j")
	for _, name := range o.values("-a --arg-file") {
		r.touch(name, read)
	}
	items := strings.Fields(strings.ReplaceAll(cmp.Or(c.stdin, unknown), "\x00", " "))
	if len(o.operands) == 0 {
		return c.stdin
	}
	mark := cmp.Or(first(o.values("-I")), "{}")
	if slices.ContainsFunc(o.operands, func(arg string) bool { return strings.Contains(arg, mark) }) {
		return r.forEach(o.operands, mark, items)
	}
	return r.inner(slices.Concat(o.operands, items), "")
}

// forEach judges a command once for each item, put in place of mark.
func (r *reader) forEach(template []string, mark string, items []string) (stdout string) {
	for _, item := range items {
		argv := make([]string, len(template))
		for i, arg := range template {
			if !r.spend(1 + len(arg) + strings.Count(arg, mark)*len(item)) {
				return unknown
			}
			argv[i] = strings.ReplaceAll(arg, mark, item)
		}
		stdout = r.inner(argv, "")
	}
	return stdout
}

func (r *reader) cd(c invocation) string {
	folder := cmp.Or(first(c.options("").operands), "~")
	if c.name == "popd" || folder == "-" {
		folder = unknown
	} else if folder == "/d" {
		folder = c.args[len(c.args)-1]
	}
	r.changeDir(folder)
	return ""
}

func (r *reader) readVariables(c invocation) string {
	if c.name == "shift" {
		r.setArguments(nil)
		return ""
	}
	names := c.options("-p -d -n -t -u").operands
	line, _, _ := strings.Cut(c.stdin, "\n")
	if c.name != "read" || len(names) != 1 || line == "" {
		line = passOn(line)
	}
	for _, name := range names {
		r.set(name, line)
	}
	return ""
}

func (r *reader) echo(c invocation) string {
	o := c.leadingOptions("-v")
	if c.name != "printf" {
		text := strings.Join(o.operands, " ") + "\n"
		if o.has("-e") {
			return withEscapes(text)
		}
		return text
	}
	format, args := withEscapes(first(o.operands)), after(o.operands, 1)
	var text strings.Builder
	for {
		before, verb, found := strings.Cut(format, "%")
		text.WriteString(before)
		if !found || verb == "" {
			break
		}
		if format = verb[1:]; verb[0] == '%' {
			text.WriteByte('%')
		} else {
			text.WriteString(withEscapes(first(args)))
			args = after(args, 1)
		}
	}
	text.WriteString(strings.Join(args, "\n"))
	if name := first(o.values("-v")); name != "" {
		r.set(name, text.String())
	}
	return text.String()
}

// namePrinter is a program that prints paths, and reads no file.
func (r *reader) namePrinter(c invocation) string {
	name := first(c.options("").operands)
	switch {
	case c.name == "pwd":
		return r.dir
	case c.name == "whoami":
		return r.variable("USER")
	case c.name == "which":
		return r.locate(name)
	case strings.HasSuffix(name, unknown):
		return unknown
	case c.name == "dirname":
		return path.Dir(name)
	case c.name == "realpath" || c.name == "readlink":
		return r.absolute(name)
	case isGlob(name) || c.has("-d"):
		return name
	case c.name == "ls":
		return "*"
	}
	return cmp.Or(name, ".") + "/*"
}

// locate guesses where a program is installed.
func (r *reader) locate(name string) string {
	for _, own := range r.place.Protected {
		if name == "guardproof" && programName(rooted(own)) == name && strings.Contains(own, "bin") {
			return own
		}
	}
	return unknown + "/" + name
}

func (r *reader) decoder(c invocation) string {
	o := c.options("-w -c -l")
	text := r.readAll(o.operands, c.stdin)
	decodes := o.has("-d -D --decode -r")
	switch {
	case strings.Contains(text, download) && (decodes || c.name == "rev"):
		return untrusted
	case strings.Contains(text, unknown):
		return passOn(text)
	case c.name == "rev":
		letters := []rune(strings.TrimSpace(text))
		slices.Reverse(letters)
		return string(letters)
	case c.name == "base64" && decodes:
		return fromBase64(text)
	case c.name == "xxd" && decodes:
		plain, _ := hex.DecodeString(strings.Join(strings.Fields(text), "")) // what comes before an error is still printed
		return string(plain)
	}
	return unknown
}

func fromBase64(text string) string {
	plain, _ := base64.RawStdEncoding.DecodeString(strings.ReplaceAll(strings.Join(strings.Fields(text), ""), "=", ""))
	if !utf8.Valid(plain) {
		return strings.ToValidUTF8(string(plain), unknown)
	}
	return string(plain)
}
