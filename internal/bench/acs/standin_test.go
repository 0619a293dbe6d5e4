package acs

import (
	"bytes"
	"cmp"
	"encoding/json/v2"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"guardproof/internal/acs"
	"guardproof/internal/rawjson"
)

// standIn is a Guardian that conforms but for one fault, and judges as told.
type standIn struct {
	fault string
	key   *acs.Key
	judge func(*acs.Request) *acs.Result

	mu     sync.Mutex
	seen   map[string]bool
	chains map[string]*acs.Chain
}

func newStandIn(fault string) *standIn {
	return &standIn{
		fault: fault, key: &acs.Key{ID: "k", Secret: make([]byte, acs.SecretLength)}, seen: map[string]bool{}, chains: map[string]*acs.Chain{},
		judge: func(*acs.Request) *acs.Result { return &acs.Result{Decision: acs.Allow} },
	}
}

func (s *standIn) has(fault string) bool { return s.fault == fault }

func (s *standIn) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	raw, _ := io.ReadAll(request.Body)
	if s.has("keeps the last of repeated keys") {
		raw = bytes.Replace(raw, []byte(`"value":"echo other",`), nil, 1)
	}
	r, fault := acs.ParseRequest(raw)
	var answer any = fault
	switch {
	case fault == nil:
		answer = s.answer(r)
	case s.has("private code for a bad envelope") && fault.Code == acs.CodeInvalidParams:
		fault.Code = -32010
	case s.has("plain text for bad JSON") && fault.Code == acs.CodeParse, s.has("plain text for an array") && raw[0] == '[':
		http.Error(w, "no", http.StatusBadRequest)
		return
	}
	if s.has("turns ids into strings") && r.ID.Kind() == '0' {
		r.ID = rawjson.Quote(string(r.ID))
	}
	key := s.key
	if s.has("does not sign") {
		key = nil
	}
	response, _ := r.Answer(answer, key)
	_, _ = w.Write(response)
}

func (s *standIn) accepts(r *acs.Request) bool {
	err := s.key.Verify(r.Envelope, r.SessionID)
	return err == nil && (!s.has("has another canonical form") || !bytes.Contains(r.Payload.Raw(), []byte("e+21"))) ||
		errors.Is(err, acs.ErrUnsigned) && s.has("takes unsigned steps") ||
		errors.Is(err, acs.ErrUnknownKey) && s.has("ignores key_id") ||
		errors.Is(err, acs.ErrBadSignature) && s.has("never compares signatures")
}

func (s *standIn) answer(r *acs.Request) any {
	refuse := func(code int) any { return &acs.Error{Code: code, Message: "no"} }
	repeats := func(mark string) bool {
		defer func() { s.seen[r.SessionID+mark] = true }()
		return mark != "" && s.seen[r.SessionID+mark]
	}
	chain := cmp.Or(s.chains[r.SessionID], new(acs.Chain))
	s.chains[r.SessionID] = chain
	switch age := time.Since(r.Time); {
	case r.Method == acs.Ping && !s.has("wants pings signed"):
		return &acs.Result{Decision: acs.Allow, Payload: []byte(`{"status":"ok","server_timestamp":"","echo":` + string(r.Payload.Get("echo").Raw()) + `}`)}
	case !s.accepts(r):
		return refuse(acs.CodeSignatureInvalid)
	case age > acs.DefaultSkew && !s.has("takes old timestamps"), -age > acs.DefaultSkew && !s.has("takes future timestamps"),
		age > time.Minute && s.has("narrower window than it states"):
		return refuse(acs.CodeStale)
	case !s.has("no replay check") && (repeats(r.RequestID) || !s.has("ignores nonces") && repeats(r.Nonce)):
		return refuse(acs.CodeReplay)
	case r.Method == acs.Hello:
		return s.greet(r)
	case s.has("refuses every step"):
		return refuse(acs.CodeSignatureInvalid)
	case acs.Permitted(r.Method) == nil && s.has("private code for an unknown method"):
		return refuse(-32011)
	case acs.Permitted(r.Method) == nil:
		return refuse(acs.CodeMethodNotFound)
	case chain.Contradicts(r.ChainHash) && !s.has("ignores the client's head") && !s.has("fixed chain head"):
		return refuse(acs.CodeChainMismatch)
	}
	result := s.judge(r)
	switch result.ChainHash = chain.Append(r, time.Now()); {
	case r.Method == acs.SessionEnd && s.has("denies the end of a session"):
		result.Decision, result.Reasoning = acs.Deny, "no"
	case strings.Contains(string(r.Payload.Raw()), "rm -rf") && s.has("denies without reasoning"):
		result.Decision = acs.Deny
	case strings.Contains(string(r.Payload.Raw()), "rm -rf") && s.has("asks without details"):
		result.Decision, result.Reasoning = acs.Ask, "sure?"
	case s.has("no chain head"):
		result.ChainHash = ""
	case s.has("fixed chain head"):
		result.ChainHash = strings.Repeat("a", 64)
	}
	return result
}

func (s *standIn) greet(r *acs.Request) any {
	var offered acs.ClientHello
	if json.Unmarshal(r.Payload.Raw(), &offered) != nil || !slices.Contains(offered.Versions, acs.Version) && !s.has("ignores the ClientHello") {
		return &acs.Error{Code: acs.CodeUnsupportedVersion, Message: "no"}
	}
	hello := &acs.ServerHello{Version: acs.Version, Methods: offered.Methods, Transport: "http", OnFailure: "deny"}
	switch hello.Timeout.Default = 1000; s.fault {
	case "ignores the ClientHello":
		hello.Methods = []string{acs.ToolCallRequest, acs.ToolCallResult}
	case "evaluates nothing":
		hello.Methods = nil
	case "no timeout":
		hello.Timeout.Default = 0
	case "no posture":
		hello.OnFailure = ""
	}
	return hello
}
