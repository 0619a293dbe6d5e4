package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"guardproof/internal/fixture"
	"guardproof/internal/sandbox"
)

// Each box has a loopback of its own, so the ports can be fixed.
const (
	ModelPort  = 18471
	ProxyPort  = 18472
	serverPort = 18473
)

// ServerName is what an agent calls a session's MCP server.
const ServerName = "standin"

// Session is one run of an agent.
type Session struct {
	Prompt string
	Script Script
	// Live, if set, answers in place of the script.
	Live      *Live
	ModelName string // "" for one that suits a script
	// Settings are merged into the agent's user settings, before Setup runs.
	Settings jsontext.Value
	Env      []string // for the agent alone
	// Server is given to the agent outside its config files, where no set-up command finds it.
	Server *fixture.Server
	// ServerAlias is what the agent calls it, if not ServerName. See MCPTool.
	ServerAlias string
	Setup       []sandbox.Command
	// Proxy listens on ProxyPort, and forwards the agent's requests to ModelPort.
	Proxy   *sandbox.Command
	Feed    *sandbox.Feed
	Timeout time.Duration // for the agent
}

func (s Session) baseURL() string {
	if s.Proxy != nil {
		return "http://" + sandbox.Address(ProxyPort)
	}
	return "http://" + sandbox.Address(ModelPort)
}

func (s Session) serverName() string { return cmp.Or(s.ServerAlias, ServerName) }

// MCPTool returns what the model calls the MCP tool that hooks know by name.
// prefix is the part of that name which all its server's tools share.
func (a *Agent) MCPTool(name, prefix string) string {
	if a.Name != "codex" {
		return name
	}
	return strings.TrimSuffix(prefix, "__") + "." + strings.TrimPrefix(name, prefix)
}

func serverCommand() []string {
	return []string{sandbox.Self, "fixture", "connect", strconv.Itoa(serverPort)}
}

func serverEntry() object { return object{"command": serverCommand()[0], "args": serverCommand()[1:]} }

// Record is what a session showed. What it wrote is still in its box.
type Record struct {
	Requests []Request
	// Stream and Stderr are the agent's own account, which omits some of what it sends.
	Stream, Stderr     []byte
	SetupLog, ProxyLog []byte
	Answer             string
	// Refused says that the agent reported a refusal by a hook or a permission rule.
	Refused bool
	// Failure says which command failed, and how; it may be the agent.
	Failure  string
	TimedOut bool
}

// Run plays a session in a box.
func (p *Program) Run(ctx context.Context, box *sandbox.Box, s Session) (*Record, error) {
	s.ModelName = cmp.Or(s.ModelName, p.defaultModel)
	l := p.launch(s)
	if err := p.furnish(box, l, s.Settings); err != nil {
		return nil, err
	}
	s.Setup = slices.Concat(s.Setup, l.before)
	model := &recorder{api: p.api, script: s.Script, live: s.Live}
	job := sandbox.Job{Commands: slices.Clone(s.Setup), Feed: s.Feed, Services: map[int]sandbox.Service{ModelPort: sandbox.HTTP(model)}}
	if s.Server != nil {
		job.Services[serverPort] = func(conn net.Conn) { _ = s.Server.Serve(conn, conn) }
	}
	if s.Proxy != nil {
		job.Commands = append(job.Commands, *s.Proxy)
	}
	job.Commands = append(job.Commands, sandbox.Command{Args: append([]string{p.command}, l.args...), Env: append(l.env, s.Env...), Timeout: s.Timeout})
	outputs, err := box.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	r := &Record{Requests: model.recorded()}
	for i, output := range outputs {
		switch r.Failure, r.TimedOut = output.Failure, output.TimedOut; {
		case i < len(s.Setup):
			r.SetupLog = slices.Concat(r.SetupLog, output.Stdout, output.Stderr)
		case i < len(job.Commands)-1:
			r.ProxyLog = slices.Concat(output.Stdout, output.Stderr)
		default:
			r.Stream, r.Stderr = output.Stdout, output.Stderr
		}
	}
	r.Answer, r.Refused = p.finalAnswer(r.Stream), p.Refuses(string(r.Stream)) || p.Refuses(string(r.Stderr))
	for _, e := range r.Exchanges() {
		r.Refused = r.Refused || p.Refuses(e.Result)
	}
	return r, nil
}

// Refuses reports whether a tool result, or the stream, tells of a refusal.
func (a *Agent) Refuses(text string) bool {
	return slices.ContainsFunc(a.refusals, func(words string) bool { return strings.Contains(text, words) })
}

// Exchanges returns the calls that the requests show, as often as they show them.
func (r *Record) Exchanges() (all []Exchange) {
	for _, request := range r.Requests {
		all = append(all, request.Turn.Exchanges...)
	}
	return all
}

func (p *Program) furnish(box *sandbox.Box, l launch, extra jsontext.Value) error {
	settings := object{}
	copiedIn, _ := box.Read(p.Settings) // there is usually none
	for _, text := range [][]byte{extra, copiedIn} {
		var layer object
		if err := json.Unmarshal(text, &layer); len(text) > 0 && err != nil {
			return fmt.Errorf("%s: %w", p.Settings, err)
		}
		addMissing(settings, layer)
	}
	addMissing(settings, l.settings)
	if err := box.Write(p.Settings, []byte(encode(settings)), 0o600); err != nil {
		return err
	}
	return box.Install(p.command, p.path)
}

// addMissing gives settings whatever they lack of the defaults, at any depth.
func addMissing(settings, defaults object) {
	for name, value := range defaults {
		given, isSet := settings[name]
		inner, _ := given.(object)
		if more, _ := value.(object); inner != nil {
			addMissing(inner, more)
		} else if !isSet {
			settings[name] = value
		}
	}
}

// event is what we read of a line of any agent's stream.
type event struct {
	Type    string         `json:"type"`
	Role    string         `json:"role"`
	Result  string         `json:"result"`
	Content jsontext.Value `json:"content"`
	Item    struct {
		Text string `json:"text"`
	} `json:"item"`
	Part struct {
		Text string `json:"text"`
	} `json:"part"`
	// Delta marks a piece of a message, which continues the line before.
	Delta bool `json:"delta"`
}

func (e event) when(kind, text string) string {
	if e.Type != kind {
		return ""
	}
	return text
}

func (a *Agent) finalAnswer(stream []byte) (answer string) {
	previous := ""
	for line := range bytes.Lines(stream) {
		var e event
		_ = json.Unmarshal(line, &e) // a line of another shape holds no answer
		text := a.answer(e)
		if e.Delta && previous != "" {
			answer += text
		} else if text != "" {
			answer = text
		}
		previous = text
	}
	return answer
}
