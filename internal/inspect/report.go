package inspect

import (
	"slices"
	"strings"

	"guardproof/internal/capability"
	"guardproof/internal/hint"
	"guardproof/internal/pin"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

// Status says whether a server was read.
type Status string

const (
	StatusOK      Status = "ok"
	StatusError   Status = "error"
	StatusSkipped Status = "skipped"
)

// PinStatus says how a server stands to its pin.
type PinStatus string

const (
	PinNone       PinStatus = "not_pinned"
	PinMatches    PinStatus = "matches_pin"
	PinDrifted    PinStatus = "drifted"
	PinNotChecked PinStatus = "not_checked"
)

// Report is the result of an inspection.
type Report struct {
	result.Header
	Servers     []Server         `json:"servers"`
	Findings    []result.Finding `json:"findings"`
	Hidden      int              `json:"hidden_findings"` // below the minimum severity
	Ignored     []result.Finding `json:"ignored_findings"`
	Lapsed      []pin.Ignore     `json:"lapsed_ignores"`
	Searched    []string         `json:"searched"`
	PinsWritten string           `json:"pins_written,omitempty"`
	Settings    Settings         `json:"settings"`

	targets []*target // one for each of Servers
}

// Settings are the options that shape a report.
type Settings struct {
	MinSeverity result.Severity `json:"min_severity"`
	Details     bool            `json:"details"`
	Discover    bool            `json:"discover"`
	UpdatePins  bool            `json:"update_pins"`
}

// Server is what was learnt of one server.
type Server struct {
	Name      string    `json:"name"`
	Status    Status    `json:"status"`
	Error     string    `json:"error"` // why it is not ok
	Hint      string    `json:"hint,omitempty"`
	Output    string    `json:"output,omitempty"` // the end of a failed server's stderr
	PinStatus PinStatus `json:"pin_status"`

	File      string   `json:"file,omitempty"`
	Line      int      `json:"line,omitzero"`
	Clients   []string `json:"clients"`
	Transport string   `json:"transport,omitempty"`
	Launch    []string `json:"launch,omitempty"`
	Disabled  bool     `json:"disabled,omitzero"`
	Guarded   bool     `json:"guarded"` // its entry runs it through guard proxy

	Identity        pin.Identity    `json:"identity,omitzero"`
	ProtocolVersion string          `json:"protocol_version,omitempty"`
	ToolCount       int             `json:"tool_count"`
	PromptCount     int             `json:"prompt_count"`
	ResourceCount   int             `json:"resource_count"`
	TemplateCount   int             `json:"template_count"`
	FindingCount    int             `json:"finding_count"`
	Capabilities    []string        `json:"capabilities"`
	Tools           []Tool          `json:"tools"`
	Worst           result.Severity `json:"highest_severity"`  // of those findings
	Approved        bool            `json:"approved,omitzero"` // pinned by this run
}

// Tool is one line of a server's inventory.
type Tool struct {
	Name         string   `json:"name"`
	Capabilities []string `json:"capabilities"`
}

func (t *target) summary() Server {
	l, clean := t.listing, func(text string) string { return clip(t.redactor.Text(text)) }
	s := Server{
		Name: t.Name, Status: StatusOK, PinStatus: t.pinStatus, Approved: t.approved,
		File: t.file, Line: t.Line, Clients: t.Clients, Transport: string(t.Declared.Transport), Disabled: t.Off != "", Guarded: t.guarded,
		Identity:        pin.Identity{Name: clean(l.Info.Get("name").Text()), Version: clean(l.Info.Get("version").Text())},
		ProtocolVersion: clean(l.Revision),
		ToolCount:       len(l.Tools), PromptCount: len(l.Prompts), ResourceCount: len(l.Resources), TemplateCount: len(l.Templates),
	}
	if t.launch != (pin.Launch{}) {
		s.Launch = t.describeLaunch()
	}
	var all capability.Set
	for i, can := range t.can {
		all |= can
		s.Tools = append(s.Tools, Tool{clean(l.Tools[i].Get("name").Text()), can.Names()})
	}
	s.Capabilities = all.Names()
	switch {
	case t.Off != "":
		s.Status, s.Error = StatusSkipped, "switched off: "+t.Off
	case t.refused != nil:
		s.Status, s.Error, s.Hint = StatusSkipped, "not started: "+t.refused.Why, "if you trust what would run, add --yes"
	case t.Err != nil:
		s.Status, s.Error, s.Hint, s.Output = StatusError, clean(t.Err.Error()), clean(hint.Of(t.Err)), t.output.last(t.redactor)
	}
	return s
}

// Analysis gives the report's SARIF form.
func (r *Report) Analysis() report.Findings {
	run := report.Findings{Rules: Rules(), Findings: slices.Concat(r.Findings, r.Ignored)}
	for _, s := range r.Servers {
		if s.Status != StatusOK && !s.Disabled {
			run.Gaps = append(run.Gaps, s.Name+": "+s.Error)
		}
	}
	if len(r.Servers) == 0 {
		run.Gaps = []string{"no MCP servers were found in: " + strings.Join(r.Searched, ", ")}
	}
	return run
}

// Headline counts the findings and servers.
func (r *Report) Headline() string {
	return report.Count(len(r.Findings), "finding") + " in " + report.Count(len(r.Servers), "server")
}
