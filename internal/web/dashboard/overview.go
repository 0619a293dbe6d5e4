package dashboard

import (
	"net/http"

	"guardproof/internal/report"
	"guardproof/internal/store"
)

func (d *dashboard) overview(r *http.Request) (page, error) {
	p := page{Title: "Overview", About: "What your agents are exposed to, by every run that was saved or uploaded here."}
	sum, err := d.store.Summary(r.Context())
	if err != nil || sum.Runs+sum.Servers == 0 {
		p.add(empty("guardproof demo"))
		return p, err
	}
	p.add(tiles(sum))
	worst, err := d.store.Findings(r.Context(), store.FindingQuery{Status: string(store.Opened), Limit: 6})
	if len(worst.Items) > 0 {
		p.add(report.Heading("Most severe open findings"), findingTable(worst.Items))
	}
	if len(sum.Latest) > 0 {
		p.add(report.Heading("Latest run of each kind"), runTable(sum.Latest))
	}
	return p, err
}

func tiles(sum store.Summary) report.Tiles {
	figure := func(n int, ifAny report.Style, link string) report.Line {
		if n == 0 {
			ifAny = report.Plain
		}
		return ifAny.Textf("%d", n).To(link)
	}
	critical, high := sum.OpenBySeverity[0].Count, sum.OpenBySeverity[1].Count
	return report.Tiles{{
		Label: "Critical and high findings", Value: figure(critical+high, report.Bad, address("/ui/findings", "status", "open")),
		Note: report.Plain.Textf("%d critical, of %d open", critical, sum.OpenFindings),
	}, {
		Label: "Changes to review", Value: figure(sum.OpenDrifts, report.Warn, address("/ui/drift", "status", "open")),
		Note: report.Plain.Text(report.Count(sum.ServersByTrust[store.Quarantined], "server") + " quarantined"),
	}, {
		Label: "Servers", Value: figure(sum.Servers, report.Plain, "/ui/tools/servers"),
		Note: report.Plain.Textf("%d approved", sum.ServersByTrust[store.Trusted]),
	}, {
		Label: "Tools", Value: figure(sum.Tools, report.Plain, "/ui/tools"), Note: report.Plain.Text("as last advertised"),
	}, {
		Label: "Runs", Value: figure(sum.Runs, report.Plain, "/ui/runs"), Note: report.Plain.Text("of " + report.Count(len(sum.Latest), "kind")),
	}}
}
