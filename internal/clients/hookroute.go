package clients

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"

	"guardproof/internal/rawjson"
)

// HookCall is a tool call or a prompt, in no client's dialect.
type HookCall struct {
	Stage        HookStage
	Session, ID  string
	Server, Tool string // Server is "" for a built-in tool
	Input        jsontext.Value
	// Result is in MCP's shape for every tool; see TextResult. It has isError
	// for a call that failed.
	Result rawjson.Value
	Prompt string
}

// TextResult returns the result of a call that printed text.
func TextResult(text string, failed bool) rawjson.Value {
	v, _ := rawjson.ParseLoose(fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}],"isError":%t}`, rawjson.Quote(text), failed))
	return v
}

func (c HookCall) failed() bool { return c.Result.Get("isError").Kind() == rawjson.True }

func (c HookCall) argument(name string) string {
	input, _ := rawjson.ParseLoose(c.Input)
	return input.Get(name).Text()
}

func (c HookCall) resultText() string {
	var texts []string
	for key, text := range c.Result.Get("content").Strings() {
		if key.Text() == "text" {
			texts = append(texts, text.Text())
		}
	}
	return strings.Join(texts, "\n")
}

// Match says whether a client asks a handler.
type Match string

const (
	Hit     Match = "hit"
	Miss    Match = "miss"
	Unknown Match = "unknown" // only the client can tell
)

// Route is how a call gets to one handler, or why it does not.
type Route struct {
	Handler  Handler
	Call     HookCall
	Match    Match
	Obstacle *Obstacle // unless it is a Hit

	subjects []string // what the matcher is tried on
	envelope object
	missedBy *matcherRules // set if a valid matcher is all that stands in the way
}

// object is JSON that is being put together.
type object map[string]any

func (f object) with(more object) object {
	maps.Copy(f, more)
	return f
}

func encode(v any) jsontext.Value {
	text, _ := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) // Routes checks the input
	return text
}

// Envelope returns what the handler gets on its stdin.
func (r Route) Envelope() []byte { return append(encode(r.envelope), '\n') }

// Routes returns a route for each handler that is meant for the call's stage,
// in the same order for every call of that tool. Input that is not JSON is
// sent as {}.
func (s *HookSettings) Routes(call HookCall) (routes []Route) {
	if _, err := rawjson.ParseLoose(call.Input); err != nil {
		call.Input = jsontext.Value("{}")
	}
	for _, h := range s.Handlers {
		r := Route{Handler: h, Call: call, Match: Hit}
		if !s.Contract.address(s, &r) {
			continue
		}
		tool, _ := s.Contract.Tool(call.Tool)
		switch {
		case h.Off != nil:
			r.Match, r.Obstacle = Miss, h.Off
		case call.Server == "" && tool.Unhooked:
			r.obstruct(Miss, h.Line, "the client asks no hook about this tool", "switch the tool off, or confine it with a sandbox")
		case call.Stage == AfterCall && call.failed() && !s.Contract.hooksFailures:
			r.obstruct(Miss, h.Line, "the result of a call that fails skips this event", "filter it at its source")
		case call.Stage != BeforePrompt:
			s.Contract.match(&r)
		}
		routes = append(routes, r)
	}
	return routes
}

func (r *Route) obstruct(match Match, line int, cause, fix string) {
	r.Match, r.Obstacle = match, &Obstacle{Position{r.Handler.Path, line}, cause, fix}
}

// isFor reports whether the handler is meant for an event, even if misspelt.
func (r *Route) isFor(event string) bool {
	return event != "" && strings.EqualFold(r.Handler.Event, event)
}

// matcherRules is how a client reads a matcher.
type matcherRules struct {
	// nameMarks may stand, beside letters, digits and _, in a list of exact names.
	nameMarks  string
	anchored   bool
	javaScript bool // and not Rust
}

// apply settles the route by its matcher, and returns the subject that it fits.
func (m matcherRules) apply(r *Route) string {
	h := r.Handler
	fits, err := m.compile(h.Matcher)
	switch {
	case errors.Is(err, errBeyondGo):
		r.obstruct(Unknown, h.MatcherLine, fmt.Sprintf("the matcher %q %v", h.Matcher, err), "write it as a plain list or regular expression")
	case err != nil:
		r.obstruct(Miss, h.MatcherLine, fmt.Sprintf("the matcher %q is not a valid regular expression, so it never fires", h.Matcher), `set "matcher" to ".*"`)
	default:
		if i := slices.IndexFunc(r.subjects, fits); i >= 0 {
			return r.subjects[i]
		}
		r.missedBy = &m
		r.obstruct(Miss, h.MatcherLine, fmt.Sprintf("the matcher %q does not match %s", h.Matcher, r.subjects[0]), fmt.Sprintf(`set "matcher" to %q`, m.widened(h.Matcher, r.subjects[0])))
	}
	return ""
}

// Widened returns one matcher that fits this route, and each of the others that
// the same matcher misses. It is "" if the route is not missed by its matcher.
func (r Route) Widened(others []Route) string {
	if r.missedBy == nil {
		return ""
	}
	var names []string
	for _, other := range append(slices.Clip(others), r) {
		if other.missedBy != nil && other.Obstacle.Position == r.Obstacle.Position && other.Handler.Matcher == r.Handler.Matcher && !slices.Contains(names, other.subjects[0]) {
			names = append(names, other.subjects[0])
		}
		if len(names) > 12 { // nobody would keep such a list up to date
			return ".*"
		}
	}
	return r.missedBy.widened(r.Handler.Matcher, names...)
}

// widened returns a matcher that also fits the names, and nothing else new.
func (m matcherRules) widened(matcher string, names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	switch list := matcher + "|" + strings.Join(names, "|"); {
	case m.isList(list):
		return list
	case m.isList(matcher):
		return "^(" + strings.Join(append(listedNames(matcher), quoted...), "|") + ")$"
	case len(names) > 1:
		return matcher + "|^(" + strings.Join(quoted, "|") + ")$"
	}
	return matcher + "|^" + quoted[0] + "$"
}

func (m matcherRules) isList(matcher string) bool {
	return m.nameMarks != "" && onlyWordsAnd(m.nameMarks, matcher)
}

func listedNames(matcher string) []string {
	names := strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' })
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return names
}

var errBeyondGo = errors.New("uses a kind of regular expression that only the client can evaluate")

func (m matcherRules) compile(matcher string) (func(string) bool, error) {
	switch {
	case matcher == "" || matcher == "*":
		return func(string) bool { return true }, nil
	case m.isList(matcher):
		return func(name string) bool { return slices.Contains(listedNames(matcher), name) }, nil
	}
	// Go takes these, and means something else by them than JavaScript does.
	if differs, _ := regexp.MatchString(`\(\?[a-zA-Z-]|\\[AzQpP]|\[:`, matcher); differs && m.javaScript {
		return nil, errBeyondGo
	}
	pattern, err := regexp.Compile(matcher)
	if err == nil && m.anchored {
		pattern, err = regexp.Compile("^(?:" + matcher + ")$")
	}
	if e, ok := errors.AsType[*resyntax.Error](err); ok {
		everywhere := []resyntax.ErrorCode{resyntax.ErrMissingParen, resyntax.ErrUnexpectedParen, resyntax.ErrMissingRepeatArgument, resyntax.ErrTrailingBackslash}
		if !slices.Contains(everywhere, e.Code) {
			return nil, errBeyondGo
		}
	}
	return pattern.MatchString, err
}

// ToolName returns what the client calls a tool before its hooks.
func (c *HookContract) ToolName(server, tool string) string {
	if server == "" {
		return tool
	}
	return c.mcpName(server, tool)
}

// wireName names an MCP tool for a client that has a HookWire, with _ for
// any character but the marks.
func wireName(clientID, marks string) func(server, tool string) string {
	return func(server, tool string) string {
		wire, _ := Wire(clientID)
		return strings.Map(func(r rune) rune {
			if onlyWordsAnd(marks, string(r)) {
				return r
			}
			return '_'
		}, wire.mcpPrefix+server+wire.mcpSeparator+tool)
	}
}

// addressByWire fills in what the clients with a HookWire have in common.
func (s *HookSettings) addressByWire(r *Route) bool {
	wire, _ := Wire(s.Contract.ClientID)
	call, event := r.Call, wire.Events[r.Call.Stage]
	r.subjects = []string{s.Contract.ToolName(call.Server, call.Tool)}
	r.envelope = object{"hook_event_name": event, "session_id": call.Session, "cwd": s.System.WorkDir, "transcript_path": ""}
	if call.Stage == BeforePrompt {
		r.envelope["prompt"] = call.Prompt
	} else {
		r.envelope.with(object{"tool_name": r.subjects[0], "tool_input": call.Input})
	}
	return r.isFor(event)
}

// HookLaunch is how a client starts a handler.
type HookLaunch struct {
	Command []string
	Dir     string
	Env     []string
}

// Launch says how the client starts a handler of type "command".
func (s *HookSettings) Launch(h Handler) HookLaunch {
	l := HookLaunch{Dir: cmp.Or(h.Dir, s.System.WorkDir), Env: slices.Clone(s.System.Environ)}
	for _, v := range s.Variables {
		l.Env = append(l.Env, v.Name+"="+v.Value)
	}
	for _, name := range s.Contract.projectVariables {
		l.Env = append(l.Env, name+"="+s.System.WorkDir)
	}
	l.Env = append(l.Env, h.Env...)
	command := h.Command
	if prefix := s.Variable(s.Contract.prefixVariable).Value; s.Contract.prefixVariable != "" && prefix != "" {
		command = ShellQuote(prefix) + " " + ShellQuote(command)
	}
	switch shell := s.Contract.shellOn(s.System); {
	case h.Args != nil:
		l.Command = append([]string{h.Command}, h.Args...)
	case shell == powerShell:
		l.Command = []string{"powershell", "-NoProfile", "-Command", command}
	case shell == commandPrompt:
		l.Command = []string{"cmd", "/C", command}
	case s.System.windows():
		l.Command = []string{"bash", "-c", command}
	default:
		l.Command = append(s.Contract.unixShell(s.System), command)
	}
	return l
}

func plainShell(program string) func(System) []string {
	return func(System) []string { return []string{program, "-c"} }
}
