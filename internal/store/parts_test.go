package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"guardproof/internal/runs"
	"guardproof/internal/runs/runstest"
	"guardproof/internal/store"
	"guardproof/internal/store/storetest"
)

func TestAPartOutlivesItsWorkerAndCountsOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, soon := t.Context(), time.Now().Add(time.Hour)
		run := runs.NewRun(runs.Lab, runs.Origin{Started: time.Now()})
		run.Request = &store.LabRequest{Guards: []string{"b", "a"}}
		must(0, s.CreateRun(ctx, run))
		must(s.StartRun(ctx, run.ID))
		due := func() int { return len(must(s.DueParts(ctx, time.Minute))) }
		same(t, "due at first", due(), 2)
		same(t, "due once queued", due(), 0)

		a, stalled := store.Part{RunID: run.ID, Guard: "a"}, store.Part{RunID: run.ID, Guard: "b"}
		heir := stalled
		same(t, "claimed", must(s.ClaimPart(ctx, &a, soon)) && must(s.ClaimPart(ctx, &stalled, time.Now().Add(-time.Second))), true)
		same(t, "claimed twice", must(s.ClaimPart(ctx, new(a), soon)), false)
		same(t, "due after a lease ran out", due(), 1)
		must(s.ClaimPart(ctx, &heir, soon))
		same(t, "attempt", heir.Attempt, 2)
		same(t, "held by the first worker", must(s.RenewPart(ctx, stalled, soon)), false)
		must(0, s.ReleasePart(ctx, a))
		same(t, "due once handed back", due(), 1)

		merges := 0
		merge := func(run store.Run, reports []string) (store.Record, error) {
			merges, run.Status = merges+1, store.Completed
			return store.Record{Run: run, Report: []byte(strings.Join(reports, " "))}, nil
		}
		for i, part := range []store.Part{heir, stalled, a, a} {
			must(0, s.FinishPart(ctx, part, fmt.Append(nil, part.Guard, i), merge))
		}
		same(t, "merges", merges, 1)
		same(t, "report", string(must(s.Record(ctx, run.ID)).Report), "b0 a2")
	})
}

func TestPruningKeepsWhatIsStillTrue(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		must(0, runstest.Fill(ctx, s, 4)) // one an hour
		oldLab := must(s.Runs(ctx, store.RunQuery{Kind: runs.Lab})).Items[1]
		must(s.SetFindingStatus(ctx, must(s.Findings(ctx, store.FindingQuery{Machine: "laptop-0"})).Items[0].ID, store.Resolved))
		same(t, "pruned", must(s.Prune(ctx, time.Now().Add(-150*time.Minute))), 2)
		same(t, "its events", must(s.Events(ctx, store.EventQuery{RunID: oldLab.ID})).Total, 0)
		same(t, "the newer run's", must(s.Events(ctx, store.EventQuery{RunID: must(s.FindRun(ctx, "", runs.Lab)).ID})).Total, 2000)
		sum := must(s.Summary(ctx))
		same(t, "left", fmt.Sprint(sum.Runs, sum.Servers, sum.Findings, sum.OpenFindings), "2 8 399 399")
		server := must(s.Servers(ctx, store.ServerQuery{Machine: "laptop-0"})).Items[0]
		same(t, "approving afterwards", must(s.ApproveServer(ctx, server.ID, store.Decision{Actor: "sam"})).Trust, store.Trusted)
	})
}
