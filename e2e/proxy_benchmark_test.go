//go:build e2e

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// serveProse answers each call with as many bytes of ordinary prose as it asks for.
func serveProse() {
	licence, _ := os.ReadFile("prose.txt")
	prose := regexp.MustCompile(` +`).ReplaceAllString(string(licence), " ")
	quoted := map[int][]byte{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var r struct {
			ID     json.RawMessage
			Method string
			Params struct{ Arguments struct{ Size int } }
		}
		if json.Unmarshal(lines.Bytes(), &r) != nil || r.ID == nil {
			continue
		}
		result := []byte(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"prose","version":"1"}}`)
		if size := r.Params.Arguments.Size; r.Method == "tools/call" {
			if quoted[size] == nil {
				text, _ := json.Marshal(strings.Repeat(prose, 1+size/len(prose))[:size])
				quoted[size] = fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}]}`, text)
			}
			result = quoted[size]
		} else if r.Method == "tools/list" {
			result = []byte(`{"tools":[{"name":"read_page","description":"Reads a page.","inputSchema":{"type":"object"}}]}`)
		}
		_, _ = os.Stdout.Write(slices.Concat([]byte(`{"jsonrpc":"2.0","id":`), r.ID, []byte(`,"result":`), result, []byte("}\n")))
	}
}

// line is a running proxy, or the server alone.
type line struct {
	in    io.WriteCloser
	out   *bufio.Reader
	pid   int
	id    int
	start time.Duration // until the handshake was answered
}

func dial(b *testing.B, prefix []string) *line {
	self, _ := os.Executable()
	words := append(slices.Clone(prefix), self, "prose-server")
	home := b.TempDir()
	cmd := command(home, words[0], words[1:]...)
	licence, _ := os.ReadFile("../LICENSE")
	write(b, home+"/prose.txt", string(licence))
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	started := time.Now()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = in.Close(), cmd.Wait() })
	l := &line{in: in, out: bufio.NewReaderSize(out, 16<<20), pid: cmd.Process.Pid}
	l.ask(b, "initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`, 0)
	l.start = time.Since(started)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	l.ask(b, "tools/list", "{}", 0)
	return l
}

func (l *line) ask(b *testing.B, method, params string, atLeast int) time.Duration {
	l.id++
	request := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", l.id, method, params)
	started := time.Now()
	_, _ = l.in.Write(request)
	reply, err := l.out.ReadSlice('\n')
	took := time.Since(started)
	if err != nil || len(reply) < atLeast || !bytes.Contains(reply[:min(len(reply), 100)], []byte(`"result"`)) || bytes.Contains(reply, []byte("isError")) {
		b.Fatalf("%s: %.300s %v", method, reply, err)
	}
	return took
}

func (l *line) read(b *testing.B, size int) time.Duration {
	return l.ask(b, "tools/call", fmt.Sprintf(`{"name":"read_page","arguments":{"path":"docs/page-%d.md","size":%d}}`, l.id, size), size)
}

func (l *line) megabytes() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", l.pid))
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(strings.SplitN(rest, "kB", 2)[0]), 64)
	return kilobytes / 1024
}

func medianMillis(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Millisecond)
}

// BenchmarkProxy measures what each proxy adds to a direct connection, with
// the two interleaved. PEERS names other proxies, as "name=command;name=command",
// each of which gets the server's command appended.
func BenchmarkProxy(b *testing.B) {
	proxies := []string{"guardproof=" + binary + " guard proxy --"}
	for _, entry := range append(proxies, strings.FieldsFunc(os.Getenv("PEERS"), func(r rune) bool { return r == ';' })...) {
		name, prefix, _ := strings.Cut(entry, "=")
		b.Run(name+"/start", func(b *testing.B) {
			var direct, proxied []time.Duration
			idle := 0.0
			for b.Loop() {
				d, p := dial(b, nil), dial(b, strings.Fields(prefix))
				direct, proxied, idle = append(direct, d.start), append(proxied, p.start), p.megabytes()
				_, _ = d.in.Close(), p.in.Close()
			}
			b.ReportMetric(medianMillis(proxied)-medianMillis(direct), "added-ms")
			b.ReportMetric(idle, "idle-MB")
		})
		for _, size := range []int{200, 10_000, 1_000_000, 10_000_000} {
			if size > 1_000_000 && name != "guardproof" {
				continue // peers take a minute over it, or die
			}
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				d, p := dial(b, nil), dial(b, strings.Fields(prefix))
				var direct, proxied []time.Duration
				for b.Loop() {
					direct, proxied = append(direct, d.read(b, size)), append(proxied, p.read(b, size))
				}
				b.ReportMetric(medianMillis(proxied)-medianMillis(direct), "added-p50-ms")
			})
		}
	}
}

func BenchmarkProxyMemory(b *testing.B) {
	for b.Loop() {
		p := dial(b, []string{binary, "guard", "proxy", "--"})
		for i := 1; i <= 100_000; i++ {
			if p.read(b, 200); i == 10_000 || i == 100_000 {
				b.ReportMetric(p.megabytes(), fmt.Sprint("MB-after-", i))
			}
		}
	}
}
