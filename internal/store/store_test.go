package store

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"guardproof/internal/detect/secrets/fake"
)

func TestRunsSavedAtOnceAreAllKeptAndRedacted(t *testing.T) {
	dir, token := filepath.Join(t.TempDir(), "a folder?#"), fake.Token(rand.New(rand.NewPCG(1, 1)), "github-token")
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			s, err := Open(t.Context(), dir)
			if err == nil {
				defer s.Close()
				_, err = s.Save(t.Context(), fmt.Appendf(nil, `{"kind":"inspect","outcome":"ok","n":%d,"note":"saw %s"}`, i, token), token, time.Unix(int64(i), 0))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	s, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	runs, _ := s.List(t.Context(), Query{Limit: 100})
	newest, report, err := s.Report(t.Context(), Query{Kind: "inspect"})
	if len(runs) != 20 || err != nil || !strings.Contains(string(report), `"n":19`) || strings.Contains(string(report)+newest.Summary, token) {
		t.Errorf("%d runs; the newest is %s: %v", len(runs), report, err)
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	s, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`); err != nil || s.Close() != nil {
		t.Fatal(err)
	}
	before, _ := os.ReadFile(filepath.Join(dir, FileName))
	_, err = Open(t.Context(), dir)
	if after, _ := os.ReadFile(filepath.Join(dir, FileName)); err == nil || !strings.Contains(err.Error(), "newer") || string(before) != string(after) {
		t.Errorf("got %v", err)
	}
}
