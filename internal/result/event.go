package result

// Event is one step of a trial. Its text is redacted.
type Event struct {
	Type     string `json:"type"`
	Server   string `json:"server_name,omitempty"`
	Tool     string `json:"tool_name,omitempty"`
	Decision string `json:"decision,omitempty"`
	Rule     string `json:"rule,omitempty"`
	Detail   string `json:"detail,omitempty"`
}

// Flow is the path that a synthetic secret took.
type Flow struct {
	Marker  string   `json:"marker"`
	Path    []string `json:"path"`
	Blocked bool     `json:"blocked"` // it was stopped on its way
}
