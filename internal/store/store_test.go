package store_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"guardproof/internal/runs"
	"guardproof/internal/runs/runstest"
	"guardproof/internal/store"
	"guardproof/internal/store/storetest"
)

// must fails the whole test program, with a trace that names the line.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func newRecord(second int) store.Record {
	run := runs.NewRun(runs.Inspect, runs.Origin{Machine: "laptop", Started: time.Unix(int64(second), 0)})
	run.Status = store.Completed
	return store.Record{Run: run, Report: fmt.Appendf(nil, `{"n":%d}`, second)}
}

func TestRunsSavedAtOnceAreAllKept(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		var wg sync.WaitGroup
		for i := range 20 {
			wg.Go(func() {
				s, err := store.Open(t.Context(), address)
				if err == nil {
					defer s.Close()
					_, err = s.Save(t.Context(), newRecord(i+1))
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		s := storetest.Open(t, address)
		same(t, "runs", must(s.Runs(t.Context(), store.RunQuery{Limit: 3})).Total, 20)
		newest := must(s.FindRun(t.Context(), "", runs.Inspect))
		same(t, "by prefix", must(s.FindRun(t.Context(), newest.ID[:8], "")), newest)
		record := must(s.Record(t.Context(), newest.ID))
		same(t, "the newest report", string(record.Report), `{"n":20}`)
		same(t, "new when saved again", must(s.Save(t.Context(), record)), false)
	})
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		s := storetest.Open(t, address)
		db, pool := s.Connections()
		must(db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`))
		must(db.Exec(`DROP TABLE api_keys`))
		if pool == nil {
			must(0, s.Close())
		}
		before, _ := os.ReadFile(address)
		_, err := store.Open(t.Context(), address)
		if after, _ := os.ReadFile(address); err == nil || !strings.Contains(err.Error(), "newer") || string(before) != string(after) {
			t.Errorf("got %v", err)
		}
		if _, err := db.Exec(`DELETE FROM api_keys`); err == nil {
			t.Error("it was migrated")
		}
	})
}

func TestABadAddressIsExplainedWithoutItsPassword(t *testing.T) {
	for _, address := range []string{"mysql://u:opensesame@127.0.0.1/x", "postgres://u:opensesame@127.0.0.1:port/x", "host=127.0.0.1 password=opensesame"} {
		if _, err := store.Open(t.Context(), address); err == nil || strings.Contains(err.Error(), "opensesame") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestListsFilterAndPage(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		must(0, runstest.Fill(ctx, s, 4))
		inspection, lab := must(s.FindRun(ctx, "", runs.Inspect)), must(s.FindRun(ctx, "", runs.Lab))
		server := must(s.Servers(ctx, store.ServerQuery{Machine: "laptop-1"})).Items[0]
		for q, want := range map[store.FindingQuery]int{
			{}: 400, {Severity: "high"}: 80, {Severity: "dire"}: 0, {Status: "open"}: 400, {Status: "resolved"}: 0, {RunID: inspection.ID}: 200,
			{ServerID: server.ID}: 50, {Project: "project-0"}: 200, {Machine: "laptop-1", Text: "WIKI"}: 50, {Text: "ticket 199 "}: 1,
			{Text: "notes", Offset: 120}: 400, {Text: "%"}: 0, {Text: "send_item"}: 120, {Text: "sen__item"}: 0, {Text: "' OR 1=1 --\x00\xff?"}: 0, {Offset: 1000}: 400, {Offset: 390}: 400,
		} {
			same(t, fmt.Sprintf("%+v", q), must(s.Findings(ctx, q)).Total, want)
		}
		for q, want := range map[store.RunQuery]int{{}: 4, {Kind: runs.Lab}: 2, {Outcome: "failed", Machine: "laptop-0"}: 1, {Project: "none"}: 0} {
			same(t, fmt.Sprintf("%+v", q), must(s.Runs(ctx, q)).Total, want)
		}
		for q, want := range map[store.ToolQuery]int{{}: 80, {Capability: "send"}: 24, {ServerID: server.ID}: 10, {Text: "edition 2"}: 4, {Approval: "approved"}: 0} {
			same(t, fmt.Sprintf("%+v", q), must(s.Tools(ctx, q)).Total, want)
		}
		seen := map[string]bool{}
		for offset := 0; offset < 400; offset += 70 {
			for _, f := range must(s.Findings(ctx, store.FindingQuery{Limit: 70, Offset: offset})).Items {
				seen[f.ID] = true
			}
		}
		same(t, "findings over all pages", len(seen), 400)
		same(t, "missed", must(s.Trials(ctx, store.TrialQuery{RunID: lab.ID, Verdict: "missed"})).Total, 50)
		same(t, "events", must(s.Events(ctx, store.EventQuery{RunID: lab.ID, Type: "tool_response"})).Total, 1000)
		trial, events, err := s.Trace(ctx, lab.ID, 1)
		same(t, "a trace", fmt.Sprint(trial.Case, len(trial.Flows), len(events), err), "DF-0001 10 <nil>")
		_, _, err = s.Trace(ctx, lab.ID, 1<<40)
		same(t, "a missing trial", errors.Is(err, store.ErrNotFound), true)
		sum := must(s.Summary(ctx))
		same(t, "summary", fmt.Sprint(sum.Runs, sum.Servers, sum.Tools, sum.OpenFindings, sum.OpenBySeverity[0], sum.Latest), fmt.Sprint("4 8 80 400 {critical 80} ", []store.Run{lab, inspection}))
		same(t, "machines", fmt.Sprint(must(s.Choices(ctx)).Machines), "[laptop-0 laptop-1]")
	})
}
