// Package dashboard shows a store as read-only pages under /ui/. A page is a
// list of report blocks, which escape their own text, inside one layout. No
// page has a script.
package dashboard

import (
	"bytes"
	_ "embed"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"strings"

	"guardproof/internal/report"
	"guardproof/internal/store"
)

var (
	//go:embed layout.html
	layoutSource string
	//go:embed layout.css
	layoutStyle string
	//go:embed icon.svg
	icon string
)

const contentPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// page is what a handler gives the layout.
type page struct {
	Title, About string
	Form         *form
	Pager        *pager
	blocks       []report.Block
}

func (p *page) add(blocks ...report.Block) { p.blocks = append(p.blocks, blocks...) }

// section is an entry of the menu. Its pages' paths begin with its own.
type section struct {
	Name, Path string
	Current    bool
}

type dashboard struct {
	store  *store.Store
	layout *template.Template
}

// New returns the pages. The caller decides who may read them.
func New(s *store.Store) http.Handler {
	d := &dashboard{s, template.Must(template.New("").Parse(layoutSource))}
	mux := http.NewServeMux()
	for path, build := range map[string]func(*http.Request) (page, error){
		"/ui/{$}":                   d.overview,
		"/ui/runs":                  d.runs,
		"/ui/runs/{id}":             d.run,
		"/ui/runs/compare":          d.compare,
		"/ui/findings":              d.findings,
		"/ui/findings/{id}":         d.finding,
		"/ui/tools":                 d.tools,
		"/ui/tools/{id}":            d.tool,
		"/ui/tools/servers":         d.servers,
		"/ui/drift":                 d.drift,
		"/ui/traces":                d.trials,
		"/ui/traces/{run}/{number}": d.trace,
		"/ui/":                      func(*http.Request) (page, error) { return page{}, store.ErrNotFound },
	} {
		mux.Handle("GET "+path, d.serve(build))
	}
	mux.Handle("GET /ui/style.css", asset("text/css; charset=utf-8", report.StyleSheet+layoutStyle))
	mux.Handle("GET /ui/icon.svg", asset("image/svg+xml", icon))
	return mux
}

func asset(contentType, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = w.Write([]byte(content))
	}
}

func (d *dashboard) serve(build func(*http.Request) (page, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusOK
		p, err := build(r)
		if errors.Is(err, store.ErrNotFound) {
			status, p = http.StatusNotFound, page{Title: "Not found", About: "There is nothing at this address. An old run may have been pruned."}
		} else if err != nil {
			slog.ErrorContext(r.Context(), "a page failed", "route", r.Pattern, "error", err)
			status, p = http.StatusInternalServerError, page{Title: "This page failed", About: "The server's log has the cause."}
		}
		p.Title, p.About = report.Visible(p.Title), report.Visible(p.About)
		var out bytes.Buffer
		err = d.layout.Execute(&out, struct {
			page
			Menu []section
			Body template.HTML
		}{p, menu(r.URL.Path), template.HTML(report.Fragment(p.blocks))})
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.WriteHeader(status)
		_, _ = out.WriteTo(w)
	}
}

func menu(path string) []section {
	sections := []section{
		{Name: "Overview", Path: "/ui/"}, {Name: "Runs", Path: "/ui/runs"}, {Name: "Findings", Path: "/ui/findings"},
		{Name: "Tool Inventory", Path: "/ui/tools"}, {Name: "Drift", Path: "/ui/drift"}, {Name: "Trace Explorer", Path: "/ui/traces"},
	}
	for i, s := range sections {
		sections[i].Current = path == s.Path || i > 0 && strings.HasPrefix(path, s.Path)
	}
	return sections
}
