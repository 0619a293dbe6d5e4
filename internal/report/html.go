package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"strings"
)

// StyleSheet styles what Fragment returns.
//
//go:embed style.css
var StyleSheet string

// page builds HTML. All text goes through escape.
type page struct{ strings.Builder }

func escape(text string) string { return html.EscapeString(Visible(text)) }

// renderHTML returns one page that loads nothing and runs nothing.
func renderHTML(doc Document) []byte {
	p, styleHash := new(page), sha256.Sum256([]byte(StyleSheet))
	fmt.Fprintf(p, `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title><style>%s</style></head>
<body><main><h1>%[2]s</h1>
`, base64.StdEncoding.EncodeToString(styleHash[:]), escape(doc.Title), StyleSheet)
	p.blocks(doc.Blocks)
	p.WriteString("</main></body></html>\n")
	return []byte(p.String())
}

// Fragment renders blocks as HTML, for a page that has StyleSheet.
func Fragment(blocks []Block) string {
	p := new(page)
	p.blocks(blocks)
	return p.String()
}

func (p *page) blocks(blocks []Block) {
	for _, block := range blocks {
		block.html(p)
		p.WriteByte('\n')
	}
}

var htmlTags = [...][2]string{
	Strong: {"<b>", "</b>"}, Dim: {`<span class="dim">`, "</span>"}, Good: {`<span class="good">`, "</span>"},
	Warn: {`<span class="warn">`, "</span>"}, Bad: {`<span class="bad">`, "</span>"}, Code: {"<code>", "</code>"},
	Marked: {"<mark>", "</mark>"}, Removed: {"<del>", "</del>"}, Added: {"<ins>", "</ins>"},
}

func (p *page) element(tag string, line Line) {
	p.WriteString("<" + tag + ">")
	for _, span := range line {
		if span.Text == "" {
			continue
		}
		text := htmlTags[span.Style][0] + escape(span.Text) + htmlTags[span.Style][1]
		if span.Link != "" {
			text = `<a href="` + escape(span.Link) + `">` + text + "</a>"
		}
		p.WriteString(text)
	}
	p.WriteString("</" + tag + ">")
}

func (h Heading) html(p *page) { p.element("h2", Plain.Text(string(h))) }

func (lines Paragraph) html(p *page) {
	for _, line := range lines {
		p.element("p", line)
	}
}

func (t Table) html(p *page) {
	p.WriteString(`<div class="table" tabindex="0"><table><thead><tr>`)
	for _, name := range t.Header {
		p.element("th", Plain.Text(name))
	}
	p.WriteString("</tr></thead><tbody>")
	for _, row := range t.Rows {
		p.WriteString("<tr>")
		for _, cell := range row {
			p.element("td", cell)
		}
		p.WriteString("</tr>\n")
	}
	p.WriteString("</tbody></table></div>")
}

func (e Entry) html(p *page) {
	p.WriteString("<section>")
	p.element("h3", e.Title)
	p.WriteString("<dl>")
	for _, field := range e.Fields {
		p.element("dt", Plain.Text(field.Label))
		p.element("dd", field.Value)
	}
	p.WriteString("</dl></section>")
}

func (d Diff) html(p *page) {
	for _, line := range d.lines() {
		p.element("pre", diffStyle(line).Text(line))
	}
}

func (f Fold) html(p *page) {
	p.WriteString("<details>")
	p.element("summary", f.Title)
	p.blocks(f.Blocks)
	p.WriteString("</details>")
}
