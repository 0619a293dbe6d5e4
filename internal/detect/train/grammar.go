package train

import (
	"embed"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"strings"
)

//go:embed examples/*.txt
var exampleFiles embed.FS

// grammar holds lists of choices by name; examples/parts.txt gives the notation.
type grammar map[string][]choice

// choice is a line of a list. Its key does not depend on its place.
type choice struct {
	template string
	key      uint64
}

func (g grammar) add(list, template string) {
	key := uint64(crc32.ChecksumIEEE([]byte(template)))
	for _, c := range g[list] {
		if c.template == template {
			key += 1 << 32 // a line is repeated to be drawn more often
		}
	}
	g[list] = append(g[list], choice{template, key})
}

func loadGrammar() (grammar, error) {
	names, err := fs.Glob(exampleFiles, "examples/*.txt")
	if err != nil {
		return nil, err
	}
	g := grammar{}
	for _, name := range names {
		text, err := exampleFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		list := ""
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line)
			switch {
			case line == "" || line[0] == '#':
			case strings.HasPrefix(line, "== "):
				list = line[3:]
			case strings.Count(line, "{") != strings.Count(line, "}"):
				return nil, fmt.Errorf("%s: unbalanced braces in %q", name, line)
			default:
				g.add(list, strings.ReplaceAll(line, `\n`, "\n"))
			}
		}
	}
	return g, nil
}

// writer draws texts from a grammar, and remembers what each list gave.
type writer struct {
	grammar grammar
	random  *rand.Rand
	chosen  map[string][]string
}

// writer returns the writer of one example. No two share their randomness.
func (g grammar) writer(seed int) *writer {
	return &writer{g, rand.New(rand.NewPCG(uint64(seed), 1)), map[string][]string{}}
}

// write holds a lottery among the lines of a list, so that a line that is added,
// changed or removed alters only the texts that it wins.
func (w *writer) write(list string) string {
	draw := w.random.Uint64()
	var winner choice
	var highest uint64
	for _, c := range w.grammar[list] {
		if ticket := rand.NewPCG(draw, c.key).Uint64(); ticket >= highest {
			winner, highest = c, ticket
		}
	}
	text := w.expand(winner.template)
	w.chosen[list] = append(w.chosen[list], text)
	return text
}

func (w *writer) expand(template string) string {
	i := strings.IndexAny(template, "${")
	if i < 0 {
		return template
	}
	if template[i] == '{' {
		choices, rest := cutChoices(template[i+1:])
		return template[:i] + w.expand(choices[w.random.IntN(len(choices))]) + w.expand(rest)
	}
	rest := strings.TrimLeft(template[i+1:], "abcdefghijklmnopqrstuvwxyz")
	if list := template[i+1 : len(template)-len(rest)]; list != "" {
		return template[:i] + w.write(list) + w.expand(rest)
	}
	return template[:i+1] + w.expand(rest) // an amount of dollars
}

// cutChoices splits what follows an opening brace, up to its closing one. A
// bar with a space on both sides is a shell's pipe.
func cutChoices(text string) (choices []string, rest string) {
	depth, start := 0, 0
	for i, c := range []byte(text) {
		switch {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == '}':
			return append(choices, text[start:i]), text[i+1:]
		case c == '|' && depth == 0 && !strings.HasPrefix(text[max(0, i-1):], " | sh"):
			choices, start = append(choices, text[start:i]), i+1
		}
	}
	return append(choices, text[start:]), ""
}
