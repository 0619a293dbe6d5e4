// Package result is the vocabulary that every command shares: rules,
// findings, severities, rates and outcomes. It imports nothing of ours.
package result

import (
	"fmt"
	"slices"
	"strings"
)

// Severity orders findings. Attacks are High or Critical; what a tool merely
// can do is Low or Info.
type Severity uint8

const (
	Info Severity = iota
	Low
	Medium
	High
	Critical
)

var severityNames = [...]string{"info", "low", "medium", "high", "critical"}

// SeverityNames lists the severities from least to most severe.
func SeverityNames() []string { return slices.Clone(severityNames[:]) }

func (s Severity) String() string { return severityNames[s] }

func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames[:], strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("unknown severity %q: use one of %s", text, strings.Join(severityNames[:], ", "))
	}
	*s = Severity(i)
	return nil
}
