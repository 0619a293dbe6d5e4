package store

import (
	"context"
	"encoding/json/jsontext"
	"time"

	"guardproof/internal/pin"
	"guardproof/internal/result"
)

// DriftStatus says whether a change still needs review.
type DriftStatus string

const (
	DriftOpen       DriftStatus = "open"
	DriftApproved   DriftStatus = "approved"
	DriftSuperseded DriftStatus = "superseded" // the server has changed again, or changed back
)

// Drift is one part of a server that differs from its baseline.
type Drift struct {
	ID       string `json:"id"`
	ServerID string `json:"server_id"`
	Owner
	RunID    string          `json:"run_id"`
	Subject  string          `json:"subject"` // tool, prompt, instructions or server
	Name     string          `json:"name"`
	Status   DriftStatus     `json:"status"`
	Severity result.Severity `json:"severity"`
	Detected time.Time       `json:"detected_at"`
	DriftDetail
}

// DriftDetail is what changed. An added or removed part lacks Before or After,
// and a server's name or version has only a Diff.
type DriftDetail struct {
	Type    pin.ChangeType     `json:"type"`
	Reasons []string           `json:"reasons"`
	Diff    []result.FieldDiff `json:"diff"`
	Before  jsontext.Value     `json:"before,omitzero"`
	After   jsontext.Value     `json:"after,omitzero"`
}

var driftTable = table[Drift]{"drift", "drifts", "id, server_id, run_id, subject, name, status, severity, detected_ms, detail", func(d *Drift) []any {
	return []any{&d.ID, &d.ServerID, &d.RunID, &d.Subject, &d.Name, &d.Status, &d.Severity, millis{&d.Detected}, asJSON{&d.DriftDetail}}
}}

func ownedDrifts() table[Drift] {
	return withOwner(driftTable, func(d *Drift) *Owner { return &d.Owner })
}

// DriftQuery picks drifts.
type DriftQuery struct {
	ServerID string `query:"server_id"`
	Project  string `query:"project_id"`
	Machine  string `query:"machine"`
	Status   string `query:"status" enum:"open,approved,superseded"`
	Severity string `query:"severity" enum:"info,low,medium,high,critical"`
	Paging
}

// Drifts lists changes, the latest first and then the most severe.
func (s *Store) Drifts(ctx context.Context, q DriftQuery) (Page[Drift], error) {
	f := filter{}.given("server_id = ?", q.ServerID).given("project = ?", q.Project).given("machine = ?", q.Machine).
		given("status = ?", q.Status).severity(q.Severity)
	return ownedDrifts().page(s.read(ctx), f, "detected_ms DESC, severity DESC, id DESC", q.Paging)
}

// Drift returns one change.
func (s *Store) Drift(ctx context.Context, id string) (Drift, error) {
	return ownedDrifts().one(s.read(ctx), where("id = ?", id))
}
