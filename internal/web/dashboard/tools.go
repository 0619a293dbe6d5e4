package dashboard

import (
	"encoding/json/jsontext"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"guardproof/internal/report"
	"guardproof/internal/store"
)

func (d *dashboard) tools(r *http.Request) (page, error) {
	choices, err := d.store.Choices(r.Context())
	if err != nil {
		return page{}, err
	}
	f := newForm(r)
	q := store.ToolQuery{
		Text: f.add("q", "Search"), Capability: f.choose("capability", "Can", "read", "write", "delete", "send", "execute", "fetch"),
		Approval: f.choose("approval", "Approval", "pending", "approved", "revoked"), ServerID: f.add("server", ""), Paging: f.paging(store.DefaultLimit),
	}
	q.Project, q.Machine = f.place(choices)
	found, err := d.store.Tools(r.Context(), q)
	if err != nil {
		return page{}, err
	}
	p := list("Tool Inventory", "Each tool as its server last advertised it.", f, found, "guardproof inspect")
	if q.ServerID != "" {
		var server store.Server
		server, err = d.store.Server(r.Context(), q.ServerID)
		p.add(serverEntry(server))
	} else if found.Total > 0 {
		p.add(report.Paragraph{report.Plain.Text("List the servers instead").To("/ui/tools/servers")})
	}
	table := report.Table{Header: []string{"tool", "server", "machine", "can", "approval", "description"}}
	for _, t := range found.Items {
		table.Add(report.Code.Text(short(t.Name, 40)).To("/ui/tools/"+url.PathEscape(t.ID)), serverLink(t.ServerName, t.ServerID),
			report.Dim.Text(short(t.Machine, 24)), capabilities(t.Capabilities), status(t.Approval), report.Plain.Text(short(t.Description, 140)))
	}
	p.addTable(table)
	return p, err
}

func serverEntry(s store.Server) report.Entry {
	e := report.Entry{Title: status(s.Trust).Then(report.Plain, " ").Then(report.Strong, s.Name).Then(report.Dim, " "+s.Version)}
	e.Add("launch", report.Code.Text(strings.Join(s.Launch, " ")))
	e.Add("config", report.Plain.Text(s.File))
	e.Add("clients", report.Plain.Text(strings.Join(s.Clients, ", ")))
	e.Add("error", report.Warn.Text(s.Error))
	e.Add("see", slices.Concat(report.Plain.Text("Findings").To(address("/ui/findings", "server", s.ID)), report.Dim.Text(" · "),
		report.Plain.Text("Drift").To(address("/ui/drift", "server", s.ID))))
	return e
}

func (d *dashboard) servers(r *http.Request) (page, error) {
	choices, err := d.store.Choices(r.Context())
	if err != nil {
		return page{}, err
	}
	f := newForm(r)
	q := store.ServerQuery{Trust: f.choose("trust", "Trust", "untrusted", "trusted", "pending_review", "quarantined", "revoked"), Paging: f.paging(store.DefaultLimit)}
	q.Project, q.Machine = f.place(choices)
	found, err := d.store.Servers(r.Context(), q)
	p := list("Servers", "Each server on each machine, as it was last inspected.", f, found, "guardproof inspect")
	table := report.Table{Header: []string{"server", "machine", "inspection", "trust", "guard", "tools", "findings", "can"}}
	for _, s := range found.Items {
		guard := status("none")
		if s.Guarded {
			guard = status("guarded")
		}
		table.Add(serverLink(s.Name, s.ID), report.Dim.Text(short(s.Machine, 24)), status(s.Status), status(s.Trust), guard, report.Plain.Textf("%d", s.ToolCount),
			report.Plain.Textf("%d", s.FindingCount).To(address("/ui/findings", "server", s.ID)), capabilities(s.Capabilities))
	}
	p.addTable(table)
	return p, err
}

func (d *dashboard) tool(r *http.Request) (page, error) {
	t, err := d.store.Tool(r.Context(), r.PathValue("id"))
	e := report.Entry{Title: status(t.Approval)}
	e.Add("server", serverLink(t.ServerName, t.ServerID).Then(report.Dim, " on "+t.Machine))
	e.Add("description", report.Plain.Text(t.Description))
	e.Add("can", capabilities(t.Capabilities))
	e.Add("decided by", report.Plain.Text(t.DecidedBy))
	e.Add("fingerprint", report.Code.Text(t.Fingerprint))
	p := page{Title: short(t.Name, 80)}
	p.add(e, report.Heading("Definition"), report.Diff(indented(t.Definition)))
	return p, err
}

// indented lays a definition out on many lines. What is not JSON stays as it is.
func indented(definition jsontext.Value) string {
	definition = definition.Clone()
	_ = definition.Indent(jsontext.WithIndent("  "))
	return string(definition)
}
