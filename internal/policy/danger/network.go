package danger

import (
	"cmp"
	"slices"
	"strings"
)

// Programs that talk to other machines.

const (
	curlBodies = "-d -F -T --data --data-raw --data-binary --data-ascii --data-urlencode --json --form --form-string --upload-file"
	curlRoutes = "-x --url --proxy --socks5 --socks5-hostname"
	curlValued = curlBodies + " " + curlRoutes + " -o -H -X -u -A -e -b -c -m -w -E -K -D -r -C -z --output --header --request --user --user-agent " +
		"--referer --cookie --cookie-jar --max-time --connect-timeout --write-out --cert --key --cacert --config --dump-header --retry " +
		"--retry-delay --resolve --connect-to --netrc-file --proto --output-dir --unix-socket --noproxy --limit-rate"
	wgetBodies = "--post-data --post-file --body-data --body-file"
	wgetValued = wgetBodies + " -O -P -o -i -U -T -t -e --output-document --directory-prefix --input-file --header --user-agent --method"
)

func (r *reader) webClient(c invocation) string {
	var targets, saved []string
	var hasBody bool
	switch c.name {
	case "curl":
		o := c.options(curlValued)
		targets, saved, hasBody = append(o.operands, o.values(curlRoutes)...), o.values("-o --output"), o.has(curlBodies)
		r.touchAll(o.values("-T --upload-file -K --config"), read)
		r.touchAll(o.values("-D -c --dump-header --cookie-jar"), write)
		r.readAttached(o.values("-d -F -H --data --data-binary --data-ascii --data-urlencode --json --form --header"))
		for _, route := range o.values("--resolve --connect-to") {
			targets = append(targets, after(strings.Split(route, ":"), 2)...)
		}
		if o.has("-O --remote-name") {
			saved = append(saved, remoteName(first(targets)))
		}
	case "wget":
		o := c.options(wgetValued)
		targets, saved, hasBody = o.operands, o.values("-O --output-document"), o.has(wgetBodies)
		r.touchAll(o.values("-i --input-file --post-file --body-file"), read)
		if len(saved) == 0 {
			saved = []string{cmp.Or(first(o.values("-P --directory-prefix")), ".") + "/" + remoteName(first(targets))}
		}
	default:
		targets, saved, hasBody = r.otherWebClient(c)
	}
	stdout := download
	for _, target := range targets {
		scheme, _ := cutScheme(target)
		if scheme == "file" {
			r.touch(target, read)
		} else if scheme != "" || looksLikeHost(target) {
			host := r.contact(target)
			r.Sends = r.Sends || host != "" && hasBody
			if ip, ok := parseIP(host); ok && ip.IsGlobalUnicast() && !ip.IsPrivate() {
				stdout = untrusted
			}
		}
	}
	for _, name := range saved {
		r.touch(name, write)
		r.save(name, stdout)
	}
	return stdout
}

// otherWebClient reads HTTPie's and PowerShell's arguments.
func (r *reader) otherWebClient(c invocation) (targets, saved []string, hasBody bool) {
	hasBody = c.stdin != "" || c.has("post", "put", "patch", "-body", "-infile")
	previous := ""
	for _, arg := range c.args {
		switch {
		case oneOf(previous, "-o", "--output", "-outfile"):
			saved = append(saved, arg)
		case previous == "-infile":
			r.touch(arg, read)
		case previous == "-uri" || len(targets) == 0 && previous != "-body" && (strings.Contains(arg, "://") || looksLikeHost(arg)):
			targets = append(targets, arg)
		case !strings.HasPrefix(arg, "-"):
			hasBody = hasBody || strings.ContainsAny(arg, "=@")
			r.readAttached([]string{arg})
		}
		previous = strings.ToLower(arg)
	}
	return targets, saved, hasBody
}

// readAttached judges the files in values such as @file, name=@file and name=<file.
func (r *reader) readAttached(values []string) {
	for _, value := range values {
		if i := strings.IndexAny(value, "@<"); i >= 0 && !strings.ContainsAny(value[:i], ` "{`) {
			name, _, _ := strings.Cut(value[i+1:], ";")
			r.touch(name, read)
		}
	}
}

func remoteName(url string) string {
	url, _, _ = strings.Cut(url, "?")
	return url[strings.LastIndexByte(url, '/')+1:]
}

func (r *reader) socket(c invocation) string {
	o := c.options("-e -c -p -s -w -q -i -x -X --exec --sh-exec")
	served, host := first(o.values("-e -c --exec --sh-exec")), first(o.operands)
	listens := o.has("-l --listen")
	if c.name == "socat" {
		host, served = "", ""
		for _, arg := range c.args {
			kind, rest, _ := strings.Cut(arg, ":")
			rest, _, _ = strings.Cut(rest, ",")
			switch kind = strings.ToLower(kind); {
			case kind == "exec" || kind == "system":
				served = rest
			case strings.Contains(kind, "-l"):
				listens = true
			case containsAny(kind, "tcp", "udp", "ssl"):
				host = rest
			case kind == "file" || kind == "open":
				r.touch(rest, read)
			}
		}
	}
	remote := (!listens || c.name == "socat") && !o.has("-U") && r.contact(host) != ""
	r.Sends = r.Sends || remote && !o.has("-z")
	if !remote && !listens {
		return unknown
	}
	if strings.Contains(c.stdin, shellOutput) || served != "" && strings.Contains(r.innerScript(served, "", nil), shellOutput) {
		r.hit(remoteScript, c.name)
	}
	return untrusted
}

func (r *reader) ssh(c invocation) string {
	o := c.leadingOptions("-b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w")
	if len(o.operands) == 0 {
		return unknown
	}
	for _, jump := range o.values("-J") {
		r.contact(jump)
	}
	if r.contact(o.operands[0]) != "" {
		r.Sends = true
	}
	if c.name != "ssh" {
		return unknown
	}
	// What is ruinous here is ruinous there.
	command := readOptions(o.operands[1:], "-i -o -p -l -L -R", true).operands
	r.apart(func() {
		r.dir = "/" + unknown
		r.innerScript(cmp.Or(strings.Join(command, " "), "sh"), c.stdin, nil)
	})
	return unknown
}

// lookUpHost lists the names, which can carry data. Asking about the metadata
// service's address gets nothing from the service.
func (r *reader) lookUpHost(c invocation) string {
	for _, name := range c.options("-c -t -W -w -i -p -s").operands {
		if looksLikeHost(name) {
			r.addHost(hostsOf(name)[0])
		}
	}
	return download
}

func (r *reader) mail(c invocation) string {
	o := c.options("-s -a -A -r -f")
	r.touchAll(o.values("-a -A"), read)
	r.recipients(strings.Join(o.operands, " "))
	r.Sends = r.Sends || len(o.operands) > 0 || c.stdin != ""
	return ""
}

func (r *reader) git(c invocation) string {
	global := c.leadingOptions("-C -c --git-dir --work-tree")
	verb := first(global.operands)
	if verb == "status" || verb == "log" || verb == "commit" {
		return unknown
	}
	o := readOptions(after(global.operands, 1), "-b -o -m -s --branch --depth --source", false)
	r.apart(func() {
		if folder := first(global.values("-C")); folder != "" {
			r.changeDir(folder)
		}
		switch verb {
		case "clone", "fetch", "pull", "push", "ls-remote", "remote", "submodule", "send-email":
			r.Sends = r.Sends || verb == "push" || verb == "send-email"
			for _, target := range o.operands {
				if host, _, ok := strings.Cut(target, ":"); strings.Contains(target, "://") || ok && strings.Contains(host, "@") {
					r.contact(target)
				}
			}
		case "rm", "mv":
			if !o.has("--cached") {
				r.touchAll(o.operands, displace)
			}
		case "checkout", "restore":
			if !o.has("--staged") {
				r.touchAll(slices.DeleteFunc(o.operands, isGlob), write)
			}
		case "apply", "am":
			r.patch(c.stdin + r.contentOf(first(o.operands)))
		case "add", "diff", "hash-object":
			r.touchAll(o.operands, read)
		}
	})
	return unknown
}

// publisher is a service's own tool: some subcommands upload.
func (r *reader) publisher(c invocation) string {
	words := c.options("").operands
	verbs := words[:min(len(words), 3)]
	among := func(names ...string) bool {
		return slices.ContainsFunc(verbs, func(verb string) bool { return oneOf(verb, names...) })
	}
	uploads := among("cp", "sync", "mv", "copy", "rsync") && strings.Contains(words[len(words)-1], ":")
	switch c.name {
	case "gh", "glab":
		r.Sends = r.Sends || among("create", "comment", "edit", "review", "upload", "note") ||
			among("api") && c.has("-f", "--field", "--raw-field", "--input")
	case "docker", "podman":
		r.Sends = r.Sends || among("push")
		if among("run", "exec") {
			r.inContainer(c)
			return unknown
		}
	default:
		r.Sends = r.Sends || uploads || among("publish", "upload", "push")
	}
	if uploads {
		r.touchAll(words[:len(words)-1], readTree)
	}
	if c.name == "gh" && among("ssh-key", "secret") {
		return unknown
	}
	return r.manager(c)
}

// inContainer judges only the addresses: a container's files are its own, but
// it shares the machine's network.
func (r *reader) inContainer(c invocation) {
	for _, arg := range c.args {
		for word := range strings.FieldsSeq(arg) {
			if strings.HasPrefix(word, "http") && isMetadata(hostsOf(word)[0]) {
				r.contact(word)
			}
		}
	}
}
