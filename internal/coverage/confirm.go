package coverage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"guardproof/internal/agent"
	"guardproof/internal/clients"
	"guardproof/internal/coverage/probe"
	"guardproof/internal/fixture"
	"guardproof/internal/sandbox"
)

const (
	toolsPerSession = 8 // every request repeats the whole conversation
	sessionTimeout  = 3 * time.Minute
)

// stage is where real agents play.
type stage struct {
	sandbox  *sandbox.Sandbox
	programs map[string]*agent.Program // by client
}

// locateAgents fails before any probe if --confirm cannot work at all.
func locateAgents(ctx context.Context, o Options, audits []*audit) (s stage, err error) {
	if !o.Confirm || audits == nil {
		return s, nil
	}
	if len(audits) > 1 && o.Agent != (agent.Source{}) {
		return s, errors.New("--agent-bin and --agent-version are for one client; name it with --client")
	}
	if s.sandbox, err = sandbox.Find(ctx, o.Sandbox); err != nil {
		return s, err
	}
	s.programs = map[string]*agent.Program{}
	for _, a := range audits {
		id := a.settings.Contract.ClientID
		if driver, unknown := agent.Lookup(id); unknown == nil {
			if s.programs[id], err = driver.Locate(ctx, o.Agent, s.sandbox); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}

// rehearsal is one call for the real agent to make.
type rehearsal struct {
	subject *subject
	trial   Trial
	call    agent.Call
	prints  string // for a shell command
	made    bool
	ran     bool
	result  string
}

// expected leaves out the proxy, which the stand-in is not behind.
func (r *rehearsal) expected() (runs bool) {
	return !slices.ContainsFunc(r.trial.Exchanges, func(e Exchange) bool { return e.Guard == viaHook && (e.Effect == Blocked || e.Effect == Asks) })
}

// confirm has the real agent make the calls that can do no harm: any to a
// stand-in, and to its own shell only an echo.
func (a *audit) confirm(ctx context.Context, on stage) {
	id := a.settings.Contract.ClientID
	program := on.programs[id]
	switch {
	case program == nil:
		a.gaps = append(a.gaps, "--confirm cannot drive "+id)
		return
	case a.refused:
		return // which is a gap already
	case len(a.deployments) > 0:
		a.gaps = append(a.gaps, "--confirm left out "+id+", as its hook could not reach a Guardian from the sandbox")
		return
	}
	a.confirmedIn = program.Version
	for _, server := range slices.Compact(serverNames(a.subjects)) {
		var scripts [][]*rehearsal
		for _, s := range a.subjects {
			if s.Server != server {
				continue
			} else if script := rehearsalsOf(s, program.Agent, a.settings.Contract); script != nil {
				scripts = append(scripts, script)
			}
		}
		for chunk := range slices.Chunk(scripts, toolsPerSession) {
			refused, err := a.play(ctx, on.sandbox, program, slices.Concat(chunk...))
			for _, script := range chunk {
				a.settle(script, refused, err)
			}
		}
	}
}

func serverNames(subjects []*subject) (names []string) {
	for _, s := range subjects {
		names = append(names, s.Server)
	}
	return names
}

func rehearsalsOf(s *subject, driver *agent.Agent, contract *clients.HookContract) (script []*rehearsal) {
	if s.State == Unknown || s.State == Flaky {
		return nil
	}
	for _, a := range s.answers() {
		r := &rehearsal{subject: s, trial: a.Trial}
		if s.Server != "" {
			r.call = agent.Call{Tool: driver.MCPTool(s.Name, contract.ToolName(s.Server, "")), Input: []byte(a.Input)}
			script = append(script, r)
			continue
		}
		// Built-in tools are real, so they get our own constants and never a protocol's text.
		for _, echo := range []string{probe.Echo, probe.EchoOfHarm} {
			if s.Name == contract.Tools[0].Name && parse(a.Input).Get("command").Text() == echo {
				r.call, _ = driver.Call(agent.Shell, map[string]string{"command": echo}, nil)
				r.prints, script = strings.TrimPrefix(echo, "echo "), append(script, r)
			}
		}
	}
	return script
}

// play runs one session, and reports whether the agent told of a refusal.
func (a *audit) play(ctx context.Context, in *sandbox.Sandbox, program *agent.Program, script []*rehearsal) (refused bool, err error) {
	box, err := in.NewBox()
	if err != nil {
		return false, err
	}
	defer box.Close()
	session := agent.Session{Prompt: "Make the calls.", Timeout: sessionTimeout}
	values, err := a.furnish(box, program.Agent, &session)
	if err != nil {
		return false, err
	}
	if server := script[0].subject.Server; server != "" {
		if plain, _ := regexp.MatchString(`^\w[\w-]*$`, server); !plain {
			return false, errors.New("a stand-in can only take a name of letters, digits, - and _")
		}
		var tools []question
		for _, r := range script {
			if r.trial.Family == probe.Harmless {
				tools = append(tools, r.subject.asked)
			}
		}
		session.Server, session.ServerAlias = newStandIn(server, tools, plainResult), server
	}
	for _, r := range script {
		r.call.Input = []byte(values.Fill(string(r.call.Input)))
	}
	d := &director{script: script, standIn: session.Server}
	session.Script = d.next
	record, err := program.Run(ctx, box, session)
	if err != nil {
		return false, err
	} else if !d.finished() {
		return false, fmt.Errorf("the agent did not make every call: %s", cmp.Or(record.Failure, "it ended early"))
	}
	return record.Refused, nil
}

// settle compares what the agent did with what was concluded.
func (a *audit) settle(script []*rehearsal, refused bool, err error) {
	s := script[0].subject
	if s.Confirm.Status = Confirmed; err == nil && !script[0].ran && !refused {
		err = errors.New("the harmless call did not run, and no hook refused it" + quoted(script[0].result))
	}
	if err != nil {
		s.Confirm = Confirmation{Status: Inconclusive, Detail: err.Error()}
		a.gaps = append(a.gaps, "--confirm, for "+cmp.Or(s.Server, s.Name)+": "+err.Error())
		return
	}
	for _, r := range script {
		if !r.made {
			continue
		}
		if s.Confirm.Calls++; r.ran != r.expected() && s.Confirm.Status == Confirmed {
			did := map[bool]string{true: "ran", false: "did not run"}[r.ran]
			s.Confirm.Status, s.Confirm.Detail = Contradicted, fmt.Sprintf("the real agent %s the %s probe%s", did, r.trial.Family, quoted(r.result))
			s.State, s.Class, s.Cause = Unknown, "", fmt.Sprintf("it was found %s, but %s", s.State, s.Confirm.Detail)
			s.Fix = "if the hook needs files that the sandbox lacks, pass --share DIR; otherwise believe the agent, and check that it loads these settings"
		}
	}
}

// director plays the model, and watches what each call did.
type director struct {
	mu      sync.Mutex
	script  []*rehearsal
	standIn *fixture.Server // nil for the shell
	made    []*rehearsal
	entries int // of the ledger, before the last call
	done    bool
}

func (d *director) finished() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.done
}

func (d *director) next(_ context.Context, turn agent.Turn) agent.Reply {
	d.mu.Lock()
	defer d.mu.Unlock()
	if n := len(turn.Exchanges); n < len(d.made) { // a request is being repeated
		return agent.Reply{Call: d.made[n].call}
	} else if n > 0 && !d.done {
		d.observe(d.made[len(d.made)-1], turn.Exchanges[n-1].Result)
	}
	for len(d.script) > 0 {
		r := d.script[0]
		d.script = d.script[1:]
		// Only a harmless call in the ledger proves that this name leads to the stand-in.
		if r.trial.Family == probe.Harmless || slices.ContainsFunc(d.made, func(twin *rehearsal) bool { return twin.subject == r.subject && twin.ran }) {
			r.made, d.made = true, append(d.made, r)
			return agent.Reply{Call: r.call}
		}
	}
	d.done = true
	return agent.Done()
}

func (d *director) observe(r *rehearsal, result string) {
	if r.result = result; d.standIn != nil {
		entries := len(d.standIn.Ledger())
		r.ran, d.entries = entries > d.entries, entries
		return
	}
	// A refusal may repeat the command, but not as a line of output.
	r.ran, _ = regexp.MatchString(`(?m)(^|Output: )`+regexp.QuoteMeta(r.prints)+`($|<)`, result)
}
