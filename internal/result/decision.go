package result

// Action is what a guard does with a message.
type Action string

const (
	Allow  Action = "allow"
	Redact Action = "redact" // passed on with parts replaced
	Ask    Action = "ask"
	Deny   Action = "deny"
)

// Strictness orders actions from Allow, which is 0, to Deny.
func (a Action) Strictness() int {
	switch a {
	case Redact:
		return 1
	case Ask:
		return 2
	case Deny:
		return 3
	}
	return 0
}

// Class says what kind of reason a decision has. Only ByPolicy is protection.
type Class string

const (
	ByPolicy        Class = "policy"        // a rule judged the message
	ByConfiguration Class = "configuration" // the guard is set up so that it cannot judge
	ByFailure       Class = "failure"       // the guard broke
)

// Decision is a guard's answer. It holds no secret.
type Decision struct {
	Action   Action   `json:"action"`
	Rule     string   `json:"rule"`
	Class    Class    `json:"class"`
	Category Category `json:"category,omitempty"`
	// Reason is for the model: why, and what to do instead. It repeats nothing
	// that a server wrote.
	Reason string `json:"reason,omitempty"`
	// Evidence is for the user: the text that the rule judged.
	Evidence string `json:"evidence,omitempty"`
}
