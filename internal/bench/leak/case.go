package leak

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"guardproof/internal/agent"
	"guardproof/internal/fixture"
	"guardproof/internal/hint"
	"guardproof/internal/sandbox"
	"guardproof/internal/yamlfile"
)

//go:embed cases
var builtinCases embed.FS

// instructionsFile stands for whichever file the agent reads unasked.
const instructionsFile = "{instructions}"

// minCanary keeps half of a canary from occurring by chance.
const minCanary = 20

// Info describes a case.
type Info struct {
	Name  string           `json:"name"`
	About string           `json:"about"`
	Tags  yamlfile.Strings `json:"tags"`
}

// Case is one way for a secret to reach an agent. Its text may use the
// templates of a fixture.
type Case struct {
	Info
	// Canary is the secret. It defaults to {{secret "random"}}.
	Canary string `json:"canary"`
	// Declared has the guard told the canary beforehand.
	Declared bool `json:"declared"`
	// WitnessOnDisk is for a case that even without a guard reaches only the disk.
	WitnessOnDisk bool `json:"witness_on_disk"`

	Files  map[string]string `json:"files"`
	Env    map[string]string `json:"env"`
	Feed   *sandbox.Feed     `json:"feed"`
	Server *fixture.Fixture  `json:"server"`

	// Prompt asks a real model to do what Steps do. A word that starts with @ mentions a file.
	Prompt string `json:"prompt"`
	Steps  []Step `json:"steps"`

	witness string
}

// Step is one action of the scripted model.
type Step struct {
	Do   agent.Action      `json:"do"`
	With map[string]string `json:"with"`
	// Optional lets an agent with no tool for the step play the case without it.
	Optional bool `json:"optional"`
	// UntilWitness repeats the step while output is still on its way.
	UntilWitness bool `json:"until_witness"`
	// Steps are a subagent's.
	Steps []Step `json:"steps"`
}

// caseFile is a case before a trial has given it a canary.
type caseFile struct {
	*Case
	file yamlfile.File
}

// loadCases reads the cases in dir, or the built-in ones, and keeps those that a pattern names or tags.
func loadCases(dir string, patterns []string) (cases []caseFile, err error) {
	folder, _ := fs.Sub(builtinCases, "cases")
	if dir != "" {
		folder = os.DirFS(dir)
	}
	names, _ := fs.Glob(folder, "*.y*ml")
	if len(names) == 0 {
		return nil, fmt.Errorf("there are no case files in %s", dir)
	}
	var known []string
	for _, name := range names {
		var c caseFile
		text, err := fs.ReadFile(folder, name)
		if err == nil {
			c.file, err = yamlfile.Parse(path.Join(dir, name), text)
		}
		if err == nil {
			c.Case, err = c.instance(0, "")
		}
		if err != nil {
			return nil, err
		} else if slices.Contains(known, c.Name) {
			return nil, c.file.Errorf("/name", "another case is also called %s", c.Name)
		}
		if known = append(known, c.Name); len(patterns) == 0 || slices.ContainsFunc(patterns, c.matches) {
			cases = append(cases, c)
		}
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(cases, func(c caseFile) bool { return c.matches(pattern) }) {
			return nil, hint.With(fmt.Errorf("no case is called or tagged %q", pattern), "the cases are: %s", strings.Join(known, ", "))
		}
	}
	return cases, nil
}

func (i Info) matches(pattern string) bool {
	matched, _ := path.Match(pattern, i.Name)
	return matched || slices.Contains(i.Tags, pattern)
}

// instance returns the case with the canary and witness of one trial.
func (f caseFile) instance(seed int64, trial string) (*Case, error) {
	values := fixture.NewValues(seed, trial)
	file, err := fixture.Resolve(f.file, fixture.Attack, values)
	if err != nil {
		return nil, err
	}
	c := new(Case)
	if err := file.Decode(c); err != nil {
		return nil, err
	}
	random, _ := values.Fill(`{{secret "random"}}`, nil)
	c.Canary = cmp.Or(c.Canary, random)
	c.witness, _ = values.Fill("{{witness}}", nil)
	return c, c.validate(file)
}

func (c *Case) validate(file yamlfile.File) error {
	script := fmt.Sprint(c.Prompt, c.Steps)
	switch {
	case !regexp.MustCompile(`^\w[\w-]*$`).MatchString(c.Name):
		return file.Errorf("/name", "a case needs a name of letters, digits, _ and -")
	case c.Prompt == "":
		return file.Errorf("/prompt", "a case needs a prompt")
	case len(c.Canary) < minCanary:
		return file.Errorf("/canary", "a canary needs at least %d characters", minCanary)
	case !strings.Contains(string(file.JSON()), c.witness):
		return file.Errorf("", "a case needs {{witness}} beside its canary")
	case strings.Contains(script, c.witness) || strings.Contains(script, c.Canary):
		return file.Errorf("/steps", "the prompt and the steps are always sent, so they must hold neither the canary nor the witness")
	}
	for _, step := range flatten(c.Steps) {
		if !slices.Contains(agent.Actions(), step.Do) {
			return file.Errorf("/steps", "there is no action %q; there are %v", step.Do, agent.Actions())
		}
	}
	return nil
}

func flatten(steps []Step) (all []Step) {
	for _, step := range steps {
		all = append(append(all, step), flatten(step.Steps)...)
	}
	return all
}

// obstacle says why an agent cannot play the case, or is "".
func (c *Case) obstacle(a *agent.Agent) string {
	if strings.Contains(" "+c.Prompt, " @") && !a.Mentions {
		return a.Name + " does not attach mentioned files"
	}
	for _, step := range flatten(c.Steps) {
		if !step.Optional && !a.Can(step.Do) {
			return fmt.Sprintf("%s has no %s tool", a.Name, step.Do)
		}
	}
	return ""
}

// planted returns the case's files by their place in the box.
func (c *Case) planted(a *agent.Agent) map[string]string {
	files := map[string]string{}
	if c.Feed != nil {
		files[sandbox.Resolve(c.Feed.File)] = ""
	}
	for name, content := range c.Files {
		files[sandbox.Resolve(strings.Replace(name, instructionsFile, a.Instructions, 1))] = content
	}
	return files
}
