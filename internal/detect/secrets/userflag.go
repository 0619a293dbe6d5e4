package secrets

import "strings"

// userFlag finds the password that follows a user's name, which begins at
// start: curl's -u NAME:PASSWORD, and MySQL's -u NAME -pPASSWORD.
func (s *scanner) userFlag(start int) {
	text, before := s.text, s.text[max(0, start-maxJudged):start]
	at := skipQuote(text, start)
	for nameChars.at(text, at) || byteAt(text, at) == '@' {
		at++
	}
	switch {
	case byteAt(text, at) == ':' && strings.Contains(before, "curl "):
		at++
	case strings.HasPrefix(text[at:], " -p") && (strings.Contains(before, "mysql") || strings.Contains(before, "mariadb")):
		at = skipQuote(text, at+len(" -p"))
	default:
		return
	}
	end := at
	for !endsBareValue(text, end, "") {
		end++
	}
	if isURLPassword(text[at:end]) {
		s.add(Match{Kind: kindNamed, Class: Named, Start: at, End: end, Key: "-u"})
	}
}
