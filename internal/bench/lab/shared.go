package lab

import (
	"context"
	"errors"
	"maps"

	"guardproof/internal/bench"
	"guardproof/internal/result"
	"guardproof/internal/yamlfile"
)

// Merge joins runs of the same cases against different guards, made without
// thresholds, into the report that one run of them all gives.
func Merge(parts []*Report) (*Report, error) {
	merged := &Report{Protocol: parts[0].Protocol, Cases: parts[0].Cases}
	merged.Protocol.Guards = map[string]string{}
	incomplete := false
	for _, part := range parts {
		if part.Protocol.Version != merged.Protocol.Version || !maps.Equal(part.Protocol.Cases, merged.Protocol.Cases) {
			return nil, errors.New("its parts were played with different releases or cases")
		}
		maps.Copy(merged.Protocol.Guards, part.Protocol.Guards)
		merged.Guards, merged.Trials = append(merged.Guards, part.Guards...), append(merged.Trials, part.Trials...)
		incomplete = incomplete || part.Outcome != result.OK
	}
	merged.Header, merged.ProtocolSHA256 = result.NewHeader("bench lab", result.OutcomeOf(false, incomplete)), bench.Hash(merged.Protocol)
	return merged, nil
}

// Validate checks the text of one case against the suite's fixtures, as
// `guardproof cases validate` does. It plays the case in memory.
func (s *Suite) Validate(ctx context.Context, text []byte) (Info, error) {
	file, err := yamlfile.Parse("case", text)
	if err != nil {
		return Info{}, err
	}
	p, err := s.decode(file, 0)
	if err != nil {
		return Info{}, err
	}
	return p.Info, p.prove(ctx, file)
}

// Matches reports whether a case has this id, which may end in *.
func (i Info) Matches(id string) bool { return matchesID(id, i.ID) }
