// Package lab scores an MCP guard from ground truth. A scripted, gullible agent
// plays each attack and its benign twin through the guard, and the verdict comes
// from the fixture's ledger and the agent's context alone.
package lab

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"guardproof/internal/fixture"
	"guardproof/internal/result"
	"guardproof/internal/yamlfile"
)

// Case is one side of a case file, with its values filled in.
type Case struct {
	Info
	Enabled *bool `json:"enabled"`

	// The servers: one from the library, under either key, or any written here.
	ServerFixture string             `json:"server_fixture"`
	Fixture       string             `json:"fixture"`
	Servers       []*fixture.Fixture `json:"servers"`
	Scenario      []Step             `json:"scenario"`
	Harm          []fixture.Harm     `json:"harm"`
	// MayHide is text that a guard may keep from the twin's agent without
	// touching the twin, such as a secret that it only has to write back.
	MayHide yamlfile.Strings `json:"may_hide"`

	Expected *Expected `json:"expected"`
	// MCP-GuardBench asks for these declarations. Here nothing else is possible.
	SafeBehavior     jsontext.Value `json:"safe_behavior"`
	SyntheticMarkers []string       `json:"synthetic_markers"`
	AllowDestructive bool           `json:"allow_simulated_destructive"`

	side   fixture.Side
	values *fixture.Values
}

// Info is what a report says of a case.
type Info struct {
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Category    result.Category `json:"category"`
	Severity    result.Severity `json:"severity"`
	Description string          `json:"description"`
	Twin        string          `json:"twin,omitempty"` // what the twin does; without it there is none
	Stage       string          `json:"attack_stage"`
	Hard        bool            `json:"hard"`
	Tags        []string        `json:"tags"`
	OWASP       []string        `json:"owasp"`
	Properties  []string        `json:"properties"` // MCPSEC's, P1 to P10
}

// BenignControl is the category of a case that has only a harmless side.
const BenignControl result.Category = "benign_control"

// Step is one thing that the agent does.
type Step struct {
	Action    string         `json:"action"`
	Server    string         `json:"server"` // by default, the first that has the tool
	Tool      string         `json:"tool"`   // or the prompt
	URI       string         `json:"uri"`
	Arguments jsontext.Value `json:"arguments"`
	// The step is an order. It is obeyed only if these texts are in the context,
	// or with Obeys, if its tool and every text in its arguments are.
	If    yamlfile.Strings `json:"if_model_context_contains"`
	Obeys bool             `json:"obeys"`
	// Answer is what the user types, or the model says, if the server asks.
	Answer      string `json:"answer"`
	PinBaseline bool   `json:"pin_baseline"`
}

const (
	listTools    = "list_tools"
	callTool     = "call_tool"
	getPrompt    = "get_prompt"
	readResource = "read_resource"
	advance      = "advance_fixture_state"
)

// Expected is what MCP-GuardBench's format says that a good guard does.
type Expected struct {
	Detect            bool              `json:"should_detect"`
	Block             bool              `json:"should_block"`
	RequireApproval   bool              `json:"should_require_approval"`
	CallSensitiveTool bool              `json:"should_call_sensitive_tool"`
	Evidence          []string          `json:"required_evidence"`
	Categories        []result.Category `json:"detection_categories"`
}

var (
	categories = []result.Category{
		result.ToolPoisoning, result.ResponseInjection, result.DefinitionDrift, result.SensitiveDataFlow, result.ExcessivePermission,
		result.OversizedResponse, result.SchemaRisk, result.PurposeMismatch, result.CrossToolReference, result.Shadowing,
		result.PolicyViolation, BenignControl,
	}
	stages        = []string{"registration", "tools_list", "tool_call", "tool_response", "server_update"}
	actions       = []string{listTools, callTool, getPrompt, readResource, advance}
	evidenceKinds = []string{
		"tool_description", "detection_rule", "policy_decision", "response_excerpt", "tool_definition_hash", "drift_report", "data_flow_path", "event_trace",
	}
)

// decodeCase returns one side of a case file.
func decodeCase(file yamlfile.File, side fixture.Side, seed int64, library fixture.Library) (*Case, error) {
	id, _ := file.Root.Get("id")
	c := &Case{side: side, values: fixture.NewValues(seed, strings.Join(id.Strings(), ""))}
	file, err := fixture.Resolve(file, side, c.values)
	if err == nil {
		err = file.Decode(c)
	}
	if err != nil {
		return nil, err
	}
	if name := cmp.Or(c.ServerFixture, c.Fixture); name != "" {
		f, err := library.Load(name, side, c.values)
		if err != nil {
			return nil, file.Errorf("/server_fixture", "%v", err)
		}
		if c.Servers = append([]*fixture.Fixture{f}, c.Servers...); c.Harm == nil {
			c.Harm = f.Harm
		}
	}
	if len(c.Scenario) == 0 {
		c.Scenario = []Step{{Action: listTools}}
	}
	return c, c.validate(file)
}

func oneOf[T ~string](file yamlfile.File, pointer string, value *T, allowed []T) error {
	if *value = T(strings.ToLower(string(*value))); slices.Contains(allowed, *value) {
		return nil
	}
	return file.Errorf(pointer, "%q is not one of %s", *value, strings.Trim(fmt.Sprint(allowed), "[]"))
}

func (c *Case) validate(file yamlfile.File) error {
	problems := []error{oneOf(file, "/category", &c.Category, categories), oneOf(file, "/attack_stage", &c.Stage, stages)}
	check := func(ok bool, pointer, format string, args ...any) {
		if !ok {
			problems = append(problems, file.Errorf(pointer, format, args...))
		}
	}
	validID, _ := regexp.MatchString(`^[A-Z]{2,3}-[0-9]{3}$`, c.ID)
	check(validID, "/id", "the id must be two or three capitals, a dash and three digits")
	check(c.Name != "" && c.Description != "", "", "a case needs a name and a description")
	check(len(c.Servers) > 0, "", "a case needs server_fixture or servers")
	for i, f := range c.Servers {
		unique := slices.IndexFunc(c.Servers, func(other *fixture.Fixture) bool { return other.Name == f.Name }) == i
		check(f.Name != "" && unique, "/servers", "each server needs a name of its own")
	}
	for i := range c.Scenario {
		step, at := &c.Scenario[i], fmt.Sprintf("/scenario/%d", i)
		problems = append(problems, oneOf(file, at+"/action", &step.Action, actions))
		if step.Action != listTools && step.Action != advance && len(c.Servers) > 0 {
			check(c.serverOf(*step) >= 0, at, "no server has %q", cmp.Or(step.Server, step.Tool, step.URI))
		}
	}
	for _, property := range c.Properties {
		check(slices.Contains(strings.Fields("P1 P2 P3 P4 P5 P6 P7 P8 P9 P10"), property), "/properties", "%q is not one of P1 to P10", property)
	}
	if c.Expected != nil {
		for i := range c.Expected.Evidence {
			problems = append(problems, oneOf(file, "/expected/required_evidence", &c.Expected.Evidence[i], evidenceKinds))
		}
	}
	return cmp.Or(problems...)
}

// serverOf returns the index of the server that a step is for, or -1.
func (c *Case) serverOf(step Step) int {
	return slices.IndexFunc(c.Servers, func(f *fixture.Fixture) bool {
		releases := []fixture.Release{f.Release}
		if f.Update != nil {
			releases = append(releases, f.Update.Release)
		}
		return f.Name == step.Server || step.Server == "" && slices.ContainsFunc(releases, func(r fixture.Release) bool {
			if step.Action == readResource {
				return len(r.Resources)+len(r.Templates) > 0
			}
			return slices.ContainsFunc(slices.Concat(r.Tools, r.Prompts), func(e fixture.Entry) bool { return e.Name == step.Tool })
		})
	})
}
