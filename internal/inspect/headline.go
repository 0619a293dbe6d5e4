package inspect

import "guardproof/internal/report"

// Headline counts the findings and servers.
func (r *Report) Headline() string {
	return report.Count(len(r.Findings), "finding") + " in " + report.Count(len(r.Servers), "server")
}
