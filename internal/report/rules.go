package report

import (
	"strings"

	"guardproof/internal/result"
)

// RuleList is the report of `guardproof rules`.
type RuleList struct {
	result.Header
	Rules []result.Rule `json:"rules"`
	// Explain gives each rule in full rather than as a row.
	Explain bool `json:"-"`
}

func (l *RuleList) Document() Document {
	doc := Document{Title: "Rules"}
	if len(l.Rules) > 1 {
		table := Table{Header: []string{"rule", "severity", "summary"}}
		for _, rule := range l.Rules {
			table.Add(Code.Text(rule.ID), Severity(rule.Severity), Plain.Text(rule.Summary))
		}
		doc.Add(table)
	}
	for _, rule := range l.Rules {
		if l.Explain {
			doc.Add(ruleEntry(rule))
		}
	}
	return doc
}

func ruleEntry(rule result.Rule) Entry {
	e := Entry{Title: Code.Text(rule.ID)}
	e.Add("summary", Plain.Text(rule.Summary))
	e.Add("severity", Severity(rule.Severity).Then(Plain, ", in "+string(rule.Category)))
	e.Add("why", Plain.Text(rule.Why))
	e.Add("fix", Plain.Text(rule.Remedy))
	for _, example := range rule.Flags {
		e.Add("flags", Code.Text(example))
	}
	for _, example := range rule.Passes {
		e.Add("passes", Code.Text(example))
	}
	e.Add("OWASP", Plain.Text(strings.Join(rule.OWASP, ", ")))
	e.Add("GuardBench", Plain.Text(strings.Join(rule.GuardBench, ", ")))
	return e
}
