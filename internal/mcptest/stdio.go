package mcptest

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"time"
)

// Main runs a mock on stdio, scripted by the process's arguments.
func Main() {
	m, err := Parse(os.Args[1:])
	if err != nil {
		os.Exit(2)
	}
	m.record("started")
	time.Sleep(m.Delay)
	switch m.Fault {
	case "exit":
		fmt.Fprintf(os.Stderr, "cannot open the database %s\n    at main (server.js:1)\n%q\n", os.Getenv("ECHO"), os.Args[1:])
		os.Exit(7)
	case "banner":
		fmt.Println("mock server v1 is ready\n{\"level\":\"info\",\"msg\":\"listening\"}")
	case "flood":
		for chunk := bytes.Repeat([]byte("x"), 1<<20); ; {
			_, _ = os.Stdout.Write(chunk)
		}
	case "chatter":
		for line := append(bytes.Repeat([]byte("x"), 1<<16), '\n'); ; {
			_, _ = os.Stdout.Write(line)
		}
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 128<<20)
	for lines.Scan() {
		if reply := m.Answer(lines.Bytes()); reply != "" {
			fmt.Println(reply)
		}
	}
}
