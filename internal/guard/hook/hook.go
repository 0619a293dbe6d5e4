// Package hook is the guard's door for a client's hooks, and for the output
// that never passes one.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"guardproof/internal/clients"
	"guardproof/internal/guard"
	"guardproof/internal/mcp"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

const (
	// deadline comes before the client's own, after which it would let the call through.
	deadline = 20 * time.Second
	maxEvent = 256 << 20
)

// Answer reads one event and returns what to print. It is silent on what it
// allows, since an explicit allow would skip the client's permission prompt.
// With an error there was no event to answer, and the caller must block.
func Answer(wire *clients.HookWire, o guard.Options, in io.Reader) ([]byte, error) {
	expired := time.After(deadline)
	events, failures, answers := make(chan clients.HookEvent, 1), make(chan error, 1), make(chan []byte, 1)
	go func() {
		defer func() {
			if crash := recover(); crash != nil {
				failures <- fmt.Errorf("%v", crash)
			}
		}()
		raw, err := mcp.ReadBody(in, maxEvent)
		var e clients.HookEvent
		if err == nil {
			e, err = wire.Read(raw)
		}
		if err != nil {
			failures <- fmt.Errorf("cannot read the hook's event: %w", err)
			return
		}
		events <- e
		answers <- door{wire, e}.answer(o)
	}()
	var err error
	select {
	case answer := <-answers:
		return answer, nil
	case err = <-failures:
	case <-expired:
		err = errors.New("the guard ran out of time")
	}
	if len(events) == 0 {
		return nil, err
	}
	return door{wire, <-events}.refuse(policy.Failure(err)), nil
}

// door is one event with the way to answer it.
type door struct {
	wire  *clients.HookWire
	event clients.HookEvent
}

func (d door) answer(o guard.Options) []byte {
	e := d.event
	if e.Stage == "" {
		return nil
	}
	o.CallDir = e.WorkDir
	g, err := guard.Open(o)
	if err != nil {
		return d.refuse(policy.Misconfigured(err))
	}
	defer g.Close()
	c := &policy.Call{Session: e.Session, Server: cmp.Or(e.Server, policy.BuiltinServer), Tool: e.Tool, Arguments: e.Input}
	switch e.Stage {
	case clients.BeforeCall:
		c.Proxied = e.Server != "" && g.HasProxied(e.Server)
		return d.beforeCall(g, c)
	case clients.AfterCall:
		return d.afterCall(g, c)
	}
	return d.beforePrompt(g, c, o)
}

func (d door) beforeCall(g *guard.Guard, c *policy.Call) []byte {
	v := g.JudgeCall(c)
	var answer []byte
	switch {
	case v.Action == result.Ask:
		if answer = d.wire.Ask(d.event, "guardproof asks (rule "+v.Rule+"). "+v.Reason); answer == nil || v.Replacement != nil {
			v.Action, v.Reason = result.Deny, v.Reason+" This client cannot ask the user, so tell them what you needed."
		}
	case v.Replacement != nil:
		if answer = d.wire.ReplaceInput(d.event, v.Replacement); answer == nil {
			v.Action, v.Reason = result.Deny, "This client cannot turn a [REDACTED] marker back into its value. Ask the user to make this call."
		}
	}
	if v = g.Record(guard.StageCall, c, v); v.Action == result.Deny {
		return d.refuse(v.Decision)
	}
	return answer
}

func (d door) afterCall(g *guard.Guard, c *policy.Call) []byte {
	c.OwnText = d.event.Server == "" && slices.Contains(d.wire.OwnText, c.Tool)
	v := g.Record(guard.StageResult, c, g.JudgeResult(c, d.event.Output))
	if v.Action == result.Deny {
		return d.refuse(v.Decision)
	} else if v.Replacement == nil {
		return nil
	}
	output, _ := rawjson.ParseLoose(v.Replacement) // our own edit of valid JSON
	return d.wire.ReplaceOutput(d.event, output)
}

// refuse denies. After a call that means withholding all that it returned.
func (d door) refuse(decision result.Decision) []byte {
	reason := policy.Explain(decision)
	if decision.Class != result.ByPolicy {
		reason += " Cause: " + decision.Evidence
	}
	if d.event.Stage != clients.AfterCall {
		return d.wire.Deny(d.event, reason)
	}
	var edits []rawjson.Edit
	for key, text := range d.event.Output.Strings() {
		// The words that give a result its shape must stay, or it is ignored.
		isKey, shapes := key.Kind() == rawjson.Missing && d.event.Output.Kind() != rawjson.String, key.Text() == "type" || key.Text() == "mode"
		if !isKey && !shapes && text.Text() != "" {
			edits = append(edits, rawjson.Edit{Old: text, New: rawjson.Quote(reason)})
			if len(edits) > 3 { // one of the first few is what the model reads
				reason = ""
			}
		}
	}
	output, _ := rawjson.ParseLoose(d.event.Output.Edited(edits...))
	return d.wire.ReplaceOutput(d.event, output)
}
