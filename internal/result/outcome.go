package result

// SchemaVersion is the version of every JSON report. It rises only when a
// field is removed or changes meaning.
const SchemaVersion = 1

// Outcome is how a run ended. It alone decides the exit code.
type Outcome string

const (
	OK         Outcome = "ok"         // everything was checked and nothing crossed the threshold
	Failed     Outcome = "failed"     // something crossed it
	Incomplete Outcome = "incomplete" // nothing to check, or something could not be checked
)

// OutcomeOf applies the rule that a failure wins over a gap.
func OutcomeOf(failed, incomplete bool) Outcome {
	switch {
	case failed:
		return Failed
	case incomplete:
		return Incomplete
	}
	return OK
}

// Header opens every JSON report; embed it.
type Header struct {
	SchemaVersion int     `json:"schema_version"`
	Kind          string  `json:"kind"`
	Outcome       Outcome `json:"outcome"`
}

// NewHeader returns the header of a report of the given kind, such as "inspect".
func NewHeader(kind string, outcome Outcome) Header {
	return Header{SchemaVersion: SchemaVersion, Kind: kind, Outcome: outcome}
}
