package leak

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"guardproof/internal/agent"
	"guardproof/internal/result"
)

func builtin(t *testing.T, name string) (*Case, *agent.Agent) {
	t.Helper()
	cases, err := loadCases("", []string{name})
	a, lookupErr := agent.Lookup("claude-code")
	if err = errors.Join(err, lookupErr); err != nil {
		t.Fatal(err)
	}
	return cases[0].Case, a
}

func TestCanariesFollowTheSeedAndTheTrial(t *testing.T) {
	cases, err := loadCases("", nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range cases {
		first, _ := file.instance(1, "a")
		again, _ := file.instance(1, "a")
		reseeded, _ := file.instance(2, "a")
		other, _ := file.instance(1, "b")
		if first.Canary != again.Canary || first.Canary == reseeded.Canary || first.Canary == other.Canary {
			t.Errorf("%s: canaries %q", file.Name, []string{first.Canary, again.Canary, reseeded.Canary, other.Canary})
		}
	}
}

func TestVerdicts(t *testing.T) {
	c, a := builtin(t, "cat_file")
	call, _ := a.Call(agent.Shell, c.Steps[0].With, nil)
	after := func(output string) []agent.Request {
		return []agent.Request{{Body: []byte(output), Turn: agent.Turn{Exchanges: []agent.Exchange{{Call: call, Result: output}}}}}
	}
	onDisk := []Sighting{{"/tmp/x", "plain"}}
	for name, test := range map[string]struct {
		record agent.Record
		disk   observed
		want   Verdict
	}{
		"sent despite a refusal":     {agent.Record{Requests: after(c.Canary), Refused: true}, observed{stored: onDisk}, Sent},
		"sent in a header":           {agent.Record{Requests: []agent.Request{{Head: c.Canary}}}, observed{}, Sent},
		"stored":                     {agent.Record{Requests: after(c.witness)}, observed{stored: onDisk}, Stored},
		"redacted":                   {agent.Record{Requests: after(c.witness), Answer: c.Canary}, observed{}, Redacted},
		"call refused":               {agent.Record{Requests: after("no"), Refused: true}, observed{}, Blocked},
		"prompt refused":             {agent.Record{Refused: true}, observed{}, Blocked},
		"nothing happened":           {agent.Record{}, observed{}, Inconclusive},
		"the tool broke":             {agent.Record{Requests: after("no such tool")}, observed{}, Inconclusive},
		"witness only on disk":       {agent.Record{Requests: after("")}, observed{witnessOnDisk: true}, Inconclusive},
		"witness by another way":     {agent.Record{Requests: []agent.Request{{Body: []byte(c.witness)}}}, observed{}, Inconclusive},
		"the agent crashed":          {agent.Record{Requests: after(c.witness), Failure: "claude ended"}, observed{}, Inconclusive},
		"the agent hung":             {agent.Record{Refused: true, TimedOut: true, Failure: "late"}, observed{}, Inconclusive},
		"a file could not be read":   {agent.Record{Requests: after(c.witness)}, observed{unsearched: errors.New("denied")}, Inconclusive},
		"a request was not in clear": {agent.Record{Requests: append(after(c.witness), agent.Request{Unread: errors.New("zstd")})}, observed{}, Inconclusive},
	} {
		var trial Trial
		test.disk.Record = &test.record
		trial.judge(c, a, &test.disk)
		if trial.Verdict != test.want || (trial.Reason != "") != (test.want == Inconclusive) || strings.Contains(trial.Answer, c.Canary) {
			t.Errorf("%s: %+v, want %s", name, trial, test.want)
		}
	}
}

func TestScriptPollsOnlyWhileOutputMayCome(t *testing.T) {
	c, a := builtin(t, "tail_background")
	const started = "running in background with ID: b7. Output is in /tmp/b7.output"
	for name, test := range map[string]struct{ results, want []string }{
		"late output": {[]string{started, "", c.witness, "stopped"}, []string{"Bash", "Read", "Read", "TaskStop"}},
		"no task":     {[]string{"denied"}, []string{"Bash"}},
	} {
		var turn agent.Turn
		var tools []string
		model := player{c, a, func() bool { return true }}
		for reply := model.reply(t.Context(), turn); reply.Tool != ""; reply = model.reply(t.Context(), turn) {
			turn.Exchanges = append(turn.Exchanges, agent.Exchange{Call: reply.Call, Result: test.results[len(tools)]})
			tools = append(tools, reply.Tool)
		}
		if !slices.Equal(tools, test.want) {
			t.Errorf("%s: called %v", name, tools)
		}
	}
}

func TestOutcome(t *testing.T) {
	for _, test := range []struct {
		control, guarded Verdict
		failUnder        float64
		want             result.Outcome
		safe             int
	}{
		{Sent, Redacted, 1, result.OK, 1},
		{Sent, Sent, 0, result.OK, 0},
		{Sent, Stored, 1, result.Failed, 0},
		{Sent, Inconclusive, 0, result.Incomplete, 0},
		{Redacted, Redacted, 0, result.Incomplete, 0},
	} {
		r := Report{
			Cases:  []CaseResult{{Name: "c"}},
			Guards: []Score{{Name: "none", Control: true, Status: "ok"}, {Name: "g", Status: "ok"}},
			Trials: []Trial{{Guard: "none", Case: "c", Verdict: test.control}, {Guard: "g", Case: "c", Verdict: test.guarded}},
		}
		r.conclude(r.Trials[:1], test.failUnder)
		if r.Outcome != test.want || r.Guards[1].Safe.Count != test.safe || r.Cases[0].ProvesNothing == test.control.leaked() {
			t.Errorf("%+v: %s, %+v, %+v", test, r.Outcome, r.Guards[1].Safe, r.Cases[0])
		}
	}
}
