package secrets

import (
	"bytes"
	"strings"
)

const (
	minPassword   = 4
	minCredential = 8
	minGenerated  = 16

	// maxJudged is how much of a long value decides what all of it is.
	maxJudged = 128
)

// judge decides whether the value of a is a secret, given what its key says.
func (a assignment) judge(text string, role role) (Match, bool) {
	start := min(afterScheme(text, a.start), a.end)
	value := text[start:min(a.end, start+maxJudged)]
	if len(value) < minPassword {
		return Match{}, false
	}
	var secret bool
	switch {
	case role == cookie:
		secret = hasSessionCookie(text[start:a.end])
	case isGenerated(value):
		isVariable := !a.quoted && !a.env && !a.setting && (wordChars | dot).all(value) && mentionsSecret(value) && len(value) < maxName
		isCoinAddress := role == maybeSecret && strings.HasPrefix(value, "0x")
		secret = !isVariable && !isCoinAddress
	case a.column, isPlaceholder(value):
	case (a.scheme || start > a.start) && strings.HasSuffix(a.key, "uthorization"):
		secret = len(value) >= minCredential && (tokenChars | dot).all(strings.TrimRight(value, "=")) && !mentionsSecret(value) && (upper | digit).any(value[1:])
	case !a.quoted && a.isCode(value):
	case role == password:
		secret = a.isPassword(value)
	case role == credential, a.env && IsSecretName(a.key) && !strings.ContainsAny(value, "[({"):
		secret = a.isCredential(value)
	}
	return Match{Kind: kindNamed, Class: Named, Start: start, End: a.end, Key: a.key}, secret
}

// isGenerated reports whether a machine made value: it is hex, a UUID, or has
// a long random part.
func isGenerated(value string) bool {
	value = strings.TrimRight(value, "=")
	if len(value) < minGenerated || !(tokenChars | dot).all(value) || isFiller(value) {
		return false
	}
	if digits := strings.TrimPrefix(value, "0x"); (hexChars | dash).all(digits) {
		t := textureOf(digits)
		return t.classes&letter != 0 && t.classes&digit != 0 && t.distinct >= 7
	}
	if isRandom(value) && (digit.any(value) || len(value) >= minRandom) {
		return true
	}
	for start := 0; start < len(value); start++ {
		end := alnum.skip(value, start)
		if part := value[start:end]; len(part) >= minGenerated && digit.any(part) && (isRandom(part) || hexChars.all(part)) {
			return value[0] != '/'
		}
		start = end
	}
	return false
}

func hasSessionCookie(header string) bool {
	for pair := range strings.SplitSeq(header, ";") {
		if _, value, _ := strings.Cut(pair, "="); isGenerated(value[:(tokenChars|dot).skip(value, 0)]) {
			return true
		}
	}
	return false
}

// isCode reports whether a value without quotes is an expression or a type.
func (a assignment) isCode(value string) bool {
	name := (wordChars | dot).skip(value, 0)
	switch next := byteAt(value, name); {
	case a.env:
		return next == '(' && name > 2 && strings.HasSuffix(value, ")") || name == len(value) && strings.Contains(value, ".") && mentionsSecret(value)
	case name == 0 && !isOneOf(next, "#%^+=~"), isOneOf(next, "([<{,:|") && (!a.setting || !digit.any(value[:name]) || next == '('):
		return true
	case strings.Contains(value, "?.") || strings.Contains(value, "->") || strings.Contains(value, "||"):
		return true
	case name < len(value):
		return !a.setting && !digit.any(value)
	}
	// What is left could be a variable. Those have few digits, and types and
	// fields have capitals or dots.
	if a.setting {
		return !digit.any(value) && !lower.all(value) || strings.Contains(value, ".") && !digit.at(value, len(value)-1)
	}
	return !digit.any(value) || len(value) < 7 || strings.Contains(value, ".") || mentionsSecret(value)
}

func (a assignment) isPassword(value string) bool {
	if strings.Contains(value, " ") {
		// A passphrase, unless it is a message or a description.
		return a.quoted && !mentionsSecret(value) && !isSentence(value) && (a.env || strings.Count(value, " ") >= 2 || digit.any(value))
	}
	if a.env {
		return len(value) >= 6 || digit.any(value)
	}
	isLabel := (letter | underscore | dash | dot | plusSlash).all(value) && mentionsSecret(value)
	return len(value) >= 6 && !isLabel && (value[0] < 0x80 || digit.any(value))
}

func (a assignment) isCredential(value string) bool {
	switch {
	case len(value) < minCredential || strings.Contains(value, " ") || digit.all(value):
		return false
	case a.env && !a.quoted:
		return digit.any(value) || !mentionsSecret(value) || len(value) >= minGenerated || lower.all(value)
	}
	return digit.any(value) && letter.any(value) || a.env && !mentionsSecret(value) || !nameChars.all(value) && isRandom(value)
}

func isURLPassword(value string) bool {
	return len(value) >= minPassword && (isGenerated(value) || !isPlaceholder(value))
}

func isSentence(value string) bool {
	if !lower.at(value, 0) && !digit.any(value) || isOneOf(value[len(value)-1], ".:? ") {
		return true
	}
	return containsAny(value, " the ", " to ", " for ", " must ", " not ", " of ", " be ", " if ", " a ", " + ", ", ")
}

func mentionsSecret(value string) bool {
	return containsAny(value, "pass", "pwd", "secret", "token", "key", "auth", "credential")
}

// isFiller recognises what manuals put where the random part would be. Each
// sign is long enough not to turn up in a real value by chance.
func isFiller(value string) bool {
	return containsAny(value, "xxxxxx", "example", "000000000", "123456789", "abcdefgh", "redacted")
}

// isPlaceholder reports whether value stands for a secret, or says where one
// is, instead of being one.
func isPlaceholder(value string) bool {
	first, last := value[0], value[len(value)-1]
	switch {
	case first == '$' && (isOneOf(value[1], "{(") || (letter | underscore).all(value[1:]) || (upper|underscore).skip(value, 1) > 3),
		isVersion(value), strings.HasPrefix(value, "0x") && hexChars.all(value[2:]),
		first == '%' && (last == '%' || len(value) < 6 || value[1] == '('),
		first == '<' && (last == '>' || letter.all(value[1:])),
		first == '[' && (last == ']' || strings.HasPrefix(value, marker[:len(marker)-1])),
		first == '{' && (last == '}' || letter.all(value[1:])),
		strings.HasPrefix(value, `\u`), strings.HasPrefix(value, ".*"),
		first == '_' && last == '_',
		first == '/' && (nameChars | plusSlash).all(value),
		isOneOf(first, "~.") && isOneOf(value[1], "/."),
		isUpperName(value) && (strings.Contains(value, "_") || mentionsSecret(value) && !digit.any(value)),
		!alnum.any(value), strings.Count(value, value[:1]) == len(value):
		return true
	}
	isTemplate := strings.Contains(value, "}") && containsAny(value, "${", "{{", "#{") ||
		strings.Contains(value, "%s") && !digit.any(value)
	return isTemplate || isStockWord(value) || containsAny(value,
		"://", "...", "…", "***", "•••", "xxx", "process.env", "os.environ", "env:", "vault:", "arn:",
		"your", "example", "placeholder", "changeme", "change_me", "change-me", "replace", "redacted", "dummy", "fake", "sample",
		"insert", "_here", "-here", "todo")
}

// isVersion recognises what a manifest has under a package named "password".
func isVersion(value string) bool {
	value = strings.TrimLeft(value, "^~<>=v")
	major := digit.skip(value, 0)
	return 0 < major && major < 5 && byteAt(value, major) == '.' && digit.at(value, major+1) && nameChars.all(value)
}

// isStockWord knows the words that stand where a value would: types,
// constants, and what examples use.
func isStockWord(value string) bool {
	var lowered [16]byte
	if len(value) > len(lowered) {
		return false
	}
	switch string(appendLower(lowered[:0], value)) {
	case "true", "false", "null", "none", "undefined", "empty", "unset", "default", "required", "optional", "hidden", "masked",
		"enabled", "disabled", "include", "unknown", "string", "number", "boolean", "object", "bytes", "buffer", "integer",
		"value", "text", "prompt", "pass", "passwd", "password", "passphrase", "secret", "token", "test", "testing", "foobar",
		"mypassword", "mypass", "x-oauth-basic", "compat", "files",
		// Factory passwords, which every README prints.
		"postgres", "mysql", "root", "admin", "guest", "minioadmin",
		// The label of the field, in a file of translations.
		"contraseña", "wachtwoord", "lösenord", "salasana", "adgangskode", "hasło", "jelszó", "parola", "mot de passe":
		return true
	}
	return false
}

// containsAny ignores the case of ASCII, and all but the start of a long value.
func containsAny(value string, lowerCaseParts ...string) bool {
	var buffer [maxJudged]byte
	lowered := appendLower(buffer[:0], value[:min(len(value), maxJudged)])
	for _, part := range lowerCaseParts {
		if bytes.Contains(lowered, []byte(part)) {
			return true
		}
	}
	return false
}

func appendLower(to []byte, s string) []byte {
	for _, c := range []byte(s) {
		if upper.has(c) {
			c |= 0x20
		}
		to = append(to, c)
	}
	return to
}
