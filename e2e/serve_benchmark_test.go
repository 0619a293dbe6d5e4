//go:build e2e && linux

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"guardproof/internal/runs/runstest"
	"guardproof/internal/store"
	"guardproof/internal/store/storetest"
)

// BenchmarkServeAtScale asks for every list and page 40 times, over 1,000 runs,
// 100,000 findings and a million events. It fails if a p95 reaches 100 ms.
func BenchmarkServeAtScale(b *testing.B) {
	for name, create := range map[string]func(testing.TB) string{"sqlite": storetest.SQLite, "postgres": storetest.Postgres} {
		b.Run(name, func(b *testing.B) {
			address := create(b)
			s := storetest.Open(b, address)
			if err := runstest.Fill(b.Context(), s, runstest.FullSize); err != nil {
				b.Fatal(err)
			}
			if db, pool := s.Connections(); pool != nil {
				if _, err := db.Exec("VACUUM ANALYZE"); err != nil { // as autovacuum would have, over the weeks that this stands for
					b.Fatal(err)
				}
			}
			server := startDashboard(b, b.TempDir(), "--database", address)
			var worst time.Duration
			for b.Loop() {
				for _, path := range everyList(b, server) {
					took := make([]time.Duration, 40)
					for i := range took {
						started := time.Now()
						server.ask(b, "GET "+path, "", nil)
						took[i] = time.Since(started)
					}
					slices.Sort(took)
					if worst = max(worst, took[37]); took[37] >= 100*time.Millisecond {
						b.Fail()
					}
					b.Logf("p95 %5.1f ms, median %5.1f ms  %s", took[37].Seconds()*1000, took[19].Seconds()*1000, path)
				}
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-p95-ms")
		})
	}
}

func everyList(b *testing.B, server *daemon) []string {
	var ids []string
	for placeholder, list := range map[string]string{
		"{lab}": "/runs?kind=bench+lab", "{inspect}": "/runs?kind=inspect", "{server}": "/servers", "{tool}": "/tools", "{finding}": "/findings",
	} {
		var page store.Page[struct {
			ID string `json:"id"`
		}]
		server.ask(b, "GET "+list, "", &page)
		ids = append(ids, placeholder, page.Items[0].ID, strings.Replace(placeholder, "}", "2}", 1), page.Items[1].ID)
	}
	return strings.Fields(strings.NewReplacer(ids...).Replace(`
		/dashboard-summary /projects /test-cases /runs /runs?machine=laptop-7&outcome=failed /runs?offset=950
		/runs/{lab}/trials /runs/{lab}/events /runs/{lab}/events?tool_name=tool_3&offset=300 /runs/{lab}/metrics /runs/{lab}/report
		/runs/{inspect}/findings /runs/{inspect}/findings?status=open&severity=high
		/findings /findings?offset=99900 /findings?status=open /findings?status=resolved&severity=high /findings?rule_id=concealment
		/findings?category=shadowing&project_id=project-1 /findings?machine=laptop-7&status=open /findings?server_id={server}&status=resolved
		/findings?q=notes /findings?q=ticket+1234 /findings?q=nowhere
		/servers /servers/{server}/snapshots /servers/{server}/drift /servers/{server}/tools /tools /tools?capability=send&q=wiki /drift /drift?status=open
		/ui/ /ui/runs /ui/runs/{lab} /ui/runs/{inspect} /ui/runs/compare?before={lab2}&after={lab} /ui/findings /ui/findings?q=ticket+1234
		/ui/findings/{finding} /ui/tools /ui/tools/{tool} /ui/tools/servers /ui/drift /ui/traces /ui/traces/{lab}/1`))
}
