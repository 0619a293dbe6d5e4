package policy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"guardproof/internal/capability"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/memory"
	"guardproof/internal/policy/danger"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// Memory is what a user's guard processes share.
type Memory interface {
	// Key is the user's own secret key.
	Key() []byte
	// Refresh takes in what other processes have remembered, unless it has
	// done so within maxAge.
	Refresh(maxAge time.Duration) error
	Remember(value string, about memory.Secret) error
	// Recall finds remembered secrets in text.
	Recall(text string) []secrets.Match
	// Spend counts one call, unless the period's calls are used up.
	Spend(counter string, calls int, period time.Duration) (bool, error)
}

// Config is all that an Engine needs.
type Config struct {
	Policy *Policy
	// Untrusted is a project's policy that the user has not trusted, or nil.
	// It is judged on its own, and counts only where it is the stricter.
	Untrusted *Policy
	Place     danger.Place
	Memory    Memory
	// Forgetful is set where the process ends with its message, as a hook's does.
	Forgetful bool
	// VaultBytes bounds the values kept for markers. Zero is 4 MiB.
	VaultBytes int
}

// Engine judges messages. It is safe for concurrent use.
type Engine struct {
	Config
	definitions Definitions
	results     Results
	vault       vault
	sent        history
}

// New returns an engine.
func New(c Config) *Engine {
	e := &Engine{Config: c, definitions: c.Policy.Definitions, results: c.Policy.Results}
	e.vault.limit = cmp.Or(c.VaultBytes, vaultBytes)
	if u := c.Untrusted; u != nil {
		d, r := &e.definitions, &e.results
		d.Changed, d.Added, d.Unlisted = stricter(d.Changed, u.Definitions.Changed), stricter(d.Added, u.Definitions.Added), stricter(d.Unlisted, u.Definitions.Unlisted)
		r.EnforceSchema, r.WithholdWhole = r.EnforceSchema || u.Results.EnforceSchema, r.WithholdWhole || u.Results.WithholdWhole
		if limit := u.Results.MaxBytes; limit > 0 {
			r.MaxBytes = min(cmp.Or(r.MaxBytes, limit), limit)
		}
	}
	return e
}

func stricter(a, b result.Action) result.Action {
	if b.Strictness() > a.Strictness() {
		return b
	}
	return a
}

// BuiltinServer is the server of a client's own tools, in rules and the log.
const BuiltinServer = "builtin"

// Call is a request to use a tool, resource or prompt.
type Call struct {
	Session   string
	Server    string
	Host      string // of the server, if it is remote
	Tool      string
	Arguments rawjson.Value
	// Standing is that of the tool's definition, if its server lists it.
	Standing *Standing
	// Unlisted says that the server's list was read and the tool is not in it.
	Unlisted bool
	// ReadOnly is set for what can do nothing whatever its name, such as a prompt.
	ReadOnly bool
	// OwnText is set for a tool whose result only repeats the user or the model.
	OwnText bool
	// Proxied tells a hook that the server has a proxy of ours too.
	Proxied bool

	can   capability.Set
	hosts []string
}

// Verdict is the decision on a message.
type Verdict struct {
	result.Decision
	// Also holds lesser decisions that were applied too.
	Also []result.Decision
	// Replacement is what to pass on in place of the value judged, or nil.
	Replacement []byte
}

var allowed = result.Decision{Action: result.Allow, Rule: "no-rule", Class: result.ByPolicy}

// add keeps the strictest decision in front. Of equals, the first stays.
func (v *Verdict) add(d result.Decision) {
	if d.Action.Strictness() > v.Action.Strictness() || v.Decision == allowed {
		d, v.Decision = v.Decision, d
	}
	noted := d.Rule == v.Rule || slices.ContainsFunc(v.Also, func(other result.Decision) bool { return other.Rule == d.Rule })
	if d.Action != result.Allow && !noted {
		v.Also = append(v.Also, d)
	}
}

// Failure is the decision when the guard itself cannot go on.
func Failure(err error) result.Decision {
	return result.Decision{
		Action: result.Deny, Rule: guardFailure.ID, Class: result.ByFailure,
		Reason: guardFailure.Remedy, Evidence: secrets.Redact(err.Error()),
	}
}

// Misconfigured is the decision when the guard cannot start as it is set up.
func Misconfigured(err error) result.Decision {
	d := Failure(err)
	d.Class, d.Reason = result.ByConfiguration, "The guard cannot read its policy or state. Tell the user."
	return d
}

// decide applies a built-in rule.
func (e *Engine) decide(action result.Action, rule *result.Rule, evidence string) result.Decision {
	const longest = 300
	// Cut only after redacting, or half a secret would go unrecognised.
	evidence = evidence[:min(len(evidence), 16*longest)]
	evidence = e.Redact(evidence)
	return result.Decision{
		Action: action, Rule: rule.ID, Class: result.ByPolicy, Category: rule.Category,
		Reason:   "It " + rule.Summary + ". " + rule.Remedy,
		Evidence: strings.ToValidUTF8(evidence[:min(len(evidence), longest)], ""),
	}
}

func (e *Engine) excepted(rule *result.Rule, c *Call) bool {
	return slices.ContainsFunc(e.Policy.Exceptions, func(x Exception) bool { return x.Rule == rule.ID && x.selects(c, true) })
}

// Explain gives a decision as the model should read it.
func Explain(d result.Decision) string {
	return "guardproof denied this (rule " + d.Rule + ", reason class " + string(d.Class) + "). " + d.Reason
}

// Ambiguous is the decision on a message that cannot be judged as it is.
func Ambiguous(cause error) result.Decision {
	return result.Decision{
		Action: result.Deny, Rule: ambiguousMessage.ID, Class: result.ByPolicy, Category: ambiguousMessage.Category,
		Reason: "It " + ambiguousMessage.Summary + ".", Evidence: secrets.Redact(cause.Error()),
	}
}
