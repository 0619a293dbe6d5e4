package serve

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"guardproof/internal/acs"
	"guardproof/internal/capability"
	"guardproof/internal/guard"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

const approvalSeconds = 300

// step is one ACS request on its way through a session's guard.
type step struct {
	*acs.Request
	session *session
}

// judgeOf returns what maps a method to the engine, or nil if nothing does.
func judgeOf(method string) func(step) *acs.Result {
	if _, wrapped := acs.WrappedMCP(method); wrapped {
		return step.wrapped
	}
	switch method {
	case acs.ToolCallRequest:
		return step.toolCall
	case acs.ToolCallResult:
		return step.toolResult
	case acs.UserMessage, acs.AgentResponse:
		return step.message
	case acs.AgentTrigger, acs.Knowledge, acs.MemoryRetrieval, acs.MemoryStore:
		return func(s step) *acs.Result { return s.filter(s.ownCall(), part{"", s.Payload}) }
	}
	return nil
}

// evaluates is true of what is judged, and of the ends of a session's chain.
func evaluates(method string) bool {
	return judgeOf(method) != nil || method == acs.SessionStart || method == acs.SessionEnd || method == acs.Ping
}

// step decides, and adds the request to the session's chain.
func (own *session) step(r *acs.Request, now time.Time) *acs.Result {
	own.mu.Lock()
	defer own.mu.Unlock()
	s, answer := step{r, own}, &acs.Result{Decision: acs.Allow}
	if own.chain.Contradicts(r.ChainHash) && slices.Contains(acs.Permitted(r.Method), acs.Deny) {
		answer = s.cannotJudge(errors.New("its chain_hash is not a recent head of this session"))
		answer.ReasonCodes = append(answer.ReasonCodes, acs.ReasonChainMismatch)
	} else if judge := judgeOf(r.Method); judge != nil {
		answer = judge(s)
	}
	answer.ChainHash = own.chain.Append(r, now)
	return answer
}

// ownCall is the subject of a step that names no tool.
func (s step) ownCall() *policy.Call {
	return &policy.Call{Session: s.SessionID, Server: policy.BuiltinServer, Tool: s.Method}
}

func (s step) cannotJudge(cause error) *acs.Result {
	return resultOf(s.session.guard.Record(guard.StageCall, s.ownCall(), unjudged(cause)), nil)
}

// tool reads a tool's name as Claude Code, Codex and their hooks write it.
func (s step) tool() *policy.Call {
	c := &policy.Call{Session: s.SessionID, Server: policy.BuiltinServer, Tool: s.Payload.Get("tool", "name").Text()}
	if qualified, ok := strings.CutPrefix(c.Tool, "mcp__"); ok && strings.Contains(qualified, "__") {
		c.Server, c.Tool, _ = strings.Cut(qualified, "__")
	}
	return c
}

const rawCommand = "raw_command"

func (s step) toolCall() *acs.Result {
	c, given := s.tool(), s.Payload.Get("arguments")
	if c.Tool == "" || given.Kind() != rawjson.Object {
		return s.cannotJudge(errors.New("its payload needs tool.name and arguments"))
	}
	var members [][]byte
	command := s.Payload.Get(rawCommand)
	for name, argument := range given.Members() {
		value := argument.Get("value")
		if value.Kind() == rawjson.Missing {
			return s.cannotJudge(errors.New(`each argument must be written as {"value": ...}`))
		}
		if capability.RoleOf(name.Text()) == capability.Command && bytes.Equal(value.Raw(), command.Raw()) {
			command = rawjson.Value{}
		}
		members = append(members, slices.Concat(name.Raw(), []byte(":"), value.Raw()))
	}
	if command.Exists() { // the client may run it in place of the arguments
		members = append(members, fmt.Appendf(nil, "%q:%s", rawCommand, command.Raw()))
	}
	return s.call(c, fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), s.RequestID, func(restored rawjson.Value) map[string]jsontext.Value {
		if overrides := changedMembers(c.Arguments, restored); overrides[rawCommand] == nil {
			return overrides
		}
		return nil
	})
}

// call judges a call, and keeps it under id for its result. overrides turns
// restored arguments into the wire's parameter_overrides, or nil if it cannot.
func (s step) call(c *policy.Call, arguments []byte, id string, overrides func(rawjson.Value) map[string]jsontext.Value) *acs.Result {
	var err error
	if c.Arguments, err = rawjson.Parse(arguments); err != nil {
		return s.cannotJudge(err)
	}
	g := s.session.guard
	v, changes := g.JudgeCall(c), new(acs.Modifications)
	if v.Replacement != nil {
		restored, _ := rawjson.ParseLoose(v.Replacement) // our own edit of valid JSON
		if changes.Overrides = overrides(restored); changes.Overrides == nil || v.Action == result.Ask {
			v = withoutRewrite(v)
		}
	}
	if v = g.Record(guard.StageCall, c, v); v.Action != result.Deny {
		s.session.keep(id, c)
	}
	return resultOf(v, changes)
}

func changedMembers(before, after rawjson.Value) map[string]jsontext.Value {
	was, changed := map[string][]byte{}, map[string]jsontext.Value{}
	for name, value := range before.Members() {
		was[name.Text()] = value.Raw()
	}
	for name, value := range after.Members() {
		if !bytes.Equal(was[name.Text()], value.Raw()) {
			changed[name.Text()] = value.Raw()
		}
	}
	return changed
}

func (s step) toolResult() *acs.Result {
	c, outputs := s.tool(), s.Payload.Get("outputs")
	if c.Tool == "" || outputs.Kind() != rawjson.Array {
		return s.cannotJudge(errors.New("its payload needs tool.name and outputs"))
	}
	var parts []part
	for output := range outputs.Items() {
		if output.Get("value").Kind() == rawjson.Missing {
			return s.cannotJudge(errors.New(`each output must be written as {"value": ...}`))
		}
		parts = append(parts, part{fmt.Sprintf("/outputs/%d/value", len(parts)), output.Get("value")})
	}
	return s.filter(s.session.callFor(s.Payload.Get("request_id_ref").Text(), c), parts...)
}

// message redacts what the user or the model says. Their orders are their own.
func (s step) message() *acs.Result {
	content := s.Payload.Get("content")
	if content.Kind() != rawjson.Array {
		return s.cannotJudge(errors.New("its payload needs content"))
	}
	var parts []part
	for i, item := range slices.Collect(content.Items()) {
		if kind := item.Get("type").Text(); kind != "image" && kind != "audio" && item.Get("value").Exists() {
			parts = append(parts, part{fmt.Sprintf("/content/%d/value", i), item.Get("value")})
		}
	}
	c := s.ownCall()
	c.OwnText = true
	return s.filter(c, parts...)
}

// part is a value in a payload, with its JSON Pointer.
type part struct {
	pointer string
	value   rawjson.Value
}

// filter judges parts together, since a secret that one gives away may stand
// bare in another.
func (s step) filter(c *policy.Call, parts ...part) *acs.Result {
	var whole rawjson.Value
	if len(parts) == 1 {
		whole = parts[0].value
	} else {
		var values [][]byte
		for _, p := range parts {
			values = append(values, p.value.Raw())
		}
		whole, _ = rawjson.ParseLoose(fmt.Appendf(nil, "[%s]", bytes.Join(values, []byte(",")))) // no deeper than they stood
	}
	return s.redact(guard.StageResult, c, s.session.guard.JudgeToolResult(c, whole), parts...)
}

// redact turns a verdict on parts into a decision, which is a denial if
// redactions cannot express its replacement.
func (s step) redact(stage string, c *policy.Call, v policy.Verdict, parts ...part) *acs.Result {
	changes := new(acs.Modifications)
	if v.Replacement != nil {
		whole, _ := rawjson.ParseLoose(v.Replacement) // our own edit of valid JSON
		cleaned := []rawjson.Value{whole}
		if len(parts) > 1 {
			cleaned = slices.Collect(whole.Items())
		}
		if !slices.EqualFunc(parts, cleaned, func(p part, after rawjson.Value) bool { return changes.Redact(p.pointer, p.value, after) }) {
			v.Action, v.Replacement = result.Deny, nil
		}
	}
	return resultOf(s.session.guard.Record(stage, c, v), changes)
}

// resultOf uses changes only if the verdict has a replacement.
func resultOf(v policy.Verdict, changes *acs.Modifications) *acs.Result {
	r := &acs.Result{Reasoning: "guardproof (rule " + v.Rule + "). " + v.Reason, PolicyData: map[string]any{"reason_class": v.Class}}
	switch {
	case v.Action == result.Deny:
		r.Decision, r.Reasoning = acs.Deny, policy.Explain(v.Decision)
	case v.Action == result.Ask:
		r.Decision, r.Ask = acs.Ask, &acs.AskDetails{Approver: acs.Approver{Type: "human", ID: "user"}, Question: r.Reasoning, Seconds: approvalSeconds}
	case v.Replacement != nil:
		r.Decision, r.Modifications = acs.Modify, changes
	default:
		return &acs.Result{Decision: acs.Allow}
	}
	if v.Class != result.ByPolicy {
		r.ReasonCodes = []string{acs.ReasonEvaluationFailed}
		return r
	}
	for _, d := range append([]result.Decision{v.Decision}, v.Also...) {
		if !slices.Contains(r.ReasonCodes, d.Rule) {
			r.ReasonCodes, r.References = append(r.ReasonCodes, d.Rule), append(r.References, acs.PolicyReference{Policy: "guardproof", Rule: d.Rule})
		}
	}
	return r
}
