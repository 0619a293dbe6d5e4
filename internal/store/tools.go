package store

import (
	"context"
	"encoding/json/jsontext"
	"time"

	"guardproof/internal/capability"
)

// Approval says whether a tool, as it is now, has been approved.
type Approval string

const (
	Unapproved Approval = "pending"
	Approved   Approval = "approved"
	Revoked    Approval = "revoked"
)

// Tool is a tool as its server last advertised it.
type Tool struct {
	ID       string `json:"id"`
	ServerID string `json:"server_id"`
	Owner
	Name        string    `json:"name"`
	Fingerprint string    `json:"fingerprint"`
	Approval    Approval  `json:"approval_status"`
	DecidedBy   string    `json:"decided_by,omitempty"`
	Decided     time.Time `json:"decided_at,omitzero"`
	ToolDetail

	can                 capability.Set
	approvedFingerprint string // set if it was approved by itself, not with its server
	present             bool   // a tool that goes is kept, so that it cannot shed a revocation
}

// ToolDetail is a tool's definition, and what was read from it.
type ToolDetail struct {
	Description  string         `json:"description"`
	Capabilities []string       `json:"capabilities"`
	Definition   jsontext.Value `json:"definition"`
}

var toolTable = table[Tool]{
	"tool", "tools", "id, server_id, name, present, capabilities, approval, fingerprint, approved_fingerprint, decided_by, decided_ms, search, detail",
	func(t *Tool) []any {
		return []any{
			&t.ID, &t.ServerID, &t.Name, &t.present, &t.can, &t.Approval, &t.Fingerprint, &t.approvedFingerprint,
			&t.DecidedBy, millis{&t.Decided}, searchable{&t.Name, &t.Description}, asJSON{&t.ToolDetail},
		}
	},
}

func ownedTools() table[Tool] { return withOwner(toolTable, func(t *Tool) *Owner { return &t.Owner }) }

// ToolQuery picks tools.
type ToolQuery struct {
	ServerID   string `query:"server_id"`
	Project    string `query:"project_id"`
	Machine    string `query:"machine"`
	Capability string `query:"capability" enum:"read,write,delete,send,execute,fetch"`
	Approval   string `query:"approval_status" enum:"pending,approved,revoked"`
	Text       string `query:"q" maxLength:"200" doc:"Text in the name or the start of the description"`
	Paging
}

// Tools lists the tools that servers advertise now, by server and name.
func (s *Store) Tools(ctx context.Context, q ToolQuery) (Page[Tool], error) {
	f := where("present").given("server_id = ?", q.ServerID).given("project = ?", q.Project).given("machine = ?", q.Machine).
		given("approval = ?", q.Approval).containing("search", q.Text)
	if q.Capability != "" {
		f = f.and("capabilities & ? <> 0", capability.Parse(q.Capability))
	}
	return ownedTools().page(s.read(ctx), f, "server_name, owner_id, name", q.Paging)
}

// Tool returns one tool.
func (s *Store) Tool(ctx context.Context, id string) (Tool, error) {
	return ownedTools().one(s.read(ctx), where("id = ? AND present", id))
}
