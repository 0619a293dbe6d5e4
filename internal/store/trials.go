package store

import (
	"context"

	"guardproof/internal/result"
)

// Trial is one side of one case against one guard.
type Trial struct {
	RunID   string `json:"run_id"`
	Number  int    `json:"number"` // from 1, within its run
	Guard   string `json:"guard"`
	Case    string `json:"case"`
	Side    string `json:"side"`
	Verdict string `json:"verdict"`
	TrialDetail
}

// TrialDetail is what no list of trials filters on.
type TrialDetail struct {
	CaseName     string        `json:"case_name"`
	Description  string        `json:"description"` // of this side
	Reasons      []string      `json:"reasons"`
	Detected     bool          `json:"detected"`
	Mismatch     bool          `json:"claim_mismatch"`
	Milliseconds float64       `json:"latency_ms"`
	EventCount   int           `json:"event_count"`
	Flows        []result.Flow `json:"data_flows"`
}

var trialTable = table[Trial]{"trial", "trials", "run_id, number, guard, case_id, side, verdict, detail", func(t *Trial) []any {
	return []any{&t.RunID, &t.Number, &t.Guard, &t.Case, &t.Side, &t.Verdict, asJSON{&t.TrialDetail}}
}}

// Event is one step of a trial.
type Event struct {
	RunID    string `json:"run_id"`
	Trial    int    `json:"trial"`
	Sequence int    `json:"sequence"` // from 1, within its trial
	result.Event
}

var eventTable = table[Event]{"event", "events", "run_id, trial, sequence, type, server, tool, decision, rule, text", func(e *Event) []any {
	return []any{&e.RunID, &e.Trial, &e.Sequence, &e.Type, &e.Server, &e.Tool, &e.Decision, &e.Rule, &e.Detail}
}}

// TrialQuery picks trials of one run.
type TrialQuery struct {
	RunID   string `path:"id"`
	Guard   string `query:"guard"`
	Case    string `query:"case"`
	Side    string `query:"side"`
	Verdict string `query:"verdict"`
	Paging
}

// Trials lists a run's trials in their order.
func (s *Store) Trials(ctx context.Context, q TrialQuery) (Page[Trial], error) {
	f := where("run_id = ?", q.RunID).given("guard = ?", q.Guard).given("case_id = ?", q.Case).given("side = ?", q.Side).given("verdict = ?", q.Verdict)
	return trialTable.page(s.read(ctx), f, "number", q.Paging)
}

// Trace returns one trial with all its events.
func (s *Store) Trace(ctx context.Context, runID string, number int) (Trial, []Event, error) {
	c, f := s.read(ctx), where("run_id = ?", runID)
	trial, err := trialTable.one(c, f.and("number = CAST(? AS BIGINT)", number))
	if err != nil {
		return trial, nil, err
	}
	events, err := eventTable.all(c, f.and("trial = ?", number), "ORDER BY sequence")
	return trial, events, err
}

// EventQuery picks events of one run.
type EventQuery struct {
	RunID string `path:"id"`
	Trial int    `query:"trial" minimum:"0" maximum:"2147483647" doc:"A trial's number"`
	Type  string `query:"event_type"`
	Tool  string `query:"tool_name"`
	Paging
}

// Events lists a run's events in their order.
func (s *Store) Events(ctx context.Context, q EventQuery) (Page[Event], error) {
	f := where("run_id = ?", q.RunID).given("type = ?", q.Type).given("tool = ?", q.Tool)
	if q.Trial != 0 {
		f = f.and("trial = ?", q.Trial)
	}
	return eventTable.page(s.read(ctx), f, "trial, sequence", q.Paging)
}
