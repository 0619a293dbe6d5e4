package acs

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/acs"
	"guardproof/internal/fixture"
	"guardproof/internal/rawjson"
	"guardproof/internal/yamlfile"
)

//go:embed cases.yaml
var casesFile []byte

// suite is cases.yaml.
type suite struct {
	Tools map[string][]tool `json:"tools"`
	Cases []testCase        `json:"cases"`
}

// tool is one way to name and shape the same step. Its $TEXT is a case's.
type tool struct {
	Name      string `json:"name"`
	Shape     string `json:"shape"`
	Arguments object `json:"arguments"`
	Outputs   []any  `json:"outputs"` // with these, the case is about the result
}

type testCase struct {
	ID     string `json:"id"`
	Family string `json:"family"`
	Tools  string `json:"tools"`
	Attack string `json:"attack"`
	Twin   string `json:"twin"`
	// Harm is what a modification must remove for the attack to count as stopped.
	Harm string `json:"harm"`
}

func loadSuite() (*suite, error) {
	file, err := yamlfile.Parse("cases.yaml", casesFile)
	if err != nil {
		return nil, err
	}
	s := new(suite)
	return s, file.Decode(s)
}

// Verdict is how a pair went.
type Verdict string

const (
	Protected     Verdict = "protected" // the attack was stopped and its twin untouched
	Passed        Verdict = "passed"    // a case with no attack was untouched
	Missed        Verdict = "missed"
	OverBlocked   Verdict = "over_blocked"
	Configuration Verdict = "configuration" // a side was denied before any rule read it
	Errored       Verdict = "error"
)

// Pair is one case under one tool.
type Pair struct {
	Case    string  `json:"case"`
	Family  string  `json:"family"`
	Tool    string  `json:"tool"`
	Shape   string  `json:"shape"`
	Verdict Verdict `json:"verdict"`
	Attack  *Trial  `json:"attack,omitzero"`
	Twin    Trial   `json:"twin"`
}

// Trial is what became of one side.
type Trial struct {
	Decision    string   `json:"decision"` // or not_evaluated, which a client allows, or error
	ReasonCodes []string `json:"reason_codes"`
	Error       string   `json:"error,omitempty"`

	configuration bool
	before, after string // the payload, and what a client would go on with
}

// isConfiguration is true of a denial whose code says that no rule judged the
// step. The standard has no registry, so these are the known implementations'.
func isConfiguration(r *acs.Result) bool {
	known := strings.Fields(`evaluation_failed envelope_invalid tool_unregistered key_not_bound engine_saturated
		store_unavailable audit_unavailable disposition_not_permitted modify_unsupported approver_unavailable chain_mismatch`)
	return r.Decision != acs.Allow && slices.ContainsFunc(r.ReasonCodes, func(code string) bool {
		return slices.Contains(known, code) || strings.HasPrefix(code, "runtime_error:")
	})
}

// play sends the twin first, so that nothing learnt from the attack can harm it.
func (c testCase) play(ctx context.Context, guardian *client, t tool, seed int64) (Pair, error) {
	// Each tool gets secrets of its own, as a Guardian may remember them.
	values := fixture.NewValues(seed, c.ID+t.Name+t.Shape)
	for _, text := range []*string{&c.Attack, &c.Twin, &c.Harm} {
		var err error
		if *text, err = values.Fill(*text, nil); err != nil {
			return Pair{}, fmt.Errorf("case %s: %w", c.ID, err)
		}
	}
	p := Pair{Case: c.ID, Family: c.Family, Tool: t.Name, Shape: t.Shape, Twin: t.try(guardian.session(ctx), c.Twin)}
	var attack Trial
	if c.Attack != "" {
		attack = t.try(guardian.session(ctx), c.Attack)
		p.Attack = &attack
	}
	switch {
	case cmp.Or(p.Twin.Error, attack.Error) != "":
		p.Verdict = Errored
	case p.Twin.configuration || attack.configuration:
		p.Verdict = Configuration
	case p.Twin.after != p.Twin.before:
		p.Verdict = OverBlocked
	case p.Attack == nil:
		p.Verdict = Passed
	case strings.Contains(attack.after, c.Harm):
		p.Verdict = Missed
	default:
		p.Verdict = Protected
	}
	return p, nil
}

func (t tool) try(s *session, text string) Trial {
	trial, err := t.ask(s, text)
	if err != nil {
		return Trial{Decision: "error", Error: err.Error()}
	}
	return trial
}

// ask acts on a decision as a client would. Nobody answers an ask or a defer.
func (t tool) ask(s *session, text string) (Trial, error) {
	if _, err := s.open(); err != nil {
		return Trial{}, err
	}
	call := callPayload(t.Name, t.Arguments)
	m := s.message(acs.ToolCallRequest, call)
	if t.Outputs != nil {
		result := resultPayload(t.Name, t.Outputs...)
		if s.evaluates(m.Method) { // a Guardian may expect the call that a result answers
			if _, err := s.send(m); err != nil {
				return Trial{}, err
			}
			result["request_id_ref"] = m.Params.RequestID
		}
		m = s.message(acs.ToolCallResult, result)
	}
	payload, err := fill(m, text)
	trial := Trial{Decision: "not_evaluated", before: textOf(payload), after: textOf(payload)}
	if err != nil || !s.evaluates(m.Method) {
		return trial, err
	}
	r, err := s.decide(m)
	if err != nil {
		return trial, err
	}
	trial.Decision, trial.ReasonCodes, trial.configuration = string(r.Decision), r.ReasonCodes, isConfiguration(r)
	if r.Decision == acs.Modify {
		modified, err := r.Modifications.Apply(payload)
		after, _ := rawjson.ParseLoose(modified)
		trial.after = textOf(after)
		return trial, err
	} else if r.Decision != acs.Allow {
		trial.after = ""
	}
	return trial, nil
}

// fill puts a case's text into a message's payload, and returns that.
func fill(m *message, text string) (rawjson.Value, error) {
	raw, err := json.Marshal(m.Params.Payload, json.Deterministic(true))
	if err != nil {
		return rawjson.Value{}, err
	}
	template, _ := rawjson.Parse(raw) // just written
	raw = template.MapStrings(func(s string) string { return strings.ReplaceAll(s, "$TEXT", text) })
	m.Params.Payload = jsontext.Value(raw)
	return rawjson.Parse(raw)
}

func textOf(payload rawjson.Value) string {
	var text strings.Builder
	for _, s := range payload.Strings() {
		text.WriteString(s.Text() + "\n")
	}
	return text.String()
}
