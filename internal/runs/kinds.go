// Package runs knows every kind of report that is kept. It redacts a report
// for the store, reads it back, and turns it into the store's rows.
package runs

import (
	"encoding/json/v2"
	"fmt"

	"guardproof/internal/bench/acs"
	"guardproof/internal/bench/corpus"
	"guardproof/internal/bench/gateway"
	"guardproof/internal/bench/lab"
	"guardproof/internal/bench/leak"
	"guardproof/internal/coverage"
	"guardproof/internal/demo"
	"guardproof/internal/hint"
	"guardproof/internal/inspect"
	"guardproof/internal/report"
)

// Report is a report that is kept.
type Report interface {
	report.Report
	// Headline says in a few words what was found.
	Headline() string
}

// The kinds that have rows of their own.
const (
	Inspect = "inspect"
	Lab     = "bench lab"
)

// empty returns an empty report of a kind, or nil if that kind is not kept.
func empty(kind string) Report {
	switch kind {
	case Inspect:
		return new(inspect.Report)
	case Lab:
		return new(lab.Report)
	case "coverage":
		return new(coverage.Report)
	case "bench leak":
		return new(leak.Report)
	case "bench gateway":
		return new(gateway.Report)
	case "bench acs":
		return new(acs.Report)
	case "bench corpus":
		return new(corpus.Report)
	}
	return nil
}

// Decode reads a saved report.
func Decode(kind string, encoded []byte) (Report, error) {
	r := empty(kind)
	if r == nil {
		return nil, hint.With(fmt.Errorf("this release does not know runs of %.60q", kind), "upgrade guardproof")
	}
	return r, json.Unmarshal(encoded, r)
}

// In returns the runs that a command's result holds: itself, the two that the
// demo makes, or none.
func In(r report.Report) []Report {
	switch r := r.(type) {
	case *demo.Report:
		return []Report{r.Inspection, r.Lab}
	case Report:
		return []Report{r}
	}
	return nil
}
