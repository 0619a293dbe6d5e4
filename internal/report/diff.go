package report

import "strings"

// Diff is a unified diff. Its lines are never wrapped.
type Diff string

func (d Diff) lines() []string {
	text := strings.ReplaceAll(strings.TrimSuffix(string(d), "\n"), "\t", "    ")
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(line, "\r")
	}
	return lines
}

func (d Diff) text(t *terminal) {
	styles := map[string]Style{"-": Removed, "+": Added, "@": Dim}
	for _, line := range d.lines() {
		t.print(styles[line[:min(len(line), 1)]].Text(Visible(line)))
	}
}

// markdown indents the lines, since text could close a fence.
func (d Diff) markdown(m *markdown) {
	for _, line := range d.lines() {
		m.WriteString("    " + Visible(line) + "\n")
	}
}
