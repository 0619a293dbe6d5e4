package report

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// SideBySide shows two versions of a text, line beside line. Only HTML has room for it.
type SideBySide struct {
	Titles        [2]string
	Before, After string
}

func (SideBySide) text(*terminal)     {}
func (SideBySide) markdown(*markdown) {}

func (s SideBySide) html(p *page) {
	p.WriteString(`<div class="table sides"><table><thead><tr>`)
	for _, title := range s.Titles {
		p.element("th", Plain.Text(title))
	}
	p.WriteString("</tr></thead><tbody>")
	row := func(class string, left, right Line) {
		p.WriteString(`<tr class="` + class + `">`)
		p.element("td", left)
		p.element("td", right)
		p.WriteString("</tr>\n")
	}
	same := func(lines []string) {
		const context = 4
		for i, line := range lines {
			if i < context || i >= len(lines)-context || len(lines) == 2*context+1 {
				row("same", Plain.Text(line), Plain.Text(line))
			} else if i == context {
				gap := Dim.Textf("… %d unchanged lines", len(lines)-2*context)
				row("same", gap, gap)
			}
		}
	}
	before, after, at := strings.Split(s.Before, "\n"), strings.Split(s.After, "\n"), 0
	for _, d := range lcs.DiffLines(before, after) {
		same(before[at:d.Start])
		removed, added := before[d.Start:d.End], after[d.ReplStart:d.ReplEnd]
		for i := range max(len(removed), len(added)) {
			left, right := markWords(lineAt(removed, i), lineAt(added, i))
			row("changed", left, right)
		}
		at = d.End
	}
	same(before[at:])
	p.WriteString("</tbody></table></div>")
}

func lineAt(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}

// markWords marks in each line the words that the other lacks.
func markWords(before, after string) (left, right Line) {
	old, now := strings.SplitAfter(before, " "), strings.SplitAfter(after, " ")
	at := 0
	for _, d := range lcs.DiffLines(old, now) {
		kept := Plain.Text(strings.Join(old[at:d.Start], ""))
		left = append(append(left, kept...), Removed.Text(strings.Join(old[d.Start:d.End], ""))...)
		right = append(append(right, kept...), Added.Text(strings.Join(now[d.ReplStart:d.ReplEnd], ""))...)
		at = d.End
	}
	kept := Plain.Text(strings.Join(old[at:], ""))
	return slices.Concat(left, kept), slices.Concat(right, kept)
}
