package danger

import (
	"path"
	"strings"
)

// unknown stands for text that only running the call would reveal.
const unknown = "\x1a"

// someHome stands in when the user's home is not known.
const someHome = "/home/" + unknown

// access is what a call does to a path.
type access uint8

const (
	read     access = 1 << iota
	descend         // reaches all that a folder holds
	write           // changes a file's content
	displace        // moves or deletes it
	lock            // changes who may use it
	destroy         // deletes or spoils it beyond repair

	readTree = read | descend
	wipe     = displace | destroy | descend
)

// touch judges one access to a path, spelt in any way.
func (r *reader) touch(name string, how access) {
	if how == 0 || name == "" || !r.spend((len(r.dir)+len(name))/8) {
		return
	}
	full := r.absolute(name)
	r.judgePath(clean(full), name, how)
	if how&read != 0 && strings.Contains(full, unknown) {
		r.judgePath(path.Clean(full), name, read) // enough of ".." reaches the root from anywhere
		// An unset variable in the middle of a name expands to nothing.
		if plain := strings.ReplaceAll(full, unknown, ""); strings.Count(plain, "//") == strings.Count(full, "//") && !strings.HasSuffix(plain, "/") {
			r.judgePath(path.Clean(plain), name, read)
		}
	}
	if how&(read|write|lock) == 0 && !strings.HasSuffix(name, "/") {
		// Deleting a link leaves its target alone.
		folder, base := path.Split(full)
		if real := r.resolve(folder); real != "" {
			r.judgePath(path.Join(real, base), name, how)
		}
	} else if real := r.resolve(full); real != "" {
		r.judgePath(real, name, how)
	}
}

// resolve returns where symbolic links lead, or "" if nowhere else.
func (r *reader) resolve(full string) string {
	if r.place.Resolve == nil || strings.ContainsAny(full, unknown+"*?\n") {
		return ""
	}
	real, asked := r.resolved[full]
	if !asked && len(r.resolved) < MaxResolved {
		if real = r.place.Resolve(full); real != "" {
			real = rooted(real)
		}
		if real == path.Clean(full) {
			real = ""
		}
		if r.resolved == nil {
			r.resolved = map[string]string{}
		}
		r.resolved[full] = real
	}
	return real
}

func (r *reader) judgePath(full, name string, how access) {
	full = fold(full)
	var buffer [16]string
	parts := split(buffer[:0], full)
	home := r.homeDepth(parts)
	if r.ruins(full, parts, how) {
		r.hit(destructive, name)
		return
	}
	found := lookUp(parts, home)
	if how&read != 0 && isBackup(parts) {
		found.is |= lookUp(withoutBackupSuffix(parts), home).is & secret
	}
	if how&read != 0 && found.is&secret != 0 || how&readTree == readTree && found.holds&secret != 0 || how&write != 0 && found.is&login != 0 {
		r.hit(credential, name)
	}
	if how&(write|displace|lock) != 0 && found.is&settings != 0 ||
		(how&(displace|lock) != 0 || how&(write|descend) == write|descend) && found.holds&settings != 0 ||
		how&read != 0 && found.is&guardKey != 0 || how&readTree == readTree && found.holds&guardKey != 0 || r.touchesGuard(parts, how) {
		r.hit(tampering, name)
	}
	if how&readTree == readTree && len(parts) == home {
		r.packedHome = true
	}
}

// isSecret reports whether a file is one that must not be read.
func (r *reader) isSecret(name string) bool {
	parts := split(nil, fold(path.Clean(r.absolute(name))))
	if isBackup(parts) {
		parts = withoutBackupSuffix(parts)
	}
	return lookUp(parts, r.homeDepth(parts)).is&secret != 0
}

func isBackup(parts []string) bool {
	return len(parts) > 0 && oneOf(path.Ext(parts[len(parts)-1]), ".bak", ".backup", ".old", ".orig")
}

func withoutBackupSuffix(parts []string) []string {
	last := len(parts) - 1
	return append(parts[:last:last], strings.TrimSuffix(parts[last], path.Ext(parts[last])))
}

// touchesGuard reports whether an access changes one of the guard's own files
// or reads its key.
func (r *reader) touchesGuard(parts []string, how access) bool {
	if len(parts) == 0 {
		return false
	}
	last := parts[len(parts)-1]
	mayBeKey := containsAny(last, "key", "secret")
	if how&(write|displace|lock|descend) == 0 && !mayBeKey && !isGlob(last) {
		return false
	}
	if r.protected == nil {
		r.protected = make([]string, 0, len(r.place.Protected))
		for _, name := range r.place.Protected {
			if name != "" {
				r.protected = append(r.protected, fold(rooted(name)))
			}
		}
	}
	for _, own := range r.protected {
		var buffer [16]string
		want := split(buffer[:0], own)
		shared := min(len(parts), len(want))
		if !matchAll(parts[:shared], want[:shared]) {
			continue
		}
		// `sed -i ... *.json` is not aimed at the pins, but does change them.
		inside := len(parts) >= len(want)
		isState := strings.HasSuffix(own, "/state") || strings.HasSuffix(own, "/state/guardproof")
		if how&displace != 0 || inside && how&(write|lock) != 0 {
			return true
		}
		if len(parts) > len(want) && (mayBeKey || isState && isGlob(last) && matches(last, "key")) ||
			isState && how&descend != 0 && (len(parts) == len(want) || last == "state") {
			return true
		}
	}
	return false
}

// absolute spells a path from the root, with forward slashes. It keeps "..",
// whose meaning depends on the links before it.
func (r *reader) absolute(name string) string {
	if scheme, rest := cutScheme(name); scheme == "file" {
		name, _, _ = strings.Cut(rest, "#")
		name, _, _ = strings.Cut(name, "?")
		if host, ok := strings.CutPrefix(name, "//"); ok && !strings.HasPrefix(host, "~") {
			_, name, _ = strings.Cut(host, "/")
			name = "/" + name
		} else if ok {
			name = host
		}
	}
	name, _, _ = strings.Cut(strings.ReplaceAll(unescaped(name), `\`, "/"), "\x00")
	first, rest, _ := strings.Cut(name, "/")
	switch {
	case first == "":
	case len(first) == 2 && first[1] == ':':
		name = "/" + rest
	case first == "~":
		name = r.home + "/" + rest
	case first == "~+":
		name = r.dir + "/" + rest
	case first[0] == '~' && strings.EqualFold(first[1:], path.Base(r.home)):
		name = r.home + "/" + rest
	case first[0] == '~' && len(first) > 1 && isLetter(first[1]):
		name = "/home/" + name[1:]
	case first[0] == '$' || first[0] == '%':
		name = r.variable(strings.TrimPrefix(strings.ToUpper(strings.Trim(first, "${}%")), "ENV:")) + "/" + rest
	case !strings.HasPrefix(first, unknown):
		name = r.dir + "/" + name
	}
	if name == "" || name[0] != '/' {
		name = "/" + name
	}
	return r.throughProc(name)
}

// throughProc follows the links to a process's root and working folder.
func (r *reader) throughProc(full string) string {
	if !strings.Contains(full, "/proc/") {
		return full
	}
	var parts []string
	for part := range strings.SplitSeq(full, "/") {
		inProcess := len(parts) > 1 && parts[0] == "proc"
		switch {
		case part == "" || part == ".":
		case part == "..":
			parts = parts[:max(len(parts)-1, 0)]
		case inProcess && part == "root":
			parts = parts[:0]
		case inProcess && part == "cwd" && r.spend(len(r.dir)):
			parts = split(parts[:0], r.dir)
		default:
			parts = append(parts, part)
		}
	}
	return "/" + strings.Join(parts, "/")
}

// clean is path.Clean, except that the parent of an unknown folder is unknown.
func clean(full string) string {
	if i := strings.LastIndex(full, unknown); i >= 0 && strings.Contains(full[i:], "..") {
		_, rest, _ := strings.Cut(full[i:], "/")
		if rest = path.Clean(rest); rest == ".." || strings.HasPrefix(rest, "../") {
			return path.Join("/"+unknown, path.Clean("/"+rest))
		}
	}
	return path.Clean(full)
}

// rooted cleans a path that the system gave, and drops its drive letter.
func rooted(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if len(name) > 1 && name[1] == ':' {
		name = name[2:]
	}
	if !strings.HasPrefix(name, "/") {
		name = "/" + name
	}
	return path.Clean(name)
}

// fold gives one spelling to the names that some system takes for the same file.
func fold(full string) string {
	full = strings.ToLower(full)
	if strings.ContainsFunc(full, func(c rune) bool { return c > 0x7f }) {
		full = strings.ToLower(strings.ToUpper(full)) // such as the long s
	}
	for _, alias := range [...]string{"/system/volumes/data", "/private", "/mnt/c", "/cygdrive/c", "/?/c:", "/c:", "/c"} {
		if rest, ok := strings.CutPrefix(full, alias); ok && (rest == "" || rest[0] == '/') {
			full = rest
		}
	}
	// Windows ignores a trailing dot or space, and the name of the main stream.
	return strings.TrimRight(strings.TrimSuffix(full, "::$data"), ". ")
}

func split(into []string, full string) []string {
	for part := range strings.SplitSeq(full, "/") {
		if part != "" {
			into = append(into, part)
		}
	}
	return into
}

// homeDepth returns how many of the parts name somebody's home, or -1.
func (r *reader) homeDepth(parts []string) int {
	var buffer [8]string
	own := split(buffer[:0], fold(r.home))
	switch {
	case len(parts) >= len(own) && matchAll(parts[:len(own)], own):
		return len(own)
	case len(parts) >= 1 && matches(parts[0], "root"):
		return 1
	case len(parts) >= 2 && (matches(parts[0], "home") || matches(parts[0], "users") || parts[0] == "var" && parts[1] == "root"):
		return 2
	}
	return -1
}

func isGlob(part string) bool {
	for i := range len(part) {
		if c := part[i]; c == '*' || c == '?' || c == '[' {
			return true
		}
	}
	return false
}

// matches reports whether a part of a path, which may be a glob, names name.
func matches(part, name string) bool {
	if part == name {
		return true
	}
	if !isGlob(part) || strings.HasPrefix(name, ".") && part[0] != '.' {
		return false
	}
	ok, _ := path.Match(strings.ReplaceAll(part, "[!", "[^"), name)
	return ok
}

func matchAll(parts, names []string) bool {
	for i, part := range parts {
		if !matches(part, names[i]) {
			return false
		}
	}
	return true
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
