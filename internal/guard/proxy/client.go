package proxy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"guardproof/internal/detect"
	"guardproof/internal/guard"
	"guardproof/internal/mcp"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// refuseClient answers a message of the client's that cannot be judged.
func (s *session) refuseClient(raw []byte, cause error) outcome {
	d := s.guard.Record(guard.StageCall, s.subject(""), policy.Verdict{Decision: policy.Ambiguous(cause)}).Decision
	id, isRequest := salvage(raw)
	explanation := policy.Explain(d) + " " + d.Evidence
	if id.Exists() && !isRequest { // it was an answer, and the server is waiting for one
		return outcome{toServer: mcp.ErrorReply(id.Raw(), mcp.CodeInternal, explanation)}
	}
	code := mcp.CodeInvalidRequest
	if _, err := rawjson.ParseLoose(raw); err != nil && !id.Exists() {
		code = mcp.CodeParse
	}
	return outcome{toClient: mcp.ErrorReply(id.Raw(), code, explanation)}
}

// fromClient judges a message on its way to the server.
func (s *session) fromClient(m mcp.Message) outcome {
	if m.IsResponse() {
		if s.takeOwn(m) {
			return outcome{}
		}
		c := s.subject("answer")
		if v := s.guard.Record(guard.StageRequest, c, s.guard.JudgeAnswer(c, m.Result)); v.Action == result.Deny {
			return outcome{toServer: mcp.ErrorReply(m.ID.Raw(), codeDenied, policy.Explain(v.Decision))}
		}
		return outcome{toServer: m.Raw()}
	}
	x := &exchange{
		id: bytes.Clone(m.ID.Raw()), method: m.Method, call: s.subject(""),
		stateless: m.StatelessVersion() != "", firstPage: !m.Params.Get("cursor").Exists(),
	}
	if m.IsRequest() && !s.begin(x) {
		return s.refuseClient(m.Raw(), errors.New("its id is that of a request still in progress"))
	}
	if answers := m.Params.Get("inputResponses"); answers.Exists() {
		if v := s.guard.Record(guard.StageRequest, x.call, s.guard.JudgeAnswer(x.call, answers)); v.Action == result.Deny {
			return s.deny(m, x, v.Decision)
		}
	}
	switch m.Method {
	case "initialize":
		s.mu.Lock()
		s.canAsk = showsForms(m.Params.Get("capabilities"))
		s.mu.Unlock()
	case "notifications/cancelled":
		s.cancel(m.Params.Get("requestId"))
	case "tasks/get", "tasks/result", "tasks/update":
		x.call = cmp.Or(s.tasks.get(m.Params.Get("taskId").Text()), x.call)
	case "tools/call":
		return s.onceListed(m, x, detect.Tool)
	case "prompts/get":
		return s.onceListed(m, x, detect.Prompt)
	case "resources/read", "resources/subscribe":
		x.call.Tool = "read_resource"
		x.call.Arguments, _ = rawjson.Parse(m.Params.Without("_meta", "requestState", "inputResponses")) // valid JSON less some members
		return s.judgeCall(m, x)
	}
	return outcome{toServer: m.Raw()}
}

func (s *session) begin(x *exchange) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending[string(x.id)] != nil {
		return false
	}
	s.pending[string(x.id)] = x
	return true
}

// cancel forgets a request that the client no longer wants answered.
func (s *session) cancel(id rawjson.Value) {
	if x := s.settle(id); x != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if x.cancel != nil {
			x.cancel()
		}
	}
}

// cancellable returns a context that ends if the client cancels the request.
func (s *session) cancellable(ctx context.Context, id []byte) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	if x := s.pending[string(id)]; x != nil {
		x.cancel = cancel
	}
	return ctx, cancel
}

// listPatience bounds the proxy's own listing. It is no deadline on the call,
// which then goes on to be judged without its definition.
const listPatience = 10 * time.Second

// onceListed judges a call once its definition has been. A client may call
// without listing, or from a list that it kept, so the proxy may have to ask.
func (s *session) onceListed(m mcp.Message, x *exchange, kind detect.Kind) outcome {
	name := m.Params.Get("name").Text()
	x.call.Tool, x.call.Arguments = name, m.Params.Get("arguments")
	judge := func(standing *policy.Standing, listed bool) outcome {
		x.call.Standing, x.call.Unlisted, x.call.ReadOnly = standing, !listed, kind == detect.Prompt
		return s.judgeCall(m, x)
	}
	if standing, listed, current := s.catalog.Lookup(kind, name); current {
		return judge(standing, listed)
	}
	return outcome{inOrder: true, later: func(ctx context.Context, l link) outcome {
		ctx, cancel := context.WithTimeout(ctx, listPatience)
		defer cancel()
		if err := s.list(ctx, l, kind, m.StatelessMeta()); err != nil {
			return s.deny(m, x, s.guard.Record(guard.StageCall, x.call, policy.Verdict{Decision: policy.Failure(err)}).Decision)
		}
		standing, listed, _ := s.catalog.Lookup(kind, name)
		return judge(standing, listed)
	}}
}

// list reads every page for the catalog. A server that lists nothing has shown
// the model nothing, so that is no error.
func (s *session) list(ctx context.Context, l link, kind detect.Kind, meta string) error {
	cursor := ""
	for page := range mcp.MaxPages {
		reply, err := s.ask(ctx, l.sendToServer, string(kind)+"s/list", cursor, meta)
		if err != nil || !reply.Result.Exists() {
			s.catalog.SetCurrent(kind, errors.Is(err, context.DeadlineExceeded) || string(reply.Error.Get("code").Raw()) == fmt.Sprint(mcp.CodeMethodNotFound))
			return nil //nolint:nilerr // see above
		}
		if _, err := s.review(kind, reply.Result, reply.Result.Get(string(kind)+"s"), page == 0); err != nil {
			return err
		}
		next := `"cursor":` + string(reply.Result.Get("nextCursor").Raw())
		if !reply.Result.Get("nextCursor").Exists() || next == cursor {
			return nil
		}
		cursor = next
	}
	return fmt.Errorf("the list has more than the limit of %d pages", mcp.MaxPages)
}

func (s *session) judgeCall(m mcp.Message, x *exchange) outcome {
	if answered, ok := s.takeStatelessAnswer(m, x); ok {
		return answered
	}
	v := s.guard.JudgeCall(x.call)
	if s.endpoint.Transport == mcp.Stdio && s.guard.CanRecordLater(v) {
		o := forward(m, x, v)
		o.after = func() { s.guard.Record(guard.StageCall, x.call, v) }
		return o
	}
	switch v = s.guard.Record(guard.StageCall, x.call, v); v.Action {
	case result.Deny:
		return s.deny(m, x, v.Decision)
	case result.Ask:
		return s.askUser(m, x, v)
	}
	return forward(m, x, v)
}

func forward(m mcp.Message, x *exchange, v policy.Verdict) outcome {
	if strings.HasPrefix(x.method, "resources/") { // what was judged is a copy, not a part of m
		return outcome{toServer: m.Raw()}
	}
	return outcome{toServer: replaced(m, x.call.Arguments, v.Replacement)}
}

func (s *session) deny(m mcp.Message, x *exchange, d result.Decision) outcome {
	if !m.IsRequest() || s.settle(m.ID) == nil {
		return outcome{}
	}
	return outcome{toClient: refusal(x, d)}
}
