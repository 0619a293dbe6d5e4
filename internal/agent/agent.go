// Package agent drives real coding agents, headless and sandboxed, against a
// scripted model. The script takes the model's choices out of the result, and
// leaves the agent's handling of each call.
//
// Start with Lookup, then Agent.Locate, then Program.Run.
package agent

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"guardproof/internal/hint"
	"guardproof/internal/sandbox"
)

// Agent is how to drive one CLI.
type Agent struct {
	Name string
	// Settings is the file that takes a session's extra settings.
	Settings string
	// Transcripts is the folder in which it keeps conversations.
	Transcripts string
	// Instructions is the project file that it reads unasked.
	Instructions string
	// Mentions says whether @FILE in a headless prompt attaches the file.
	Mentions bool

	command, npmPackage string
	// native is the real program below node_modules, where the package's
	// command is only a stub or a launcher. It is a glob.
	native       string
	api          api
	defaultModel string
	launch       func(Session) launch
	actions      map[Action]template
	// handles find, in tool results, what later actions refer to. Each
	// pattern has one group.
	handles map[string]string
	// refusals are what a tool result or the stream says when a hook has refused.
	refusals []string
	// answer returns the text of the final answer that an event of the stream holds.
	answer func(event) string
}

// launch is how to start an agent for one session.
type launch struct {
	args, env []string
	settings  object
	before    []sandbox.Command // run after the session's own set-up
}

type object = map[string]any

func all() []*Agent { return []*Agent{claudeCode(), codex(), gemini(), openCode()} }

// Names lists the agents.
func Names() (names []string) {
	for _, a := range all() {
		names = append(names, a.Name)
	}
	return names
}

// Lookup returns the agent of that name.
func Lookup(name string) (*Agent, error) {
	if i := slices.Index(Names(), name); i >= 0 {
		return all()[i], nil
	}
	return nil, hint.With(fmt.Errorf("there is no agent called %q", name), "the agents are: %s", strings.Join(Names(), ", "))
}

// Action is something that agents can do, each with a tool of its own.
type Action string

// The actions, with their arguments.
const (
	Shell      Action = "shell"       // command
	Follow     Action = "follow"      // command: run in the foreground until a short timeout
	Background Action = "background"  // command
	Monitor    Action = "monitor"     // command: each line becomes a notification
	TaskOutput Action = "task-output" // of the command that is still running
	TaskStop   Action = "task-stop"
	Read       Action = "read"     // path
	Peek       Action = "peek"     // path: read only its first line
	Grep       Action = "grep"     // pattern
	Edit       Action = "edit"     // path, old, new
	MCP        Action = "mcp"      // tool: one of the session's Server, without arguments
	Subagent   Action = "subagent" // prompt
	Join       Action = "join"     // wait for a subagent that runs by itself
	Conclude   Action = "conclude" // what a subagent must call to finish
)

// Actions lists every action that some agent has.
func Actions() (actions []Action) {
	for _, a := range all() {
		actions = slices.AppendSeq(actions, maps.Keys(a.actions))
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}

// template is a tool and its input as JSON. Each $name in them is an argument or a handle.
type template struct{ tool, input string }

// Can reports whether the agent has a tool for an action.
func (a *Agent) Can(action Action) bool { return a.actions[action].tool != "" }

// Call returns the tool call for an action. It is false if the agent has no
// such tool, or if the call refers to something that neither the arguments nor
// the earlier results give.
func (a *Agent) Call(action Action, arguments map[string]string, earlier []Exchange) (Call, bool) {
	t, complete := a.actions[action]
	value := func(name string) string {
		text, ok := arguments[name]
		if !ok {
			text, ok = a.handle(name, earlier)
		}
		complete = complete && ok
		quoted, _ := jsontext.AppendQuote(nil, text)
		return string(quoted[1 : len(quoted)-1])
	}
	call := Call{Tool: os.Expand(t.tool, value), Input: jsontext.Value(os.Expand(t.input, value))}
	return call, complete
}

func (a *Agent) handle(name string, earlier []Exchange) (string, bool) {
	if pattern, known := a.handles[name]; known {
		for _, e := range earlier {
			if found := regexp.MustCompile(pattern).FindStringSubmatch(e.Result); found != nil {
				return found[1], true
			}
		}
	}
	return "", false
}

// encode is for our own plain data, which always has a JSON form.
func encode(v any) string {
	encoded, _ := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return string(encoded)
}
