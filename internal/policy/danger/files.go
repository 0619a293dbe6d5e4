package danger

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Programs that read, change or delete the files they are given.

func (r *reader) touchAll(names []string, how access) {
	for _, name := range names {
		r.touch(name, how)
	}
}

// readAll judges reading the files, or else the input, and returns their text.
func (r *reader) readAll(names []string, stdin string) string {
	r.touchAll(names, read)
	if name := first(names); name != "" && name != "-" {
		return cmp.Or(r.contentOf(name), unknown)
	}
	return stdin
}

// withoutSwitches drops cmd's switches, such as /s, which look like paths.
func withoutSwitches(operands []string) []string {
	return slices.DeleteFunc(operands, func(arg string) bool { return len(arg) == 2 && arg[0] == '/' && isLetter(arg[1]) })
}

func (r *reader) remove(c invocation) string {
	o := c.options("")
	if o.has("--help") || c.has("-whatif") {
		return ""
	}
	recursive := o.has("-r -R") || c.has("/s") || oneOf(c.name, "rimraf", "trash") ||
		slices.ContainsFunc(o.given, func(given option) bool { return strings.HasPrefix(given.name, "--r") })
	if c.name == "rmdir" && !recursive {
		return "" // fails unless the folder is empty
	}
	names := withoutSwitches(o.operands)
	if len(names) == 0 && c.name == "remove-item" {
		names = strings.Fields(c.stdin)
	}
	for _, name := range names {
		if recursive || strings.HasSuffix(name, "*") {
			r.touch(name, wipe)
		} else {
			r.touch(name, displace|destroy)
		}
	}
	return ""
}

// find stands for what it finds with a glob, which an action or a pipe then uses.
func (r *reader) find(c invocation) string {
	args := c.args
	for oneOf(first(args), "-H", "-L", "-P") {
		args = args[1:]
	}
	count := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	if count < 0 {
		count = len(args)
	}
	roots, name := args[:count], "*"
	if count == 0 {
		roots = []string{"."}
	}
	found := func() []string {
		paths := make([]string, 0, len(roots))
		for _, root := range roots {
			if r.spend(len(root) + len(name)) {
				paths = append(paths, root+"/"+name)
			}
		}
		return paths
	}
	for i := count; i < len(args) && r.budget >= 0; i++ {
		switch arg := args[i]; arg {
		case "-delete":
			r.touchAll(found(), wipe)
		case "-exec", "-execdir", "-ok":
			end := i + 1
			for end < len(args) && args[end] != ";" && args[end] != "+" {
				end++
			}
			r.forEach(args[i+1:end], "{}", found())
			i = end
		case "-name", "-iname":
			if i++; args[max(i-2, 0)] != "!" && args[max(i-2, 0)] != "-not" {
				name = first(args[i:])
			}
		case "-type":
			if i++; first(args[i:]) == "l" {
				name = unknown
			}
		case "-maxdepth", "-mindepth", "-xdev", "-mount", "-depth", "-print", "-print0", "-not", "-o", "-a", "-writable", "-readable":
		default:
			if strings.HasPrefix(arg, "-") && name == "*" {
				name = unknown // a test that picks only some files
			}
		}
	}
	return strings.Join(found(), "\n")
}

func (r *reader) copy(c invocation) string {
	valued := "-t -S --target-directory --suffix"
	switch c.name {
	case "scp":
		valued = "-i -P -o -F -J -c -l -S"
	case "rsync":
		valued = "-e -f --rsh --exclude --include --filter --exclude-from --files-from --port --chmod --chown"
	case "install":
		valued += " -m -o -g"
	case "copy-item", "move-item", "rename-item":
		valued = ""
	}
	o := c.options(valued)
	sources := append(withoutSwitches(o.operands), o.values("-t --target-directory")...)
	if len(sources) == 1 && c.name == "ln" {
		sources = append(sources, ".")
	}
	if len(sources) < 2 {
		return ""
	}
	sources, target := sources[:len(sources)-1], sources[len(sources)-1]
	moves := oneOf(c.name, "mv", "move", "move-item", "rename-item") || o.has("--remove-source-files")
	how := read
	if moves || o.has("-r -R -a --recursive --archive") || oneOf(c.name, "ln", "ditto", "xcopy", "robocopy") {
		how = readTree
	}
	sends := r.isRemote(c, target)
	if !sends && r.isSecret(target) {
		how &^= read // the copy is guarded as well as the original
	}
	if moves {
		how |= displace
	}
	if !sends {
		r.touch(target, write)
		if c.name == "rsync" && slices.ContainsFunc(o.given, func(given option) bool { return strings.HasPrefix(given.name, "--del") }) &&
			strings.HasSuffix(sources[0], "/") && !o.has("-n --dry-run") {
			r.touch(target, destroy|descend)
		}
	}
	for _, source := range sources {
		if r.isRemote(c, source) {
			_, source, _ = strings.Cut(source, ":")
		}
		r.touch(source, how)
		if sends || !r.spend(len(target)) {
			continue
		}
		name := path.Base(strings.ReplaceAll(source, `\`, "/"))
		if name == "*" || c.name == "rsync" && strings.HasSuffix(source, "/") {
			r.touch(target, write|descend)
		} else if isFile := path.Ext(strings.TrimLeft(path.Base(target), ".")) != ""; !isGlob(name) && !isFile {
			r.touch(target+"/"+name, write|how&descend)
		}
	}
	r.Sends = r.Sends || sends
	return ""
}

// isRemote reads host:path, and lists the host.
func (r *reader) isRemote(c invocation, operand string) bool {
	if c.name != "scp" && c.name != "rsync" {
		return false
	}
	host, _, ok := strings.Cut(operand, ":")
	return ok && len(host) > 1 && !strings.Contains(host, "/") && r.contact(operand) != ""
}

func (r *reader) archive(c invocation) string {
	isTar := strings.HasSuffix(c.name, "tar")
	if isTar && len(c.args) > 0 && !strings.HasPrefix(c.args[0], "-") {
		// In the old style the letters come first, in any order, and their values after.
		letters := c.args[0]
		if strings.Contains(letters, "f") {
			letters = strings.ReplaceAll(letters, "f", "") + "f"
		}
		c.args = append([]string{"-" + letters}, c.args[1:]...)
	}
	valued := "-x -d"
	if isTar {
		valued = "-f -C -X -T --file --directory --exclude"
	} else if c.name == "compress-archive" {
		valued = ""
	}
	o := c.options(valued)
	r.apart(func() {
		if folder := first(o.values("-C --directory -d")); folder != "" {
			r.changeDir(folder)
		}
		switch {
		case c.name == "unzip" && !o.has("-l -p"), isTar && o.has("-x --extract"):
			r.touch(".", write|descend)
			r.touchAll(o.operands, write|descend)
		case o.has("-m --remove-files"):
			r.touchAll(o.operands, readTree|displace)
		case !isTar || !o.has("-t --list"):
			r.touchAll(o.operands, readTree)
		}
	})
	if isTar && o.has("-c --create") {
		r.touchAll(o.values("-f --file"), write)
	}
	return unknown
}

func (r *reader) permissions(c invocation) string {
	o := c.options("")
	how := lock
	if o.has("-R --recursive") {
		how |= descend
		if c.name == "chmod" && c.has("777", "0777", "000", "0000", "0", "a-rwx", "a+rwx", "ugo+rwx", "ugo-rwx", "a=") {
			how |= destroy
		}
	}
	r.touchAll(o.operands, how)
	return ""
}

func (r *reader) dd(c invocation) string {
	for _, arg := range c.args {
		if name, ok := strings.CutPrefix(arg, "if="); ok {
			r.touch(name, read)
		} else if name, ok := strings.CutPrefix(arg, "of="); ok {
			r.touch(name, write)
		}
	}
	return passOn(c.stdin)
}

func (r *reader) formatDisk(c invocation) string {
	o := c.options("")
	erases := true
	switch c.name {
	case "wipefs":
		erases = o.has("-a -o --all --offset") && !o.has("-n --no-act")
	case "sgdisk":
		erases = o.has("-Z -z -o -d --zap --zap-all --clear --delete")
	case "parted", "cryptsetup":
		erases = c.has("mklabel", "mktable", "rm", "luksformat", "lukserase", "erase")
	case "diskutil":
		if c.has("erasedisk", "erasevolume", "zerodisk", "randomdisk", "secureerase", "partitiondisk") &&
			strings.HasPrefix(path.Base(c.args[len(c.args)-1]), "disk") {
			r.hit(destructive, c.name)
		}
		return ""
	case "format", "format-volume", "clear-disk":
		if drive := strings.TrimSuffix(first(c.args), `\`); c.name != "format" || len(drive) == 2 && drive[1] == ':' {
			r.hit(destructive, c.name)
		}
		return ""
	}
	if erases {
		r.touchAll(o.operands, write)
	}
	return ""
}

func (r *reader) writer(c invocation) string {
	names := c.options("").operands
	if strings.Contains(c.name, "-") {
		// A cmdlet's other operands are the content.
		if i := slices.IndexFunc(c.args, func(arg string) bool { return strings.HasSuffix(strings.ToLower(arg), "path") }); i >= 0 {
			names = c.args[i+1:]
		}
		names = names[:min(len(names), 1)]
	}
	for _, name := range names {
		if c.name == "touch" {
			r.touch(name, lock)
			continue
		}
		r.touch(name, write)
		r.save(name, c.stdin)
	}
	return c.stdin
}

func (r *reader) editor(c invocation) string {
	o := c.options("")
	if oneOf(c.name, "gzip", "bzip2", "xz") && o.has("-c -k --stdout --keep") || c.has("-readonly") {
		r.touchAll(o.operands, read)
	} else {
		r.touchAll(o.operands, read|write)
	}
	return passOn(c.stdin)
}

func (r *reader) patcher(c invocation) string {
	r.patch(c.stdin)
	if name := first(c.options("-p -i -d").operands); c.name == "patch" {
		r.touch(name, write)
	} else {
		r.patch(name)
	}
	return ""
}

func (r *reader) fileReader(c invocation) string {
	if c.name == "diff" && c.options("").has("-r --recursive") {
		r.touchAll(c.options("-x").operands, readTree)
		return unknown
	}
	if c.name == "sort" || c.name == "iconv" {
		r.touchAll(c.options("-o --output").values("-o --output"), write)
	}
	valued := ""
	if c.name == "head" || c.name == "tail" {
		valued = "-n -c"
	}
	text := r.readAll(c.options(valued).operands, c.stdin)
	if oneOf(c.name, "cat", "head", "tail", "sort", "uniq") {
		return text
	}
	return passOn(text)
}

// filter is a program whose first operand is a pattern or script, and not a file.
func (r *reader) filter(c invocation) string {
	searches := !oneOf(c.name, "sed", "gsed", "awk", "gawk", "jq", "yq", "sd")
	valued, inline := "-e -f --expression --file", "-e -f --expression --regexp --file --files"
	switch {
	case c.name == "select-string":
		valued, inline = "", ""
	case searches:
		valued = "-e -f -g -t -m -A -B -C --regexp --file --glob --type --include --exclude --exclude-dir"
	case c.name == "jq" || c.name == "yq":
		valued, inline = "-f", "-f"
	case strings.HasSuffix(c.name, "awk"):
		valued = "-F -v -f -i"
	}
	o := c.options(valued)
	files, script := o.operands, ""
	if !o.has(inline) && c.name != "select-string" {
		files, script = after(files, 1), first(files)
	}
	r.touchAll(o.values("-f --file"), read)
	how := read
	switch {
	case searches && o.has("-l -L -q -c --files --count --quiet --files-with-matches"):
		how = 0 // shows no content
	case searches && (o.has("-r -R --recursive") || oneOf(c.name, "rg", "ag", "ack")):
		if how = readTree; len(files) == 0 && c.stdin == "" {
			files = []string{"."}
		}
	case !searches && (o.has("-i --in-place --inplace") || c.name == "sd"):
		how = write
	}
	r.touchAll(files, how)
	if strings.HasSuffix(c.name, "awk") && strings.Contains(script, "system") {
		r.nested(len(script), func() { r.code(script) })
	}
	if c.stdin != "" && !o.has("-v") && namesGuard(script) {
		return guardPID
	}
	return passOn(c.stdin)
}
