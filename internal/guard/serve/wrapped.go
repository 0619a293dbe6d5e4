package serve

import (
	"encoding/json/jsontext"
	"errors"
	"strings"

	"guardproof/internal/acs"
	"guardproof/internal/guard"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
)

// wrappedServer is the server of wrapped messages in rules and the log, as the wire names none.
const wrappedServer = "mcp"

// wrapped judges an MCP message. The standard has not settled the payload: it
// is the JSON-RPC message itself, or in a later draft its members under mcp_*.
func (s step) wrapped() *acs.Result {
	method, _ := acs.WrappedMCP(s.Method)
	prefix := ""
	if s.Payload.Get("mcp_method").Exists() {
		prefix = "mcp_"
	}
	member := func(name string) part { return part{"/" + prefix + name, s.Payload.Get(prefix + name)} }
	var bodies []part
	for _, name := range []string{"params", "result", "error"} {
		if member(name).value.Exists() {
			bodies = append(bodies, member(name))
		}
	}
	named, params, id := member("method").value, member("params"), "mcp "+string(member("id").value.Raw())
	c := &policy.Call{Session: s.SessionID, Server: wrappedServer, Tool: method}
	switch _, clashes := s.Payload.Clash("method", "params", "result", "error"); {
	case clashes || len(bodies) > 1 || named.Exists() && named.Text() != method || !named.Exists() && len(bodies) == 0:
		return s.cannotJudge(errors.New("its payload is not one MCP message of the method that it names"))
	case len(bodies) == 1 && !params.value.Exists():
		return s.filter(s.session.callFor(id, c), bodies[0])
	case method == "tools/call" || method == "prompts/get":
		return s.wrappedCall(c, params.value, id, prefix != "")
	case method == "resources/read" || method == "resources/subscribe":
		c.Tool = "read_resource"
		return s.call(c, params.value.Without("_meta"), id, func(rawjson.Value) map[string]jsontext.Value { return nil })
	case strings.HasPrefix(method, "notifications/"):
		return s.filter(c, bodies...)
	case strings.HasPrefix(method, "sampling/") || strings.HasPrefix(method, "elicitation/"):
		return s.redact(guard.StageRequest, c, s.session.guard.JudgeRequest(c, method, params.value), params)
	}
	return &acs.Result{Decision: acs.Allow} // the client's other requests use nothing
}

func (s step) wrappedCall(c *policy.Call, params rawjson.Value, id string, isDraft bool) *acs.Result {
	c.ReadOnly, c.Tool = c.Tool == "prompts/get", params.Get("name").Text()
	if _, clashes := params.Clash("name", "arguments"); clashes || c.Tool == "" {
		return s.cannotJudge(errors.New("the MCP call needs one name, and at most one set of arguments"))
	}
	arguments := "{}"
	if given := params.Get("arguments"); given.Exists() {
		arguments = string(given.Raw())
	}
	return s.call(c, []byte(arguments), id, func(restored rawjson.Value) map[string]jsontext.Value {
		if isDraft { // its overrides name members of the params
			return map[string]jsontext.Value{"arguments": restored.Raw()}
		}
		return changedMembers(c.Arguments, restored)
	})
}
