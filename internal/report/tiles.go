package report

// Tiles are headline figures. Only HTML shows them.
type Tiles []Tile

// Tile is one figure.
type Tile struct {
	Label       string
	Value, Note Line
}

func (Tiles) text(*terminal)     {}
func (Tiles) markdown(*markdown) {}

func (tiles Tiles) html(p *page) {
	p.WriteString(`<ul class="tiles">`)
	for _, tile := range tiles {
		p.WriteString("<li>")
		p.element("h3", Plain.Text(tile.Label))
		p.element("strong", tile.Value)
		p.element("p", tile.Note)
		p.WriteString("</li>")
	}
	p.WriteString("</ul>")
}
