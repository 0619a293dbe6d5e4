package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/hint"
	"guardproof/internal/rawjson"
	"guardproof/internal/report"
	"guardproof/internal/result"
	"guardproof/internal/version"
)

// Run is one invocation of a command.
type Run struct {
	ID             string         `json:"id"`
	Kind           string         `json:"kind"`
	Outcome        result.Outcome `json:"outcome"`
	Started        time.Time      `json:"started_at"`
	Milliseconds   int64          `json:"duration_ms"`
	Version        string         `json:"guardproof_version"`
	ProtocolSHA256 string         `json:"protocol_sha256,omitempty"`
	Summary        string         `json:"summary"`
}

// Save keeps a command's JSON report, with any secret in it redacted.
func (s *Store) Save(ctx context.Context, reportJSON []byte, summary string, started time.Time) (Run, error) {
	doc, err := rawjson.ParseLoose(reportJSON)
	if err != nil {
		return Run{}, err
	}
	id := make([]byte, 16)
	rand.Read(id)
	r := Run{
		ID: fmt.Sprintf("%x", id), Kind: doc.Get("kind").Text(), Outcome: result.Outcome(doc.Get("outcome").Text()),
		Started: started, Milliseconds: time.Since(started).Milliseconds(), Version: version.Number,
		ProtocolSHA256: doc.Get("protocol_sha256").Text(), Summary: secrets.Redact(summary),
	}
	_, err = s.db.ExecContext(ctx, `INSERT INTO runs (id, kind, outcome, started_ms, duration_ms, version, protocol_sha256, summary, report)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		r.ID, r.Kind, r.Outcome, started.UnixMilli(), r.Milliseconds, r.Version, r.ProtocolSHA256, r.Summary, string(doc.MapStrings(secrets.Redact)))
	return r, err
}

// Query picks runs, newest first. An empty field picks any.
type Query struct {
	IDPrefix string
	Kind     string
	Limit    int
}

// List returns the runs that a query picks.
func (s *Store) List(ctx context.Context, q Query) (runs []Run, err error) {
	rows, err := s.db.QueryContext(ctx, `SELECT id, kind, outcome, started_ms, duration_ms, version, protocol_sha256, summary FROM runs
		WHERE substr(id, 1, length($1)) = $1 AND ($2 = '' OR kind = $2) ORDER BY started_ms DESC, id LIMIT $3`,
		q.IDPrefix, q.Kind, q.Limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var r Run
		var started int64
		if err := rows.Scan(&r.ID, &r.Kind, &r.Outcome, &started, &r.Milliseconds, &r.Version, &r.ProtocolSHA256, &r.Summary); err != nil {
			return nil, err
		}
		r.Started = time.UnixMilli(started).UTC()
		runs = append(runs, r)
	}
	return runs, rows.Err()
}

// Report returns the one run that an id begins, or with no id the newest that
// the query picks, with its JSON report.
func (s *Store) Report(ctx context.Context, q Query) (r Run, reportJSON []byte, err error) {
	q.Limit = 2
	runs, err := s.List(ctx, q)
	switch {
	case err != nil:
		return r, nil, err
	case len(runs) == 0:
		return r, nil, hint.With(errors.New("there is no such run"), "guardproof runs lists them")
	case len(runs) > 1 && q.IDPrefix != "":
		return r, nil, hint.With(fmt.Errorf("several runs begin with %s", q.IDPrefix), "give more of the id")
	}
	err = s.db.QueryRowContext(ctx, `SELECT report FROM runs WHERE id = $1`, runs[0].ID).Scan(&reportJSON)
	return runs[0], reportJSON, err
}

// Runs is the report of `guardproof runs`.
type Runs struct {
	result.Header
	Runs []Run `json:"runs"`
}

func (r *Runs) Document() report.Document {
	doc := report.Document{Title: "guardproof runs"}
	table := report.Table{Header: []string{"run", "started", "command", "outcome", "summary"}}
	for _, run := range r.Runs {
		table.Add(report.Code.Textf("%.8s", run.ID), report.Plain.Text(run.Started.Local().Format(time.DateTime)),
			report.Plain.Text(run.Kind), report.Outcome(run.Outcome), report.Plain.Text(run.Summary))
	}
	if doc.Add(table); len(r.Runs) == 0 {
		doc.Blocks[0] = report.Paragraph{report.Plain.Text("No runs are saved yet. Try ").Then(report.Code, "guardproof demo")}
	}
	return doc
}
