package serve

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"guardproof/internal/acs"
)

// BenchmarkDecisions drives a server over loopback, audit log included. Its
// clients share the processors with it. Of ten requests, five are harmless calls,
// four are harmless results and one is a call that is denied.
func BenchmarkDecisions(b *testing.B) {
	const text = `"Compiled 14 packages in 2.1 seconds. All 212 tests passed, and coverage is unchanged from the last run on this branch."`
	commands := []string{"git status", "go test ./...", "ls -la src", "grep -rn TODO docs", "make build", "rm -rf /"}
	for name, interval := range map[string]time.Duration{"flat-out": 0, "10000-a-second": time.Second / 10000} {
		b.Run("evaluate/"+name, func(b *testing.B) {
			drive(b, newServer(b, unlimited), EvaluatePath, `"reason_class":"policy"`, interval, func(i int, session string) []byte {
				if i%10 >= len(commands) {
					return fmt.Appendf(nil, `{"session_id":%q,"tool":"Bash","result":%s}`, session, text)
				}
				return fmt.Appendf(nil, `{"session_id":%q,"tool":"Bash","parameters":{"command":%q}}`, session, commands[i%10])
			})
		})
		b.Run("signed-acs/"+name, func(b *testing.B) {
			s := newServer(b, func(o *Options) { unlimited(o); signing(o) })
			drive(b, s, acs.Path, `"chain_hash"`, interval, func(i int, session string) []byte {
				request := envelope(session, acs.ToolCallResult, outputs(text))
				if i%10 < len(commands) {
					request = envelope(session, acs.ToolCallRequest, shell(commands[i%10]))
				}
				signed, _ := s.options.Key.Sign([]byte(request), session)
				return signed
			})
		})
	}
}

func unlimited(o *Options) { o.Rate = 1 << 30 }

// drive times a paced request from when it was due, so that a stall counts
// against every request that it holds up.
func drive(b *testing.B, s *Server, path, want string, interval time.Duration, body func(i int, session string) []byte) {
	const connections, sessions = 8, 100
	listener, err := s.Listen("0")
	if err != nil {
		b.Fatal(err)
	}
	go func() { _ = s.Serve(b.Context(), listener) }()
	requests, took := make([][]byte, b.N), make([]time.Duration, b.N)
	for i := range requests {
		content := body(i, fmt.Sprintf("%08d%s", i/10%sessions, alice[8:]))
		requests[i] = fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", path, len(content), content)
	}
	var next atomic.Int64
	var clients sync.WaitGroup
	b.ResetTimer()
	start := time.Now()
	for range connections {
		conn, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			b.Fatal(err)
		}
		clients.Go(func() {
			defer conn.Close()
			in := bufio.NewReader(conn)
			for i := int(next.Add(1)) - 1; i < b.N; i = int(next.Add(1)) - 1 {
				started := time.Now()
				if interval > 0 {
					started = start.Add(time.Duration(i) * interval)
					time.Sleep(time.Until(started))
				}
				_, _ = conn.Write(requests[i])
				response, err := http.ReadResponse(in, nil)
				if err != nil {
					b.Error(err)
					return
				}
				answer, _ := io.ReadAll(response.Body)
				if took[i], _ = time.Since(started), response.Body.Close(); !bytes.Contains(answer, []byte(want)) {
					b.Errorf("got %s", answer)
					return
				}
			}
		})
	}
	clients.Wait()
	b.StopTimer()
	slices.Sort(took)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "decisions/s")
	b.ReportMetric(took[b.N*99/100].Seconds()*1000, "p99-ms")
}
