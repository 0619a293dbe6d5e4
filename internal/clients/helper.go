package clients

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"guardproof/internal/clients/tree"
)

const (
	headersHelper = "headersHelper"
	helperTimeout = 10 * time.Second // as in Claude Code
)

// runHeadersHelper runs the shell command that prints a server's headers. What
// it prints, on either stream, may be a secret and stays out of errors.
func (l *launch) runHeadersHelper() error {
	script := l.server.Extras[headersHelper]
	if script == "" || l.local() || l.err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(l.ctx, helperTimeout)
	defer cancel()
	cmd := shellCommand(ctx, script)
	cmd.Dir = l.place.workspace
	cmd.Env = slices.Concat(l.sys.Environ, []string{
		"CLAUDE_CODE_MCP_SERVER_NAME=" + l.server.Name,
		"CLAUDE_CODE_MCP_SERVER_URL=" + l.Endpoint.URL,
	})
	for name, folder := range l.place.folders {
		cmd.Env = append(cmd.Env, name+"="+folder)
	}
	output := &boundedOutput{overflow: cancel}
	cmd.Stdout = output
	cmd.WaitDelay = 200 * time.Millisecond // for a child that keeps the pipe open
	switch err := runAndReap(cmd); {
	case len(output.text) > MaxExpandedBytes:
		return fmt.Errorf("its headersHelper printed more than the limit of %d MiB", MaxExpandedBytes>>20)
	case ctx.Err() != nil:
		return fmt.Errorf("its headersHelper did not finish: %w", ctx.Err())
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return fmt.Errorf("its headersHelper failed: %w", err)
	}
	headers, _ := tree.ParseJSON(output.text)
	if !headers.Is(tree.Map) || slices.ContainsFunc(headers.Members, func(m tree.Member) bool { return !m.Value.Scalar() }) {
		return errors.New("its headersHelper did not print a JSON object of header names and strings")
	}
	for _, m := range headers.Members {
		l.setHeader(m.Key, l.supplied("headersHelper:"+m.Key, strings.TrimSpace(m.Value.Text)))
	}
	return nil
}

type boundedOutput struct {
	text     []byte
	overflow func()
}

func (b *boundedOutput) Write(p []byte) (int, error) {
	if b.text = append(b.text, p...); len(b.text) > MaxExpandedBytes {
		b.overflow()
		return 0, errors.New("too much output")
	}
	return len(p), nil
}
