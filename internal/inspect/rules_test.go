package inspect

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"guardproof/internal/clients"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// example builds a config's servers from an object of entries, each with the
// tools that it would list.
func example(t *testing.T, servers rawjson.Value) *inventory {
	t.Helper()
	texts := func(v rawjson.Value) (list []string) {
		for item := range v.Items() {
			list = append(list, item.Text())
		}
		return list
	}
	found := &inventory{declared: map[section][]string{{file: "mcp.json"}: nil}}
	for name, entry := range servers.Members() {
		e := mcp.Endpoint{Command: entry.Get("command").Text(), Args: texts(entry.Get("args")), URL: entry.Get("url").Text(), Env: map[string]string{}}
		for key, value := range entry.Get("env").Members() {
			e.Env[key.Text()] = value.Text()
		}
		server := newTarget(clients.System{}, clients.Server{Name: name.Text(), Path: "mcp.json", Declared: e})
		server.listing.Revision = mcp.LegacyVersion
		server.listing.Tools = slices.AppendSeq(slices.Collect(entry.Items()), entry.Get("tools").Items())
		server.checkConfig()
		server.checkListing(true)
		found.targets, found.declared[server.section()] = append(found.targets, server), append(found.declared[server.section()], name.Text())
	}
	checkNames(found.targets, true)
	checkCombinations(found.targets)
	return found
}

func parseExample(t *testing.T, format, text string) rawjson.Value {
	t.Helper()
	v, err := rawjson.ParseLoose(fmt.Appendf(nil, format, text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func afterPinning(t *testing.T, text string) (found *inventory) {
	t.Helper()
	o := Options{PinsPath: filepath.Join(t.TempDir(), "pins.json"), UpdatePins: true}
	for servers := range parseExample(t, "%s", text).Items() {
		found = example(t, servers)
		p, err := loadPins(o)
		if err != nil {
			t.Fatal(err)
		}
		p.match(*found)
		if err := p.settle(found, new(Report)); err != nil {
			t.Fatal(err)
		}
		o.UpdatePins = false
	}
	return found
}

func TestRulesAgreeWithTheirExamples(t *testing.T) {
	within := func(format string) func(*testing.T, string) *inventory {
		return func(t *testing.T, text string) *inventory { return example(t, parseExample(t, format, text)) }
	}
	for _, family := range []struct {
		rules []*result.Rule
		run   func(*testing.T, string) *inventory
	}{
		{definitionRules, within(`{"a":[%s]}`)}, {nameRules, within("%s")}, {configRules, within(`{"a":%s}`)}, {driftRules, afterPinning},
	} {
		for _, rule := range family.rules {
			t.Run(rule.ID, func(t *testing.T) {
				if len(rule.Flags) == 0 || len(rule.Passes) == 0 {
					t.Error("a rule needs examples of both kinds")
				}
				for i, text := range slices.Concat(rule.Flags, rule.Passes) {
					found, raised := family.run(t, text), false
					for _, server := range slices.Concat(found.targets, found.vanished) {
						raised = raised || slices.ContainsFunc(server.findings, func(f result.Finding) bool { return f.RuleID == rule.ID })
					}
					if raised != (i < len(rule.Flags)) {
						t.Errorf("raised = %v for %s", raised, text)
					}
				}
			})
		}
	}
}

func TestEveryGuardBenchRuleIsCovered(t *testing.T) {
	var covered []string
	ids := map[string]bool{}
	for _, rule := range Rules() {
		if ids[rule.ID] || len(rule.OWASP) == 0 || rule.Remedy == "" {
			t.Errorf("%s is repeated, or lacks an OWASP tag or a remedy", rule.ID)
		}
		ids[rule.ID], covered = true, append(covered, rule.GuardBench...)
	}
	for prefix, numbers := range map[string][]int{
		"MA": {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 20, 21, 22, 90}, "SR": {1, 2, 3, 4, 5, 6, 7}, "SH": {1, 2, 3}, "DR": {1},
	} {
		for _, n := range numbers {
			if id := fmt.Sprintf("%s-%03d", prefix, n); !slices.Contains(covered, id) {
				t.Errorf("no rule covers %s", id)
			}
		}
	}
}
