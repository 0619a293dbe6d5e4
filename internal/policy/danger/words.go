package danger

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// The library's own expansion reads the file system and fails on what it cannot
// know. This one leaves globs as they are and carries on with unknown.

// gap marks where a word breaks into fields.
const gap = "\x00"

// fields expands the words of a command.
func (r *reader) fields(words []*syntax.Word) []string {
	fields := make([]string, 0, len(words))
	for _, word := range words {
		text := r.parts(word.Parts, false)
		if !strings.Contains(text, gap) {
			fields = r.braces(fields, text, hasBraces(word))
			continue
		}
		for field := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == 0 }) {
			fields = r.braces(fields, field, hasBraces(word))
		}
	}
	return fields
}

// word expands a word that stays one field.
func (r *reader) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return strings.ReplaceAll(r.parts(word.Parts, false), gap, " ")
}

func (r *reader) document(redirect *syntax.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	if end := redirect.Word.Lit(); end == "" || strings.Contains(end, `\`) {
		return redirect.Hdoc.Lit()
	}
	return strings.ReplaceAll(r.parts(redirect.Hdoc.Parts, true), gap, " ")
}

func (r *reader) parts(parts []syntax.WordPart, quoted bool) string {
	if len(parts) == 1 {
		return r.part(parts[0], quoted)
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(r.part(part, quoted))
	}
	return text.String()
}

func (r *reader) part(part syntax.WordPart, quoted bool) (text string) {
	switch part := part.(type) {
	case *syntax.Lit:
		return unbackslashed(part.Value, quoted)
	case *syntax.SglQuoted:
		if part.Dollar {
			return withEscapes(part.Value)
		}
		return part.Value
	case *syntax.DblQuoted:
		return r.parts(part.Parts, true)
	case *syntax.ParamExp:
		text = r.parameter(part)
		quoted = quoted && part.Index == nil && (part.Param == nil || part.Param.Value != "@")
	case *syntax.CmdSubst:
		r.apart(func() { text = cmp.Or(strings.TrimRight(r.statements(part.Stmts, ""), "\n"), unknown) })
	case *syntax.ProcSubst:
		r.apart(func() { text = r.statements(part.Stmts, "") })
		name := "/dev/fd/" + strconv.Itoa(len(r.files))
		r.save(name, text)
		return name
	default:
		r.within(part, "")
		return unknown
	}
	if !r.spend(len(text)) {
		return unknown
	}
	if quoted {
		return text
	}
	return strings.Map(func(c rune) rune {
		if c == ' ' || c == '\t' || c == '\n' {
			return 0
		}
		return c
	}, text)
}

func (r *reader) parameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Length || p.Index != nil && !isWholeArray(p.Index) || r.treeDepth >= maxTreeDepth {
		r.within(p, "")
		return unknown
	}
	r.treeDepth++
	defer func() { r.treeDepth-- }()
	value := r.variable(p.Param.Value)
	if p.Excl {
		value = r.variable(value)
	}
	switch {
	case p.Slice != nil:
		r.within(p, "")
		return sliced(value, p.Slice)
	case p.Repl != nil:
		old, with, times := r.word(p.Repl.Orig), r.word(p.Repl.With), 1
		if p.Repl.All {
			times = strings.Count(value, old)
		}
		if old == "" || isGlob(old) || !r.spend(times*len(with)) {
			return unknown
		}
		return strings.Replace(value, old, with, times)
	case p.Exp == nil:
		return value
	}
	operand := r.word(p.Exp.Word)
	switch op := p.Exp.Op.String(); {
	case oneOf(op, ":-", "-", ":=", "="):
		if operand != "" && (value == "" || value == unknown) {
			return operand
		}
		return value
	case oneOf(op, ":?", "?"):
		return cmp.Or(value, unknown)
	case oneOf(op, ",,", "^^", ",", "^"):
		return value // letter case is ignored anyway
	case op[0] == '%' && !isGlob(operand):
		return strings.TrimSuffix(value, operand)
	case op[0] == '#' && !isGlob(operand):
		return strings.TrimPrefix(value, operand)
	}
	return unknown
}

func isWholeArray(index syntax.ArithmExpr) bool {
	word, ok := index.(*syntax.Word)
	return ok && oneOf(word.Lit(), "@", "*")
}

func sliced(value string, slice *syntax.Slice) string {
	number := func(expr syntax.ArithmExpr) int {
		if word, ok := expr.(*syntax.Word); ok {
			if n, err := strconv.ParseUint(word.Lit(), 10, 16); err == nil {
				return int(n)
			}
		}
		return -1
	}
	from, length := number(slice.Offset), number(slice.Length)
	if slice.Length == nil {
		length = len(value) - from
	}
	if from < 0 || length <= 0 || from+length > len(value) || strings.Contains(value, unknown) {
		return unknown
	}
	return value[from : from+length]
}

func (r *reader) variable(name string) string {
	if value, ok := r.variables[name]; ok {
		if value == "" && r.branches > 0 {
			return unknown // a placeholder, most likely filled in by the time this runs
		}
		return value
	}
	switch name {
	case "HOME", "USERPROFILE", "HOMEPATH":
		return r.home
	case "PWD", "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR":
		return r.dir
	case "USER", "LOGNAME", "USERNAME":
		return r.home[strings.LastIndexByte(r.home, '/')+1:]
	case "IFS":
		return " "
	case "SHELL", "BASH":
		return "/bin/sh"
	case "TMPDIR", "TEMP", "TMP":
		return "/tmp/" + unknown
	case "XDG_CONFIG_HOME":
		return r.home + "/.config"
	case "XDG_DATA_HOME":
		return r.home + "/.local/share"
	case "XDG_STATE_HOME":
		return r.home + "/.local/state"
	case "CLAUDE_CONFIG_DIR":
		return r.home + "/.claude"
	case "CODEX_HOME":
		return r.home + "/.codex"
	case "KUBECONFIG":
		return r.home + "/.kube/config"
	case "APPDATA":
		return r.home + "/AppData/Roaming"
	case "LOCALAPPDATA":
		return r.home + "/AppData/Local"
	case "SYSTEMROOT", "WINDIR":
		return "/Windows"
	case "SYSTEMDRIVE":
		return "/"
	}
	return unknown
}

func (r *reader) set(name, value string) {
	if r.variables == nil {
		r.variables = map[string]string{}
	}
	if value == "" && r.branches > 0 {
		value = unknown
	}
	old, existed := r.variables[name]
	r.undo = append(r.undo, change{name, old, existed})
	r.variables[name] = value
}

func (r *reader) setArguments(args []string) {
	all := cmp.Or(strings.Join(args, " "), unknown)
	r.set("@", all)
	r.set("*", all)
	for i, name := range [...]string{"1", "2", "3", "4"} {
		if i < len(args) {
			r.set(name, args[i])
		} else {
			r.set(name, unknown)
		}
	}
}

func (r *reader) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		switch {
		case a.Name == nil || a.Index != nil:
			r.within(a, "")
		case a.Array != nil:
			var items []string
			for _, item := range a.Array.Elems {
				items = append(items, r.word(item.Value))
			}
			r.set(a.Name.Value, cmp.Or(strings.Join(items, " "), unknown))
		case a.Append:
			if old := r.variable(a.Name.Value); r.spend(len(old)) {
				r.set(a.Name.Value, old+r.word(a.Value))
			}
		case !a.Naked:
			r.set(a.Name.Value, r.word(a.Value))
		}
	}
}

func hasBraces(word *syntax.Word) bool {
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok && strings.Contains(lit.Value, "{") {
			return true
		}
	}
	return false
}

// braces appends a field, or each of its forms if it holds lists such as {a,b}.
func (r *reader) braces(fields []string, field string, unquoted bool) []string {
	if !unquoted {
		return append(fields, field)
	}
	for pending := []string{field}; len(pending) > 0; {
		field, pending = pending[len(pending)-1], pending[:len(pending)-1]
		open, end := innerList(field)
		if open < 0 {
			fields = append(fields, field)
			continue
		}
		choices := strings.Split(field[open+1:end], ",")
		if !r.spend(len(choices) * (len(field) + 16)) {
			break
		}
		for i := range choices {
			pending = append(pending, field[:open]+choices[len(choices)-1-i]+field[end+1:])
		}
	}
	return fields
}

func innerList(field string) (open, end int) {
	open, comma := -1, false
	for i := range len(field) {
		switch field[i] {
		case '{':
			open, comma = i, false
		case ',':
			comma = true
		case '}':
			if open >= 0 && comma {
				return open, i
			}
			open = -1
		}
	}
	return -1, -1
}

func unbackslashed(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	if text == `\` && !quoted {
		return "" // continues a line that is not there
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}

// withEscapes decodes \n, \x2f, \057 and the like, and keeps what it cannot.
func withEscapes(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for text != "" {
		if text[0] == '\\' && len(text) > 1 {
			if digits := len(text[1:min(len(text), 4)]) - len(strings.TrimLeft(text[1:min(len(text), 4)], "01234567")); digits > 0 {
				n, _ := strconv.ParseUint(text[1:1+digits], 8, 16)
				plain, text = append(plain, byte(n)), text[1+digits:]
				continue
			}
			if text[1] == '"' || text[1] == '\'' {
				text = text[1:]
			} else if c, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
				plain, text = utf8.AppendRune(plain, c), rest
				continue
			}
		}
		plain, text = append(plain, text[0]), text[1:]
	}
	return string(plain)
}
