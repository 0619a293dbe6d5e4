package store

import (
	"context"
	"fmt"
)

// Decision is who approves or revokes, and what they reviewed.
type Decision struct {
	Actor string
	// Reviewed, if set, must still be the server's snapshot id or the tool's fingerprint.
	Reviewed string
}

func (d Decision) check(current string) error {
	if d.Reviewed != "" && d.Reviewed != current {
		return fmt.Errorf("%w: it has changed since it was reviewed", ErrConflict)
	}
	return nil
}

// ApproveServer makes a server's snapshot its baseline. Revoked tools stay revoked.
func (s *Store) ApproveServer(ctx context.Context, id string, d Decision) (server Server, err error) {
	err = s.write(ctx, func(c conn) error {
		if server, err = serverTable.one(c, where("id = ?", id)); err != nil {
			return err
		}
		if server.SnapshotID == "" {
			return fmt.Errorf("%w: the server has never been read, so there is nothing to approve", ErrConflict)
		}
		if err := d.check(server.SnapshotID); err != nil {
			return err
		}
		server.BaselineID, server.ApprovedBy, server.Approved = server.SnapshotID, d.Actor, now()
		if err := c.closeDrifts(id, DriftApproved); err != nil {
			return err
		}
		if err := c.reconcile(server, nil); err != nil {
			return err
		}
		return c.saveServer(&server)
	})
	return server, err
}

// DecideTool approves a tool as it is now, or revokes it until it is approved again.
func (s *Store) DecideTool(ctx context.Context, id string, approval Approval, d Decision) (t Tool, err error) {
	err = s.write(ctx, func(c conn) error {
		if t, err = ownedTools().one(c, where("id = ? AND present", id)); err != nil {
			return err
		}
		if err := d.check(t.Fingerprint); err != nil {
			return err
		}
		t.Approval, t.DecidedBy, t.Decided, t.approvedFingerprint = approval, d.Actor, now(), ""
		if approval == Approved {
			t.approvedFingerprint = t.Fingerprint
			if err := c.exec("UPDATE drifts SET status = ? WHERE server_id = ? AND status = ? AND subject = 'tool' AND name = ?", DriftApproved, t.ServerID, DriftOpen, t.Name); err != nil {
				return err
			}
		}
		if err := toolTable.put(c, t); err != nil {
			return err
		}
		server, err := serverTable.one(c, where("id = ?", t.ServerID))
		if err != nil {
			return err
		}
		return c.saveServer(&server)
	})
	return t, err
}
