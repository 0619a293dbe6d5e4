package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// terminal lays a document out in columns of text.
type terminal struct {
	out    strings.Builder
	colour bool
	width  int
	screen int // the width of a real terminal, which would break rows mid-word
}

// Text lays the document out for a terminal.
func (d Document) Text(screen Screen) []byte {
	t := &terminal{colour: screen.Colour, screen: screen.Width, width: min(max(cmp.Or(screen.Width, 100), 60), 120)}
	for i, block := range slices.DeleteFunc(slices.Clone(d.Blocks), htmlOnly) {
		if i > 0 {
			t.out.WriteByte('\n')
		}
		block.text(t)
	}
	return []byte(t.out.String())
}

var ansi = [...]string{Strong: "1", Dim: "2", Good: "32", Warn: "33", Bad: "1;31", Code: "36", Marked: "1;31", Removed: "31", Added: "32"}

// prepare escapes a line and spells out what colour alone would otherwise say.
func prepare(line Line) Line {
	prepared := make(Line, len(line))
	for i, span := range line {
		span.Text = Visible(span.Text)
		switch span.Style {
		case Removed:
			span.Text = "[-" + span.Text + "-]"
		case Added:
			span.Text = "{+" + span.Text + "+}"
		}
		prepared[i] = span
	}
	return prepared
}

func (l Line) width() (n int) {
	for _, span := range l {
		n += uniseg.StringWidth(span.Text)
	}
	return n
}

// print writes one prepared line, and carets under any marked part of it.
func (t *terminal) print(line Line) {
	var text, carets strings.Builder
	for i, span := range line {
		if t.colour && span.Style != Plain {
			span.Text = "\x1b[" + ansi[span.Style] + "m" + span.Text + "\x1b[0m"
		}
		text.WriteString(span.Text)
		if span.Style == Marked && strings.TrimSpace(line[i].Text) != "" {
			carets.WriteString(spaces(line[:i].width() - carets.Len()))
			carets.WriteString(strings.Repeat("^", uniseg.StringWidth(strings.TrimRight(line[i].Text, " "))))
		}
	}
	t.out.WriteString(defuse(strings.TrimRight(text.String(), " ")) + "\n")
	if carets.Len() > 0 {
		t.print(Bad.Text(carets.String()))
	}
}

// wrap prints a line after lead, breaking at spaces and indenting what follows.
func (t *terminal) wrap(lead, line Line) {
	indent := lead.width()
	row, used := lead, indent
	for _, span := range prepare(line) {
		words := strings.SplitAfter(span.Text, " ")
		if span.Style == Code {
			words = []string{span.Text} // a command must survive being copied
		}
		for i, word := range words {
			size := uniseg.StringWidth(word)
			if used > indent && used+size > t.width && strings.TrimSpace(word) != "" {
				t.print(row)
				row, used = Plain.Text(spaces(indent)), indent
			}
			if i > 0 && used > indent {
				row[len(row)-1].Text += word
			} else {
				row = row.Then(span.Style, word)
			}
			used += size
		}
	}
	t.print(row)
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func (h Heading) text(t *terminal) { t.wrap(nil, Strong.Text(string(h))) }

func (p Paragraph) text(t *terminal) {
	for _, line := range p {
		t.wrap(nil, line)
	}
}

func (e Entry) text(t *terminal) {
	t.wrap(nil, e.Title)
	labels := 0
	for _, field := range e.Fields {
		labels = max(labels, len(field.Label))
	}
	for _, field := range e.Fields {
		t.wrap(Dim.Textf("  %-*s  ", labels, field.Label), field.Value)
	}
}

func (table Table) text(t *terminal) {
	rows := [][]Line{nil}
	for _, name := range table.Header {
		rows[0] = append(rows[0], Dim.Text(strings.ToUpper(name)))
	}
	rows = append(rows, table.Rows...)
	// One very long cell overflows its own row rather than widening them all.
	const widest = 64
	widths := make([]int, len(table.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(prepare(cell).width(), widest))
		}
	}
	for _, row := range rows {
		var line Line
		for i, cell := range row {
			cell = prepare(cell)
			if i > 0 && i == len(row)-1 && t.screen > 0 && line.width()+cell.width() > t.screen {
				t.overflow(line, row[i])
				line = nil
				break
			}
			line = append(line, cell.Then(Plain, spaces(widths[i]-cell.width())+"  ")...)
		}
		if line != nil {
			t.print(line)
		}
	}
}

// overflow prints a row whose last cell does not fit: wrapped in its column
// if that has room, else below the row.
func (t *terminal) overflow(row, last Line) {
	const leastRoom = 40
	if t.width-row.width() < leastRoom {
		t.print(row)
		row = Plain.Text(spaces(4))
	}
	t.wrap(row, last)
}
