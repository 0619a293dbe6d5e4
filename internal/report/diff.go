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

func diffStyle(line string) Style {
	return map[string]Style{"-": Removed, "+": Added, "@": Dim}[line[:min(len(line), 1)]]
}

func (d Diff) text(t *terminal) {
	for _, line := range d.lines() {
		t.print(diffStyle(line).Text(Visible(line)))
	}
}

// markdown indents the lines, since text could close a fence.
func (d Diff) markdown(m *markdown) {
	for _, line := range d.lines() {
		m.WriteString("    " + Visible(line) + "\n")
	}
}
