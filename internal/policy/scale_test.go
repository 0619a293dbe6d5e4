package policy

import (
	"fmt"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
)

// Allocations stand in for time, which varies with the machine.
func TestOddShapesAreJudgedInLinearTime(t *testing.T) {
	r := newRig(t)
	var items, members []string
	for i := range 2000 {
		items = append(items, fmt.Sprintf(`"item number %d"`, i))
	}
	for i := range 900 {
		members = append(members, fmt.Sprintf(`"k%d_id":%q`, i, fake.Token(r.rng, "github-token")))
	}
	longKey := r.parse(fmt.Sprintf(`{%q:[%s]}`, strings.Repeat("some key ", 2000), strings.Join(items, ",")))
	record := "{" + strings.Join(members, ",") + "}"
	wideRecords := r.parse("[" + strings.Repeat(record+",", 1) + record + "]")
	for name, judge := range map[string]func(){
		"a long key in a result": func() { r.JudgeResult(r.callOf("get"), longKey) },
		"a long key in a call":   func() { r.JudgeCall(&Call{Tool: "send_message", Arguments: longKey}) },
		"wide records":           func() { r.JudgeResult(r.callOf("get"), wideRecords) },
		"wide records of files":  func() { r.JudgeResult(r.callOf(`get {"paths":["a","b"]}`), wideRecords) },
	} {
		if allocations := testing.AllocsPerRun(1, judge); allocations > 1e6 {
			t.Errorf("%s took %.0f allocations", name, allocations)
		}
	}
}
