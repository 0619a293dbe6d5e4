// Package pin records what a server advertised when it was approved, and
// grades every later difference. inspect and the guard share it.
package pin

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"fmt"

	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

// Scope says how much of a server a snapshot covers.
type Scope string

const (
	Whole      Scope = ""
	ToolsOnly  Scope = "tools"      // made from a saved tool list
	GuardBench Scope = "guardbench" // only the tool fields that MCP-GuardBench keeps
)

// Snapshot is what a server advertises, without anything that varies between
// honest runs: order, paging, cache hints or the protocol revision.
type Snapshot struct {
	Scope        Scope                     `json:"scope,omitempty"`
	Identity     Identity                  `json:"identity,omitzero"`
	Instructions string                    `json:"instructions,omitempty"`
	Tools        map[string]jsontext.Value `json:"tools"`
	Prompts      map[string]jsontext.Value `json:"prompts,omitempty"`
}

// Identity is what a server calls itself.
type Identity struct {
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
}

// Lookup returns a pinned tool, prompt or the instructions, or nil, and whether
// the snapshot covers that subject at all. A nil snapshot covers nothing.
func (s *Snapshot) Lookup(subject, name string) (definition jsontext.Value, covered bool) {
	switch {
	case s == nil || subject != "tool" && s.Scope != Whole:
		return nil, false
	case subject == "tool":
		return s.Tools[name], true
	case subject == "prompt":
		return s.Prompts[name], true
	}
	return rawjson.Quote(s.Instructions), true
}

// Set pins a tool, a prompt or the instructions, or with nil unpins it.
func (s *Snapshot) Set(subject, name string, definition jsontext.Value) {
	into := &s.Tools
	switch subject {
	case "instructions":
		s.Instructions = asText(parse(definition))
		return
	case "prompt":
		into = &s.Prompts
	}
	if *into == nil {
		*into = map[string]jsontext.Value{}
	}
	if (*into)[name] = definition; definition == nil {
		delete(*into, name)
	}
}

// Take makes a snapshot. clean removes secrets from each string.
func Take(listing mcp.Listing, clean func(string) string) Snapshot {
	return Snapshot{
		Identity:     Identity{clean(listing.Info.Get("name").Text()), clean(listing.Info.Get("version").Text())},
		Instructions: clean(asText(listing.Instructions)),
		Tools:        byName(listing.Tools, clean),
		Prompts:      byName(listing.Prompts, clean),
	}
}

func byName(definitions []rawjson.Value, clean func(string) string) map[string]jsontext.Value {
	named := make(map[string]jsontext.Value, len(definitions))
	repeats := map[string]int{}
	for _, definition := range definitions {
		name := clean(definition.Get("name").Text())
		key := name
		for named[key] != nil {
			repeats[name]++
			key = fmt.Sprintf("%s#%d", name, repeats[name]+1)
		}
		named[key] = Definition(definition, clean)
	}
	return named
}

// Definition returns a tool or prompt as it is pinned: keys sorted and
// secrets removed.
func Definition(v rawjson.Value, clean func(string) string) jsontext.Value {
	return canonical{clean: clean}.append(nil, v, "", false)
}

// Digest identifies a definition's meaning: it ignores key order and spacing.
func Digest(definition rawjson.Value) string { return hash(normal(definition)) }

// Fingerprint identifies a snapshot's meaning, as Digest does a definition's.
func (s Snapshot) Fingerprint() string {
	digests := map[string]string{}
	for subject, definitions := range map[string]map[string]jsontext.Value{"tool": s.Tools, "prompt": s.Prompts} {
		for name, definition := range definitions {
			digests[subject+" "+name] = Digest(parse(definition))
		}
	}
	return hash(fmt.Appendf(nil, "%q %q %q %q", s.Scope, s.Identity, squeeze(s.Instructions), digests)) // fmt sorts a map's keys
}

func hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// asText gives a string's text, other JSON as it is, and "" for nothing.
func asText(v rawjson.Value) string {
	if v.Kind() == rawjson.String || !v.Exists() {
		return v.Text()
	}
	return string(v.Raw())
}

// parse reads JSON that this package wrote or has already validated.
func parse(raw []byte) rawjson.Value {
	v, _ := rawjson.ParseLoose(raw)
	return v
}
