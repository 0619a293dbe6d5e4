package store

import (
	"context"
	"errors"

	"guardproof/internal/result"
)

// Summary is the overview of everything in the store.
type Summary struct {
	Runs     int `json:"runs"`
	Servers  int `json:"servers"`
	Tools    int `json:"tools"`
	Findings int `json:"findings"`

	OpenFindings   int             `json:"open_findings"`
	OpenBySeverity []SeverityCount `json:"open_findings_by_severity"` // all five, from critical down
	OpenDrifts     int             `json:"open_drifts"`
	ServersByTrust map[Trust]int   `json:"servers_by_trust"`
	Latest         []Run           `json:"latest_runs"` // the last completed of each kind, newest first
}

// SeverityCount is how many findings have one severity.
type SeverityCount struct {
	Severity result.Severity `json:"severity"`
	Count    int             `json:"count"`
}

// Summary counts what is in the store.
func (s *Store) Summary(ctx context.Context) (Summary, error) {
	c, sum := s.read(ctx), Summary{ServersByTrust: map[Trust]int{}}
	var failed error
	count := func(from string, args ...any) int {
		n, err := c.count(from, args...)
		failed = errors.Join(failed, err)
		return n
	}
	sum.Runs, sum.Servers, sum.Tools, sum.Findings = count("runs"), count("servers"), count("tools WHERE present"), count("findings")
	sum.OpenDrifts = count("drifts WHERE status = ?", DriftOpen)
	for _, severity := range []result.Severity{result.Critical, result.High, result.Medium, result.Low, result.Info} {
		n := count("findings WHERE status = ? AND severity = ?", Opened, severity)
		sum.OpenFindings, sum.OpenBySeverity = sum.OpenFindings+n, append(sum.OpenBySeverity, SeverityCount{severity, n})
	}
	for _, trust := range []Trust{Untrusted, Trusted, PendingReview, Quarantined, Distrusted} {
		sum.ServersByTrust[trust] = count("servers WHERE trust = ?", trust)
	}
	latest := where(`id IN (SELECT (SELECT id FROM runs WHERE kind = kinds.kind AND status = ? ORDER BY `+newestFirst+` LIMIT 1)
		FROM (SELECT DISTINCT kind FROM runs) AS kinds)`, Completed)
	var err error
	sum.Latest, err = runTable.all(c, latest, "ORDER BY "+newestFirst)
	return sum, errors.Join(failed, err)
}

// Choices are the values that filters can take.
type Choices struct {
	Kinds    []string `json:"kinds"`
	Projects []string `json:"projects"`
	Machines []string `json:"machines"`
}

// Choices lists the kinds, projects and machines that have runs.
func (s *Store) Choices(ctx context.Context) (choices Choices, err error) {
	for name, into := range map[string]*[]string{"kind": &choices.Kinds, "project": &choices.Projects, "machine": &choices.Machines} {
		if *into, err = column[string](s.read(ctx), "SELECT DISTINCT "+name+" FROM runs ORDER BY 1"); err != nil {
			break
		}
	}
	return choices, err
}
