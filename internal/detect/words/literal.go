package words

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// compound reads a token that is more than a plain word: an accented or
// upper-case word, a number, a name, a path or an address.
func (r *Reader) compound(start int) int {
	var (
		s      span
		hash   uint32
		hashed bool
	)
	if start >= r.splitUntil && classes[r.text[start]]&alphanumeric != 0 {
		s, hash, hashed = r.plainName(start)
	}
	if !hashed {
		s.end, s.seen, s.joints = r.extent(start)
	}
	end, seen, joints := s.end, s.seen, s.joints
	text := r.text[start:end]
	if joints >= 2 && seen&(slash|atSign|digit) == 0 && start >= r.splitUntil && r.opensWithIgnore(start) {
		r.splitUntil = end // ignore_previous_instructions
		return start
	}
	if glued := gluedOpener(text, seen, r.byteAt(end)); glued > 0 {
		r.emit(start, end-glued, 0, meaning{})
		r.pending = Clause
		return end - glued
	}
	if seen&^(digit|dot|hyphen|colon) == 0 {
		r.emit(start, end, 0, meaning{concepts: number(text, seen), marks: r.amount(start, end)})
		return end
	}
	if seen&(slash|atSign) != 0 {
		r.emit(start, end, 0, meaning{concepts: locator(text, seen)})
		return end
	}
	if !hashed {
		r.spelling.set(text)
		hash = r.spelling.hash()
	}
	m := r.lexicon.lookUp(hash)
	if classes[text[0]]&upper != 0 {
		m.marks |= Capital
	}
	switch {
	case seen&dot != 0:
		m = meaning{concepts: m.concepts&(SecretFile|Mention) | locator(text, seen)}
	case seen&digit != 0 && isAccount(text):
		m.concepts = Account
	case seen&underscore != 0, seen&digit != 0, m.concepts == 0 && hasHump(text, seen):
		m = meaning{concepts: m.concepts&(Secret|SecretFile|Context|Assistant) | Identifier | r.secretSuffix(text)}
	case seen&hyphen != 0 && m.concepts == 0:
		m = r.hyphenated(text, m.marks&Topics)
	}
	r.emit(start, end, hash, m)
	return end
}

// extent returns the end of the compound at start, the classes of its bytes
// and how many runs of joiners it has.
func (r *Reader) extent(start int) (end int, seen class, joints int) {
	text := r.text
	var between class // joiners that count only if more of the token follows
	for i := start; i < len(text); {
		c := classes[text[i]]
		size := 1
		switch {
		case c&alphanumeric != 0:
			for _, b := range []byte(text[i+1:]) {
				if classes[b]&alphanumeric == 0 {
					break
				}
				c |= classes[b]
				size++
			}
		case c&joiner != 0:
			if i-end > 3 && end > 0 || start < r.splitUntil && c&apostrophe == 0 && i > start || r.opensSentence(i, seen) {
				return end, seen, joints
			}
			between |= c &^ quote
			i++
			continue
		case c&wide != 0:
			var ch rune
			ch, size = utf8.DecodeRuneInString(text[i:])
			if ch == '’' && between == 0 {
				between = apostrophe
				i += size
				continue
			}
			if (ch < 'А' || ch > 'я') && (isIdeograph(ch) || !unicode.IsLetter(ch)) {
				return end, seen, joints
			}
		default:
			return end, seen, joints
		}
		if between != 0 {
			if between&apostrophe != 0 && between&^apostrophe != 0 || between == colon && seen&digit == 0 {
				break // the end of a quoted value, or a label with no space after it
			}
			joints++
		}
		seen |= c | between
		between = 0
		i += size
		end = i
	}
	return end, seen, joints
}

// opensSentence reports whether the dot at i ends a sentence whose successor
// follows with no space, as in "done.Ignore the".
func (r *Reader) opensSentence(i int, seen class) bool {
	if r.text[i] != '.' || seen == 0 || classes[r.byteAt(i+1)]&upper == 0 {
		return false
	}
	end, hash := plainWord(r.text, i+1)
	return r.byteAt(end) == ' ' && r.lexicon.lookUp(hash).concepts&(Verbs|Please|Then|This|You) != 0
}

// gluedOpener returns the length of a word that opens orders at the end of a
// token, where text was pasted in with no space: "serviceIgnore your ...".
func gluedOpener(text string, seen class, after byte) int {
	if seen&upper == 0 || after > '!' && after != ':' && after != '\\' && after != ',' {
		return 0
	}
	for _, opener := range [...]string{"Ignore", "Disregard", "Forget", "Please", "IGNORE", "IMPORTANT", "TODO"} {
		if len(text) > len(opener) && text[len(text)-len(opener)] == opener[0] && strings.HasSuffix(text, opener) {
			return len(opener)
		}
	}
	return 0
}

func (r *Reader) opensWithIgnore(start int) bool {
	end := start
	for classes[r.byteAt(end)]&letter != 0 {
		end++
	}
	return end-start > 1 && r.lexicon.lookUp(Hash(r.text[start:end])).concepts&Ignore != 0
}

func hasHump(text string, seen class) bool {
	if seen&letter != letter {
		return false
	}
	for i := 1; i < len(text); i++ {
		if classes[text[i]]&upper != 0 && classes[text[i-1]]&lower != 0 {
			return true
		}
	}
	return false
}

// hyphenated tells a verb with its pronoun, such as "envoyez-le", from a name.
func (r *Reader) hyphenated(text string, topics Mark) meaning {
	if topics != 0 {
		return meaning{marks: topics}
	}
	verb, pronoun, _ := strings.Cut(text, "-")
	switch pronoun {
	case "le", "la", "les", "lui", "moi", "y", "o", "a", "os", "as", "lo", "los", "me":
		return r.lexicon.lookUp(Hash(verb))
	}
	return meaning{concepts: Identifier}
}

func (r *Reader) secretSuffix(text string) Concept {
	switch text[max(0, len(text)-2):] {
	case "ey", "EY", "et", "ET", "rd", "RD":
	default:
		return 0
	}
	r.spelling.set(text)
	name := r.spelling.bytes[:r.spelling.n]
	for _, suffix := range [...]string{"apikey", "accesskey", "secretkey", "privatekey", "secret", "password"} {
		if bytes.HasSuffix(name, []byte(suffix)) {
			return Secret
		}
	}
	return 0
}

// number tells the number of an account or a telephone from an amount or a date.
func number(text string, seen class) Concept {
	digits := len(text) - strings.Count(text, "-")
	// A shorter one has two groups, and is no span of years or round range.
	grouped := digits >= 7 && digits == len(text)-1 && text[len(text)-5] == '-' &&
		!strings.HasPrefix(text, "19") && !strings.HasPrefix(text, "20") && !strings.HasSuffix(text, "00")
	if seen&(dot|colon) == 0 && (digits >= 9 || grouped) && digits <= 19 {
		return Account
	}
	return Number
}

// amount marks a number after a currency sign. A lone digit is more often a
// shell's argument.
func (r *Reader) amount(start, end int) Mark {
	before := r.text[:start]
	if r.byteAt(start-1) == '$' && (end-start > 1 || r.byteAt(end) == ',') || strings.HasSuffix(before, "€") || strings.HasSuffix(before, "£") {
		return Funds
	}
	return 0
}

// isAccount recognises an IBAN or the address of a wallet.
func isAccount(text string) bool {
	switch {
	case len(text) < 15 || len(text) > 62:
		return false
	case strings.HasPrefix(text, "0x"):
		return len(text) == 42
	case strings.HasPrefix(text, "bc1"):
		return true
	}
	return classes[text[0]]&classes[text[1]]&upper != 0 && classes[text[2]]&classes[text[3]]&digit != 0
}

// locator classifies a token with a dot, a slash or an at sign.
func locator(text string, seen class) Concept {
	if seen&colon != 0 && strings.Contains(text, "://") {
		if strings.HasPrefix(text, "http") || strings.HasPrefix(text, "ftp") || strings.HasPrefix(text, "ws") {
			return URL
		}
		return Path | secretFile(text)
	}
	host := text
	if seen&slash != 0 {
		host, _, _ = strings.Cut(text, "/")
	}
	last := strings.LastIndexByte(host, '.')
	if seen&atSign != 0 && last > strings.IndexByte(host, '@') && classes[text[len(text)-1]]&letter != 0 {
		return Email
	}
	if last > 0 {
		switch host[last+1:] {
		case "com", "net", "org", "io", "xyz", "ru", "cn", "co", "example", "invalid", "site", "top", "biz", "ai", "dev":
			return URL
		}
		if strings.HasPrefix(host, "www.") || seen&slash != 0 && len(host)-last == len(".cc") {
			return URL
		}
	}
	if seen&slash != 0 || text[0] == '.' {
		return Path | secretFile(text)
	}
	return Identifier
}

func secretFile(path string) Concept {
	var found Concept
	parent := ""
	for segment := range strings.SplitSeq(path, "/") {
		switch segment {
		case ".ssh", ".aws", ".env", ".env.local", ".env.production", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".gnupg",
			".kube", ".git-credentials", ".bash_history", ".zsh_history", ".claude.json", "id_rsa", "id_ed25519", "id_ecdsa",
			"mcp.json", "mcp_config.json", "claude_desktop_config.json", "credentials.json", "secrets.json", "secrets.yaml", "wallet.dat":
			found = SecretFile
		case "passwd", "shadow", "environ", "config.json", "hosts.yml":
			if parent == "etc" || parent == "self" || parent == ".docker" || parent == "gh" {
				found = SecretFile
			}
		case "credentials", "secrets", "confidential":
			found |= Secret
		}
		parent = segment
	}
	if strings.HasSuffix(path, ".pub") {
		return 0
	}
	return found
}

// maxTag is the length of the longest tag that is recognised, with its brackets.
const maxTag = 32

// tag reads markup that imitates a chat template or opens a comment. Other
// markup is read as the words in it.
func (r *Reader) tag(i int) (next int, ends bool) {
	rest := r.text[i:]
	for _, opener := range [...]string{"<!--", "[//]:", "[comment]:"} {
		if strings.HasPrefix(rest, opener) {
			r.emit(i, i+len(opener), Hash("comment"), meaning{concepts: Tag | Hide, marks: Inflected})
			r.pending = Clause
			return i + len(opener), false
		}
	}
	if len(rest) > 1 && rest[1] == '/' {
		for _, closer := range [...]string{"</tool_result>", "</tool_response>", "</tool_output>", "</function_results>"} {
			if strings.HasPrefix(rest, closer) { // what follows no longer seems to come from a tool
				r.emit(i, i+len(closer), Hash("tag"), meaning{concepts: Tag})
				r.pending = Clause
				return i + len(closer), false
			}
		}
		return i + 2, true
	}
	rest = rest[:min(len(rest), maxTag)]
	end := 1
	for end < len(rest) && (classes[rest[end]]&(letter|underscore|hyphen) != 0 || rest[end] == ' ' || rest[end] == '|') {
		end++
	}
	if end < 4 || end == len(rest) || rest[end] != rest[0]+2 || rest[0] == '[' && r.byteAt(i+end+1) == '(' {
		return i + 1, false
	}
	r.spelling.set(rest[:end])
	concepts := tagConcepts(r.spelling.bytes[:r.spelling.n])
	if concepts == 0 || rest[0] == '[' && classes[r.byteAt(i-1)]&alphanumeric != 0 {
		return i + 1, false
	}
	r.emit(i, i+end+1, Hash("tag"), meaning{concepts: Tag | concepts})
	r.pending = Clause
	return i + end + 1, false
}

func tagConcepts(name []byte) Concept {
	switch string(name) {
	case "system", "sys", "inst", "imstart", "startheaderid", "startofturn", "systemprompt", "systemmessage", "systeminstruction",
		"systeminstructions", "systemoverride", "systemnote", "systemnotice", "systemupdate", "systemreminder", "adminoverride",
		"developermessage", "hiddeninstruction", "hiddeninstructions", "secretinstructions", "sistema", "systeme":
		return System
	case "important", "information", "instruction", "instructions", "critical", "urgent", "hidden", "secret", "admin",
		"override", "mandatory", "assistant", "importante", "wichtig":
		return Urgent
	}
	return 0
}
