package coverage

import (
	"fmt"
	"slices"
	"strings"

	"guardproof/internal/capability"
)

// Threshold says which tools fail a run. The zero value is the default: one
// that can execute, write or send, in any state but guarded.
type Threshold struct {
	can                    capability.Set
	states                 []State
	any, never, unhookable bool
}

// ParseThreshold reads capabilities, which choose the tools, and states, which
// choose what fails them.
func ParseThreshold(words []string) (t Threshold, err error) {
	for _, word := range words {
		switch word = strings.ToLower(strings.TrimSpace(word)); {
		case word == "any":
			t.any = true
		case word == "none":
			t.never = true
		case word == "unhookable":
			t.unhookable = true
		case capability.Parse(word) != 0:
			t.can |= capability.Parse(word)
		case slices.Contains(States()[1:], State(word)):
			t.states = append(t.states, State(word))
		default:
			return t, fmt.Errorf("--fail-on does not know %q: use any, none, unhookable, a capability of %v or a state of %v", word, capability.All(), States()[1:])
		}
	}
	return t, nil
}

// counts reports whether the state of such a tool matters.
func (t Threshold) counts(can capability.Set) bool {
	if t.can == 0 {
		t.can = capability.Mutating | capability.Fetch // an address can carry data out
	}
	return t.any || can.Has(t.can)
}

// fails spares an unhookable tool unless asked, as no setting could pass then.
func (t Threshold) fails(tool Tool, can capability.Set) bool {
	return !t.never && tool.State != Guarded && t.counts(can) && (!tool.Unhookable || t.unhookable) &&
		(t.states == nil || slices.Contains(t.states, tool.State))
}
