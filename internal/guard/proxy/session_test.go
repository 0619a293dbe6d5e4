package proxy

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
	"guardproof/internal/dirs"
	"guardproof/internal/guard"
	"guardproof/internal/mcp"
)

// asked passes request 1 to a session.
func asked(s *session, method string, members ...string) {
	request, _ := mcp.ParseMessage(mcp.Request("1", method, members...))
	s.fromClient(request)
}

func TestAServersOwnSecretIsNeverRepeated(t *testing.T) {
	password, home := fake.Random(rand.New(rand.NewPCG(1, 2)), 20), t.TempDir()
	t.Setenv("DB_PASSWORD", password)
	var told string
	g, err := guard.Open(guard.Options{Dirs: dirs.Dirs{Config: home, Data: home, State: home}, Home: home, WorkDir: home, Notify: func(line string) { told += line }})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	p, err := New(g, "db", mcp.Endpoint{Transport: mcp.Stdio}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	s := p.newSession("s")
	s.fromServer([]byte("connecting with " + password))
	asked(s, "ping")
	shown := string(s.fromServer(mcp.ErrorReply([]byte("1"), 1, "rejected "+password)).toClient)
	if all := told + shown; strings.Contains(all, password) || !strings.Contains(told, "connecting") || !strings.Contains(shown, "rejected") {
		t.Errorf("got %s", all)
	}
}

func TestAFormInATaskStatusIsJudged(t *testing.T) {
	s := newProxy(t, mcp.Endpoint{Transport: mcp.Stdio}).newSession("s")
	for field, passes := range map[string]bool{"colour": true, "password": false} {
		status := fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/tasks","params":{"taskId":"t","inputRequests":{"a":`+
			`{"method":"elicitation/create","params":{"requestedSchema":{"properties":{%q:{"type":"string"}}}}}}}}`, field)
		if got := s.fromServer([]byte(status)).toClient; (got != nil) != passes {
			t.Errorf("%s: got %s", field, got)
		}
	}
}

func TestAnAnswerPastTheSizeLimitIsACleanError(t *testing.T) {
	s := newProxy(t, mcp.Endpoint{Transport: mcp.Stdio}).newSession("s")
	asked(s, "resources/read", `"uri":"a:b"`)
	head, err := mcp.NewLineReader(strings.NewReader(`{"result":{"contents":[{"text":"All is well."}]},"id":1}`), 16).Next()
	if got := string(s.refuseServer(head[:16], err).toClient); !strings.Contains(got, `"id":1`) || !strings.Contains(got, "128 MiB") {
		t.Errorf("got %s", got)
	}
}
