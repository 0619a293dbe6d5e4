package dashboard

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"guardproof/internal/report"
	"guardproof/internal/store"
)

// status shows any state or verdict in its colour, and always in words.
func status[S ~string](s S) report.Line {
	style := report.Dim
	switch s {
	case "ok", "passed", "trusted", "approved", "resolved", "guarded", "prevented", "untouched", "redacted":
		style = report.Good
	case "incomplete", "error", "open", "pending_review", "inconclusive", "flaky", "unknown":
		style = report.Warn
	case "failed", "quarantined", "revoked", "missed", "sent", "stored", "unrouted", "blind", "denies-all", "fails-open":
		style = report.Bad
	}
	return style.Text(words(s))
}

func runStatus(r store.Run) report.Line { return status(cmp.Or(string(r.Outcome), string(r.Status))) }

func runPath(id string) string { return "/ui/runs/" + url.PathEscape(id) }

func runLink(id string) report.Line { return report.Code.Textf("%.8s", id).To(runPath(id)) }

func serverLink(name, id string) report.Line {
	line := report.Plain.Text(short(name, 40))
	if id == "" { // a client, or a config as a whole
		return line
	}
	return line.To(address("/ui/tools", "server", id))
}

func moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") }

// short cuts text for a cell that must not crowd out the others.
func short(text string, characters int) string {
	for at := range text {
		if characters--; characters < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

func capabilities(names []string) report.Line { return report.Plain.Text(strings.Join(names, ", ")) }
