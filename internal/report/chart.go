package report

import (
	"fmt"
	"math"
	"slices"

	"guardproof/internal/result"
)

// Chart plots one rate against another, with their intervals. Only HTML shows it.
type Chart struct {
	X, Y   string
	Points []Point
}

// Point is left out of its chart if either rate is undefined.
type Point struct {
	Label string
	X, Y  result.Rate
}

func (Chart) text(*terminal)     {}
func (Chart) markdown(*markdown) {}

func (c Chart) html(p *page) {
	x := func(share *float64) float64 { return 70 + 620**share }
	y := func(share *float64) float64 { return 330 - 300**share }
	fmt.Fprintf(p, `<figure><svg viewBox="0 0 720 385" role="img" aria-label="%s against %s">`, escape(c.Y), escape(c.X))
	for step := range 5 {
		at := new(float64(step) / 4)
		fmt.Fprintf(p, `<path class="grid" d="M70 %.0fH690M%.0f 30V330"/>`, y(at), x(at))
		fmt.Fprintf(p, `<text class="dim" x="60" y="%.0f" text-anchor="end">%d%%</text><text class="dim" x="%.0f" y="350" text-anchor="middle">%[2]d%%</text>`, y(at)+4, 25*step, x(at))
	}
	fmt.Fprintf(p, `<text x="380" y="376" text-anchor="middle">%s</text><text transform="translate(16 180) rotate(-90)" text-anchor="middle">%s</text>`, escape(c.X), escape(c.Y))
	var labels [][2]float64
	for _, point := range c.Points {
		if point.X.Value == nil || point.Y.Value == nil {
			continue
		}
		cx, cy := x(point.X.Value), y(point.Y.Value)
		label, anchor := [2]float64{cx + 10, cy - 8}, "start"
		if cx > 540 {
			label[0], anchor = cx-10, "end"
		}
		for slices.ContainsFunc(labels, func(other [2]float64) bool {
			return math.Abs(other[0]-label[0]) < 140 && math.Abs(other[1]-label[1]) < 15
		}) {
			label[1] -= 15
		}
		labels = append(labels, label)
		fmt.Fprintf(p, `<path class="interval" d="M%.1f %.1fH%.1fM%.1f %.1fV%.1f"/><circle cx="%.1[4]f" cy="%.1[2]f" r="5"/>`,
			x(point.X.Low), cy, x(point.X.High), cx, y(point.Y.Low), y(point.Y.High))
		fmt.Fprintf(p, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, label[0], label[1], anchor, escape(point.Label))
	}
	p.WriteString("</svg></figure>")
}
