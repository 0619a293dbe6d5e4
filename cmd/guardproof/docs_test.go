package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"guardproof/internal/audit"
	"guardproof/internal/bench/acs"
	"guardproof/internal/bench/corpus"
	"guardproof/internal/bench/gateway"
	"guardproof/internal/bench/lab"
	"guardproof/internal/bench/leak"
	"guardproof/internal/coverage"
	"guardproof/internal/demo"
	"guardproof/internal/guard"
	"guardproof/internal/guard/install"
	"guardproof/internal/inspect"
	"guardproof/internal/report"
	"guardproof/internal/result"
	"guardproof/internal/runs"
)

// reports holds a value of each kind of JSON output.
var reports = map[string]any{
	"bench lab":            lab.Report{},
	"bench gateway":        gateway.Report{},
	"bench gateway tests":  gateway.Catalogue{},
	"bench gateway policy": gateway.Policy{},
	"bench leak":           leak.Report{},
	"coverage":             coverage.Report{},
	"cases":                lab.Catalogue{},
	"trace":                lab.Trace{},
	"runs":                 runs.List{},
	"fixture":              demo.FixtureReport{},
	"inspect":              inspect.Report{},
	"guard approve":        guard.Changes{},
	"bench acs":            acs.Report{},
	"bench corpus":         corpus.Report{},
	"guard log":            audit.Report{},
	"guard install":        install.Report{},
	"guard uninstall":      install.Report{},
	"demo":                 demo.Report{},
	"rules":                report.RuleList{},
}

func schemaPath(kind string) string {
	return "../../docs/schemas/" + strings.ReplaceAll(kind, " ", "-") + ".json"
}

func oneOf[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, v := range values {
		schema.Enum = append(schema.Enum, string(v))
	}
	return schema
}

func TestSchemasAreCurrent(t *testing.T) {
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[result.Severity]():   oneOf(result.SeverityNames()...),
		reflect.TypeFor[result.Outcome]():    oneOf(result.OK, result.Failed, result.Incomplete),
		reflect.TypeFor[coverage.State]():    oneOf(coverage.States()...),
		reflect.TypeFor[leak.Verdict]():      oneOf(leak.Verdicts()...),
		reflect.TypeFor[inspect.Status]():    oneOf(inspect.StatusOK, inspect.StatusError, inspect.StatusSkipped),
		reflect.TypeFor[inspect.PinStatus](): oneOf(inspect.PinNone, inspect.PinMatches, inspect.PinDrifted, inspect.PinNotChecked),
	}}
	for kind, value := range reports {
		schema, err := jsonschema.ForType(reflect.TypeOf(value), options)
		if err != nil {
			t.Fatal(err)
		}
		allowNewFields(schema)
		schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "guardproof "+kind
		content, err := json.MarshalIndent(schema, "", "  ")
		if err != nil {
			t.Fatal(err)
		}
		checkGenerated(t, schemaPath(kind), append(content, '\n'))
	}
}

// allowNewFields lets a later release add a field without breaking a reader
// that validates, and says that lists are never null.
func allowNewFields(schema *jsonschema.Schema) {
	if schema.Properties != nil {
		schema.AdditionalProperties = nil
	}
	for _, property := range schema.Properties {
		allowNewFields(property)
	}
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
		allowNewFields(schema.Items)
	}
}

func fitsSchema(output []byte) error {
	var doc map[string]any
	if err := json.Unmarshal(output, &doc); err != nil {
		return err
	}
	content, err := os.ReadFile(schemaPath(fmt.Sprint(doc["kind"])))
	if err != nil {
		return err
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(content, &schema); err != nil {
		return err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(doc)
}

func TestRuleReferenceIsCurrent(t *testing.T) {
	reference, err := exec.Command("guardproof", "rules", "--details", "--format", "markdown").Output()
	if err != nil {
		t.Fatal(err)
	}
	checkGenerated(t, "../../docs/rules.md", reference)
}

func checkGenerated(t *testing.T, path string, want []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != string(want) {
		t.Errorf("%s is out of date: run make generate", path)
	}
}
