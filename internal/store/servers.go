package store

import (
	"context"
	"fmt"
	"time"

	"guardproof/internal/pin"
)

// Trust says how a server stands to its baseline.
type Trust string

const (
	Untrusted     Trust = "untrusted" // nobody has approved it
	Trusted       Trust = "trusted"
	PendingReview Trust = "pending_review" // it has changed
	Quarantined   Trust = "quarantined"    // a change is high or critical
	Distrusted    Trust = "revoked"        // one of its tools is revoked
)

// Server is an MCP server on one machine, as it was last seen.
type Server struct {
	ID       string `json:"id"`
	Project  string `json:"project_id"`
	Machine  string `json:"machine"`
	Name     string `json:"name"`
	File     string `json:"file,omitempty"`
	Fixture  string `json:"fixture,omitempty"` // set if it was registered through the API
	Advanced bool   `json:"advanced,omitzero"` // the fixture has had its update
	Trust    Trust  `json:"trust_status"`

	SnapshotID string `json:"snapshot_id,omitempty"`
	// BaselineID is the snapshot that drift is measured from: the approved
	// one or, while ApprovedBy is empty, the first.
	BaselineID string    `json:"baseline_id,omitempty"`
	ApprovedBy string    `json:"approved_by,omitempty"`
	Approved   time.Time `json:"approved_at,omitzero"`
	RunID      string    `json:"run_id,omitempty"`
	Seen       time.Time `json:"last_seen_at,omitzero"`
	ServerDetail
}

// ServerDetail is what its latest inspection said of a server.
type ServerDetail struct {
	Status       string   `json:"status"` // ok, error or skipped
	Error        string   `json:"error,omitempty"`
	PinStatus    string   `json:"pin_status"`
	Transport    string   `json:"transport,omitempty"`
	Launch       []string `json:"launch"`
	Clients      []string `json:"clients"`
	Guarded      bool     `json:"guarded"`
	Version      string   `json:"version,omitempty"`
	ToolCount    int      `json:"tool_count"`
	FindingCount int      `json:"finding_count"`
	Capabilities []string `json:"capabilities"`
}

var serverTable = table[Server]{
	"server", "servers", "id, project, machine, name, file, fixture, advanced, trust, snapshot_id, baseline_id, approved_by, approved_ms, run_id, seen_ms, detail",
	func(s *Server) []any {
		return []any{
			&s.ID, &s.Project, &s.Machine, &s.Name, &s.File, &s.Fixture, &s.Advanced, &s.Trust, &s.SnapshotID, &s.BaselineID,
			&s.ApprovedBy, millis{&s.Approved}, &s.RunID, millis{&s.Seen}, asJSON{&s.ServerDetail},
		}
	},
}

// FixtureMachine is the machine of every registered fixture.
const FixtureMachine = "lab"

func newServer(project, machine, file, name string) Server {
	return Server{ID: idOf(project, machine, file, name), Project: project, Machine: machine, File: file, Name: clip(name, maxName), Trust: Untrusted}
}

// ServerQuery picks servers.
type ServerQuery struct {
	Project string `query:"project_id"`
	Machine string `query:"machine"`
	Trust   string `query:"trust_status" enum:"untrusted,trusted,pending_review,quarantined,revoked"`
	Paging
}

// Servers lists servers by name.
func (s *Store) Servers(ctx context.Context, q ServerQuery) (Page[Server], error) {
	f := filter{}.given("project = ?", q.Project).given("machine = ?", q.Machine).given("trust = ?", q.Trust)
	return serverTable.page(s.read(ctx), f, "name, id", q.Paging)
}

// Server returns one server.
func (s *Store) Server(ctx context.Context, id string) (Server, error) {
	return serverTable.one(s.read(ctx), where("id = ?", id))
}

// RegisterFixture adds a lab fixture to a project, as a server that is yet to be scanned.
func (s *Store) RegisterFixture(ctx context.Context, project, name, fixture string) (Server, error) {
	server := newServer(project, FixtureMachine, "", name)
	server.Fixture = fixture
	return server, s.write(ctx, func(c conn) error {
		if _, err := projectTable.one(c, where("name = ?", project)); err != nil {
			return err
		}
		if _, err := serverTable.one(c, where("id = ?", server.ID)); err == nil {
			return fmt.Errorf("%w: the project has a server of that name", ErrConflict)
		}
		return serverTable.insert(c, "", server)
	})
}

// SetAdvanced says whether a fixture has had its update.
func (s *Store) SetAdvanced(ctx context.Context, id string, advanced bool) error {
	return s.write(ctx, func(c conn) error { return c.exec("UPDATE servers SET advanced = ? WHERE id = ?", advanced, id) })
}

// Snapshot is one state of all that a server advertises. A state that comes
// back is the same snapshot.
type Snapshot struct {
	ID          string       `json:"id"`
	ServerID    string       `json:"server_id"`
	RunID       string       `json:"run_id"`
	Fingerprint string       `json:"fingerprint"`
	ToolCount   int          `json:"tool_count"`
	Taken       time.Time    `json:"created_at"`
	Content     pin.Snapshot `json:"content"`
}

var snapshotTable = table[Snapshot]{"snapshot", "snapshots", "id, server_id, run_id, fingerprint, tool_count, taken_ms, detail", func(s *Snapshot) []any {
	return []any{&s.ID, &s.ServerID, &s.RunID, &s.Fingerprint, &s.ToolCount, millis{&s.Taken}, asJSON{&s.Content}}
}}

// Snapshots lists a server's snapshots, newest first.
func (s *Store) Snapshots(ctx context.Context, serverID string, p Paging) (Page[Snapshot], error) {
	return snapshotTable.page(s.read(ctx), where("server_id = ?", serverID), "taken_ms DESC, id", p)
}

// Owner names the server that a tool or a drift belongs to.
type Owner struct {
	ServerName string `json:"server_name"`
	Project    string `json:"project_id"`
	Machine    string `json:"machine"`
}

// withOwner joins a table that has a server_id with its servers, for reading.
func withOwner[T any](t table[T], owner func(*T) *Owner) table[T] {
	return table[T]{
		t.noun, t.name + " JOIN (SELECT id AS owner_id, name AS server_name, project, machine FROM servers) AS owners ON owner_id = server_id",
		t.columns + ", server_name, project, machine",
		func(row *T) []any {
			o := owner(row)
			return append(t.fields(row), &o.ServerName, &o.Project, &o.Machine)
		},
	}
}
