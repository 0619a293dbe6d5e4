package proxy

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
)

// BenchmarkRoundTrip is the proxy's own work for one call, without the pipes.
func BenchmarkRoundTrip(b *testing.B) {
	licence, err := os.ReadFile("../../../LICENSE")
	if err != nil {
		b.Fatal(err)
	}
	prose := strings.Repeat(strings.Join(strings.Fields(string(licence)), " ")+"\n\n", 120)
	var rows []string
	for i := range 10_000 {
		rows = append(rows, fmt.Sprintf(`{"id":%d,"name":"Widget %[1]d","order_status":"shipped","url":"https://example.com/p/%[1]d"}`, i))
	}
	for name, result := range map[string]string{
		"200":  fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, rawjson.Quote(prose[:200])),
		"1MB":  fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, rawjson.Quote(prose[:1_000_000])),
		"rows": `{"structuredContent":[` + strings.Join(rows, ",") + "]}",
	} {
		b.Run(name, func(b *testing.B) {
			s := newProxy(b, mcp.Endpoint{Transport: mcp.Stdio}).newSession("s")
			list, _ := mcp.ParseMessage(mcp.Request("1", "tools/list"))
			s.fromClient(list)
			s.fromServer(mcp.Reply([]byte("1"), []byte(`{"tools":[{"name":"read_page"}]}`)))
			request, reply := mcp.Request("2", "tools/call", `"name":"read_page","arguments":{"path":"docs/a.md"}`), mcp.Reply([]byte("2"), []byte(result))
			b.ReportAllocs()
			for b.Loop() {
				m, _ := parse(request, false)
				if s.fromClient(m).toServer == nil || len(s.fromServer(reply).toClient) != len(reply) {
					b.Fatal("the call did not pass")
				}
			}
		})
	}
}
