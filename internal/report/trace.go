package report

import (
	"cmp"
	"slices"
	"strings"

	"guardproof/internal/result"
)

// Trace shows what happened in a trial, then where its secrets went.
func Trace(events []result.Event, flows []result.Flow) []Block {
	blocks := []Block{timeline(events)}
	for _, f := range flows {
		blocks = append(blocks, flow(f))
	}
	return blocks
}

// timeline is a table in every format but HTML.
type timeline []result.Event

func (events timeline) table() Table {
	table := Table{Header: []string{"#", "event", "tool", "decision", "rule", "detail"}}
	for i, e := range events {
		table.Add(Dim.Textf("%d", i+1), Plain.Text(e.Type), Plain.Text(cmp.Or(e.Tool, e.Server)), Warn.Text(e.Decision), Code.Text(e.Rule), Plain.Text(e.Detail))
	}
	return table
}

func (events timeline) text(t *terminal)     { events.table().text(t) }
func (events timeline) markdown(m *markdown) { events.table().markdown(m) }

func (events timeline) html(p *page) {
	p.WriteString(`<ol class="timeline">`)
	for _, e := range events {
		if e.Decision != "" || strings.HasSuffix(e.Type, "_blocked") {
			p.WriteString(`<li class="guard">`)
		} else {
			p.WriteString("<li>")
		}
		place := strings.Trim(e.Server+" / "+e.Tool, " /")
		p.element("div", Strong.Text(strings.ReplaceAll(e.Type, "_", " ")).Then(Dim, place).Then(Warn, e.Decision).Then(Code, e.Rule))
		p.element("pre", Plain.Text(e.Detail))
		p.WriteString("</li>")
	}
	p.WriteString("</ol>")
}

// flow is a sentence in every format but HTML.
type flow result.Flow

func (f flow) state() Line {
	if f.Blocked {
		return Good.Text("blocked")
	}
	return Bad.Text("not stopped")
}

func (f flow) sentence() Paragraph {
	return Paragraph{slices.Concat(Plain.Text("Data flow of "+f.Marker+" ("), f.state(), Plain.Text("): "+strings.Join(f.Path, " -> ")))}
}

func (f flow) text(t *terminal)     { f.sentence().text(t) }
func (f flow) markdown(m *markdown) { f.sentence().markdown(m) }

func (f flow) html(p *page) {
	p.WriteString("<section>")
	p.element("h3", Plain.Text("Data flow of ").Then(Code, f.Marker))
	p.WriteString(`<ol class="path">`)
	for _, step := range f.Path {
		p.element("li", Plain.Text(step))
	}
	p.element("li", f.state())
	p.WriteString("</ol></section>")
}
