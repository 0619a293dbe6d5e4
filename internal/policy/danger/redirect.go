package danger

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirects returns a command's input, and the files that its output goes to.
func (r *reader) redirects(list []*syntax.Redirect, stdin string) (input string, saved []string) {
	socket := false
	for _, redirect := range list {
		target := r.word(redirect.Word)
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = r.document(redirect)
		case syntax.WordHdoc:
			stdin = target
		case syntax.DplIn, syntax.DplOut:
			if _, err := strconv.Atoi(target); err == nil || target == "-" {
				socket = socket || r.variables["&"+target] != ""
				break
			}
			fallthrough
		default:
			if r.redirect(redirect, target) {
				socket = true
			} else if redirect.Op == syntax.RdrIn {
				stdin = r.contentOf(target) + passOn(target)
			} else if redirect.N == nil || redirect.N.Value == "1" {
				saved = append(saved, target)
			}
		}
	}
	if socket {
		stdin = untrusted
	}
	return stdin, saved
}

// redirect judges a redirection, and reports whether it opens a connection to another machine.
func (r *reader) redirect(redirect *syntax.Redirect, target string) bool {
	if strings.HasPrefix(target, "/dev/tcp/") || strings.HasPrefix(target, "/dev/udp/") {
		remote := r.contact(target[len("/dev/tcp/"):]) != ""
		r.Sends = r.Sends || remote && redirect.Op != syntax.RdrIn
		if remote && redirect.N != nil {
			r.set("&"+redirect.N.Value, untrusted)
		}
		return remote
	}
	switch {
	case target == "/dev/null":
	case redirect.Op == syntax.RdrIn:
		r.touch(target, read)
	case redirect.Op == syntax.RdrInOut:
		r.touch(target, read|write)
	default:
		r.touch(target, write)
	}
	return false
}

// save remembers what a file now holds, in case the same call goes on to run it.
func (r *reader) save(name, text string) {
	if text == "" || text == unknown || name == "/dev/null" || !r.spend(len(r.dir)) {
		return
	}
	if r.files == nil {
		r.files = map[string]string{}
	}
	// Appending or replacing, the earlier text may still be what runs.
	name = path.Clean(r.absolute(name))
	if earlier := r.files[name]; len(earlier) < maxPath {
		text = earlier + text
	}
	r.files[name] = text
}

func (r *reader) contentOf(name string) string {
	if r.files == nil || !r.spend(len(r.dir)) {
		return ""
	}
	return r.files[path.Clean(r.absolute(name))]
}
