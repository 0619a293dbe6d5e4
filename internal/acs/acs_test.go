package acs

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"guardproof/internal/rawjson"
)

const (
	session = "11111111-2222-4333-8444-555555555555"
	request = `{"jsonrpc":"2.0","method":"steps/toolCallRequest","id":7,"params":{"acs_version":"0.1.0",` +
		`"request_id":"aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee","timestamp":"2027-01-02T03:04:05Z",` +
		`"metadata":{"agent_id":"a","session_id":"` + session + `"},"payload":{"text":"é<","n":1e3}}}`
)

func parse(t testing.TB, raw string) rawjson.Value {
	t.Helper()
	v, err := rawjson.Parse([]byte(raw))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestPublishedVectors(t *testing.T) {
	raw, err := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("GUARDPROOF_SHARED"), "../../../shared"), "acs", "signing-and-chain-vectors.json"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("set GUARDPROOF_SHARED to a folder with the standard's files under acs/")
	}
	vectors := parse(t, string(raw))
	same := func(got string, want rawjson.Value) {
		t.Helper()
		if got == "" || got != want.Text() {
			t.Errorf("got %q, want %s", got, want.Raw())
		}
	}
	secret, _ := hex.DecodeString(vectors.Get("ikm_hex").Text())
	key, id := &Key{"k", secret}, vectors.Get("session_id").Text()
	derived, _ := key.forSession(id)
	same(hex.EncodeToString(derived), vectors.Get("session_key_hex"))
	for _, name := range []string{"request", "response"} {
		signed, err := key.Sign(vectors.Get(name+"_unsigned").Raw(), id)
		if err != nil {
			t.Fatal(err)
		}
		same(signatureHolder(parse(t, string(signed))).Get("signature", "value").Text(), vectors.Get(name+"_signature"))
	}
	same(fmt.Sprintf("%x", hashCanonical(vectors.Get("request_unsigned", "params").Raw(), nil)), vectors.Get("request_hash"))
	var chain Chain
	for link := range vectors.Get("chain").Items() {
		same(chain.link(link.Get("entry").Raw()), link.Get("entry_hash"))
	}
}

func TestSignatureCoversMeaningAndNotSpelling(t *testing.T) {
	key := &Key{"k", bytes.Repeat([]byte{1}, SecretLength)}
	signed, err := key.Sign([]byte(request), session)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		old, new string
		want     error
	}{
		{`"é<","n":1e3`, ` "\u00e9\u003c" , "n" : 1000.0`, nil},
		{`1e3`, `1e4`, ErrBadSignature},
		{`"id":7`, `"id":8`, ErrBadSignature},
		{HMAC, "none", ErrBadSignature},
		{`"key_id":"k"`, `"key_id":"K"`, ErrUnknownKey},
		{`"signature"`, `"Signature"`, ErrUnsigned},
	} {
		if got := key.Verify(parse(t, strings.Replace(string(signed), c.old, c.new, 1)), session); !errors.Is(got, c.want) {
			t.Errorf("%s for %s: got %v, want %v", c.new, c.old, got, c.want)
		}
	}
	if key.Verify(parse(t, string(signed)), strings.Replace(session, "1", "9", 1)) == nil {
		t.Error("one session's signature holds in another")
	}
}

func TestFaultyEnvelopes(t *testing.T) {
	for _, c := range []struct {
		old, new string
		code     int
	}{
		{`"n":1e3`, `"n":1,"n":2`, CodeParse},
		{`"id":7`, `"id":null`, CodeInvalidRequest},
		{`"id":7`, `"id":7,"more":1`, CodeInvalidRequest},
		{`"method"`, `"Method"`, CodeInvalidRequest},
		{`0.1.0`, `0.1`, CodeInvalidParams},
		{`aaaaaaaa`, `gggggggg`, CodeInvalidParams},
		{`05Z`, `05`, CodeInvalidParams},
		{`"agent_id"`, `"agent"`, CodeInvalidParams},
		{`"payload"`, `"nonce":"short","payload"`, CodeInvalidParams},
	} {
		if _, fault := ParseRequest([]byte(strings.Replace(request, c.old, c.new, 1))); fault == nil || fault.Code != c.code {
			t.Errorf("%s: got %v, want %d", c.new, fault, c.code)
		}
	}
	if r := Salvage([]byte(request[:len(request)-9])); string(r.ID) != "7" || r.SessionID != session || !IsUUID(r.RequestID) || r.Method != ToolCallRequest {
		t.Errorf("salvaged %+v", r)
	}
}

func TestChainToleratesALaggingClient(t *testing.T) {
	r, _ := ParseRequest([]byte(request))
	var chain Chain
	first := chain.Append(r, time.Time{})
	for range recentHeads - 1 {
		chain.Append(r, time.Time{})
	}
	if chain.Contradicts(first) || !chain.Contradicts("no hash") {
		t.Error("recent heads are not told from false ones")
	}
	if chain.Append(r, time.Time{}); !chain.Contradicts(first) {
		t.Error("the chain keeps every head")
	}
}

func TestRedactionsRebuildTheCleanedValue(t *testing.T) {
	before := parse(t, `{"a/b":["x",{"~":"y"}],"n":1}`)
	for after, expressible := range map[string]bool{
		`{"a/b":["1",{"~":"2"}],"n":1}`: true,
		`{"a/b":["x",{"z":"y"}],"n":1}`: false,
		`{"a/b":["x"],"n":1}`:           false,
		`{"a/b":["x",{"~":"y"}],"n":2}`: false,
	} {
		var m Modifications
		if m.Redact("", before, parse(t, after)) != expressible {
			t.Errorf("%s: expressible is not %t", after, expressible)
		} else if got, err := m.Apply(before); expressible && string(got) != after {
			t.Errorf("got %s, %v; want %s", got, err, after)
		}
	}
}

func TestMalformedModificationsAreRefused(t *testing.T) {
	payload := parse(t, `{"arguments":{"a":{"value":"x"}},"outputs":[{"value":"y"}]}`)
	for _, raw := range []string{
		`{}`, `{"redactions":[{"path":"/outputs/1/value"}]}`, `{"parameter_overrides":{"b":1}}`,
		`{"modified_content":"","redactions":[{"path":"/arguments"}]}`,
		`{"redactions":[{"path":"/arguments/a"}],"parameter_overrides":{"a":1}}`,
	} {
		var m Modifications
		if err := json.Unmarshal([]byte(raw), &m); err != nil {
			t.Fatal(err)
		}
		if got, err := m.Apply(payload); err == nil {
			t.Errorf("%s gave %s", raw, got)
		}
	}
}

// Whatever comes in can be answered with JSON, and what can be signed verifies.
func FuzzRequest(f *testing.F) {
	f.Add([]byte(request))
	f.Add([]byte(`{"id":"\ud800","params":{}}`))
	f.Add([]byte(`[{"id":1e999`))
	key := &Key{"k", make([]byte, SecretLength)}
	f.Fuzz(func(t *testing.T, raw []byte) {
		r, _ := ParseRequest(raw)
		response, err := r.Answer(&Error{CodeParse, "no"}, nil)
		if _, unreadable := rawjson.ParseLoose(response); err != nil || unreadable != nil {
			t.Fatalf("answered %q, %v", response, err)
		}
		if signed, err := key.Sign(raw, session); err == nil && signatureHolder(r.Envelope).Get("signature").Kind() == rawjson.Missing {
			if err := key.Verify(parse(t, string(signed)), session); err != nil {
				t.Fatalf("%s: %v", signed, err)
			}
		}
	})
}
