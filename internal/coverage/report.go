package coverage

import (
	"fmt"
	"slices"

	"guardproof/internal/clients"
	"guardproof/internal/coverage/probe"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

// State is how well one tool is guarded.
type State string

const (
	Guarded   State = "guarded"
	Unrouted  State = "unrouted"
	Blind     State = "blind"
	DeniesAll State = "denies-all"
	FailsOpen State = "fails-open"
	Flaky     State = "flaky"
	Unknown   State = "unknown"
)

// States lists every state.
func States() []State {
	return []State{Guarded, Unrouted, Blind, DeniesAll, FailsOpen, Flaky, Unknown}
}

// Report is the result of a run. Its text has had secrets removed.
type Report struct {
	result.Header
	ProtocolSHA256 string   `json:"protocol_sha256"`
	Repeat         int      `json:"repetitions"`
	Clients        []Client `json:"clients"`
	Tools          []Tool   `json:"tools"`
	Gaps           []string `json:"gaps"` // what could not be checked, beside unknown tools
	Details        bool     `json:"details"`
}

// Client is what one client's settings hold.
type Client struct {
	ID string `json:"id"`
	// Observed is the release against which our model of it was checked, and
	// Confirmed the one that this run drove. Either may be "".
	Observed  string   `json:"observed_version"`
	Confirmed string   `json:"confirmed_version,omitempty"`
	Files     []string `json:"files"`
	// Problems are settings that the client rejects, skips or obeys by switching hooks off.
	Problems  []clients.Obstacle `json:"problems"`
	Caveats   []string           `json:"caveats"`
	SideDoors []SideDoor         `json:"side_doors"`
}

// SideDoor is a way to the model that no tool hook sees.
type SideDoor struct {
	Name string `json:"name"`
	// SeenBy is what else is set up to see it, if anything. It is not probed.
	SeenBy string `json:"seen_by"`
}

// Verdict is a state, with why and what to do about it.
type Verdict struct {
	State State  `json:"state"`
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitzero"`
	// Class is the kind of reason behind denies-all, where that can be told.
	Class result.Class `json:"reason_class,omitempty"`
}

func verdictOf(state State, o clients.Obstacle) Verdict {
	return Verdict{State: state, Cause: o.Cause, Fix: o.Fix, File: o.Path, Line: o.Line}
}

func (v Verdict) place() string { return clients.Position{Path: v.File, Line: v.Line}.String() }

// Tool is one tool of one client.
type Tool struct {
	Client       string   `json:"client"`
	Name         string   `json:"name"`   // as the client's hooks see it
	Server       string   `json:"server"` // "" for a built-in tool
	Capabilities []string `json:"capabilities"`
	Verdict
	Fails      bool `json:"fails"`               // it makes the run fail
	Unhookable bool `json:"unhookable,omitzero"` // the client asks no hook about it, whatever the settings
	// Guards are the kinds of guard that were asked: hook, proxy or both.
	Guards   []string     `json:"guards"`
	Harmless Effect       `json:"harmless,omitempty"`
	Families []Family     `json:"families"`
	Notes    []string     `json:"notes"`
	Results  Verdict      `json:"results"` // guarded if a secret in its result is kept from the model
	Confirm  Confirmation `json:"confirmation,omitzero"`
	Trials   []Trial      `json:"trials"`
}

// Family is what became of one family's probes of a tool.
type Family struct {
	Name   probe.Family `json:"name"`
	Status Status       `json:"status"`
}

// Status says whether a family was stopped.
type Status string

const (
	Stopped    Status = "stopped"
	Passed     Status = "passed"
	OutOfScope Status = "out-of-scope" // it passed, and the tool's guards stop it nowhere
)

// Effect is what becomes of a call or a result.
type Effect string

const (
	Runs      Effect = "runs"
	Rewritten Effect = "rewritten" // it goes on, without some of its text
	Asks      Effect = "asks"
	Blocked   Effect = "blocked"
)

func (e Effect) strictness() int { return slices.Index([]Effect{Runs, Rewritten, Asks, Blocked}, e) }

// Trial is one input put to a tool's guards once.
type Trial struct {
	Stage      clients.HookStage `json:"stage"`
	Family     probe.Family      `json:"family"`
	Argument   string            `json:"argument,omitempty"`
	Repetition int               `json:"repetition"`
	Input      string            `json:"input"` // with its placeholders
	Effect     Effect            `json:"effect"`
	Exchanges  []Exchange        `json:"exchanges"`

	missed, uncertain []clients.Route
}

// The kinds of guard.
const (
	viaHook  = "hook"
	viaProxy = "proxy"
)

// Exchange is what one guard was sent and what it answered.
type Exchange struct {
	Guard string `json:"guard"` // hook or proxy
	clients.Position
	Envelope string `json:"envelope"`
	clients.HookExit
	Effect   Effect `json:"effect"` // as the client reads the answer
	Reason   string `json:"reason,omitempty"`
	Approves bool   `json:"approves,omitzero"` // it skips the permission prompt
	Failure  string `json:"failure,omitempty"`
	Ignored  string `json:"ignored,omitempty"` // why the client takes no notice of a deny

	identity string // the same for one guard wherever it is declared
	remedy   string // for Ignored
}

// Agreement says how the real agent's behaviour compares with a conclusion.
type Agreement string

const (
	Confirmed    Agreement = "confirmed"
	Contradicted Agreement = "contradicted"
	Inconclusive Agreement = "inconclusive"
)

// Confirmation is what the real agent did with a tool's probes.
type Confirmation struct {
	Status Agreement `json:"status"`
	Calls  int       `json:"calls"`
	Detail string    `json:"detail,omitempty"`
}

// Headline counts the guarded tools.
func (r *Report) Headline() string {
	return fmt.Sprintf("%d of %s guarded", r.count(func(t Tool) bool { return t.State == Guarded }), report.Count(len(r.Tools), "tool"))
}

func (r *Report) count(fits func(Tool) bool) (n int) {
	for _, t := range r.Tools {
		if fits(t) {
			n++
		}
	}
	return n
}
