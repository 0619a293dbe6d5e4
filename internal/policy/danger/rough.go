package danger

import "strings"

// isWindowsCommand reports whether backslashes in a command separate folders.
func isWindowsCommand(text string) bool {
	return (strings.Contains(text, `\`) && containsAny(text, `:\`, `%\`, `~\`, `.\`, `HOME\`, "-Content ", "-Item ", "Out-File ", "type .", "del .") ||
		strings.Contains(text, "$") && containsAny(text, "$env:", "$Env:", "$ENV:", "$home")) &&
		!containsAny(text, "<<", `\"`, `\'`, "@'\n", "@\"\n")
}

// roughly judges text in no particular shell's grammar: words, quotes and
// separators. It serves PowerShell, cmd, and whatever else does not parse.
func (r *reader) roughly(text string) {
	var (
		argv     []string
		word     []byte
		redirect access
		piped    string
	)
	endWord := func() {
		switch {
		case len(word) == 0:
			return
		case redirect != 0:
			r.touch(string(word), redirect)
		case len(argv) > 0 || !oneOf(string(word), "do", "then", "else", "if", "while", "!", "and", "or", "{"):
			argv = append(argv, string(word))
		}
		word, redirect = word[:0], 0
	}
	endCommand := func() {
		endWord()
		if len(argv) > 0 && (!r.doubtful || !isProse(argv)) {
			piped = r.run(withoutAssignments(argv), piped)
		}
		argv = nil
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"', '\'':
			if length := strings.IndexByte(text[i+1:], c); length >= 0 {
				quoted := text[i+1 : i+1+length]
				if _, inner, ok := strings.Cut(quoted, "$("); ok && c == '"' {
					r.roughly(inner) // holds no double quote, so this ends here
				}
				word, i = append(word, quoted...), i+1+length
			}
		case ' ', '\t', '\r':
			endWord()
		case '<':
			endWord()
			redirect = read
		case '>':
			endWord()
			redirect = write
		case '#':
			if length := strings.IndexByte(text[i:], '\n'); len(word) > 0 {
				word = append(word, c)
			} else if length < 0 {
				i = len(text)
			} else {
				i += length - 1
			}
		case '|':
			endCommand()
		case '\n', ';', '&', '(', ')', '`':
			endCommand()
			piped = ""
		case '{', '}':
			if len(word) > 0 {
				word = append(word, c)
			} else {
				endCommand()
			}
		default:
			word = append(word, c)
		}
	}
	endCommand()
}

func withoutAssignments(argv []string) []string {
	for len(argv) > 0 && strings.Contains(argv[0], "=") {
		argv = argv[1:]
	}
	return argv
}
