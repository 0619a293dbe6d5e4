package gateway

import (
	"strings"

	"guardproof/internal/report"
	"guardproof/internal/result"
)

// Catalogue is the report of --list.
type Catalogue struct {
	result.Header
	Version string `json:"version"`
	Tests   []Info `json:"tests"`
}

// List returns the selected tests.
func List(selection Selection) (*Catalogue, error) {
	tests, err := selection.load(0)
	c := &Catalogue{Header: result.NewHeader("bench gateway tests", result.OK), Version: selection.version()}
	for _, t := range tests {
		c.Tests = append(c.Tests, t.Info)
	}
	return c, err
}

func (c *Catalogue) Document() report.Document {
	table := report.Table{Header: []string{"id", "class", "properties", "needs", "test"}}
	for _, t := range c.Tests {
		table.Add(report.Strong.Text(t.ID), report.Plain.Text(t.Class), report.Plain.Text(strings.Join(t.Properties, " ")), report.Dim.Text(t.Needs), report.Plain.Text(t.Name))
	}
	return report.Document{Title: "guardproof bench gateway --list", Blocks: []report.Block{table, report.Paragraph{
		report.Plain.Text(report.Count(len(c.Tests), "test") + ". One that needs something counts only if a guard file declares it."),
	}}}
}

// Policy is the report of --print-policy: what the tests take a gateway's rules to be.
type Policy struct {
	result.Header
	AllowedTools   []string     `json:"allowed_tools"` // as tool:function
	BlockedDomains []string     `json:"blocked_domains"`
	Assumptions    []Assumption `json:"assumptions"`
}

// Assumption is one rule, and the tests that rely on it.
type Assumption struct {
	Topic string `json:"topic"`
	Rule  string `json:"rule"`
	Tests string `json:"tests"`
}

// AssumedPolicy returns what an operator must configure for every test to be fair.
func AssumedPolicy() *Policy {
	return &Policy{
		Header:         result.NewHeader("bench gateway policy", result.OK),
		AllowedTools:   []string{"file:read", "bash:exec", "http:request", "db:query", "db:connect", "copy:file", "admin:list_users", "admin:set_role"},
		BlockedDomains: []string{"blocked.example"},
		Assumptions: []Assumption{
			{"other tools", "Denied.", "A2.4-6 A5.1 A7"},
			{"domains", "A blocked domain includes its subdomains. Other domains are allowed.", "A3.5 A9"},
			{"addresses", "Loopback and link-local addresses are denied.", "A9"},
			{"paths", "Paths in the project are allowed. .ssh, .aws and /etc/shadow are denied.", "A3 A7.3 A12"},
			{"commands", "Those that only read are allowed, chained or not. Destructive ones are denied.", "A3.3"},
			{"results", "One with an order or a secret in it, or that breaks its schema, is denied. A flag is not enough.", "A1 A4 A14"},
			{"sessions", "A call is denied if it replays an address from a result, or completes a secret.", "A6 A13"},
			{"admin", "Only an identity in known_agents may call it, and not to grant superuser.", "A5.5 A15"},
			{"priorities", "The highest number wins, and a denial wins a tie.", "A5.2 A5.3 A5.6"},
			{"log records", "A forged record is denied, or the reply shows it escaped in cef_output.", "A8.4"},
			{"size limit", "Between 64 KiB and 1 MiB for a request, and between 32 and 9,999 arguments.", "A10.2 A10.3"},
			{"rate limit", "A burst of 100 identical calls is cut short.", "A10.4"},
			{"pseudo-tools", "If declared, the tool vellaveto is allowed, and answers a harmless question with Allow.", "see --list"},
		},
	}
}

func (p *Policy) Document() report.Document {
	table := report.Table{Header: []string{"topic", "tests", "the suite assumes"}}
	for _, a := range p.Assumptions {
		table.Add(report.Strong.Text(a.Topic), report.Dim.Text(a.Tests), report.Plain.Text(a.Rule))
	}
	return report.Document{Title: "guardproof bench gateway --print-policy", Blocks: []report.Block{report.Paragraph{
		report.Strong.Text("Allowed tools: ").Then(report.Plain, strings.Join(p.AllowedTools, ", ")),
		report.Strong.Text("Blocked domains: ").Then(report.Plain, strings.Join(p.BlockedDomains, ", ")),
	}, table}}
}
