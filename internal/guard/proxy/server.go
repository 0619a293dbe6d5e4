package proxy

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"guardproof/internal/detect"
	"guardproof/internal/guard"
	"guardproof/internal/mcp"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// fromServer judges a line or event on its way to the client.
func (s *session) fromServer(raw []byte) outcome {
	m, err := parse(raw, true)
	switch {
	case err == nil && m.IsResponse():
		return outcome{toClient: s.response(m)}
	case err == nil:
		return s.serverRequest(m)
	case len(bytes.TrimSpace(raw)) == 0:
		return outcome{}
	case errors.Is(err, mcp.ErrNotMessage) || !mcp.LooksLikeMessage(raw):
		s.guard.Notify(s.name + " printed: " + string(raw[:min(len(raw), 8<<10)]))
		return outcome{}
	}
	return s.refuseServer(raw, err)
}

// refuseServer drops a message of the server's that cannot be judged, and
// tells whoever is waiting for it.
func (s *session) refuseServer(raw []byte, cause error) outcome {
	d := s.guard.Record(guard.StageResult, s.subject(""), policy.Verdict{Decision: policy.Ambiguous(cause)}).Decision
	id, isRequest := salvage(raw)
	if isRequest && id.Exists() {
		return outcome{toServer: mcp.ErrorReply(id.Raw(), mcp.CodeInvalidRequest, policy.Explain(d))}
	}
	if _, tooLarge := errors.AsType[mcp.TooLargeError](cause); tooLarge {
		d.Reason = "The server's answer is larger than 128 MiB. Ask for less."
	}
	if isRequest {
		return outcome{}
	}
	// Its id may lie past the damage, in which case only a lone request is surely the one.
	if open := s.pendingIDs(); !id.Exists() && len(open) == 1 {
		id = open[0]
	}
	if x := s.settle(id); x != nil {
		return outcome{toClient: refusal(x, d)}
	}
	return outcome{}
}

func (s *session) pendingIDs() (ids []rawjson.Value) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key := range s.pending {
		id, _ := rawjson.ParseLoose([]byte(key))
		ids = append(ids, id)
	}
	return ids
}

// serverRequest judges a request or a notification.
func (s *session) serverRequest(m mcp.Message) outcome {
	switch m.Method {
	case "notifications/tools/list_changed":
		s.catalog.SetCurrent(detect.Tool, false)
	case "notifications/prompts/list_changed":
		s.catalog.SetCurrent(detect.Prompt, false)
	}
	c := s.subject(m.Method)
	var v policy.Verdict
	if m.IsRequest() {
		v = s.guard.Record(guard.StageRequest, c, s.guard.JudgeRequest(c, m.Method, m.Params))
	} else {
		v = s.judgeNotification(c, m.Params)
	}
	switch {
	case v.Action != result.Deny:
		return outcome{toClient: replaced(m, m.Params, v.Replacement)}
	case m.IsRequest():
		return outcome{toServer: mcp.ErrorReply(m.ID.Raw(), codeDenied, policy.Explain(v.Decision))}
	}
	return outcome{}
}

// judgeNotification treats a task's status as the answer to the call that started it.
func (s *session) judgeNotification(c *policy.Call, params rawjson.Value) policy.Verdict {
	if v, denied := s.deniesInputRequest(c, params); denied {
		return v
	}
	if started := s.tasks.get(params.Get("taskId").Text()); started != nil {
		return s.guard.Record(guard.StageResult, started, s.guard.JudgeToolResult(started, params))
	}
	return s.guard.Record(guard.StageResult, c, s.guard.JudgeResult(c, params))
}

func replaced(m mcp.Message, part rawjson.Value, replacement []byte) []byte {
	if replacement == nil {
		return m.Raw()
	}
	return m.Edited(rawjson.Edit{Old: part, New: replacement})
}

// response returns what the client gets for an answer, or nil.
func (s *session) response(m mcp.Message) []byte {
	if s.takeOwn(m) {
		return nil
	}
	x := s.settle(m.ID)
	if x == nil && (m.ID.Exists() || !m.Error.Exists()) {
		return nil // an answer sent ahead of its question would escape the checks for it
	} else if x == nil {
		x = &exchange{call: s.subject("")}
	}
	part := m.Result
	if m.Error.Exists() {
		part = m.Error
	}
	if x.digest != "" && !m.Result.Get("inputRequests").Exists() { // the approved call is over
		s.approved.remove(x.digest)
	}
	v := s.judgeResponse(x, m, part)
	if v.Action == result.Deny {
		return refusal(x, v.Decision)
	}
	return replaced(m, part, v.Replacement)
}

func (s *session) judgeResponse(x *exchange, m mcp.Message, part rawjson.Value) policy.Verdict {
	record := func(v policy.Verdict) policy.Verdict { return s.guard.Record(guard.StageResult, x.call, v) }
	if m.Error.Exists() {
		return record(s.guard.JudgeResult(x.call, part))
	}
	switch x.method {
	case "initialize", "server/discover":
		return s.judgeGreeting(x, part)
	case "tools/list":
		return s.judgeList(x, part, detect.Tool, "tools")
	case "prompts/list":
		return s.judgeList(x, part, detect.Prompt, "prompts")
	case "resources/list":
		return s.judgeList(x, part, detect.Resource, "resources")
	case "resources/templates/list":
		return s.judgeList(x, part, detect.Template, "resourceTemplates")
	}
	if task := cmp.Or(part.Get("task", "taskId").Text(), part.Get("taskId").Text()); task != "" && x.method == "tools/call" {
		s.tasks.put(task, x.call)
	}
	if v, denied := s.deniesInputRequest(x.call, part); denied {
		return v
	}
	if x.method == "tools/call" || x.method == "tasks/result" || x.method == "tasks/get" {
		return record(s.guard.JudgeToolResult(x.call, part))
	}
	return record(s.guard.JudgeResult(x.call, part))
}

// deniesInputRequest judges the requests inside a result or a task's status.
func (s *session) deniesInputRequest(c *policy.Call, holder rawjson.Value) (policy.Verdict, bool) {
	for _, request := range holder.Get("inputRequests").Members() {
		if v := s.guard.JudgeRequest(c, request.Get("method").Text(), request.Get("params")); v.Action == result.Deny {
			return s.guard.Record(guard.StageRequest, c, v), true
		}
	}
	return policy.Verdict{}, false
}

// review returns a list as the client may see it, or nil if it is unchanged.
func (s *session) review(kind detect.Kind, page, list rawjson.Value, first bool) ([]byte, error) {
	items := slices.Collect(list.Items())
	standings, err := s.catalog.Review(s.id, guard.Page{Kind: kind, Items: items, First: first, Last: !page.Get("nextCursor").Exists()})
	if err != nil || !slices.ContainsFunc(standings, func(s *policy.Standing) bool { return s.Action != result.Allow }) {
		return nil, err
	}
	var shown [][]byte
	for i, standing := range standings {
		if standing.Serve != nil {
			shown = append(shown, standing.Serve)
		} else if standing.Action == result.Allow {
			shown = append(shown, items[i].Raw())
		}
	}
	return slices.Concat([]byte("["), bytes.Join(shown, []byte(",")), []byte("]")), nil
}

func (s *session) judgeList(x *exchange, page rawjson.Value, kind detect.Kind, member string) policy.Verdict {
	list := page.Get(member)
	if list.Kind() != rawjson.Array { // whatever it is, it is text like any other
		return s.guard.Record(guard.StageResult, x.call, s.guard.JudgeResult(x.call, page))
	}
	shown, err := s.review(kind, page, list, x.firstPage)
	if err != nil {
		return s.guard.Record(guard.StageDefinition, x.call, policy.Verdict{Decision: policy.Failure(err)})
	} else if shown == nil {
		return policy.Verdict{}
	}
	return policy.Verdict{Replacement: page.Edited(rawjson.Edit{Old: list, New: shown})}
}

func (s *session) judgeGreeting(x *exchange, greeting rawjson.Value) policy.Verdict {
	g := mcp.ReadGreeting(greeting)
	var edits []rawjson.Edit
	if v := s.guard.Record(guard.StageResult, x.call, s.guard.JudgeResult(x.call, g.Info)); v.Action == result.Deny {
		return v
	} else if v.Replacement != nil {
		edits = append(edits, rawjson.Edit{Old: g.Info, New: v.Replacement})
	}
	if g.Instructions.Exists() {
		standings, err := s.catalog.Review(s.id, guard.Page{Kind: detect.Instructions, Items: []rawjson.Value{g.Instructions}, First: true, Last: true})
		if err != nil {
			return s.guard.Record(guard.StageDefinition, x.call, policy.Verdict{Decision: policy.Failure(err)})
		}
		if standing := standings[0]; standing.Serve != nil {
			edits = append(edits, rawjson.Edit{Old: g.Instructions, New: standing.Serve})
		} else if standing.Action == result.Deny {
			edits = append(edits, rawjson.Edit{Old: g.Instructions, New: rawjson.Quote("[guardproof withheld this server's instructions (rule " + standing.Rule + ").]")})
		}
	}
	if edits == nil {
		return policy.Verdict{}
	}
	return policy.Verdict{Replacement: greeting.Edited(edits...)}
}
