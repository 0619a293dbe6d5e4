package clients

import (
	"fmt"
	"testing"
)

func TestAWidenedMatcherFitsAllThatItMissed(t *testing.T) {
	contract, _ := Contract("claude-code")
	for _, matcher := range []string{"Bash", "Bash, Read", "^Bash$"} {
		for _, tools := range []int{1, 3, 500} {
			s := &HookSettings{Contract: contract, Handlers: []Handler{{Event: "PreToolUse", Matcher: matcher}}}
			var missed []Route
			for i := range tools {
				missed = append(missed, s.Routes(HookCall{Stage: BeforeCall, Server: "lab", Tool: fmt.Sprint("run-", i)})...)
			}
			widened := missed[0].Widened(missed)
			s.Handlers[0].Matcher = widened
			for _, route := range append(missed, Route{Call: HookCall{Stage: BeforeCall, Tool: "Bash"}}) {
				if s.Routes(route.Call)[0].Match != Hit || len(widened) > 200 {
					t.Fatalf("%q became %q, for %s", matcher, widened, route.Call.Tool)
				}
			}
			if stranger := s.Routes(HookCall{Stage: BeforeCall, Tool: "Write"})[0]; (stranger.Match == Hit) != (tools == 500) {
				t.Errorf("%q became %q", matcher, widened)
			}
		}
	}
}
