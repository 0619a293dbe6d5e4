package store

import (
	"context"
	"encoding/json/jsontext"
	"fmt"
	"time"

	"guardproof/internal/hint"
	"guardproof/internal/result"
)

// RunStatus says how far a run has got. Only a completed run has an outcome and a report.
type RunStatus string

const (
	Pending   RunStatus = "pending"
	Running   RunStatus = "running"
	Completed RunStatus = "completed"
	Failed    RunStatus = "failed" // it could not be carried out; its summary says why
	Cancelled RunStatus = "cancelled"
)

// Run is one invocation of a command, or one that the API queued.
type Run struct {
	ID             string         `json:"id"`
	Kind           string         `json:"kind"`
	Project        string         `json:"project_id"`
	Machine        string         `json:"machine"`
	Status         RunStatus      `json:"status"`
	Outcome        result.Outcome `json:"outcome,omitempty"`
	Started        time.Time      `json:"started_at"`
	Milliseconds   int64          `json:"duration_ms"`
	Version        string         `json:"guardproof_version"`
	ProtocolSHA256 string         `json:"protocol_sha256,omitempty"`
	Summary        string         `json:"summary"`
	Request        *LabRequest    `json:"request,omitempty"`
}

var runTable = table[Run]{
	"run", "runs", "id, kind, project, machine, status, outcome, started_ms, duration_ms, version, protocol_sha256, summary, request",
	func(r *Run) []any {
		return []any{
			&r.ID, &r.Kind, &r.Project, &r.Machine, &r.Status, &r.Outcome, millis{&r.Started}, &r.Milliseconds,
			&r.Version, &r.ProtocolSHA256, &r.Summary, asJSON{&r.Request},
		}
	},
}

// Record is all that is kept of a completed run, and what an upload carries.
type Record struct {
	Run    Run            `json:"run"`
	Report jsontext.Value `json:"report"`
	// Definitions are what an inspection's servers advertised.
	Definitions jsontext.Value `json:"definitions,omitzero"`
}

var reportTable = table[Record]{"report", "reports", "run_id, report, definitions", func(r *Record) []any {
	return []any{&r.Run.ID, asText{&r.Report}, asText{&r.Definitions}}
}}

// Save keeps a run, and reports whether it is new. One that is already here is left as it is.
func (s *Store) Save(ctx context.Context, r Record) (isNew bool, err error) {
	err = s.write(ctx, func(c conn) error {
		known, err := c.count("runs WHERE id = ?", r.Run.ID)
		if isNew = known == 0; err != nil || !isNew {
			return err
		}
		if err := c.ensureProject(r.Run.Project); err != nil {
			return err
		}
		return c.save(r)
	})
	return isNew, err
}

func (c conn) save(r Record) error {
	if err := runTable.put(c, r.Run); err != nil {
		return err
	}
	if err := reportTable.insert(c, "", r); err != nil {
		return err
	}
	return c.exec("INSERT INTO unindexed VALUES (?)", r.Run.ID)
}

// RunQuery picks runs. In every query, an empty field picks any.
type RunQuery struct {
	Kind    string `query:"kind"`
	Outcome string `query:"outcome" enum:"ok,failed,incomplete"`
	Status  string `query:"status" enum:"pending,running,completed,failed,cancelled"`
	Project string `query:"project_id"`
	Machine string `query:"machine"`
	Paging
}

const newestFirst = "started_ms DESC, id DESC"

// Runs lists runs, newest first.
func (s *Store) Runs(ctx context.Context, q RunQuery) (Page[Run], error) {
	f := filter{}.given("kind = ?", q.Kind).given("outcome = ?", q.Outcome).given("status = ?", q.Status).
		given("project = ?", q.Project).given("machine = ?", q.Machine)
	return runTable.page(s.read(ctx), f, newestFirst, q.Paging)
}

// Run returns the run with exactly this id.
func (s *Store) Run(ctx context.Context, id string) (Run, error) {
	return runTable.one(s.read(ctx), where("id = ?", id))
}

// FindRun returns the one completed run whose id begins so or, with no
// beginning, the newest. A kind, if given, narrows either.
func (s *Store) FindRun(ctx context.Context, idPrefix, kind string) (Run, error) {
	f := where("status = ?", Completed).given("kind = ?", kind).given(fmt.Sprintf("substr(id, 1, %d) = ?", len(idPrefix)), idPrefix)
	runs, err := runTable.all(s.read(ctx), f, "ORDER BY "+newestFirst+" LIMIT 2")
	switch {
	case err != nil:
		return Run{}, err
	case len(runs) == 0:
		return Run{}, hint.With(fmt.Errorf("%w run", ErrNotFound), "guardproof runs lists them")
	case len(runs) > 1 && idPrefix != "":
		return Run{}, hint.With(fmt.Errorf("several runs begin with %s", idPrefix), "give more of the id")
	}
	return runs[0], nil
}

// Record returns a completed run with its report, which runs.Decode reads.
func (s *Store) Record(ctx context.Context, id string) (Record, error) {
	run, err := s.Run(ctx, id)
	if err != nil {
		return Record{}, err
	}
	if run.Status != Completed {
		return Record{Run: run}, fmt.Errorf("%w: the run is %s, so it has no report", ErrConflict, run.Status)
	}
	r, err := reportTable.one(s.read(ctx), where("run_id = ?", id))
	r.Run = run
	return r, err
}
