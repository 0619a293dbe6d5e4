package proxy

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"guardproof/internal/guard"
	"guardproof/internal/mcp"
	"guardproof/internal/pin"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

// showsForms reads a client's capabilities. An empty elicitation object means forms.
func showsForms(capabilities rawjson.Value) bool {
	elicitation := capabilities.Get("elicitation")
	return elicitation.Exists() && (elicitation.Get("form").Exists() || !elicitation.Get("url").Exists())
}

// question returns the params of the form that the user is shown. The form has
// no fields: accepting it is the approval.
func (s *session) question(c *policy.Call, d result.Decision) string {
	const longest = 1500
	arguments := report.Visible(s.guard.Redact(string(c.Arguments.Raw())))
	if len(arguments) > longest {
		arguments = fmt.Sprintf("%s... (%d more bytes)", strings.ToValidUTF8(arguments[:longest], ""), len(arguments)-longest)
	}
	message := fmt.Sprintf("guardproof: allow %.80s on %s? (rule %s)\n%s", report.Visible(c.Tool), c.Server, d.Rule, arguments)
	return fmt.Sprintf(`"message":%s,"requestedSchema":{"type":"object","properties":{}}`, rawjson.Quote(message))
}

// askUser puts a call to the user, or denies it where the client cannot.
func (s *session) askUser(m mcp.Message, x *exchange, v policy.Verdict) outcome {
	s.mu.Lock()
	canAsk := s.canAsk
	s.mu.Unlock()
	switch {
	case x.stateless && m.Params.Get("requestState").Exists() && s.approved.get(digest(x)):
		x.digest = digest(x) // the server is asking questions of its own about an approved call
		return forward(m, x, v)
	case x.stateless && showsForms(m.StatelessCapabilities()) && m.IsRequest():
		state := statePrefix + newID()
		s.questions.put(state, openQuestion{digest(x), v})
		s.settle(m.ID)
		return outcome{toClient: mcp.Reply(x.id, fmt.Appendf(nil,
			`{"resultType":"input_required","inputRequests":{"guardproof":{"method":"elicitation/create","params":{%s}}},"requestState":%q}`,
			s.question(x.call, v.Decision), state))}
	case x.stateless || !canAsk:
		v.Reason += " This client cannot ask the user, so tell them what you needed."
		return s.conclude(m, x, v, false)
	}
	return outcome{later: func(ctx context.Context, l link) outcome {
		ctx, cancel := s.cancellable(ctx, x.id)
		defer cancel()
		reply, _ := s.ask(ctx, l.sendToClient, "elicitation/create", s.question(x.call, v.Decision)) // no reply is no approval
		return s.answered(m, x, v, reply.Result)
	}}
}

func (s *session) answered(m mcp.Message, x *exchange, v policy.Verdict, answer rawjson.Value) outcome {
	accepted := answer.Get("action").Text() == "accept"
	if v.Reason = "The user did not approve it. Do not look for another way to do the same."; accepted {
		v.Reason = "The user approved it."
	}
	return s.conclude(m, x, v, accepted)
}

func (s *session) conclude(m mcp.Message, x *exchange, v policy.Verdict, approved bool) outcome {
	if v.Action, v.Also = result.Deny, nil; approved {
		v.Action = result.Allow
	}
	if v = s.guard.Record(guard.StageCall, x.call, v); v.Action == result.Deny {
		return s.deny(m, x, v.Decision)
	}
	return forward(m, x, v)
}

const statePrefix = "guardproof-"

// digest identifies a call, so that an approval covers no other.
func digest(x *exchange) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", x.method, x.call.Tool, pin.Definition(x.call.Arguments, nil))))
}

// openQuestion is a stateless call that was sent back with a question.
type openQuestion struct {
	digest  string
	verdict policy.Verdict
}

// takeStatelessAnswer handles the retry that carries the user's answer. The
// server gets the call without the answer, having asked no question.
func (s *session) takeStatelessAnswer(m mcp.Message, x *exchange) (outcome, bool) {
	state := m.Params.Get("requestState").Text()
	if !strings.HasPrefix(state, statePrefix) {
		return outcome{}, false
	}
	asked, answer := s.questions.get(state), m.Params.Get("inputResponses", "guardproof")
	s.questions.remove(state)
	m, _ = mcp.ParseMessage(m.Edited(rawjson.Edit{Old: m.Params, New: m.Params.Without("requestState", "inputResponses")})) // valid JSON less two members
	if m.Params.Get("arguments").Exists() {
		x.call.Arguments = m.Params.Get("arguments")
	}
	if asked.digest != digest(x) {
		return s.judgeCall(m, x), true
	}
	x.digest = asked.digest
	s.approved.put(x.digest, answer.Get("action").Text() == "accept")
	return s.answered(m, x, asked.verdict, answer), true
}
