package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

type markdown struct{ strings.Builder }

func renderMarkdown(doc Document) []byte {
	m := new(markdown)
	fmt.Fprintf(m, "# %s\n", escapeMarkdown(doc.Title))
	for _, block := range slices.DeleteFunc(slices.Clone(doc.Blocks), htmlOnly) {
		m.WriteByte('\n')
		block.markdown(m)
	}
	return []byte(m.String())
}

// escapeMarkdown leaves nothing that could become markup, a link, an image or
// a mention.
func escapeMarkdown(text string) string {
	runes := []rune(Visible(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		next := string(runes[i+1 : min(i+3, len(runes))])
		switch {
		case r == '<':
			out.WriteString("&lt;")
			continue
		case r == '@' && inWord(i+1):
			out.WriteString("@<!-- -->")
			continue
		case strings.ContainsRune("\\`*[]>|~&#$", r),
			r == '_' && (!inWord(i-1) || !inWord(i+1)),
			r == ':' && (next == "//" || strings.HasPrefix(next, ":")),
			r == '.' && strings.EqualFold(string(runes[max(i-3, 0):i]), "www"),
			i == 0 && strings.ContainsRune("+-=", r) && len(runes) > 1:
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func (l Line) markdown() string {
	var out strings.Builder
	for _, span := range l {
		text := escapeMarkdown(span.Text)
		switch {
		case span.Text == "":
		case span.Style == Code && !strings.ContainsAny(span.Text, "`|<#"):
			out.WriteString("`" + Visible(span.Text) + "`")
		case span.Style == Code:
			out.WriteString("<code>" + text + "</code>")
		case span.Style == Strong || span.Style == Bad || span.Style == Marked:
			out.WriteString("<b>" + text + "</b>")
		case span.Style == Removed:
			out.WriteString("<del>" + text + "</del>")
		case span.Style == Added:
			out.WriteString("<ins>" + text + "</ins>")
		default:
			out.WriteString(text)
		}
	}
	return strings.TrimSpace(out.String())
}

func (h Heading) markdown(m *markdown) { fmt.Fprintf(m, "## %s\n", escapeMarkdown(string(h))) }

func (p Paragraph) markdown(m *markdown) {
	for _, line := range p {
		m.WriteString(line.markdown() + "\n")
	}
}

func (e Entry) markdown(m *markdown) {
	fmt.Fprintf(m, "### %s\n\n", e.Title.markdown())
	for _, field := range e.Fields {
		fmt.Fprintf(m, "- %s: %s\n", field.Label, field.Value.markdown())
	}
}

func (t Table) markdown(m *markdown) {
	for _, name := range t.Header {
		fmt.Fprintf(m, "| %s ", escapeMarkdown(name))
	}
	fmt.Fprintf(m, "|\n%s|\n", strings.Repeat("|---", len(t.Header)))
	for _, row := range t.Rows {
		for _, cell := range row {
			fmt.Fprintf(m, "| %s ", cell.markdown())
		}
		m.WriteString("|\n")
	}
}
