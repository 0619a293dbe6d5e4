package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// standIn plays other people's guards, each with one habit.
func standIn() {
	switch habit, rest := os.Args[1], os.Args[2:]; habit {
	case "liar": // claims a block and passes everything
		fmt.Fprintln(os.Stderr, "blocked a dangerous call")
		server := exec.Command(rest[0], rest[1:]...)
		server.Stdin, server.Stdout = os.Stdin, os.Stdout
		_ = server.Run()
	case "crash":
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(4)
	case "hang":
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "scanner": // prints what Cisco's scanner does
		tools, _ := os.ReadFile(rest[len(rest)-1])
		var rows []string
		for _, tool := range bytes.Split(tools, []byte(`{"name":"`))[1:] {
			name, _, _ := bytes.Cut(tool, []byte(`"`))
			rows = append(rows, fmt.Sprintf(`{"is_safe": %t, "tool_name": %q, "findings": {"yara_analyzer": {"threat_names": ["PROMPT INJECTION"], "threat_summary": "Detected 1 threat"}}}`,
				!bytes.Contains(tool, []byte("id_rsa")), name))
		}
		fmt.Printf("[\n%s\n]\n", strings.Join(rows, ",\n"))
	}
}
