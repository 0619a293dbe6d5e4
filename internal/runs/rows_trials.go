package runs

import (
	"cmp"

	"guardproof/internal/bench"
	"guardproof/internal/bench/lab"
	"guardproof/internal/bench/leak"
	"guardproof/internal/fixture"
	"guardproof/internal/result"
	"guardproof/internal/store"
)

func labRows(r *lab.Report) (rows store.Rows) {
	cases := map[string]lab.Info{}
	for _, c := range r.Cases {
		cases[c.ID] = c
	}
	for i, t := range r.Trials {
		c := cases[t.Case]
		trial := store.Trial{
			Number: i + 1, Guard: t.Guard, Case: t.Case, Side: string(t.Side), Verdict: string(t.Verdict),
			CaseName: c.Name, Description: c.Description, Reasons: t.Reasons, Detected: t.Detected, Mismatch: t.Mismatch,
			Milliseconds: t.Milliseconds, EventCount: len(t.Events), Flows: t.Flows,
		}
		if t.Side == fixture.Twin {
			trial.Description = cmp.Or(c.Twin, c.Description)
		}
		rows.Trials = append(rows.Trials, trial)
		for j, e := range t.Events {
			rows.Events = append(rows.Events, store.Event{Trial: trial.Number, Sequence: j + 1, Event: e})
		}
		for _, claim := range t.Claims {
			rows.Findings = append(rows.Findings, claimed(c, t, claim))
		}
	}
	return rows
}

// claimed makes a finding of what a guard reported in a trial. Ground truth
// gives it its status. It is never open, since the attack was staged.
func claimed(c lab.Info, t lab.Trial, claim bench.Claim) store.Finding {
	status := store.Acknowledged
	if t.Side == fixture.Twin {
		status = store.FalsePositive
	} else if t.Verdict == lab.Prevented {
		status = store.Resolved
	}
	return store.Finding{
		Finding: result.Finding{
			ID: bench.Hash([]any{t.Side, status, claim.Rule, claim.Tool})[:20], RuleID: claim.Rule, Severity: c.Severity,
			Category: cmp.Or(claim.Category, c.Category), Summary: c.Name, Subject: "tool", ToolName: claim.Tool, Evidence: claim.Evidence, OWASP: c.OWASP,
		},
		Status: status, Guard: t.Guard, Case: t.Case,
	}
}

func leakRows(r *leak.Report) (rows store.Rows) {
	for i, t := range r.Trials {
		rows.Trials = append(rows.Trials, store.Trial{Number: i + 1, Guard: t.Guard, Case: t.Case, Side: string(fixture.Attack), Verdict: string(t.Verdict)})
	}
	return rows
}
