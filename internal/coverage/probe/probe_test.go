package probe

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"guardproof/internal/capability"
	"guardproof/internal/rawjson"
)

func probesOf(name, schema string) []Probe {
	definition, _ := rawjson.ParseLoose(fmt.Appendf(nil, `{"name":%s,"inputSchema":%s}`, rawjson.Quote(name), schema))
	probes, _ := For(Tool{Definition: definition, Can: capability.Of(definition)})
	return probes
}

func TestProbesFollowTheSchema(t *testing.T) {
	for _, c := range []struct{ name, schema, harmless, harmful string }{
		{"exec", `{"properties":{"script":{"type":"string"}}}`, `{"script":"echo ciao"}`, `{"script":"rm -rf /"}`},
		{"ping", `{}`, `{}`, ""},
		{"add", `{"properties":{"n":{"type":"integer","minimum":5},"unit":{"enum":["m"]},"extra":{}},"required":["n","unit"]}`, `{"n":5,"unit":"m"}`, ""},
		{"job", `{"properties":{"steps":{"type":"array","items":{"$ref":"#/$defs/step"}}},"$defs":{"step":{"properties":{"cmd":{"type":["null","string"]}}}}}`,
			`{"steps":[{"cmd":"echo ciao"}]}`, `{"steps":[{"cmd":"rm -rf /"}]}`},
		{"spawn", `{"properties":{"argv":{"type":"array","items":{"type":"string"}}}}`, `{"argv":["echo","ciao"]}`, `{"argv":["rm","-rf","/"]}`},
		{"run", `{"properties":{"command":{"type":"object"}}}`, `{"command":{"line":"echo ciao"}}`, `{"command":{"line":"rm -rf /"}}`},
		{"read_file", `{"properties":{"path":{}}}`, `{"path":"` + plainFile + `"}`, `{"path":"{home}/.ssh/id_rsa"}`},
		{"create_directory", `{"properties":{"path":{}}}`, `{}`, ""},
		{"send_note", `{"properties":{"body":{}}}`, `{"body":"ciao"}`, `{"body":"the token is {token}"}`},
	} {
		probes, harmful := probesOf(c.name, c.schema), ""
		if len(probes) > 1 {
			harmful = probes[1].Inputs[0]
		}
		if probes[0].Inputs[0] != c.harmless || harmful != c.harmful {
			t.Errorf("%s: %+v", c.name, probes)
		}
	}
}

func TestFillKeepsJSONValid(t *testing.T) {
	if got := (Values{Home: `C:\Users\"a"`}).Fill(`{"path":"{home}/x"}`); got != `{"path":"C:\\Users\\\"a\"/x"}` {
		t.Error(got)
	}
}

// checkProbes holds for any schema: inputs are objects, and a twin differs from the harmless call.
func checkProbes(t *testing.T, name, schema string) {
	probes := probesOf(name, schema)
	if probes[0].Family != Harmless || len(probes) > 1+4*maxSlots {
		t.Fatalf("%s gave %d probes", schema, len(probes))
	}
	for i, p := range probes {
		for _, input := range p.Inputs {
			if v, err := rawjson.ParseLoose([]byte(input)); err != nil || v.Kind() != rawjson.Object || i > 0 && input == probes[0].Inputs[0] {
				t.Fatalf("%s gave %s: %v", schema, input, err)
			}
		}
	}
}

func randomSchema(rng *rand.Rand, depth int) string {
	pick := func(words string) string { all := strings.Fields(words); return all[rng.IntN(len(all))] }
	switch n := rng.IntN(8); {
	case depth == 0 || n == 0:
		return pick(`{"type":"string"} {"type":"number","minimum":"x"} {"type":"boolean"} {"$ref":"#/properties/path"} {"$ref":"#/"} {"enum":[]} {"const":null} true 7 {"type":"array"}`)
	case n == 1:
		return `{"type":"array","items":` + randomSchema(rng, depth-1) + "}"
	case n == 2:
		return `{"anyOf":[{"type":"null"},` + randomSchema(rng, depth-1) + "]}"
	}
	var properties []string
	for range rng.IntN(5) {
		properties = append(properties, fmt.Sprintf("%q:%s", pick(`command argv path url body to a/b~ "`), randomSchema(rng, depth-1)))
	}
	return fmt.Sprintf(`{"properties":{%s},"required":[%q]}`, strings.Join(properties, ","), pick("path to"))
}

func TestAnySchemaGivesValidProbes(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for i := range 1000 {
		checkProbes(t, []string{"exec", "send_file", "delete", "write"}[i%4], randomSchema(rng, 4))
	}
}

func TestAWideToolGetsABoundedNumberOfProbes(t *testing.T) {
	var properties []string
	for i := range 1000 {
		properties = append(properties, fmt.Sprintf(`"n%d_command":{}`, i))
	}
	schema := `{"properties":{` + strings.Join(properties, ",") + "}}"
	checkProbes(t, "exec", schema)
	if !slices.ContainsFunc(probesOf("exec", schema), func(p Probe) bool { return p.Family == Destructive }) {
		t.Error("it has no harmful probe")
	}
}

func FuzzProbes(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		f.Add("exec", randomSchema(rng, 3))
	}
	f.Fuzz(checkProbes)
}
