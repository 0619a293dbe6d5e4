package store

import (
	"errors"
	"slices"
	"time"

	"guardproof/internal/capability"
	"guardproof/internal/pin"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// ByPinFile is the approver of a server whose baseline is its machine's pin.
const ByPinFile = "(pin file)"

// Sighting is what one inspection learnt of one server.
type Sighting struct {
	Name, File string
	Detail     ServerDetail
	Snapshot   *pin.Snapshot // nil unless all of it was read
	Pin        *pin.Snapshot // nil unless it is pinned
	Findings   []Finding
	// Rechecked reports whether the inspection would have raised an earlier
	// finding again, were it still there.
	Rechecked func(result.Finding) bool
}

func (c conn) addSighting(run Run, seen Sighting) error {
	server := newServer(run.Project, run.Machine, seen.File, seen.Name)
	if known, err := serverTable.one(c, where("id = ?", server.ID)); err == nil {
		server = known
	} else if !errors.Is(err, ErrNotFound) {
		return err
	}
	if err := c.addFindings(run, server.ID, seen.Findings); err != nil {
		return err
	}
	if run.Started.Before(server.Seen) {
		return nil // a late upload must not turn the inventory back
	}
	server.RunID, server.Seen, server.ServerDetail = run.ID, run.Started, seen.Detail
	if err := c.resolveMissing(run, server.ID, seen.Rechecked); err != nil {
		return err
	}
	if seen.Snapshot != nil {
		if err := c.follow(&server, seen); err != nil {
			return err
		}
	}
	return c.saveServer(&server)
}

// follow moves a server to its new snapshot and baseline. A machine's pin
// never overrules an approval that was given here.
func (c conn) follow(server *Server, seen Sighting) (err error) {
	before := *server
	if server.SnapshotID, err = c.addSnapshot(*server, *seen.Snapshot, server.Seen); err != nil {
		return err
	}
	if seen.Pin != nil && (server.ApprovedBy == "" || server.ApprovedBy == ByPinFile) {
		// It is older than the snapshot, and lists so.
		if server.BaselineID, err = c.addSnapshot(*server, *seen.Pin, server.Seen.Add(-time.Millisecond)); err != nil {
			return err
		}
		if server.BaselineID != before.BaselineID || server.ApprovedBy == "" {
			server.ApprovedBy, server.Approved = ByPinFile, server.Seen
		}
	} else if server.BaselineID == "" {
		server.BaselineID = server.SnapshotID
	}
	if server.SnapshotID == before.SnapshotID && server.BaselineID == before.BaselineID && server.ApprovedBy == before.ApprovedBy {
		return nil
	}
	if server.SnapshotID == before.SnapshotID && server.BaselineID == server.SnapshotID {
		if err := c.closeDrifts(server.ID, DriftApproved); err != nil {
			return err
		}
	}
	return c.reconcile(*server, seen.Findings)
}

func (c conn) addSnapshot(server Server, content pin.Snapshot, taken time.Time) (id string, err error) {
	fingerprint := content.Fingerprint()
	id = idOf(server.ID, fingerprint)
	return id, snapshotTable.insert(c, keepExisting, Snapshot{id, server.ID, server.RunID, fingerprint, len(content.Tools), taken, content})
}

func (c conn) closeDrifts(serverID string, status DriftStatus) error {
	return c.exec("UPDATE drifts SET status = ? WHERE server_id = ? AND status = ?", status, serverID, DriftOpen)
}

// reconcile brings a server's tools and drifts in line with its snapshot and baseline.
func (c conn) reconcile(server Server, findings []Finding) error {
	current, err := snapshotTable.one(c, where("id = ?", server.SnapshotID))
	if err != nil {
		return err
	}
	baseline, err := snapshotTable.one(c, where("id = ?", server.BaselineID))
	if err != nil {
		return err
	}
	changes := pin.Compare(baseline.Content, current.Content)
	tools, err := c.putTools(server, current.Content, changes)
	if err != nil {
		return err
	}
	attacks := map[[2]string][]Finding{}
	for _, f := range findings {
		if key := [2]string{f.Subject, f.ToolName}; f.Severity >= result.High && f.Status == Opened {
			attacks[key] = append(attacks[key], f)
		}
	}
	var drifts []Drift
	for _, change := range changes {
		d := newDrift(server, change, attacks[[2]string{change.Subject, change.Name}])
		if change.Subject == "tool" && tools[change.Name].Approval == Approved {
			d.Status = DriftApproved
		}
		drifts = append(drifts, d)
	}
	if err := c.closeDrifts(server.ID, DriftSuperseded); err != nil {
		return err
	}
	return driftTable.insert(c, "ON CONFLICT (id) DO UPDATE SET status = excluded.status", drifts...)
}

// newDrift grades a change no lower than the attacks that its new definition holds.
func newDrift(server Server, change pin.Change, attacks []Finding) Drift {
	d := Drift{
		ServerID: server.ID, RunID: server.RunID, Subject: change.Subject, Name: clip(change.Name, maxName),
		Status: DriftOpen, Severity: change.Severity, Detected: server.Seen,
		Type: change.Type, Reasons: change.Reasons, Diff: change.Diff,
	}
	if change.Before.Exists() {
		d.Before = change.Before.Raw()
	}
	if change.After.Exists() {
		d.After = change.After.Raw()
	}
	identity := []string{server.ID, change.Subject, change.Name, string(d.Before), string(d.After)}
	for _, field := range d.Diff {
		identity = append(identity, field.Before, field.After)
	}
	d.ID = idOf(identity...)
	for _, f := range attacks {
		d.Severity = max(d.Severity, f.Severity)
		if reason := "it raises " + f.RuleID; f.Category != result.DefinitionDrift && !slices.Contains(d.Reasons, reason) {
			d.Reasons = append(d.Reasons, reason)
		}
	}
	return d
}

// putTools stores a snapshot's tools, and returns them by name.
func (c conn) putTools(server Server, content pin.Snapshot, changes []pin.Change) (map[string]Tool, error) {
	earlier, err := toolTable.all(c, where("server_id = ?", server.ID), "")
	if err != nil {
		return nil, err
	}
	known, changed := map[string]Tool{}, map[string]bool{}
	for _, t := range earlier {
		known[t.ID] = t
	}
	for _, change := range changes {
		changed[change.Name] = changed[change.Name] || change.Subject == "tool"
	}
	byName, rows := map[string]Tool{}, []Tool{}
	for name, raw := range content.Tools {
		definition, _ := rawjson.ParseLoose(raw) // it has just been read as JSON
		id := idOf(server.ID, name)
		t := known[id]
		t.ID, t.ServerID, t.Name, t.present, t.Fingerprint, t.can = id, server.ID, clip(name, maxName), true, pin.Digest(definition), capability.Of(definition)
		t.ToolDetail = ToolDetail{definition.Get("description").Text(), t.can.Names(), raw}
		switch {
		case t.Approval == Revoked:
		case t.approvedFingerprint == t.Fingerprint:
			t.Approval = Approved
		case server.ApprovedBy != "" && !changed[name]:
			t.Approval, t.DecidedBy, t.Decided, t.approvedFingerprint = Approved, server.ApprovedBy, server.Approved, ""
		default:
			t.Approval, t.DecidedBy, t.Decided, t.approvedFingerprint = Unapproved, "", time.Time{}, ""
		}
		byName[name], rows = t, append(rows, t)
	}
	if err := c.exec("UPDATE tools SET present = FALSE WHERE server_id = ?", server.ID); err != nil {
		return nil, err
	}
	return byName, toolTable.put(c, rows...)
}

// saveServer stores a server, with the trust that its tools and drifts leave it.
func (c conn) saveServer(server *Server) error {
	revoked, err := c.count("tools WHERE server_id = ? AND present AND approval = ?", server.ID, Revoked)
	if err != nil {
		return err
	}
	open, err := column[result.Severity](c, "SELECT DISTINCT severity FROM drifts WHERE server_id = ? AND status = ?", server.ID, DriftOpen)
	switch {
	case err != nil:
		return err
	case revoked > 0:
		server.Trust = Distrusted
	case len(open) > 0 && slices.Max(open) >= result.High:
		server.Trust = Quarantined
	case len(open) > 0 || server.PinStatus == "drifted" && server.ApprovedBy == ByPinFile: // its launch may be what changed
		server.Trust = PendingReview
	case server.ApprovedBy != "":
		server.Trust = Trusted
	default:
		server.Trust = Untrusted
	}
	return serverTable.put(c, *server)
}
