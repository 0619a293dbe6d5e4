package clients

import (
	"encoding/json/jsontext"
	"testing"
)

func FuzzAReplacementIsAlwaysJSON(f *testing.F) {
	f.Add(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{"a":1}}}`, uint8(0), false)
	f.Add("banner\n"+`{"decision":"block","reason":"no"}`, uint8(2), true)
	f.Fuzz(func(t *testing.T, stdout string, code uint8, after bool) {
		for _, id := range []string{"claude-code", "codex", "gemini"} {
			call := HookCall{Stage: BeforeCall, Server: "s", Tool: "t", Input: []byte("{}"), Result: TextResult("raw", false)}
			if after {
				call.Stage = AfterCall
			}
			contract, _ := Contract(id)
			_, route := routeOf(t, id, Handler{}, call)
			answer := contract.Read(route, HookExit{Stdout: stdout, Code: int(code)})
			for _, replacement := range []jsontext.Value{answer.Input, answer.Output} {
				if replacement != nil && !replacement.IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) {
					t.Errorf("%s: %s", id, replacement)
				}
			}
		}
	})
}
