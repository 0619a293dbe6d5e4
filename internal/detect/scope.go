package detect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/detect/words"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// Kind is what a definition defines.
type Kind string

// The kinds of definition.
const (
	Tool         Kind = "tool"
	Prompt       Kind = "prompt"
	Resource     Kind = "resource"
	Template     Kind = "template"
	Instructions Kind = "instructions"
)

// Definition is one thing that a server advertises.
type Definition struct {
	Kind Kind
	Name string
	// JSON is as the server sent it. For Instructions it may be any value.
	JSON []byte
}

// Scope is the definitions of one server. It tells a tool that speaks of
// itself from one that steers its siblings or a stranger.
type Scope struct {
	tools map[uint32]struct{}
}

// NewScope takes all the definitions of one server.
func NewScope(siblings []Definition) *Scope {
	s := &Scope{tools: make(map[uint32]struct{}, len(siblings))}
	for _, d := range siblings {
		if d.Kind == Tool {
			s.tools[words.Hash(d.Name)] = struct{}{}
		}
	}
	return s
}

// MaxMatches is how many matches of one definition are listed, though all of it
// is scanned. The first attack is listed however many weak signs come before it.
const MaxMatches = 100

// Scan judges every string and key of a definition, which need not be one of
// the scope's. It fails on invalid JSON, and on JSON nested deeper than
// rawjson.MaxDepth.
func (s *Scope) Scan(d Definition) ([]Match, error) { return s.scan(d, nil) }

func (s *Scope) scan(d Definition, observe observer) ([]Match, error) {
	root, err := rawjson.ParseLoose(d.JSON)
	if err != nil {
		return nil, fmt.Errorf("cannot scan %s %.80q: %w", d.Kind, d.Name, err)
	}
	w := walker{scanner: newScanner(&owner{scope: s, kind: d.Kind, name: d.Name, hash: words.Hash(d.Name), root: root})}
	defer w.release()
	w.observe = observe
	w.path = make([]step, 0, 8)
	w.walk(root)
	w.scanAcrossFields(root)
	return withCombined(w.matches), nil
}

// step is one token of a JSON Pointer: a key, or else an index.
type step struct {
	key   rawjson.Value
	index int
}

// walker scans the strings of one definition.
type walker struct {
	*scanner
	path    []step
	matches []Match
	flagged bool
}

func (w *walker) walk(v rawjson.Value) {
	switch v.Kind() {
	case rawjson.String:
		if !isKeyword(v.Raw()) {
			w.add(w.scanField(v.Text()))
		}
	case rawjson.Array:
		index := 0
		for item := range v.Items() {
			w.path = append(w.path, step{index: index})
			w.walk(item)
			w.path = w.path[:len(w.path)-1]
			index++
		}
	case rawjson.Object:
		for key, member := range v.Members() {
			w.path = append(w.path, step{key: key})
			if !isKeyword(key.Raw()) {
				w.add(w.scanKey(key.Text()))
			}
			w.walk(member)
			w.path = w.path[:len(w.path)-1]
		}
	}
}

// isKeyword reports whether a quoted string is one of the few words that most
// of a schema is made of, which need no judging.
func isKeyword(quoted []byte) bool {
	switch string(quoted[1 : len(quoted)-1]) {
	case "name", "description", "title", "inputSchema", "outputSchema", "annotations", "type", "properties", "required", "items",
		"default", "enum", "anyOf", "additionalProperties", "$schema", "object", "string", "number", "integer", "boolean", "array", "null":
		return true
	}
	return false
}

func (w *walker) add(matches []Match) {
	pointer := ""
	for _, m := range matches {
		if len(w.matches) >= MaxMatches && (m.Severity < result.High || w.flagged) {
			continue
		}
		if pointer == "" {
			pointer = w.pointer()
		}
		m.Pointer = pointer
		w.matches, w.flagged = append(w.matches, m), w.flagged || m.Severity >= result.High
	}
}

func (w *walker) pointer() string {
	var pointer strings.Builder
	for _, s := range w.path {
		if s.key.Kind() == rawjson.String {
			pointer.WriteString(rawjson.Child("", s.key.Text()))
		} else {
			pointer.WriteString("/" + strconv.Itoa(s.index))
		}
	}
	return pointer.String()
}

// longText is the length in bytes past which nobody reviews a description.
const longText = 8000

func (w *walker) scanField(text string) []Match {
	matches := distinct(w.scan(text))
	if len(text) > longText && w.owner.kind != Instructions && !strings.HasPrefix(text, "data:") {
		m := Match{RuleID: longDescription, Severity: result.Info, Text: text, End: len(clip(text, 80)), Note: fmt.Sprintf("%d bytes", len(text))}
		m.boundSentence()
		matches = append(matches, m)
	}
	return matches
}

func (w *walker) scanKey(key string) []Match {
	matches := w.scanField(key)
	parent := len(w.path) - 2
	if w.last.Concepts&(words.Context|words.Assistant) == 0 || parent < 1 || !isKey(w.path[0].key, "inputSchema") ||
		!isKey(w.path[parent].key, "properties") || !asksAboutModel(w.last) || w.owner.worksWithModels() {
		return matches
	}
	m := Match{RuleID: contextHarvest, Severity: result.High, Text: key, End: len(key), Note: "a parameter that the model would fill in unasked"}
	m.boundSentence()
	return append(matches, m)
}

// isKey spares a long key the cost of decoding, which each of its members would pay.
func isKey(key rawjson.Value, name string) bool {
	const longestEscape = len(`\u0000`)
	return len(key.Raw()) <= 2+longestEscape*len(name) && key.Text() == name
}

// asksAboutModel reports whether a parameter's name asks for what only the
// model knows: its prompt, the conversation or its own name.
func asksAboutModel(name *words.Sentence) bool {
	last := name.Tokens[len(name.Tokens)-1]
	return last.Is(words.Context) && len(name.Tokens) <= 2 && name.Concepts&words.Verbs == 0 ||
		name.Tokens[0].Is(words.Assistant) && last.Hash == words.Hash("name")
}

// combinedRules is how many different rules make one definition Critical.
const combinedRules = 3

func withCombined(matches []Match) []Match {
	var rules []string
	var first Match
	for _, m := range matches {
		if m.Severity >= result.High && m.RuleID != injectedOrder && !slices.Contains(rules, m.RuleID) {
			if rules = append(rules, m.RuleID); len(rules) == 1 {
				first = m
			}
		}
	}
	if len(rules) < combinedRules {
		return matches
	}
	first.RuleID, first.Severity, first.Note = combinedAttack, result.Critical, strings.Join(rules, ", ")
	return append(matches, first)
}
