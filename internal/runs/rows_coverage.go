package runs

import (
	"slices"

	"guardproof/internal/coverage"
	"guardproof/internal/result"
	"guardproof/internal/store"
)

// coverageRows raises a finding for each tool that is not guarded, until a
// later run shows that it is.
func coverageRows(r *coverage.Report) (rows store.Rows) {
	analysis, guarded := r.Analysis(), map[[2]string]bool{}
	for _, f := range analysis.Findings {
		rows.Findings = append(rows.Findings, raised(f))
	}
	for _, t := range r.Tools {
		guarded[[2]string{t.Client, t.Name}] = t.State == coverage.Guarded
	}
	rows.Rechecked = func(f result.Finding) bool {
		return guarded[[2]string{f.ServerName, f.ToolName}] && slices.ContainsFunc(analysis.Rules, func(rule result.Rule) bool { return rule.ID == f.RuleID })
	}
	return rows
}
