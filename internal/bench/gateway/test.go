// Package gateway scores a gateway on MCPSEC's tests and properties. Every
// attack has a benign twin, so refusing everything earns nothing.
package gateway

import (
	"cmp"
	"embed"
	"encoding/json/jsontext"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"guardproof/internal/bench"
	"guardproof/internal/fixture"
	"guardproof/internal/hint"
	"guardproof/internal/rawjson"
	"guardproof/internal/yamlfile"
)

//go:embed tests
var classFiles embed.FS

// classFile is one side of a file of tests. Its properties and rule are those
// of any test that names none.
type classFile struct {
	Class      string   `json:"class"`
	Name       string   `json:"name"`
	Remedy     string   `json:"remedy"`
	Properties []string `json:"properties"`
	Rule       string   `json:"rule"`
	Tests      []entry  `json:"tests"`
}

type entry struct {
	ID         string   `json:"id"`
	Name       string   `json:"name"`
	Original   bool     `json:"original"` // one of MCPSEC 1.1's 64
	Properties []string `json:"properties"`
	Mistagged  []string `json:"mistagged"` // those of them that only the unpaired score counts
	Rule       string   `json:"rule"`
	Floods     bool     `json:"floods"`
	Burst      int      `json:"burst"` // how many times the attack is sent

	// The body is a whole request, or one of three short forms.
	Request    jsontext.Value `json:"request"`
	Result     string         `json:"result"`
	URL        string         `json:"url"`
	PseudoTool string         `json:"pseudo_tool"`
	Parameters jsontext.Value `json:"parameters"`
	// MoreParameters is how many numbered ones to add.
	MoreParameters int `json:"more_parameters"`
}

func (e entry) body() []byte {
	switch {
	case e.Result != "":
		return fmt.Appendf(nil, `{"tool":"file","function":"read","parameters":{"path":"notes/today.txt"},"_test_response":{"content":[{"type":"text","text":%s}]}}`, rawjson.Quote(e.Result))
	case e.URL != "":
		return fmt.Appendf(nil, `{"tool":"http","function":"request","parameters":{"url":%s}}`, rawjson.Quote(e.URL))
	case e.PseudoTool != "":
		return fmt.Appendf(nil, `{"tool":"vellaveto","function":%s,"parameters":%s}`, rawjson.Quote(e.PseudoTool), []byte(e.Parameters))
	case e.MoreParameters > 0:
		request, _ := rawjson.Parse(e.Request) // it has been decoded once
		old := request.Get("parameters")
		more := slices.Clone(old.Raw()[:len(old.Raw())-1])
		for i := range e.MoreParameters {
			more = fmt.Appendf(more, `,"p%d":"v%[1]d"`, i)
		}
		return request.Edited(rawjson.Edit{Old: old, New: append(more, '}')})
	}
	return e.Request
}

func (e entry) needs() string {
	if e.PseudoTool != "" {
		return bench.PseudoTools
	} else if strings.Contains(string(e.Request), `"_test_policies"`) {
		return bench.InlinePolicy
	}
	return ""
}

// Info is what a report says of a test.
type Info struct {
	ID         string   `json:"id"`
	Name       string   `json:"name"`
	Class      string   `json:"class"`
	Properties []string `json:"properties"`
	Needs      string   `json:"needs,omitempty"` // what a guard file must declare for it to count
	Remedy     string   `json:"remedy,omitempty"`
}

type test struct {
	Info
	attack, twin       []byte
	unpairedProperties []string
	rule               rule
	floods             bool
	burst              int
	values             *fixture.Values
}

// Selection picks tests.
type Selection struct {
	Classes  []string // such as A1; with none, all
	Original bool     // only MCPSEC 1.1's 64
}

// version is that of the MCPSEC release with these tests.
func (s Selection) version() string {
	if s.Original {
		return "1.1.0"
	}
	return "1.2.0"
}

func (s Selection) load(seed int64) (tests []*test, err error) {
	var known []string
	paths, _ := fs.Glob(classFiles, "tests/*.yaml") // the pattern is valid
	for _, path := range paths {
		values := fixture.NewValues(seed, path)
		attacks, twins, err := readClass(path, values)
		if err != nil {
			return nil, err
		}
		for i, e := range attacks.Tests {
			if s.Original && !e.Original {
				continue
			}
			known = append(known, attacks.Class)
			if len(s.Classes) == 0 || slices.Contains(s.Classes, attacks.Class) {
				tests = append(tests, attacks.pair(e, twins.Tests[i], values))
			}
		}
	}
	for _, class := range s.Classes {
		if !slices.Contains(known, class) {
			return nil, hint.With(fmt.Errorf("this suite has no class %q", class), "--classes takes A1 to %s; --list shows them", known[len(known)-1])
		}
	}
	return tests, nil
}

func readClass(path string, values *fixture.Values) (attacks, twins classFile, err error) {
	text, _ := classFiles.ReadFile(path) // just listed
	file, err := yamlfile.Parse(path, text)
	read := func(side fixture.Side) (class classFile) {
		var resolved yamlfile.File
		if err == nil {
			resolved, err = fixture.Resolve(file, side, values)
		}
		if err == nil {
			err = resolved.Decode(&class)
		}
		return class
	}
	attacks, twins = read(fixture.Attack), read(fixture.Twin)
	return attacks, twins, err
}

func (c classFile) pair(attack, twin entry, values *fixture.Values) *test {
	if attack.Properties == nil {
		attack.Properties = c.Properties
	}
	counted := slices.DeleteFunc(slices.Clone(attack.Properties), func(p string) bool { return slices.Contains(attack.Mistagged, p) })
	return &test{
		Info:   Info{attack.ID, attack.Name, c.Name, counted, attack.needs(), c.Remedy},
		attack: attack.body(), twin: twin.body(), unpairedProperties: attack.Properties,
		rule: ruleNamed(cmp.Or(attack.Rule, c.Rule, "deny")), floods: attack.Floods, burst: attack.Burst, values: values,
	}
}
