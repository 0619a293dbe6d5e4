package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"guardproof/internal/result"
)

// FindingStatus says what has been done about a finding.
type FindingStatus string

const (
	Opened        FindingStatus = "open"
	Acknowledged  FindingStatus = "acknowledged"
	Resolved      FindingStatus = "resolved"
	FalsePositive FindingStatus = "false_positive"
)

// Finding is a finding on one machine, across all the runs that raised it. Its
// ID is the store's own; LocalID is the one that inspect --ignore takes.
type Finding struct {
	result.Finding
	LocalID   string        `json:"local_id"`
	Status    FindingStatus `json:"status"`
	Project   string        `json:"project_id"`
	Machine   string        `json:"machine"`
	ServerID  string        `json:"server_id,omitempty"`
	RunID     string        `json:"run_id"`                // the latest that raised it
	Guard     string        `json:"detected_by,omitempty"` // in the lab, the guard that claims it
	Case      string        `json:"test_case_id,omitempty"`
	FirstSeen time.Time     `json:"first_seen_at"`
	LastSeen  time.Time     `json:"last_seen_at"`
}

var findingTable = table[Finding]{
	"finding", "findings", "id, project, machine, server_id, run_id, rule_id, category, severity, status, guard, case_id, first_ms, seen_ms, search",
	func(f *Finding) []any {
		return []any{
			&f.ID, &f.Project, &f.Machine, &f.ServerID, &f.RunID, &f.RuleID, &f.Category, &f.Severity, &f.Status,
			&f.Guard, &f.Case, millis{&f.FirstSeen}, millis{&f.LastSeen}, searchable{&f.ServerName, &f.ToolName, &f.RuleID, &f.Case, &f.Evidence},
		}
	},
}

var findingDetailTable = table[Finding]{"finding", "finding_details", "id, detail_ms, detail", func(f *Finding) []any {
	return []any{&f.ID, millis{&f.LastSeen}, f.detail()}
}}

func (f *Finding) detail() asJSON {
	return asJSON{&struct {
		*result.Finding
		LocalID *string `json:"local_id"`
	}{&f.Finding, &f.LocalID}}
}

// wholeFindings is for reading.
func wholeFindings() table[Finding] {
	return table[Finding]{"finding", "findings JOIN finding_details USING (id)", "detail, " + findingTable.columns, func(f *Finding) []any {
		return append([]any{f.detail()}, findingTable.fields(f)...)
	}}
}

var runFindingTable = table[Finding]{"finding", "run_findings", "run_id, finding_id", func(f *Finding) []any { return []any{&f.RunID, &f.ID} }}

// addFindings keeps the status of a finding that was seen before, unless it
// had been resolved or is now ignored.
func (c conn) addFindings(run Run, serverID string, raised []Finding) error {
	var findings []Finding
	seen := map[string]bool{}
	for _, f := range raised {
		f.LocalID, f.ID = f.ID, idOf(run.Project, run.Machine, serverID, f.Guard, f.Case, f.ID)
		f.Project, f.Machine, f.ServerID, f.RunID, f.FirstSeen, f.LastSeen = run.Project, run.Machine, serverID, run.ID, run.Started, run.Started
		f.RuleID, f.Category = clip(f.RuleID, maxName), result.Category(clip(string(f.Category), maxName))
		if !seen[f.ID] {
			seen[f.ID], findings = true, append(findings, f)
		}
	}
	err := findingTable.insert(c, `ON CONFLICT (id) DO UPDATE SET
		search = excluded.search, severity = excluded.severity, run_id = excluded.run_id, seen_ms = excluded.seen_ms,
		status = CASE WHEN findings.status IN ('resolved', 'open') THEN excluded.status ELSE findings.status END
		WHERE excluded.seen_ms >= findings.seen_ms`, findings...)
	if err != nil {
		return err
	}
	err = findingDetailTable.insert(c, `ON CONFLICT (id) DO UPDATE SET detail_ms = excluded.detail_ms, detail = excluded.detail
		WHERE excluded.detail_ms >= finding_details.detail_ms`, findings...)
	if err != nil {
		return err
	}
	return runFindingTable.insert(c, keepExisting, findings...)
}

// resolveMissing resolves the earlier findings that a run looked for and did not raise.
func (c conn) resolveMissing(run Run, serverID string, rechecked func(result.Finding) bool) error {
	missing, err := wholeFindings().all(c, where("server_id = ? AND project = ? AND machine = ?", serverID, run.Project, run.Machine).
		and("run_id <> ? AND seen_ms <= ? AND status <> ? AND status <> ?", run.ID, run.Started.UnixMilli(), Resolved, FalsePositive), "")
	for _, f := range missing {
		if err == nil && rechecked(f.Finding) {
			err = c.exec("UPDATE findings SET status = ? WHERE id = ?", Resolved, f.ID)
		}
	}
	return err
}

// FindingQuery picks findings.
type FindingQuery struct {
	Severity string `query:"severity" enum:"info,low,medium,high,critical"`
	Status   string `query:"status" enum:"open,acknowledged,resolved,false_positive"`
	Rule     string `query:"rule_id"`
	Category string `query:"category"`
	ServerID string `query:"server_id"`
	RunID    string `query:"run_id"`
	Project  string `query:"project_id"`
	Machine  string `query:"machine"`
	Text     string `query:"q" maxLength:"200" doc:"Text in the server, tool, rule, case or the start of the evidence"`
	Paging
}

// severity adds a condition on a severity's name. An unknown name matches nothing.
func (f filter) severity(name string) filter {
	if name == "" {
		return f
	}
	return f.and("severity = ?", slices.Index(result.SeverityNames(), name))
}

const worstFirst = "severity DESC, seen_ms DESC, id DESC"

// findingOrder picks a page from an index alone. Asked for whole rows,
// PostgreSQL reads each one that it passes over.
var findingOrder = table[Finding]{"finding", "findings", "severity, seen_ms, id", func(f *Finding) []any {
	return []any{&f.Severity, millis{&f.LastSeen}, &f.ID}
}}

// Findings lists findings, the most severe first and then the latest.
func (s *Store) Findings(ctx context.Context, q FindingQuery) (Page[Finding], error) {
	f := filter{}.severity(q.Severity).given("status = ?", q.Status).given("rule_id = ?", q.Rule).given("category = ?", q.Category).
		given("server_id = ?", q.ServerID).given("project = ?", q.Project).given("machine = ?", q.Machine).
		given("id IN (SELECT finding_id FROM run_findings WHERE run_findings.run_id = ?)", q.RunID).containing("search", q.Text)
	c := s.read(ctx)
	page, err := findingOrder.pageCounted(c, f, worstFirst, q.Paging, func(page Page[Finding]) (int, error) {
		if q.Text == "" || len(page.Items) == 0 {
			return c.count("findings"+f.String(), f.args...)
		}
		// A search reads every finding, so the count goes on from where the page stopped.
		rest := f.and("("+findingOrder.columns+") < (?, ?, ?)", findingOrder.fields(&page.Items[len(page.Items)-1])...)
		n, err := c.count("findings"+rest.String(), rest.args...)
		return page.Offset + len(page.Items) + n, err
	})
	if err != nil || len(page.Items) == 0 {
		return page, err
	}
	var ids []any
	for _, found := range page.Items {
		ids = append(ids, found.ID)
	}
	page.Items, err = wholeFindings().all(c, where("id IN (?"+strings.Repeat(",?", len(ids)-1)+")", ids...), "ORDER BY "+worstFirst)
	return page, err
}

// Finding returns one finding.
func (s *Store) Finding(ctx context.Context, id string) (Finding, error) {
	return wholeFindings().one(s.read(ctx), where("id = ?", id))
}

// SetFindingStatus records what has been done about a finding.
func (s *Store) SetFindingStatus(ctx context.Context, id string, status FindingStatus) (Finding, error) {
	if !slices.Contains([]FindingStatus{Opened, Acknowledged, Resolved, FalsePositive}, status) {
		return Finding{}, fmt.Errorf("%q is not the status of a finding", status)
	}
	if err := s.write(ctx, func(c conn) error { return c.exec("UPDATE findings SET status = ? WHERE id = ?", status, id) }); err != nil {
		return Finding{}, err
	}
	return s.Finding(ctx, id)
}
