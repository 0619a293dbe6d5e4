package runs_test

import (
	"encoding/json/v2"
	"testing"
	"time"

	"guardproof/internal/runs"
	"guardproof/internal/runs/runstest"
)

func FuzzAnAcceptedUploadCanBeIndexedAndShown(f *testing.F) {
	report := runstest.LabReport()
	report.Trials, report.Cases = report.Trials[:2], report.Cases[:1]
	record, err := runs.NewRecord(report, runs.Origin{Started: time.Now()})
	body, _ := json.Marshal(record)
	if _, refused := runs.Receive(record.Run.ID, body); err != nil || refused != nil {
		f.Fatal(err, refused)
	}
	f.Add(body)
	f.Fuzz(func(t *testing.T, body []byte) {
		kept, err := runs.Receive(record.Run.ID, body)
		if err != nil {
			return
		}
		saved, err := runs.Decode(kept.Run.Kind, kept.Report)
		if _, unindexed := runs.Rows(kept); err != nil || unindexed != nil || saved.Document().Title == "" {
			t.Error(err, unindexed)
		}
	})
}
