package policy

import (
	"strings"
	"testing"
)

func FuzzAPolicyLoadsOrNamesItsFile(f *testing.F) {
	f.Add("extends: strict\nrules: [{id: a, action: deny, arguments: {path: '*'}, domain: example.com}]\nlimits: [{id: b, calls: 1, per: 10m}]")
	f.Add("exceptions: &e [{rule: secret-in-result, tool: a, reason: r}]\nrules: *e")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := decodePolicy(text); err != nil && !strings.HasPrefix(err.Error(), "p.yaml") {
			t.Error(err)
		}
	})
}
