package result

// Finding is one thing wrong. Its text has had secrets removed, but is
// otherwise as a server wrote it: escape it for wherever it is shown.
type Finding struct {
	// ID names this finding on this exact definition, so it changes with it.
	ID       string   `json:"id"`
	RuleID   string   `json:"rule_id"`
	Severity Severity `json:"severity"`
	Category Category `json:"category"`
	Summary  string   `json:"summary"`

	ServerName string `json:"server_name"`
	Subject    string `json:"subject"`   // tool, prompt, resource, template, instructions, server or config
	ToolName   string `json:"tool_name"` // the name of the tool, prompt, resource or template
	Location   string `json:"location"`  // a JSON Pointer into the definition or config entry
	File       string `json:"file,omitempty"`
	Line       int    `json:"line,omitzero"`

	Evidence string      `json:"matched_evidence"`
	Span     [2]int      `json:"span,omitzero"` // the offending bytes of Evidence
	Unmasked string      `json:"unmasked,omitempty"`
	Note     string      `json:"note,omitempty"`
	Diff     []FieldDiff `json:"diff,omitempty"`

	Remediation  string   `json:"remediation"`
	OWASP        []string `json:"owasp"`
	IgnoreReason string   `json:"ignore_reason,omitempty"`
}

// FieldDiff is one value of a definition before and after a change. An absent
// value is "", a string is its text and anything else is JSON.
type FieldDiff struct {
	Location string `json:"location"`
	Before   string `json:"before"`
	After    string `json:"after"`
}

// Finding starts a finding of this rule.
func (r *Rule) Finding() Finding {
	return Finding{RuleID: r.ID, Severity: r.Severity, Category: r.Category, Summary: r.Summary, Remediation: r.Remedy, OWASP: r.OWASP}
}
