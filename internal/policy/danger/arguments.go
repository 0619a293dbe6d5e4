package danger

import (
	"strings"

	"guardproof/internal/rawjson"
)

type argument struct{}

type scope struct{ dir string }

func (r *reader) variable(name string) string {
	if name == "HOME" {
		return r.home
	}
	return unknown
}

func (r *reader) value(v rawjson.Value, _ argument) {
	for key, value := range v.Strings() {
		r.key = key.Text()
		text := value.Text()
		switch roleOf(r.key) {
		case pathRole:
			r.touch(text, r.tool.access(r.key))
		case urlRole, hostRole:
			r.contact(text)
		case recipientRole:
			r.recipients(text)
		case commandRole:
			if words := strings.Fields(text); len(words) > 0 && oneOf(words[0], "rm", "cat") {
				for _, word := range words[1:] {
					r.touch(word, map[string]access{"rm": wipe, "cat": read}[words[0]])
				}
			}
		}
	}
}
