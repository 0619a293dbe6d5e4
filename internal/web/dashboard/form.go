package dashboard

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"guardproof/internal/report"
	"guardproof/internal/store"
)

// form reads a page's filters from its address, and offers them back.
type form struct {
	Path, Submit string
	Fields       []field
	Filtered     bool
	query        url.Values
}

// field is a menu if it has options, and otherwise a text box. One without a label is hidden.
type field struct {
	Name, Label, Value string
	Options            []option
}

type option struct{ Value, Label string }

func newForm(r *http.Request) *form {
	return &form{Path: r.URL.Path, Submit: "Filter", query: r.URL.Query()}
}

// add offers a field and returns its value.
func (f *form) add(name, label string, options ...option) string {
	value := f.query.Get(name)
	if options != nil && value != "" && !slices.ContainsFunc(options, func(o option) bool { return o.Value == value }) {
		options = append(options, option{value, report.Visible(value)})
	}
	f.Fields = append(f.Fields, field{name, label, value, options})
	f.Filtered = f.Filtered || value != ""
	return value
}

// choose offers a menu whose first entry picks any.
func (f *form) choose(name, label string, values ...string) string {
	options := []option{{"", "any"}}
	for _, value := range values {
		options = append(options, option{value, words(value)})
	}
	return f.add(name, label, options...)
}

// place offers the projects and machines, where there is more than one.
func (f *form) place(c store.Choices) (project, machine string) {
	among := func(name, label string, values []string) string {
		if len(values) < 2 && f.query.Get(name) == "" {
			return ""
		}
		return f.choose(name, label, values...)
	}
	return among("project", "Project", c.Projects), among("machine", "Machine", c.Machines)
}

func (f *form) paging(limit int) store.Paging {
	offset, _ := strconv.Atoi(f.query.Get("offset")) // anything else is the first page
	return store.Paging{Limit: limit, Offset: offset}
}

// pager links to the pages on either side, with the filters kept.
type pager struct{ Shown, Previous, Next string }

// list returns a page for a stretch of a list. If that is empty, the page says
// which command would fill it.
func list[T any](title, about string, f *form, found store.Page[T], command string) page {
	p := page{Title: title, About: about, Form: f}
	switch {
	case found.Total == 0 && f.Filtered:
		p.add(report.Entry{Title: report.Plain.Text("Nothing fits these filters.")})
	case found.Total == 0:
		p.add(empty(command))
	default:
		at := func(offset int) string {
			f.query.Set("offset", strconv.Itoa(offset))
			return f.Path + "?" + f.query.Encode()
		}
		end := min(found.Offset+len(found.Items), found.Total)
		p.Pager = &pager{Shown: fmt.Sprintf("%d–%d of %d", min(found.Offset+1, end), end, found.Total)}
		if found.Offset > 0 {
			p.Pager.Previous = at(max(min(found.Offset, found.Total)-found.Limit, 0))
		}
		if end < found.Total {
			p.Pager.Next = at(end)
		}
	}
	return p
}

// addTable adds a table, unless it has no rows.
func (p *page) addTable(t report.Table) {
	if t.Rows != nil {
		p.add(t)
	}
}

func empty(command string) report.Block {
	e := report.Entry{Title: report.Strong.Text("Nothing here yet")}
	e.Add("on this machine", report.Code.Text(command))
	e.Add("from another", report.Code.Text(command+" --upload URL"))
	return e
}

// address makes a link from a path and pairs of filters and values.
func address(path string, pairs ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		query.Set(pair[0], pair[1])
	}
	return path + "?" + query.Encode()
}

// words spells a status, such as false_positive, for a reader.
func words[S ~string](status S) string { return strings.ReplaceAll(string(status), "_", " ") }
