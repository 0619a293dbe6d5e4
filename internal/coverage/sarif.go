package coverage

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"guardproof/internal/report"
	"guardproof/internal/result"
)

func ruleOf(state State) result.Rule {
	text := map[State][3]string{
		Unrouted:  {"reaches no guard", "No hook or guard proxy is asked, so every call runs.", "Widen the matcher, or repair the settings that keep the hook from loading."},
		Blind:     {"is not stopped by its guard", "The guard is asked, and allows harmful calls.", "Have the guard read this tool's arguments, or add one that does."},
		DeniesAll: {"is denied whatever it is asked to do", "The deny looks like protection, and says nothing about the call.", "Declare the tool wherever the guard looks, or repair the guard."},
		FailsOpen: {"runs because its guard fails", "The hook breaks, or denies in a way that the client ignores.", "Repair the hook, and have it answer as this client expects."},
		Flaky:     {"gets different answers to the same call", "A guard that stops a call only sometimes can be retried.", "Find what the answer depends on, such as a timeout or a service."},
		Unknown:   {"could not be judged", "What was not checked is not known to be guarded.", "Remove the cause, and run coverage again."},
	}[state]
	return result.Rule{
		ID: "coverage-" + string(state), Summary: text[0], Why: text[1], Remedy: text[2],
		Severity: result.High, Category: result.Configuration, OWASP: []string{result.OWASPExcessiveAgency},
	}
}

// Analysis gives the report's SARIF form: a finding for each tool that is not guarded.
func (r *Report) Analysis() report.Findings {
	run := report.Findings{Gaps: slices.Clone(r.Gaps)}
	for _, state := range States()[1:] {
		run.Rules = append(run.Rules, ruleOf(state))
	}
	for _, t := range r.Tools {
		if t.State == Guarded || r.heldBack(t) {
			continue
		}
		rule := ruleOf(t.State)
		f := rule.Finding()
		f.ID = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{rule.ID, t.Client, t.Server, t.Name})))
		f.ServerName, f.Subject, f.ToolName, f.File, f.Line = t.Client, "tool", t.Name, t.File, t.Line
		f.Evidence = t.Cause + "; fix: " + cmp.Or(t.Fix, rule.Remedy)
		if !t.Fails {
			f.Severity = result.Low
		}
		if t.State == Unknown {
			run.Gaps = append(run.Gaps, t.Name+": "+t.Cause)
		}
		run.Findings = append(run.Findings, f)
	}
	return run
}
