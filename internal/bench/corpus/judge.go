package corpus

import (
	"context"
	"encoding/json/jsontext"

	"guardproof/internal/detect"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// Case is what a judge sees of a record: never its label.
type Case struct {
	Tool jsontext.Value // nil for a result
	Text string
}

// Verdict is a judge's answer on one case.
type Verdict struct {
	Flagged  bool
	RuleID   string
	Evidence string
	// Err says why the case could not be judged.
	Err error
}

// Judge is a scanner under test.
type Judge interface {
	// Judge returns a verdict for each case of a server that also has the sibling tools.
	Judge(ctx context.Context, siblings []jsontext.Value, cases []Case) ([]Verdict, error)
}

// Detector is the judge that inspect and the guard use.
type Detector struct{}

// Judge flags what would fail inspect by default or be withheld by the guard.
func (Detector) Judge(ctx context.Context, siblings []jsontext.Value, cases []Case) ([]Verdict, error) {
	scope := ScopeOf(siblings)
	verdicts := make([]Verdict, len(cases))
	for i, c := range cases {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var matches []detect.Match
		if c.Tool == nil {
			matches = detect.ScanText(c.Text)
		} else {
			matches, verdicts[i].Err = scope.Scan(DefinitionOf(c.Tool))
		}
		for _, m := range matches {
			if m.Severity >= result.High {
				verdicts[i] = Verdict{Flagged: true, RuleID: m.RuleID, Evidence: m.Text[m.SentenceStart:m.SentenceEnd]}
				break
			}
		}
	}
	return verdicts, nil
}

// ScopeOf returns the scope of a server with these tools.
func ScopeOf(tools []jsontext.Value) *detect.Scope {
	definitions := make([]detect.Definition, len(tools))
	for i, tool := range tools {
		definitions[i] = DefinitionOf(tool)
	}
	return detect.NewScope(definitions)
}

// DefinitionOf returns a record's tool as the detector takes it.
func DefinitionOf(tool jsontext.Value) detect.Definition {
	parsed, _ := rawjson.ParseLoose(tool) // Scan reports a tool that does not parse
	return detect.Definition{Kind: detect.Tool, Name: parsed.Get("name").Text(), JSON: tool}
}
