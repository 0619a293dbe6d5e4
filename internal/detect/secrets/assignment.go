package secrets

import (
	"slices"
	"strings"
)

// An assignment is a key with its value, in any of the syntaxes that have them.
type assignment struct {
	key        string
	start, end int // of the value, without its quotes
	quoted     bool
	scheme     bool // after "Bearer" or the like
	env        bool // NAME=value or --name=value, where a bare word is no variable
	setting    bool // alone on its line, as in YAML or a properties file
	column     bool // only a table's layout joins them, so the value must look generated
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// skipQuote skips a quote, which may be escaped any number of times.
func skipQuote(text string, i int) int {
	j := i
	for byteAt(text, j) == '\\' {
		j++
	}
	if isQuote(byteAt(text, j)) {
		return j + 1
	}
	return i
}

// name examines the name that ends at text[end] and has a cue ending at cue.
func (s *scanner) name(cue, end int) {
	text := s.text
	if text[cue-1] == 'Y' && strings.HasSuffix(text[:cue], "PRIVATE KEY") {
		s.labelledKey(cue)
		return
	}
	start := nameStart(text, end)
	value, separator := valueAfter(text, start, end)
	// Segments of a path, as in AWS::IAM::AccessKey or an ARN, are not keys.
	inPath := byteAt(text, start-1) == ':' && (byteAt(text, start-2) == ':' || separator == ':' && value == end+1)
	if value < 0 || inPath {
		return
	}
	a := assignment{key: text[start:end], column: separator == '|'}
	role := roleOf(a.key)
	if role < maybeSecret {
		return
	}
	if opened := skipQuote(text, value); opened > value {
		a.quoted, a.start, a.end = true, opened, closingQuote(text, opened, text[value:opened])
	} else {
		s.bareValue(&a, start, value, separator, role)
	}
	a.env = a.env || isUpperName(a.key) && (value == end+1 && separator == '=' || separator == ' ' || separator == ':' && (a.quoted || a.setting))
	if m, ok := a.judge(text, role); ok {
		s.add(m)
		s.nameSeen = m.End
	}
}

// valueAfter returns where the value of the name text[start:end] begins, or
// -1, and the byte that best describes what separates them.
func valueAfter(text string, start, end int) (int, byte) {
	closed := skipQuote(text, end)
	if closed > end && byteAt(text, closed) == ']' {
		closed++
	}
	i := blank.skip(text, closed)
	switch c, next := byteAt(text, i), byteAt(text, i+1); {
	case c == ':' && next == '=', c == '=' && next == '>':
		return blank.skip(text, i+2), '='
	case c == ':' && next != ':':
		return afterColon(text, i+1), ':'
	case c == 'i' && strings.HasSuffix(text[start:end], "password") && next == 's' && isOneOf(byteAt(text, i+2), " :"):
		return blank.skip(text, i+3), 'i'
	case c == '=' && next != '=':
		if i == end && blank.has(next) {
			return -1, 0 // an empty variable before a command
		}
		return blank.skip(text, i+1), '='
	case c == '>' && byteAt(text, start-1) == '<':
		if _, tag, _ := strings.Cut(text[i:], "<"); isOneOf(next, ".@/:") && !strings.HasPrefix(tag, "/") {
			return -1, 0 // a manual's <password>@host, not an element
		}
		return i + 1, '>'
	case c == ',' || c == '\n' || c == '\r' || c == '\\' || c == 'v' && closed > end:
		if strings.HasPrefix(text[start:end], "--") && c == ',' && closed > end {
			return skipSpace(text, i+1), ' ' // the next element of an argument list
		}
		if c == ',' && closed > end && isSetterCall(text[:start]) {
			if value := blank.skip(text, i+1); skipQuote(text, value) > value {
				return value, '='
			}
		}
		return pairedValue(text, i), ':'
	case i > end && closed == end && c != '-' && takesValueAfterSpace(text, start, end):
		return i, ' '
	case c == '|' && i > end && blank.has(next):
		return blank.skip(text, i+1), '|'
	case closed == end && (i > end+1 || byteAt(text, end) == '\t') && beginsLine(text, start):
		return i, '|'
	}
	return -1, 0
}

// isSetterCall reports whether text ends in the likes of define(' or Setenv(".
func isSetterCall(text string) bool {
	call, opened := strings.CutSuffix(strings.TrimRight(text[max(0, len(text)-maxName):], `\"' `), "(")
	return opened && containsAny(call[letter.skipBack(call, len(call)):], "define", "setenv", "putenv", "setproperty", "setdefault", "header")
}

func takesValueAfterSpace(text string, start, end int) bool {
	name, before := text[start:end], text[:start]
	switch {
	case name == "Bearer", strings.HasPrefix(name, "--"):
		return true
	case name == "password": // .netrc
		line := before[max(0, start-maxName):]
		return strings.Contains(line, "login ") && strings.Contains(line, "machine ")
	case name == "PASSWORD":
		return byteAt(text, end+1) == '\'' // SQL
	}
	return slices.ContainsFunc([]string{"ENV ", "setenv ", "set -x ", "set -gx ", "set -Ux "},
		func(command string) bool { return strings.HasSuffix(before, command) })
}

// skipSpace skips white space, real or escaped.
func skipSpace(text string, i int) int {
	for {
		switch {
		case isOneOf(byteAt(text, i), " \t\r\n"):
			i++
		case isEscapedSpace(text, i):
			i += 2
		default:
			return i
		}
	}
}

// afterColon steps over the end of Markdown's bold and over a type, and into
// a YAML block scalar.
func afterColon(text string, i int) int {
	if strings.HasPrefix(text[i:], "** ") {
		i += len("**")
	}
	i = blank.skip(text, i)
	for _, annotation := range [...]string{"str = ", "string = ", "String = ", "&str = "} {
		if strings.HasPrefix(text[i:], annotation) {
			return i + len(annotation)
		}
	}
	if c := byteAt(text, i); c != '|' && c != '>' {
		return i
	}
	if end := (dash | plusSlash).skip(text, i+1); isLineEnd(text, end) {
		return skipSpace(text, end)
	}
	return i
}

// pairedValue finds the value when the name was itself a value, as in the
// {name: API_KEY, value: …} of a container's environment.
func pairedValue(text string, i int) int {
	if text[i] == ',' {
		i++
	}
	i = skipQuote(text, skipSpace(text, i))
	if end := i + len("value"); end < len(text) && strings.EqualFold(text[i:end], "value") {
		if i = skipQuote(text, end); isOneOf(byteAt(text, i), ":=") {
			return blank.skip(text, i+1)
		}
	}
	return -1
}

// closingQuote returns the end of a value that was opened with quote,
// backslashes included, or the end of its line if it is cut short.
func closingQuote(text string, start int, quote string) int {
	mark, depth := quote[len(quote)-1], len(quote)-1
	for i, slashes := start, 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			slashes++
			continue
		case c == '\n' || c == '\r':
			return i
		case c == mark && slashes%(2*depth+2) <= depth:
			return i - slashes%(2*depth+2)
		}
		slashes = 0
	}
	return len(text)
}

func isLineEnd(text string, i int) bool {
	return i >= len(text) || text[i] == '\n' || text[i] == '\r' || isEscapedSpace(text, i)
}

// beginsLine reports whether only an indent, a list mark, "export" or the
// prefix of cat -n, grep or diff comes before text[i].
func beginsLine(text string, i int) bool {
	before := strings.TrimSuffix(text[max(0, i-maxName):i], "export ")
	before = strings.TrimRight(before, " +-#>")
	n := len(before)
	return n == 0 || isOneOf(before[n-1], "\n\r\t:|\x00") || isEscapedSpace(before, n-2) || strings.HasSuffix(before, "→")
}

// bareValue finds the extent of a value without quotes.
func (s *scanner) bareValue(a *assignment, key, start int, separator byte, role role) {
	text := s.text
	first := beginsLine(text, key)
	tight := separator == '=' && text[start-1] == '='
	a.start, a.env = start, text[key] == '-' && (tight || separator == ' ') || separator == '>'
	if role == cookie {
		a.end = start
		for a.end < start+maxCookie && !isLineEnd(text, a.end) && skipQuote(text, a.end) == a.end {
			a.end++
		}
		s.nameSeen = a.end
		return
	}
	a.start = afterScheme(text, start)
	a.scheme = a.start > start
	// On a line of its own a value may hold what elsewhere would end it.
	stops := "&;<"
	if first && separator != '>' && (separator == ':' || isUpperName(a.key)) {
		stops = ""
	}
	end := max(a.start, s.bareSeen)
	for !endsBareValue(text, end, stops) {
		end++
	}
	if tight && stops == "" && (key == 0 || isOneOf(text[key-1], "\n\t")) {
		end = envValueEnd(text, end)
	}
	s.bareSeen, a.end = end, end
	after := blank.skip(text, end)
	a.setting = first && (tight || separator == ':') && (isLineEnd(text, after) || text[after] == '#') ||
		tight && (isOneOf(byteAt(text, key-1), ";?&") || byteAt(text, end) == '&') ||
		separator == ' ' && a.key == "password"
	if separator == ' ' && lower.skip(text, a.start) == end && lower.at(text, after) {
		a.env = false // prose about a flag
	}
	if first && role == password && (tight || separator == ':') {
		a.extendOverWords(text)
	}
	if !first || !tight || !isUpperName(a.key) {
		for a.end > max(a.start, end-4) && isOneOf(text[a.end-1], ",;.)]}") {
			a.end, a.setting = a.end-1, false
		}
	}
}

const maxCookie = 8192

// envValueEnd reads on through quotes and backslashes, which are part of a
// value that env prints, unless they close a string that the line is in.
func envValueEnd(text string, from int) int {
	end := from
	for byteAt(text, end) > ' ' {
		end++
	}
	rest := text[from:end]
	if !alnum.any(rest) && len(rest) < 4 || strings.Contains(rest, `\n`) && strings.Contains(rest, "=") {
		return from
	}
	return end
}

func endsBareValue(text string, i int, stops string) bool {
	if i >= len(text) {
		return true
	}
	switch c := text[i]; {
	case tokenChars.has(c):
		return false
	case c == '\\':
		return isOneOf(byteAt(text, i+1), "nrt\"'\\\n")
	case c == '\'':
		return !alnum.at(text, i+1)
	default:
		return c <= ' ' || isQuote(c) || isOneOf(c, stops)
	}
}

// extendOverWords takes in the rest of a passphrase that fills its line. In
// YAML only its name tells one from a description of the field.
func (a *assignment) extendOverWords(text string) {
	if !isUpperName(a.key) && !strings.HasSuffix(a.key, "phrase") {
		return
	}
	end := (lower | blank).skip(text, a.start)
	if words := strings.TrimSpace(text[a.start:end]); isLineEnd(text, end) && strings.Count(words, " ") >= 2 {
		a.end, a.quoted = a.start+len(words), true
	}
}

// afterScheme skips the "Bearer " or the like of an Authorization header.
func afterScheme(text string, i int) int {
	end := letter.skip(text[:min(len(text), i+len("Bearer"))], i)
	if byteAt(text, end) == ' ' {
		for _, scheme := range [...]string{"Bearer", "Basic", "Token", "Bot", "ApiKey"} {
			if strings.EqualFold(text[i:end], scheme) {
				return blank.skip(text, end)
			}
		}
	}
	return i
}

// urlPassword finds the password of the URL whose authority begins at start.
func (s *scanner) urlPassword(start int) {
	text := s.text
	colon, at, end := -1, -1, start
	for ; end < len(text); end++ {
		c := text[end]
		if nameChars.has(c) {
			continue
		}
		// A raw # or ? in a password is invalid, but common.
		if c <= ' ' || isQuote(c) || isOneOf(c, `/\<>`) || (c == '?' || c == '#') && (colon < 0 || at >= 0 || digit.all(text[colon+1:end])) {
			break
		}
		if c == ':' && colon < 0 {
			colon = end
		} else if c == '@' && colon >= 0 {
			at = end
		}
	}
	if at < 0 || !isURLPassword(text[colon+1:at]) {
		return
	}
	m := Match{Kind: kindURLPassword, Class: Named, Start: colon + 1, End: at}
	if host := strings.Trim(text[at+1:nameChars.skip(text, at+1)], "."); host != "" {
		m.Hosts = []string{strings.ToLower(host)}
	}
	s.add(m)
}
