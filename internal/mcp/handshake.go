package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"guardproof/internal/rawjson"
	"guardproof/internal/version"
)

// clientCapabilities are those of a full client, because servers hold tools
// back from a client that lacks them.
const clientCapabilities = `{"roots":{},"sampling":{},"elicitation":{"form":{},"url":{}}}`

// Greeting is what a server says about itself, in either era.
type Greeting struct {
	Revision     string
	Info         rawjson.Value // name, version and whatever else it adds
	Capabilities rawjson.Value
	Instructions rawjson.Value
}

// ReadGreeting reads the result of initialize or of server/discover.
func ReadGreeting(result rawjson.Value) Greeting {
	return Greeting{
		Revision:     cmp.Or(result.Get("protocolVersion").Text(), ModernVersion),
		Info:         cmp.Or(result.Get("serverInfo"), result.Get("_meta", metaServerInfo)),
		Capabilities: result.Get("capabilities"),
		Instructions: result.Get("instructions"),
	}
}

// Open greets the server. The handshake is tried first, since many older
// servers exit or hang on any other first request. The stateless revision is
// tried when the handshake is refused, or still unanswered after patience.
func (s *Session) Open(patience time.Duration) (Greeting, error) {
	clientInfo := fmt.Sprintf(`{"name":"guardproof","version":%q}`, version.Number)
	meta := fmt.Sprintf(`"_meta":{%q:%q,%q:%s,%q:%s}`, metaVersion, ModernVersion, metaClientInfo, clientInfo, metaCapabilities, clientCapabilities)
	type attempt struct {
		result    rawjson.Value
		err       error
		stateless bool
	}
	attempts := make(chan attempt, 2)
	go func() {
		result, err := s.call("initialize", fmt.Sprintf(`"protocolVersion":%q,"capabilities":%s,"clientInfo":%s`, LegacyVersion, clientCapabilities, clientInfo))
		attempts <- attempt{result, err, false}
	}()
	discover := time.AfterFunc(patience, func() {
		result, err := s.call("server/discover", meta)
		attempts <- attempt{result, err, true}
	})
	defer discover.Stop()

	var failure error
	for range 2 {
		a := <-attempts
		if a.err == nil {
			if key, clash := a.result.Clash("instructions", "capabilities", "serverInfo"); clash {
				return Greeting{}, AmbiguousKey(key)
			}
			if a.stateless {
				s.meta = meta
				return ReadGreeting(a.result), nil
			}
			discover.Stop()
			return ReadGreeting(a.result), s.send([]byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`))
		}
		if !isRefusal(a.err) {
			return Greeting{}, cmp.Or(failure, a.err)
		}
		// That an older server does not know server/discover explains nothing.
		if !a.stateless || !isUnknownMethod(a.err) {
			failure = a.err
		}
		if discover.Stop() {
			discover.Reset(0)
		}
	}
	return Greeting{}, failure
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*RPCError](err)
	status, ok := errors.AsType[StatusError](err)
	return refused || ok && status.mayMeanSSE()
}

func isUnknownMethod(err error) bool {
	rpc, ok := errors.AsType[*RPCError](err)
	return ok && rpc.Code == CodeMethodNotFound
}
