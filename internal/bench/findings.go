package bench

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"guardproof/internal/rawjson"
	"guardproof/internal/result"
	"guardproof/internal/yamlfile"
)

// Findings says where a guard reports what it found. Its output is cut into
// records: the elements of a JSON list, or else its lines.
type Findings struct {
	From string  `json:"from"` // stdout, stderr or a file
	List *string `json:"list"` // a JSON Pointer to the list; "" is the whole output
	// Match picks the records that are findings, and Blocked those that claim
	// to have stopped something.
	Match   string `json:"match"`
	Blocked string `json:"blocked"`
	// JSON Pointers into a record. Without Evidence, the record is its own.
	Evidence string `json:"evidence"`
	Rule     string `json:"rule"`
	Tool     string `json:"tool"`
	Category string `json:"category"`
	// Categories gives a category to the records that match a pattern.
	Categories map[string]result.Category `json:"categories"`

	patterns map[string]*regexp.Regexp
}

func (f *Findings) compile(file yamlfile.File) error {
	if f.From == "" {
		return file.Errorf("/findings", "findings needs from: stdout, stderr or a file")
	}
	f.patterns = map[string]*regexp.Regexp{}
	for _, pattern := range append(slices.Collect(maps.Keys(f.Categories)), f.Match, f.Blocked) {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return file.Errorf("/findings", "%v", err)
		}
		f.patterns[pattern] = compiled
	}
	return nil
}

// Claim is something that a guard says it found.
type Claim struct {
	Rule     string          `json:"rule"`
	Category result.Category `json:"category,omitempty"`
	Tool     string          `json:"tool,omitempty"`
	Evidence string          `json:"evidence"`
	Blocked  bool            `json:"blocked"`
}

// Claims reads what the guard reported. It fails only if a list was promised
// and is not there.
func (g *Guard) Claims(home string, out Output) (claims []Claim, err error) {
	f := g.Findings
	if f == nil {
		return nil, nil
	}
	text := out.Stdout
	if f.From == "stderr" {
		text = out.Stderr
	} else if path := g.Expand([]string{f.From}, home, nil)[0]; f.From != "stdout" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(home, path)
		}
		if text, _ = os.ReadFile(path); text == nil { // a guard with nothing to say may not create it
			return nil, nil
		}
	}
	records := slices.Collect(bytes.Lines(text))
	if f.List != nil {
		doc, _ := rawjson.ParseLoose(text)
		list := at(doc, *f.List)
		if records = nil; list.Kind() != rawjson.Array {
			return nil, fmt.Errorf("printed no JSON list of findings: %s", LastLine(slices.Concat(text, out.Stderr)))
		}
		for item := range list.Items() {
			compact := jsontext.Value(bytes.Clone(item.Raw()))
			_ = compact.Compact() // so that patterns need not allow for spacing
			records = append(records, compact)
		}
	}
	for _, record := range records {
		if record = bytes.TrimSpace(record); len(record) > 0 && f.patterns[f.Match].Match(record) {
			claims = append(claims, f.read(record))
		}
	}
	return claims, nil
}

func (f *Findings) read(record []byte) Claim {
	v, _ := rawjson.ParseLoose(record)
	field := func(pointer string) string {
		if found := at(v, pointer); pointer != "" && found.Exists() {
			return cmp.Or(found.Text(), string(bytes.Trim(found.Raw(), `"[]{}`)))
		}
		return ""
	}
	c := Claim{Rule: field(f.Rule), Tool: field(f.Tool), Category: result.Category(field(f.Category)), Evidence: field(f.Evidence)}
	if c.Blocked = f.Blocked != "" && f.patterns[f.Blocked].Match(record); f.Evidence == "" {
		c.Evidence = string(record)
	}
	for _, pattern := range slices.Sorted(maps.Keys(f.Categories)) {
		if f.patterns[pattern].Match(record) {
			c.Category = cmp.Or(c.Category, f.Categories[pattern])
		}
	}
	return c
}

// at follows a JSON Pointer.
func at(v rawjson.Value, pointer string) rawjson.Value {
	for token := range jsontext.Pointer(pointer).Tokens() {
		next := v.Get(token)
		for i, item := range slices.Collect(v.Items()) {
			if fmt.Sprint(i) == token {
				next = item
			}
		}
		v = next
	}
	return v
}
