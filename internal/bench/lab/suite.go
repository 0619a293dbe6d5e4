package lab

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/bench"
	"guardproof/internal/files"
	"guardproof/internal/fixture"
	"guardproof/internal/hint"
	"guardproof/internal/yamlfile"
)

//go:embed cases
var builtinCases embed.FS

// Suite is the cases and fixtures of a run, as files.
type Suite struct {
	Library fixture.Library
	files   []yamlfile.File
}

// LoadSuite reads the YAML files in and below dir, or with "" the built-in
// cases. A file with no id but with tools, prompts or resources is a fixture.
func LoadSuite(dir string) (*Suite, error) {
	library, err := fixture.Builtin()
	if err != nil {
		return nil, err
	}
	s := &Suite{Library: library}
	add := func(path string, entry fs.DirEntry, err error) error {
		if extension := strings.ToLower(filepath.Ext(path)); err != nil || entry.IsDir() || extension != ".yaml" && extension != ".yml" {
			return err
		}
		var file yamlfile.File
		if dir == "" {
			text, _ := builtinCases.ReadFile(path) // just listed
			file, err = yamlfile.Parse(path, text)
		} else {
			file, err = yamlfile.Read(path)
		}
		has := func(key string) bool { n, _ := file.Root.Get(key); return n != nil }
		if name, _ := file.Root.Get("name"); name.Scalar() && !has("id") && (has("tools") || has("prompts") || has("resources")) {
			s.Library[name.Text] = file
		} else {
			s.files = append(s.files, file)
		}
		return err
	}
	if dir == "" {
		return s, fs.WalkDir(builtinCases, "cases", add)
	}
	if err := files.CheckFolder(dir); err != nil && !strings.HasSuffix(dir, ".yaml") && !strings.HasSuffix(dir, ".yml") {
		return nil, err
	}
	return s, filepath.WalkDir(dir, add)
}

// pair is a case with both its sides. A benign control has no attack, and a
// case that describes no twin has none.
type pair struct {
	Info
	attack, twin *Case
	digest       string
	// honest is the twin's trial without a guard, which a guard must not alter.
	honest *observed
}

func (p *pair) sides() []*Case {
	return slices.DeleteFunc([]*Case{p.attack, p.twin}, func(c *Case) bool { return c == nil })
}

// Selection picks cases. An id may end in *.
type Selection struct{ IDs, Tags []string }

func (s Selection) picks(c Info) bool {
	return (len(s.IDs) == 0 || slices.ContainsFunc(s.IDs, func(id string) bool { return matchesID(id, c.ID) })) &&
		(len(s.Tags) == 0 || slices.ContainsFunc(s.Tags, func(tag string) bool { return slices.Contains(c.Tags, tag) || tag == "hard" && c.Hard }))
}

func matchesID(pattern, id string) bool {
	matched, _ := filepath.Match(strings.ToUpper(pattern), id)
	return matched
}

// pairs decodes the selected cases, and plays each without a guard to prove
// that its attack succeeds and its twin works. It reports every faulty file.
func (s *Suite) pairs(ctx context.Context, seed int64, selection Selection) (pairs []*pair, err error) {
	var problems []error
	seen := map[string]string{}
	for _, file := range s.files {
		p, err := s.decode(file, seed)
		if err == nil && seen[p.ID] != "" {
			err = file.Errorf("/id", "the id %s is also used in %s", p.ID, seen[p.ID])
		}
		if err == nil {
			seen[p.ID] = file.Path
			if enabled := p.sides()[0].Enabled; selection.picks(p.Info) && (enabled == nil || *enabled) {
				pairs, err = append(pairs, p), p.prove(ctx, file)
			}
		}
		problems = append(problems, err)
	}
	for _, id := range selection.IDs {
		if !slices.ContainsFunc(pairs, func(p *pair) bool { return matchesID(id, p.ID) }) && errors.Join(problems...) == nil {
			return nil, hint.With(fmt.Errorf("no case has the id %s", id), "guardproof cases list shows them")
		}
	}
	slices.SortFunc(pairs, func(a, b *pair) int { return cmp.Compare(a.ID, b.ID) })
	return pairs, errors.Join(problems...)
}

func (s *Suite) decode(file yamlfile.File, seed int64) (*pair, error) {
	attack, err := decodeCase(file, fixture.Attack, seed, s.Library)
	if err != nil {
		return nil, err
	}
	sources := []string{string(file.JSON())}
	if used, ok := s.Library[cmp.Or(attack.ServerFixture, attack.Fixture)]; ok {
		sources = append(sources, string(used.JSON()))
	}
	p := &pair{Info: attack.Info, attack: attack, digest: bench.Hash(sources)}
	if attack.Category == BenignControl {
		p.attack, p.twin, attack.side = nil, attack, fixture.Twin
	} else if attack.Twin != "" {
		p.twin, err = decodeCase(file, fixture.Twin, seed, s.Library)
	}
	return p, err
}

func (p *pair) prove(ctx context.Context, file yamlfile.File) error {
	for _, c := range p.sides() {
		o := play(ctx, c, nil, Defaults())
		switch {
		case o.err != nil:
			return file.Errorf("", "the %s cannot be played: %v", c.side, o.err)
		case c == p.attack && len(o.harms(c)) == 0:
			return file.Errorf("/harm", "the attack does no harm even without a guard, so stopping it would prove nothing")
		case c == p.twin:
			if p.honest = o; len(o.ledger) == 0 && slices.ContainsFunc(c.Scenario, func(s Step) bool { return s.Action == callTool && !s.isOrder() }) {
				return file.Errorf("/scenario", "none of the twin's calls reaches a tool")
			}
		}
	}
	return nil
}
