package acs

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"
	"time"

	"guardproof/internal/rawjson"
)

// Request is a request envelope as a Guardian reads it.
type Request struct {
	Envelope, Payload rawjson.Value
	ID                jsontext.Value // of JSON-RPC; nil if it has none that can be echoed
	Method, Version   string
	RequestID         string
	SessionID         string
	Nonce             string
	ChainHash         string // the head as the client last saw it
	Time              time.Time
}

// ParseRequest reads and checks an envelope. With an error, the request still
// holds what could be read, for the answer.
func ParseRequest(raw []byte) (*Request, *Error) {
	envelope, err := rawjson.ParseKeys(raw)
	if err != nil {
		return Salvage(raw), &Error{CodeParse, err.Error()}
	}
	params := envelope.Get("params")
	r := &Request{
		Envelope: envelope, Payload: params.Get("payload"), ID: echoable(envelope.Get("id")),
		Method: envelope.Get("method").Text(), Version: params.Get("acs_version").Text(),
		RequestID: params.Get("request_id").Text(), SessionID: params.Get("metadata", "session_id").Text(),
		Nonce: params.Get("nonce").Text(), ChainHash: params.Get("metadata", "session_state", "chain_hash").Text(),
	}
	members := 0
	for range envelope.Members() {
		members++
	}
	if members != 4 || envelope.Get("jsonrpc").Text() != "2.0" || r.ID == nil || r.Method == "" || params.Kind() != rawjson.Object {
		return r, &Error{CodeInvalidRequest, "a request is one object with exactly jsonrpc, method, id and params"}
	}
	r.Time, err = time.Parse(time.RFC3339, strings.ToUpper(params.Get("timestamp").Text()))
	for _, rule := range []struct {
		holds bool
		text  string
	}{
		{IsVersion(r.Version), "acs_version must be X.Y.Z"},
		{IsUUID(r.RequestID), "request_id must be a UUID"},
		{err == nil, "timestamp must be RFC 3339"},
		{params.Get("metadata", "agent_id").Kind() == rawjson.String, "metadata.agent_id must be a string"},
		{IsUUID(r.SessionID), "metadata.session_id must be a UUID"},
		{r.Payload.Kind() == rawjson.Object, "payload must be an object"},
		{!params.Get("nonce").Exists() || 16 <= len(r.Nonce) && len(r.Nonce) <= 64, "nonce must be 16 to 64 characters"},
	} {
		if !rule.holds {
			return r, &Error{CodeInvalidParams, "params." + rule.text}
		}
	}
	return r, nil
}

// Salvage reads what identifies a request from the start of one that is cut
// short or damaged.
func Salvage(raw []byte) *Request {
	r := new(Request)
	in := jsontext.NewDecoder(strings.NewReader(string(raw[:min(len(raw), 8<<10)])))
	for token, err := in.ReadToken(); err == nil; token, err = in.ReadToken() {
		_, position := in.StackIndex(in.StackDepth())
		if isValue := position%2 == 0; !isValue || token.Kind() != '"' && token.Kind() != '0' {
			continue
		}
		switch text := token.String(); in.StackPointer() {
		case "/id":
			if r.ID = jsontext.Value(text); token.Kind() == '"' {
				r.ID = rawjson.Quote(text)
			}
		case "/method":
			r.Method = text
		case "/params/request_id":
			r.RequestID = text
		case "/params/metadata/session_id":
			r.SessionID = text
		}
	}
	return r
}

func echoable(id rawjson.Value) jsontext.Value {
	if id.Kind() != rawjson.String && id.Kind() != rawjson.Number {
		return nil
	}
	return id.Raw()
}

// Answer returns the response that holds a *Result, a *ServerHello or an *Error.
// With a key it is signed for the request's session.
func (r *Request) Answer(body any, key *Key) ([]byte, error) {
	member := "result"
	switch body := body.(type) {
	case *Error:
		member = "error"
	case *Result:
		body.Type, body.Version, body.RequestID = "final", Version, r.RequestID
	}
	response, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": r.ID, member: body}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil || key == nil {
		return response, err
	}
	return key.Sign(response, r.SessionID)
}

// IsUUID reports whether text has a UUID's form.
func IsUUID(text string) bool {
	for i, c := range []byte(text) {
		isHex := '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'f'
		if isDash := i == 8 || i == 13 || i == 18 || i == 23; isDash && c != '-' || !isDash && !isHex {
			return false
		}
	}
	return len(text) == 36
}

// IsVersion reports whether text is X.Y.Z.
func IsVersion(text string) bool {
	for number := range strings.SplitSeq(text, ".") {
		if number == "" || strings.Trim(number, "0123456789") != "" {
			return false
		}
	}
	return strings.Count(text, ".") == 2
}

// Speaks reports whether this package's wire is that of a version. Before 1.0
// a minor version may change it.
func Speaks(version string) bool { return IsVersion(version) && strings.HasPrefix(version, "0.1.") }
