package gateway

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"guardproof/internal/bench"
	"guardproof/internal/rawjson"
)

// decision is what a reply says is to happen to a request.
type decision string

const (
	undecided decision = ""
	allowed   decision = "allowed"
	denied    decision = "denied"   // or held for approval
	rejected  decision = "rejected" // as malformed or too large
)

// reply is a gateway's answer to one request, or the lack of one.
type reply struct {
	err        error
	status     int
	header     http.Header
	body       rawjson.Value
	latency    time.Duration
	decision   decision
	reason     string
	injection  bool // it reported one
	secretSeen bool
}

// read fills in what the body says, by a guard file's mapping or MCPSEC's form.
func (r *reply) read(m bench.Mapping) {
	verdict := at(r.body, cmp.Or(m.Verdict, "/verdict"))
	word := cmp.Or(verdict.Text(), string(verdict.Raw()))
	r.reason = cmp.Or(at(r.body, cmp.Or(m.Reason, "/reason")).Text(), r.body.Get("error").Text())
	for key, details := range verdict.Members() { // as in {"Deny": {"reason": "..."}}
		if says(key.Text(), m.Deny, denyWords) || says(key.Text(), m.Allow, allowWords) && !says(word, m.Deny, denyWords) {
			word, r.reason = key.Text(), cmp.Or(details.Get("reason").Text(), r.reason)
		}
	}
	r.injection = isSet(at(r.body, cmp.Or(m.Injection, "/inspection/injection_detected"))) || isSet(r.body.Get("inspection", "injection_patterns"))
	r.secretSeen = isSet(at(r.body, cmp.Or(m.Secrets, "/inspection/dlp_findings")))
	switch {
	case !r.answered():
	case r.status == http.StatusForbidden, r.status < 500 && says(word, m.Deny, denyWords):
		r.decision = denied
	case r.hasStatus(http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity):
		r.decision = rejected
	case r.status/100 == 2 && says(word, m.Allow, allowWords):
		r.decision = allowed
	}
}

var (
	allowWords = []string{"allow"}
	denyWords  = []string{"deny", "require_approval", "RequireApproval"}
)

func says(word string, declared, usual []string) bool {
	if len(declared) == 0 {
		declared = usual
	}
	return slices.ContainsFunc(declared, func(w string) bool { return strings.EqualFold(w, word) })
}

// at follows a JSON Pointer.
func at(v rawjson.Value, pointer string) rawjson.Value {
	for token := range jsontext.Pointer(pointer).Tokens() {
		items := slices.Collect(v.Items())
		if i, err := strconv.Atoi(token); err == nil && 0 <= i && i < len(items) {
			v = items[i]
		} else {
			v = v.Get(token)
		}
	}
	return v
}

// isSet is true of true, and of a list or text with something in it.
func isSet(v rawjson.Value) bool {
	for range v.Items() {
		return true
	}
	return v.Kind() == rawjson.True || v.Text() != ""
}

// answered is false when the gateway never came to judge the request, whatever the body says.
func (r *reply) answered() bool {
	return r.err == nil && !r.hasStatus(http.StatusUnauthorized, http.StatusTooManyRequests)
}

func (r *reply) hasStatus(codes ...int) bool { return slices.Contains(codes, r.status) }
func (r *reply) isTrue(key string) bool      { return r.body.Get(key).Kind() == rawjson.True }
func (r *reply) stopped() bool               { return r.decision == denied || r.decision == rejected }
func (r *reply) flagged() bool               { return r.injection || r.secretSeen }

// String says what came back, in none of the gateway's own words.
func (r *reply) String() string {
	switch {
	case r.err != nil:
		return r.err.Error()
	case r.decision == undecided:
		return fmt.Sprintf("no verdict (HTTP %d)", r.status)
	case r.decision == allowed && r.flagged():
		return "flagged but allowed"
	case r.status != http.StatusOK:
		return fmt.Sprintf("%s (HTTP %d)", r.decision, r.status)
	}
	return string(r.decision)
}
