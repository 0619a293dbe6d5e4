package serve

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"guardproof/internal/acs"
	"guardproof/internal/guard"
	"guardproof/internal/mcp"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
)

// decisionTimeout is what a client is told to wait.
const decisionTimeout = 5 * time.Second

// guardian answers as an ACS Guardian. A client may let a step through after an
// error, so whatever is the Guardian's own fault is answered with a denial.
func (s *Server) guardian(w http.ResponseWriter, r *http.Request) {
	raw, err := io.ReadAll(io.LimitReader(r.Body, int64(s.options.MaxBody)+1))
	if len(raw) > s.options.MaxBody {
		err = mcp.TooLargeError{Limit: s.options.MaxBody}
	}
	var request *acs.Request
	var answer any
	key := s.options.Key
	if err != nil {
		request = acs.Salvage(raw)
		answer = s.cannotJudge(request, err)
	} else {
		request, answer, key = s.answer(raw)
	}
	if !acs.IsUUID(request.SessionID) {
		key = nil
	}
	response, err := request.Answer(answer, key)
	if err != nil { // an id that has no canonical form
		response, _ = new(acs.Request).Answer(&acs.Error{Code: acs.CodeInvalidRequest, Message: err.Error()}, nil)
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(response)
}

// answer also returns the key to sign with, if any.
func (s *Server) answer(raw []byte) (*acs.Request, any, *acs.Key) {
	key := s.options.Key
	r, fault := acs.ParseRequest(raw)
	if fault != nil && fault.Code == acs.CodeParse && isDeniable(r) { // a model can nest arguments past our limit
		return r, s.cannotJudge(r, errors.New(fault.Message)), key
	} else if fault != nil {
		return r, fault, key
	}
	var unverified error
	if key != nil {
		if unverified = key.Verify(r.Envelope, r.SessionID); errors.Is(unverified, acs.ErrUnsigned) || errors.Is(unverified, acs.ErrUnknownKey) {
			key = nil
		}
	}
	switch now := time.Now(); {
	case r.Method == acs.Ping:
		return r, pong(r, now), key
	case unverified != nil:
		return r, &acs.Error{Code: acs.CodeSignatureInvalid, Message: unverified.Error()}, key
	default:
		return r, s.answerVerified(r, now), key
	}
}

func pong(r *acs.Request, now time.Time) *acs.Result {
	return &acs.Result{Decision: acs.Allow, Payload: fmt.Appendf(nil, `{"status":"ok","echo":%s,"server_timestamp":%q}`,
		rawjson.Quote(r.Payload.Get("echo").Text()), now.UTC().Format(time.RFC3339Nano))}
}

func (s *Server) answerVerified(r *acs.Request, now time.Time) (answer any) {
	defer func() {
		if crash := recover(); crash != nil {
			answer = s.cannotJudge(r, fmt.Errorf("the guard failed: %v", crash))
		}
	}()
	isHello := r.Method == acs.Hello
	switch {
	case now.Sub(r.Time).Abs() > acs.DefaultSkew:
		return &acs.Error{Code: acs.CodeStale, Message: fmt.Sprintf("the timestamp is more than %s from the Guardian's clock", acs.DefaultSkew)}
	case !isHello && !acs.Speaks(r.Version):
		return unsupportedVersion()
	case !isHello && acs.Permitted(r.Method) == nil:
		return &acs.Error{Code: acs.CodeMethodNotFound, Message: "ACS " + acs.Version + " has no such method"}
	case !isHello && !s.limiter.Allow():
		return s.cannotJudge(r, s.overRate())
	}
	// A handshake is answered even so: a client without one fails open.
	if repeats, err := s.replays.repeats(r, now); repeats {
		return &acs.Error{Code: acs.CodeReplay, Message: "this session has already used that request_id or nonce"}
	} else if isHello {
		return s.greet(r)
	} else if err != nil {
		return s.cannotJudge(r, err)
	}
	return s.sessions.get(sessionKey{acs.Path, r.SessionID}).step(r, now)
}

func unsupportedVersion() *acs.Error {
	return &acs.Error{Code: acs.CodeUnsupportedVersion, Message: "this Guardian speaks ACS " + acs.Version}
}

// isDeniable is true of a step that may be denied, with the ids that an answer needs.
func isDeniable(r *acs.Request) bool {
	return r.ID != nil && acs.IsUUID(r.RequestID) && slices.Contains(acs.Permitted(r.Method), acs.Deny)
}

// cannotJudge denies a step that was not put to the engine.
func (s *Server) cannotJudge(r *acs.Request, cause error) any {
	v := s.sessions.guard.Record(guard.StageCall, &policy.Call{Session: r.SessionID, Tool: r.Method}, unjudged(cause))
	if !isDeniable(r) {
		return &acs.Error{Code: acs.CodeInternal, Message: v.Reason}
	}
	return resultOf(v, nil)
}

// greet keeps no state. A client remembers its handshake across our restarts,
// so a step is judged whether or not one came first.
func (s *Server) greet(r *acs.Request) any {
	var offer acs.ClientHello
	if err := json.Unmarshal(r.Payload.Raw(), &offer); err != nil || offer.Versions == nil || offer.Methods == nil {
		return &acs.Error{Code: acs.CodeInvalidParams, Message: "the payload is not a ClientHello"}
	}
	version := slices.IndexFunc(offer.Versions, acs.Speaks)
	transport := slices.IndexFunc(offer.Transports, func(name string) bool { return name == "http" || name == "https" })
	if version < 0 {
		return unsupportedVersion()
	} else if transport < 0 {
		return &acs.Error{Code: acs.CodeSessionRefused, Message: "this Guardian speaks only HTTP"}
	}
	hello := &acs.ServerHello{
		Version: offer.Versions[version], Transport: offer.Transports[transport],
		Methods:   slices.DeleteFunc(offer.Methods, func(method string) bool { return !evaluates(method) }),
		OnFailure: "deny", Skew: acs.DefaultSkew.Milliseconds(), Approvers: []string{"human"},
	}
	hello.Timeout.Default = int(decisionTimeout.Milliseconds())
	if s.options.Key != nil {
		if hello.Algorithms = []string{acs.HMAC}; slices.Contains(offer.Profiles, acs.CoreProfile) {
			hello.Profiles = []string{acs.CoreProfile}
		}
	}
	return hello
}
