package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"guardproof/internal/rawjson"
)

// Visible returns text as one line in which nothing is hidden and nothing acts
// on a terminal. A long run of invisible characters is counted, not listed.
func Visible(text string) string {
	if !strings.ContainsFunc(text, rawjson.IsInvisible) && utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	var run []rune
	flush := func() {
		if len(run) > 4 {
			fmt.Fprintf(&out, "<%d invisible characters>", len(run))
		} else {
			for _, r := range run {
				fmt.Fprintf(&out, "<U+%04X>", r)
			}
		}
		run = run[:0]
	}
	for _, r := range text {
		switch {
		case r == '\n':
			flush()
			out.WriteString(`\n`)
		case r == '\t':
			flush()
			out.WriteByte(' ')
		case rawjson.IsInvisible(r):
			run = append(run, r)
		default:
			flush()
			out.WriteRune(r)
		}
	}
	flush()
	return out.String()
}

// LogLine makes a whole line safe for a terminal or a CI log, where GitHub
// Actions and Azure Pipelines obey lines that look like their commands.
func LogLine(line string) string { return defuse(Visible(line)) }

func defuse(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", `\::`, 1)
	}
	return strings.ReplaceAll(strings.ReplaceAll(line, "##[", `##\[`), "##vso[", `##vso\[`)
}
