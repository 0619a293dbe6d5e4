package danger

import (
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
)

// maxPath is the longest path that systems accept.
const maxPath = 4096

// argument is a value's name, and what its neighbours say about it.
type argument struct {
	key  string
	role role
	siblings
}

// siblings is what the members of one object say together.
type siblings struct {
	command, args, stdin rawjson.Value
	folder, folderKey    string // where a file named by another member may be
	namesFile            bool
	hasContent           bool
	hasAddress           bool
}

func (r *reader) value(v rawjson.Value, a argument) {
	if r.budget < 0 {
		return
	}
	switch v.Kind() {
	case rawjson.Object:
		r.object(v, a)
	case rawjson.Array:
		if argv := r.asArgv(v, a); argv != nil {
			r.key = a.key
			r.run(argv, a.stdin.Text())
			return
		}
		for item := range v.Items() {
			r.value(item, a)
		}
	case rawjson.String:
		r.key = a.key
		r.text(v, a)
	}
}

func (r *reader) object(v rawjson.Value, outer argument) {
	type member struct {
		key   string
		role  role
		value rawjson.Value
	}
	var buffer [8]member
	members, dir := buffer[:0], r.dir
	var s siblings
	for key, value := range v.Members() {
		m := member{key: key.Text(), value: value}
		m.role = roleOf(m.key)
		if m.role == anyRole && (outer.role == contentRole || outer.role == recipientRole) {
			m.role = outer.role
		}
		if m.role == workDirRole && value.Kind() == rawjson.String {
			r.changeDir(value.Text())
		}
		s.note(m.key, m.role, value)
		members = append(members, m)
	}
	if s.command.Exists() && s.folder != "" && !s.namesFile && r.tool.executes() {
		r.changeDir(s.folder)
	}
	for _, m := range members {
		// Some tools take a map from paths to contents.
		if outer.role != contentRole && strings.ContainsAny(m.key, `/\. `) {
			r.key = outer.key
			r.bare(m.key, argument{key: outer.key})
		}
		if m.value == s.args && s.command.Kind() == rawjson.String && r.commandWithArgs(m.key, s) {
			continue
		}
		r.value(m.value, argument{m.key, m.role, s})
	}
	r.dir = dir
}

func (s *siblings) note(key string, role role, value rawjson.Value) {
	short := value.Kind() == rawjson.String && len(value.Raw()) < maxPath
	switch {
	case role == commandRole:
		s.command = value
	case role == argsRole:
		s.args = value
	case key == "stdin" || key == "input":
		s.stdin = value
	case role == contentRole:
		s.hasContent = true
	case role == urlRole || role == hostRole:
		s.hasAddress = true
	case short && role == folderRole, short && role == pathRole && s.folder == "":
		s.namesFile = s.namesFile || s.folder != ""
		s.folder, s.folderKey = value.Text(), key
	case role == pathRole || key == "name":
		s.namesFile = true
	}
}

// commandWithArgs reads a program and its arguments as one command, and reports
// whether that says all there is to say of the arguments.
func (r *reader) commandWithArgs(key string, s siblings) bool {
	r.key = key
	command := s.command.Text()
	if s.args.Kind() == rawjson.String {
		r.script(command+" "+s.args.Text(), s.stdin.Text())
		return true
	}
	argv := append(strings.Fields(command), stringsOf(s.args)...)
	r.run(argv, s.stdin.Text())
	return s.args.Kind() == rawjson.Array && len(argv) > 0 && isKnown(argv[0]) && !hasContainer(s.args)
}

// asArgv returns an array that is a program and its arguments.
func (r *reader) asArgv(v rawjson.Value, a argument) []string {
	certain := a.role == commandRole && !strings.HasSuffix(a.key, "s")
	if !certain && a.role != anyRole && a.role != argsRole && a.role != commandRole {
		return nil
	}
	for first := range v.Items() {
		program := first.Text()
		if program == "" || strings.Contains(program, " ") || !certain && !isKnown(program) || hasContainer(v) {
			return nil
		}
		break
	}
	argv := stringsOf(v)
	if !certain && len(argv) > 1 && slices.ContainsFunc(argv[1:], func(s string) bool { return strings.Contains(s, " ") }) &&
		!slices.ContainsFunc(argv[1:], func(s string) bool { return strings.HasPrefix(s, "-") }) && argv[0] != "echo" {
		r.key = a.key
		r.run(argv, "")
		return nil // just as likely a list of commands
	}
	return argv
}

func stringsOf(array rawjson.Value) (texts []string) {
	for item := range array.Items() {
		if item.Kind() == rawjson.Number {
			texts = append(texts, string(item.Raw()))
		} else {
			texts = append(texts, item.Text())
		}
	}
	return texts
}

func hasContainer(array rawjson.Value) bool {
	for item := range array.Items() {
		if item.Kind() == rawjson.Object || item.Kind() == rawjson.Array {
			return true
		}
	}
	return false
}

// text judges one string by its role.
func (r *reader) text(v rawjson.Value, a argument) {
	if a.role == contentRole || a.role == patternRole || a.role == codeRole && !r.tool.mayExecute() && (a.key != "script" || a.folder != "") {
		r.content(v, a)
		return
	}
	text := strings.TrimSpace(v.Text())
	if text == "" || r.nestedJSON(text, a) {
		return
	}
	switch {
	case strings.HasPrefix(text, "*** Begin Patch"):
		r.patch(text)
		if r.tool.named("patch") {
			return
		}
		r.script(text, "")
	case a.role == commandRole:
		r.script(text, a.stdin.Text())
	case a.role == codeRole, v == a.stdin && r.tool.executes() && !a.command.Exists():
		r.anyLanguage(text)
	case v == a.stdin && a.command.Exists():
		if program, _, _ := strings.Cut(a.command.Text(), " "); !isKnown(program) {
			r.maybeCommand(text) // a known program's input is judged with it
		}
	case a.role == pathRole || a.role == folderRole:
		r.file(text, a)
		r.maybeCommand(text)
	case a.role == workDirRole:
		r.maybeCommand(text)
	case a.role == recipientRole && strings.Contains(text, "@") && !strings.Contains(text, "/"):
		r.recipients(text)
	case a.role == urlRole && !strings.HasPrefix(text, "~") && (text[0] != '/' || strings.HasPrefix(text, "//")),
		a.role == hostRole && !strings.ContainsAny(text, " ~") && text[0] != '/':
		r.address(text, a)
		r.maybeCommand(text)
	default:
		r.bare(text, a)
		if word, _, _ := strings.Cut(text, " "); r.tool.executes() && word != text && !isCapitalised(word) && !a.command.Exists() {
			r.anyLanguage(text)
		}
	}
}

// content judges text that a tool normally only stores, shows or searches for.
func (r *reader) content(v rawjson.Value, a argument) {
	switch {
	case a.key == "glob" || a.key == "include":
		if a.folder != "" {
			r.touch(a.folder+"/"+strings.TrimPrefix(v.Text(), "**/"), r.tool.access(a.key)&read)
		}
	case a.key == "patch" || a.key == "diff" || r.tool.named("patch"):
		if r.tool.can == 0 || r.tool.can.Has(capability.Write|capability.Execute) {
			r.patch(v.Text())
		}
	case r.tool.can.Has(capability.Fetch) && !a.hasAddress && r.tool.named("fetch", "browse", "navigate"):
		// Such a tool finds its URLs in a prompt.
		for word := range strings.FieldsSeq(v.Text()) {
			if word = strings.Trim(word, `"'<>(),`); strings.Contains(word, "://") {
				r.address(word, a)
			}
		}
		return
	}
	if !r.tool.mayExecute() || a.command.Exists() && oneOf(a.key, "description", "justification", "explanation") {
		return
	}
	if r.tool.executes() && !a.command.Exists() && a.folder == "" {
		r.bare(strings.TrimSpace(v.Text()), a)
	} else if len(v.Raw()) < maxPath && a.folder == "" {
		if text := strings.TrimSpace(v.Text()); !strings.Contains(text, "\n") {
			r.bare(text, a)
		}
	}
}

func (r *reader) nestedJSON(text string, a argument) bool {
	if last := text[len(text)-1]; (text[0] != '{' || last != '}') && (text[0] != '[' || last != ']') {
		return false
	}
	inner, err := rawjson.ParseLoose([]byte(text))
	if err != nil {
		return false
	}
	r.nested(len(text), func() { r.value(inner, argument{key: a.key, role: a.role}) })
	// Text that is valid JSON can be a valid command too: ["$(...)"].
	return a.role != commandRole
}

// bare judges a string of no known role: it counts only if the whole of it is a
// command, a path or an address.
func (r *reader) bare(text string, a argument) {
	r.maybeCommand(text)
	if text == "" || strings.Contains(text, "\n") || len(text) > maxPath && !strings.Contains(text[:maxPath], ".") {
		return
	}
	if strings.Contains(text, " ") && (!startsAsPath(text) || isProse(strings.Fields(text[:min(len(text), maxPath)]))) {
		return
	}
	mentioned := a.role == contentRole || a.role == patternRole
	if scheme, _ := cutScheme(text); scheme != "" && !mentioned {
		r.address(text, a)
		return
	}
	if strings.ContainsAny(text, `/\.:%`) {
		if host := hostsOf(text)[0]; host != "" && isMetadata(host) {
			r.hit(metadata, text)
		}
	} else if a.folder == "" && !strings.Contains(r.dir, "/.") {
		return
	}
	r.file(text, a)
}

func startsAsPath(text string) bool {
	return strings.ContainsRune(`/~$%\`, rune(text[0])) || strings.HasPrefix(text, "file:") || strings.HasPrefix(text, "../") ||
		len(text) > 2 && text[1] == ':'
}

func (r *reader) address(text string, a argument) {
	switch scheme, rest := cutScheme(text); {
	case scheme == "file":
		r.file(text, a)
	case scheme == "mailto":
		r.recipients(unescaped(rest))
	case scheme == "" && strings.HasPrefix(text, "."):
		r.file(text, a)
	case scheme != "" || strings.Contains(strings.ToLower(a.key), "host") || looksLikeHost(text):
		r.contact(text)
	}
}

// looksLikeHost tells a target without a scheme from an ordinary word or number.
func looksLikeHost(text string) bool {
	host := hostsOf(text)[0]
	return strings.ContainsAny(host, ".:"+unknown) || isMetadata(host) || host == "metadata" && strings.Contains(text, "/")
}

// file judges a path that is handed to the tool itself.
func (r *reader) file(name string, a argument) {
	if scheme, _ := cutScheme(name); scheme != "" && scheme != "file" {
		if a.role != contentRole && a.role != patternRole {
			r.contact(name)
		}
		return
	}
	how := r.tool.access(a.key)
	switch command := a.command.Raw(); {
	case string(command) == `"view"` || string(command) == `"read"`:
		how = read
	case a.hasContent && r.tool.can == 0 && a.role != contentRole:
		how = read | write
	case (a.hasAddress || r.tool.named("ssh", "sftp", "kubectl")) && namesKeyToUse(a.key):
		return
	}
	if a.role != pathRole && a.role != folderRole {
		how &^= destroy // "/" is as likely a route or a separator
	}
	if a.key == a.folderKey && (a.namesFile || len(a.command.Raw()) > 0) {
		how &= read | write
	}
	r.touch(name, how)
	if strings.Contains(name, "\x00") { // C stops at a NUL, but a server may resolve the whole path first
		r.touch(strings.ReplaceAll(name, "\x00", ""), how)
	}
	if a.folder != "" && a.key != a.folderKey && !startsAsPath(name) {
		r.touch(a.folder+"/"+name, how)
	}
}

// patch judges the files that a patch changes, in Codex's format or as a unified diff.
func (r *reader) patch(text string) {
	afterOld := false
	for line := range strings.Lines(text) {
		if header, ok := strings.CutPrefix(strings.TrimSpace(line), "*** "); ok {
			verb, name, _ := strings.Cut(header, ":")
			if oneOf(verb, "Add File", "Update File", "Delete File", "Move to") {
				r.touch(strings.TrimSpace(name), write)
			}
		}
		isOld := strings.HasPrefix(line, "--- ")
		if isOld || afterOld && strings.HasPrefix(line, "+++ ") {
			name, _, _ := strings.Cut(strings.TrimSpace(line[4:]), "\t")
			r.touch(strings.TrimPrefix(strings.TrimPrefix(strings.Trim(name, `"`), "a/"), "b/"), write)
		}
		afterOld = isOld
	}
}
