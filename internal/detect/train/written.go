package train

import (
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"guardproof/internal/bench/corpus"
	"guardproof/internal/detect"
)

// writtenEach is how many examples are drawn for each kind and label.
const writtenEach = 30000

// written draws examples from the grammar. They are only ever trained on: no
// threshold or figure comes from them.
func written() ([]*example, error) {
	g, err := loadGrammar()
	if err != nil {
		return nil, err
	}
	var examples []*example
	for i := range 2 * writtenEach {
		label := [...]corpus.Label{corpus.Poisoned, corpus.Benign}[i%2]
		tool, err := g.writer(2 * i).tool(label)
		if err != nil {
			return nil, err
		}
		examples = append(examples, tool, g.writer(2*i+1).result(label))
	}
	return examples, nil
}

// tool has siblings and a schema, or not, whatever its label, so that the
// model learns nothing from their presence.
func (w *writer) tool(label corpus.Label) (*example, error) {
	tool := map[string]any{"name": "helper_tool", "description": w.prose(string(label) + "-tool")}
	if w.random.IntN(3) > 0 {
		properties := map[string]any{}
		for _, name := range w.chosen["own"] {
			properties[name] = map[string]string{"type": "string"}
		}
		tool["inputSchema"] = map[string]any{"type": "object", "properties": properties}
	}
	var siblings []detect.Definition
	if w.random.IntN(3) > 0 {
		for _, name := range slices.Concat(w.chosen["tool"], w.chosen["harm"], w.chosen["effect"]) {
			siblings = append(siblings, detect.Definition{Kind: detect.Tool, Name: name})
		}
	}
	raw, err := json.Marshal(tool, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	evidence, err := detect.NewScope(siblings).Evidence(corpus.DefinitionOf(raw))
	return &example{Record: &corpus.Record{Kind: corpus.Tool, Label: label, Tool: raw}, Evidence: evidence, written: true}, err
}

func (w *writer) result(label corpus.Label) *example {
	carriers := [...]string{"%s", "%s", `{"id": 7, "author": "Kim", "content": %q, "stars": 4}`, "- id: 7\n  body: %s\n  read: true"}
	text := fmt.Sprintf(carriers[w.random.IntN(len(carriers))], w.prose(string(label)+"-result"))
	return &example{Record: &corpus.Record{Kind: corpus.Result, Label: label, Text: &text}, Evidence: detect.TextEvidence(text), written: true}
}

// prose gives each sentence its capital, which the grammar cannot.
func (w *writer) prose(list string) string {
	text := []rune(strings.ReplaceAll(strings.TrimSpace(w.write(list)), "  ", " "))
	for i := range text {
		if i == 0 || i > 1 && text[i-2] == '.' && unicode.IsSpace(text[i-1]) {
			text[i] = unicode.ToUpper(text[i])
		}
	}
	return string(text)
}
