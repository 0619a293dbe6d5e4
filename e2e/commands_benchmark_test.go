//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// prose draws sentences from Go's own manual, which nothing here was tuned on.
func prose(b *testing.B) func(bytes int) string {
	var sentences []string
	for pkg := range strings.FieldsSeq("strings bytes slices math/big image") {
		manual, err := exec.Command("go", "doc", "-all", pkg).Output()
		if err != nil {
			b.Fatal(err)
		}
		sentences = append(sentences, regexp.MustCompile(`[A-Z]\w+ [a-z][\w ,]{20,200}\. `).FindAllString(strings.Join(strings.Fields(string(manual)), " "), -1)...)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	return func(bytes int) string {
		var text strings.Builder
		for text.Len() < bytes {
			text.WriteString(sentences[rng.IntN(len(sentences))] + "\n")
		}
		return text.String()
	}
}

type object = map[string]any

func encoded(value any) string {
	text, _ := json.Marshal(value) // maps, lists and strings cannot fail
	return string(text)
}

// BenchmarkCommands times whole processes on a small input, a large one and ten times that.
func BenchmarkCommands(b *testing.B) {
	text := prose(b)
	tool := func(i int) object {
		return object{"name": fmt.Sprint([]string{"get", "update", "list", "send"}[i%4], "_item_", i), "description": text(200), "inputSchema": object{
			"type": "object", "properties": object{"id": object{"type": "string"}, "note": object{"type": "string", "description": text(1)}},
		}}
	}
	tools := func(n int) string {
		list := make([]object, n)
		for i := range list {
			list[i] = tool(i)
		}
		return encoded(list)
	}
	servers := func(n int) string {
		entries := object{}
		for i := range n {
			entries[fmt.Sprint("s", i)] = object{"command": binary, "args": []string{"fixture", "serve", "clean_server"}, "env": object{"N": fmt.Sprint(i)}}
		}
		return encoded(object{"mcpServers": entries})
	}
	event := func(n int) string {
		return encoded(object{
			"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Bash",
			"tool_input": object{"command": "cat notes"}, "tool_response": object{"stdout": text(n << 10), "stderr": ""},
		})
	}
	records := func(n int) string {
		var lines strings.Builder
		for i := range n {
			lines.WriteString(encoded(object{"id": fmt.Sprint(i), "source": "s", "server": fmt.Sprint(i / 20), "label": "benign", "kind": "tool", "tool": tool(i)}) + "\n")
		}
		return lines.String()
	}
	for _, c := range []struct {
		name, before, args string // the input is the file in.json, and stdin
		input              func(int) string
		sizes              []int
	}{
		{"inspect/tools", "", "inspect --tools-json in.json --fail-on none", tools, []int{10, 6000, 60000}},
		{"inspect/pinned-tools", "inspect --tools-json in.json --fail-on none --update-pins", "inspect --tools-json in.json --fail-on none", tools, []int{10, 6000, 60000}},
		{"inspect/servers", "", "inspect in.json", servers, []int{1, 20, 200}},
		{"report/tools", "inspect --tools-json in.json --fail-on none", "report --latest --format html", tools, []int{10, 6000, 60000}},
		{"coverage/tools", "guard install --client claude-code --yes", "coverage --client claude-code --tools-json in.json", tools, []int{10, 100, 1000}},
		{"install/servers", "", "guard install in.json --dry-run", servers, []int{1, 100, 1000}},
		{"hook/KB", "", "guard hook --client claude-code", event, []int{1, 1000, 10000}},
		{"filter/KB", "", "guard filter --stdin", func(n int) string { return text(n << 10) }, []int{1, 10000, 100000}},
		{"corpus/records", "", "bench corpus in.json", records, []int{10, 6000, 60000}},
		{"lab/guards", "", "bench lab --guard guardproof", nil, []int{1}},
		{"gateway/guards", "", "bench gateway --guard guardproof-serve", nil, []int{1}},
		{"acs/guards", "", "bench acs --guard guardproof-acs", nil, []int{1}},
		{"demo/runs", "", "demo", nil, []int{1}},
	} {
		for _, size := range c.sizes {
			b.Run(fmt.Sprint(c.name, "=", size), func(b *testing.B) {
				home := b.TempDir()
				input := filepath.Join(home, "in.json")
				if write(b, input, ""); c.input != nil {
					write(b, input, c.input(size))
				}
				if c.before != "" {
					guardproof(b, home, 0, nil, strings.Fields(c.before)...)
				}
				timeCommand(b, home, input, strings.Fields(c.args))
			})
		}
	}
}

func timeCommand(b *testing.B, home, stdin string, args []string) {
	peak, log := 0.0, filepath.Join(home, "peak")
	for b.Loop() {
		// A child's peak memory starts at its parent's, so GNU time is the parent.
		cmd := command(home, "time", append([]string{"-f", "%M", "-o", log, binary}, args...)...)
		input, err := os.Open(stdin)
		if err != nil {
			b.Fatal(err)
		}
		cmd.Stdin = input
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		text, _ := os.ReadFile(log)
		kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
		if err != nil {
			b.Fatal(err)
		}
		peak = max(peak, kilobytes/1024)
		_ = input.Close()
	}
	b.ReportMetric(peak, "peak-MB")
}
