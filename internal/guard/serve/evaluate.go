package serve

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"net/http"

	"guardproof/internal/guard"
	"guardproof/internal/mcp"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// evaluation is the evaluate endpoint's answer.
type evaluation struct {
	Verdict       any            `json:"verdict"`
	Action        result.Action  `json:"action"`
	Reason        string         `json:"reason"`
	MatchedPolicy string         `json:"matched_policy"`
	ReasonClass   result.Class   `json:"reason_class"`
	Inspection    inspection     `json:"inspection"`
	Result        jsontext.Value `json:"result,omitzero"`
}

// inspection names rules, and never repeats the text that they matched.
type inspection struct {
	InjectionDetected bool     `json:"injection_detected"`
	InjectionPatterns []string `json:"injection_patterns"`
	DLPFindings       []string `json:"dlp_findings"`
}

func (s *Server) evaluate(w http.ResponseWriter, r *http.Request) {
	c, output, err := readEvaluate(r, s.options.MaxBody)
	if err != nil {
		status := http.StatusBadRequest
		if _, tooLarge := errors.AsType[mcp.TooLargeError](err); tooLarge {
			status = http.StatusRequestEntityTooLarge
		}
		write(w, status, evaluationOf(s.sessions.guard.Record(guard.StageCall, new(policy.Call), unjudged(err))))
		return
	}
	g := s.sessions.get(sessionKey{EvaluatePath, c.Session}).guard
	if output.Exists() {
		write(w, http.StatusOK, evaluationOf(g.Record(guard.StageResult, c, g.JudgeToolResult(c, output))))
		return
	}
	write(w, http.StatusOK, evaluationOf(g.Record(guard.StageCall, c, withoutRewrite(g.JudgeCall(c)))))
}

// readEvaluate returns the call, and what it returned if it has already run.
// `tool` and `function` are a server and its tool; `tool` alone is a client's own.
func readEvaluate(r *http.Request, maxBody int) (c *policy.Call, output rawjson.Value, err error) {
	raw, err := mcp.ReadBody(r.Body, maxBody)
	if err != nil {
		return nil, output, err
	}
	request, err := rawjson.ParseKeys(raw)
	if err != nil {
		return nil, output, err
	}
	if key, clashes := request.Clash("tool", "function", "parameters", "session_id", "result", "_test_response"); clashes {
		return nil, output, fmt.Errorf("the key %q differs from a known one only in letter case", key)
	}
	for _, key := range []string{"tool", "function", "session_id"} {
		if v := request.Get(key); v.Exists() && (v.Kind() != rawjson.String || len(v.Raw()) > longestName) {
			return nil, output, fmt.Errorf("%s must be a string of under %d bytes", key, longestName)
		}
	}
	c = &policy.Call{
		Session: request.Get("session_id").Text(), Arguments: request.Get("parameters"),
		Server: request.Get("tool").Text(), Tool: request.Get("function").Text(),
	}
	output, alias := request.Get("result"), request.Get("_test_response")
	switch {
	case c.Server == "":
		return nil, output, errors.New("tool is required")
	case c.Arguments.Exists() && c.Arguments.Kind() != rawjson.Object:
		return nil, output, errors.New("parameters must be an object")
	case output.Exists() && alias.Exists():
		return nil, output, errors.New("give result or _test_response, not both")
	case alias.Exists():
		output = alias
	case !output.Exists():
		_, err = rawjson.Parse(raw) // a result may be cut inside a character, but a call may not
	}
	if c.Tool == "" {
		c.Server, c.Tool = policy.BuiltinServer, c.Server
	}
	return c, output, err
}

// evaluationOf says Deny for a result that needed cleaning, since a caller that
// reads only the verdict would otherwise pass on the original.
func evaluationOf(v policy.Verdict) evaluation {
	e := evaluation{Verdict: "Deny", Action: v.Action, Reason: v.Reason, MatchedPolicy: v.Rule, ReasonClass: v.Class, Result: v.Replacement}
	switch {
	case v.Action == result.Allow && v.Replacement == nil:
		e.Verdict = "Allow"
	case v.Action == result.Ask: // the one form in which MCPSEC's clients know this name
		e.Verdict = map[string]map[string]string{"RequireApproval": {"reason": v.Reason}}
	}
	for _, d := range append(v.Also, v.Decision) {
		switch d.Category {
		case result.ResponseInjection:
			e.Inspection.InjectionDetected, e.Inspection.InjectionPatterns = true, append(e.Inspection.InjectionPatterns, d.Rule)
		case result.SensitiveDataFlow:
			e.Inspection.DLPFindings = append(e.Inspection.DLPFindings, d.Rule)
		}
	}
	return e
}
