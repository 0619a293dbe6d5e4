package clients

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"regexp"
	"strings"

	"guardproof/internal/rawjson"
)

// HookExit is how a handler ended.
type HookExit struct {
	Code     int    `json:"code"` // -1 if it did not start, or was killed
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	TimedOut bool   `json:"timed_out,omitzero"`
}

// Effect is what becomes of a call or a prompt. After a call it is always
// Runs, and only a replaced Output keeps anything from the model.
type Effect string

const (
	Runs    Effect = "runs"
	Asks    Effect = "asks"
	Blocked Effect = "blocked"
)

// Answer is what a client makes of a handler's exit.
type Answer struct {
	Effect Effect `json:"effect"`
	// Reason is what the model or the user is told.
	Reason string `json:"reason,omitempty"`
	// Input and Output replace the call's, unless nil. Output is in the client's own shape.
	Input  jsontext.Value `json:"input,omitzero"`
	Output jsontext.Value `json:"output,omitzero"`
	// Approves skips the user's permission prompt, and Stops ends the agent's turn.
	Approves bool `json:"approves,omitzero"`
	Stops    bool `json:"stops,omitzero"`
	// Failure is how the hook went wrong. Some clients then block.
	Failure string `json:"failure,omitempty"`
	// Ignored is why a deny or a replacement had no effect.
	Ignored string `json:"ignored,omitempty"`
}

// reply is an exit, with its stdout parsed.
type reply struct {
	HookExit
	*Route
	json rawjson.Value // Missing unless stdout is one object
}

func parseObject(text string) rawjson.Value {
	if v, err := rawjson.ParseLoose([]byte(strings.TrimSpace(text))); err == nil && v.Kind() == rawjson.Object {
		return v
	}
	return rawjson.Value{}
}

// Read says what the client does about one handler's exit.
func (c *HookContract) Read(r Route, exit HookExit) Answer {
	in := reply{exit, &r, parseObject(exit.Stdout)}
	var a Answer
	switch {
	case r.Handler.Async:
		a = Answer{Ignored: in.ifMeant("the client does not wait for a handler with async")}
	case exit.TimedOut:
		a = in.failure(fmt.Sprintf("it gave no answer within %s", r.Handler.Timeout))
	default:
		a = c.read(in)
	}
	a.Effect = cmp.Or(a.Effect, Runs)
	if a.Effect == Runs && a.Input == nil && a.Output == nil && a.Ignored == "" {
		why := "this client reads only " + c.denyShape
		switch {
		case a.Failure != "":
			why = a.Failure
		case !in.json.Exists() && exit.Code == 0:
			why = "its stdout holds more than the one JSON object"
		case r.Call.Stage == AfterCall:
			why = "after a call, this client reads only " + c.replaceShape
		}
		a.Ignored = in.ifMeant(why)
	}
	return a
}

// Remedy says how a hook whose answer was Ignored gets its way.
func (c *HookContract) Remedy(h Handler, stage HookStage) string {
	switch {
	case h.Async:
		return `remove "async"`
	case stage == AfterCall:
		return "have it print only " + c.replaceShape
	}
	return "have it print only " + c.denyShape
}

// ifMeant returns why, if the hook tried to stop or change something in any client's dialect.
func (r reply) ifMeant(why string) string {
	const attempts = `(?i)"(permission_?decision|decision|permission|action|behavior)"\s*:\s*"(deny|block|ask)"|"(updated|modified)\w+"\s*:|"continue"\s*:\s*false`
	if r.Code == 2 || r.Stdout != "" && regexp.MustCompile(attempts).MatchString(r.Stdout) {
		return why
	}
	return ""
}

// failure lets the call run, unless the handler is set to fail closed.
func (r reply) failure(cause string) Answer {
	if r.Handler.FailClosed && r.Call.Stage == BeforeCall {
		return Answer{Effect: Blocked, Reason: cause, Failure: cause}
	}
	return Answer{Failure: cause}
}

func (r reply) exitCause() string {
	cause := map[int]string{-1: "it did not start, or was killed", 126: "its program is not executable", 127: "its program was not found"}[r.Code]
	return cmp.Or(cause, fmt.Sprintf("it exited with code %d", r.Code))
}

// deny stops a call, or for clients that do so, puts the reason in its result's place.
func (r reply) deny(reason string) Answer {
	if r.Call.Stage == AfterCall {
		return Answer{Reason: reason, Output: rawjson.Quote(reason)}
	}
	return Answer{Effect: Blocked, Reason: reason}
}

// permission reads the words that most clients share.
func permission(word, reason string) Answer {
	return Answer{Effect: map[string]Effect{"deny": Blocked, "ask": Asks}[word], Reason: reason, Approves: word == "allow"}
}

func objectOrNil(v rawjson.Value) jsontext.Value {
	if v.Kind() != rawjson.Object {
		return nil
	}
	return v.Raw()
}

// Combine returns what the client does about the answers of several handlers,
// given in the order in which they finished. Rewrites do not add up.
func (c *HookContract) Combine(answers []Answer) Answer {
	all := Answer{Effect: Runs}
	rank := map[Effect]int{Asks: 1, Blocked: 2}
	for _, a := range answers {
		if rank[a.Effect] > rank[all.Effect] || a.Effect == all.Effect && all.Reason == "" {
			all.Effect, all.Reason = a.Effect, a.Reason
		}
		if a.Input != nil {
			all.Input = a.Input
		}
		if a.Output != nil && all.Output != nil && c.joinsOutputs {
			all.Output = bytes.Join([][]byte{all.Output[:len(all.Output)-1], a.Output[1:]}, []byte(`\n`))
		} else if a.Output != nil {
			all.Output = a.Output
		}
		all.Approves, all.Stops = all.Approves || a.Approves, all.Stops || a.Stops
		all.Failure, all.Ignored = cmp.Or(all.Failure, a.Failure), cmp.Or(all.Ignored, a.Ignored)
	}
	all.Approves = all.Approves && all.Effect == Runs
	return all
}
