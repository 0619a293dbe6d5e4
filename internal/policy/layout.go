package policy

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/detect"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/rawjson"
)

type span struct{ start, end int }

// layout is the structure of one text in which something was found: prose, or
// JSON that a server has put in a string.
type layout struct {
	text    string
	records records
	strings []jsonString // in order; nil for prose
	cursor  int          // how far narrow has read
	file    string       // the file last named before cursor
}

type jsonString struct {
	span                 // inside the quotes
	record rawjson.Value // the object around it
}

func newLayout(text string, known records) *layout {
	l := &layout{text: text, records: known}
	if trimmed := strings.TrimSpace(text); trimmed != "" && (trimmed[0] == '{' || trimmed[0] == '[') {
		if v, err := rawjson.ParseLoose([]byte(text)); err == nil {
			l.index(v, rawjson.Value{})
		}
	}
	return l
}

func (l *layout) index(v, record rawjson.Value) {
	if v.Kind() == rawjson.String {
		start, end := v.Span()
		l.strings = append(l.strings, jsonString{span{start + 1, end - 1}, record})
	}
	for item := range v.Items() {
		l.index(item, record)
	}
	for key, member := range v.Members() {
		l.index(key, v)
		l.index(member, v)
	}
}

// stringAt returns the index of the first JSON string that ends after offset.
func (l *layout) stringAt(offset int) int {
	i, _ := slices.BinarySearchFunc(l.strings, offset, func(s jsonString, offset int) int { return cmp.Compare(s.end, offset+1) })
	return i
}

// passages returns what to withhold: the JSON strings or the paragraph of each
// attack, in order and without overlaps. None cuts a secret in two.
func (l *layout) passages(attacks []detect.Match, found []secrets.Match) []span {
	var all []span
	for _, m := range attacks {
		before := len(all)
		for i := l.stringAt(m.Start); i < len(l.strings) && l.strings[i].start < m.End; i++ {
			// A match that runs over several values must leave their keys distinct.
			if s := l.strings[i]; s.end > s.start && (len(all) == before || !l.isKey(s.span)) {
				all = append(all, s.span)
			}
		}
		if len(all) == before {
			all = append(all, l.paragraph(m.Start, m.End))
		}
	}
	for i := range all {
		for _, edge := range []int{all[i].start, all[i].end} {
			if j, _ := slices.BinarySearchFunc(found, edge, func(m secrets.Match, edge int) int { return cmp.Compare(m.End, edge+1) }); j < len(found) && found[j].Start < edge {
				all[i] = span{min(all[i].start, found[j].Start), max(all[i].end, found[j].End)}
			}
		}
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged []span
	for _, s := range all {
		if last := len(merged) - 1; last >= 0 && s.start <= merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func (l *layout) isKey(s span) bool {
	return strings.HasPrefix(strings.TrimLeft(l.text[s.end+1:], " \t\r\n"), ":")
}

// reach bounds how far a passage extends beyond its attack, so that a log or
// table with no blank lines is not lost whole.
const reach = 1024

// paragraph widens a span to the blank lines around it. One that announces
// more, with a colon or a tag left open, takes what it announces too.
func (l *layout) paragraph(start, end int) span {
	s := span{l.edge(start, -1), l.edge(end, +1)}
	passage, rest := l.text[s.start:s.end], l.text[s.end:min(s.end+2*reach, len(l.text))]
	if closing := strings.Index(rest, "</"); closing >= 0 {
		name, _, closed := strings.Cut(rest[closing+2:], ">")
		before := l.text[max(s.start-reach, 0):s.end]
		if closed && strings.ToUpper(name) == name && strings.LastIndex(before, "<"+name+">") > strings.LastIndex(before, "</"+name+">") {
			return span{s.start, s.end + closing + len(name) + len("</>")}
		}
	}
	if strings.HasSuffix(strings.TrimSpace(passage), ":") {
		s.end = l.edge(s.end+len(rest)-len(strings.TrimLeft(rest, " \t\r\n")), +1)
	}
	return s
}

// edge walks line by line in a direction, and stops at a blank line or at the
// last line break within reach.
func (l *layout) edge(from, direction int) int {
	text := l.text
	lastBreak, blank := -1, false
	at := from
	for ; (at-from)*direction < reach; at += direction {
		i := at + min(direction, 0) // the byte about to be crossed
		if i < 0 || i >= len(text) {
			if blank {
				return lastBreak
			}
			return at
		}
		switch c := text[i]; {
		case c == '\n' && blank:
			return lastBreak
		case c == '\n':
			lastBreak, blank = at, true
			if direction > 0 && at > from && text[at-1] == '\r' {
				lastBreak--
			}
		case c != ' ' && c != '\t' && c != '\r':
			blank = false
		}
	}
	if lastBreak >= 0 {
		return lastBreak
	}
	for at != from && at < len(text) && text[at]&0xC0 == 0x80 { // not inside a character
		at -= direction
	}
	return at
}

// narrow says which of the files or records in a result an offset lies in.
// Offsets must ascend.
func (l *layout) narrow(from origin, object rawjson.Value, offset int) origin {
	if i := l.stringAt(offset); i < len(l.strings) {
		object = l.strings[i].record
	}
	switch len(from.paths) {
	case 0:
		return from.within(l.records.of(object))
	case 1:
		return from
	}
	// Several files in one result: each is after its heading, or beside its name.
	for line := range strings.Lines(l.text[l.cursor:offset]) {
		l.file = cmp.Or(fileNamed(heading(line), from.paths), l.file)
	}
	l.cursor = offset
	if file := cmp.Or(fileNamed(l.records.of(object).path, from.paths), l.file); file != "" {
		from.paths = []string{file}
	}
	return from
}

// heading strips a line such as "a/.env:" or "==> a/.env <==" down to its name.
func heading(line string) string {
	name := strings.Trim(line, " \t\r\n:=-<>#*[]`")
	return strings.TrimPrefix(strings.TrimPrefix(name, "File: "), "file: ")
}

// fileNamed returns the one path that a name, whole or relative, can mean.
func fileNamed(name string, paths []string) (file string) {
	if name == "" || len(name) > 4096 {
		return ""
	}
	name = filepath.Clean(strings.TrimPrefix(name, "file://"))
	tail := string(filepath.Separator) + name
	for _, path := range paths {
		if path != name && !strings.HasSuffix(path, tail) {
			continue
		}
		switch other := strings.TrimSuffix(file, tail); {
		case file == "" || strings.HasPrefix(other, strings.TrimSuffix(path, tail)+string(filepath.Separator)):
			file = path // ".env" is the one at the top, rather than api/.env
		case !strings.HasPrefix(path, other+string(filepath.Separator)):
			return ""
		}
	}
	return file
}
