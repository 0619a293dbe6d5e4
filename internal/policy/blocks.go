package policy

import (
	"slices"

	"guardproof/internal/detect"
	"guardproof/internal/rawjson"
)

// seam is how much of two neighbouring texts is read as one.
const seam = 256

// withholdAcross finds an order that is cut over neighbouring content blocks,
// which a client joins before the model reads them. Its edits come before
// those of the walk, and so take their place.
func (f *filter) withholdAcross(blocks rawjson.Value) {
	var texts []rawjson.Value
	for block := range blocks.Items() {
		if text := block.Get("text"); text.Kind() == rawjson.String {
			texts = append(texts, text)
		}
	}
	if len(texts) < 2 || !f.withholds {
		return
	}
	parts := make([][]detect.Match, len(texts))
	for i, next := 0, texts[0].Text(); i+1 < len(texts); i++ {
		first := next
		next = texts[i+1].Text()
		from := max(len(first)-seam, 0)
		cut := len(first) - from
		for _, m := range attacksIn(first[from:] + " " + next[:min(len(next), seam)]) {
			if m.Start < cut && m.End > cut+1 {
				end, start := m, m
				end.Start, end.End, start.Start, start.End = from+m.Start, len(first), 0, m.End-cut-1
				parts[i], parts[i+1] = append(parts[i], end), append(parts[i+1], start)
			}
		}
	}
	for i, v := range texts {
		if parts[i] != nil {
			text := v.Text()
			found, attacks := f.scan("", text)
			f.edits = append(f.edits, rawjson.Edit{Old: v, New: rawjson.Quote(f.replace("", text, rawjson.Value{}, found, slices.Concat(parts[i], attacks)))})
		}
	}
}
