package clients

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"guardproof/internal/process"
	"guardproof/internal/tree"
)

const (
	headersHelper = "headersHelper"
	helperTimeout = 10 * time.Second // as in Claude Code
)

// runHeadersHelper runs the shell command that prints a server's headers. What
// it prints, on either stream, may be a secret and stays out of errors.
func (l *launch) runHeadersHelper() error {
	script := l.server.Extras[headersHelper]
	if script == "" || l.local() {
		return nil
	}
	output, err := l.shell(script)
	if err != nil {
		return fmt.Errorf("its headersHelper %w", err)
	}
	headers, _ := tree.ParseJSON(output)
	if !headers.Is(tree.Map) || slices.ContainsFunc(headers.Members, func(m tree.Member) bool { return !m.Value.Scalar() }) {
		return errors.New("its headersHelper did not print a JSON object of header names and strings")
	}
	for _, m := range headers.Members {
		l.setHeader(m.Key, l.supplied("headersHelper:"+m.Key, strings.TrimSpace(m.Value.Text)))
	}
	return nil
}

// shell returns what a script prints, and leaves none of its processes running.
func (l *launch) shell(script string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(l.ctx, helperTimeout)
	defer cancel()
	spec := process.Spec{Command: "/bin/sh", Args: []string{"-c", script}, Dir: l.place.workspace}
	spec.Env = slices.Concat(l.sys.Environ, l.place.environ(), []string{
		"CLAUDE_CODE_MCP_SERVER_NAME=" + l.server.Name,
		"CLAUDE_CODE_MCP_SERVER_URL=" + l.Endpoint.URL,
	})
	if runtime.GOOS == "windows" {
		// cmd.exe does not undo the quoting of arguments, so the script goes by variable.
		spec.Command, spec.Args = "cmd.exe", []string{"/d", "/c", "%GUARDPROOF_SCRIPT%"}
		spec.Env = append(spec.Env, "GUARDPROOF_SCRIPT="+script)
	}
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("was not run: %w", err)
	}
	p, err := process.Start(spec)
	if err != nil {
		return nil, errors.New("could not be started by the shell")
	}
	defer p.Stop(0)
	defer context.AfterFunc(ctx, func() { p.Stop(0) })()
	_ = p.Stdin.Close()
	output, _ := io.ReadAll(io.LimitReader(p.Stdout, MaxExpandedBytes+1)) // a cut-off read shows below
	if len(output) > MaxExpandedBytes {
		return nil, fmt.Errorf("printed more than the limit of %d MiB", MaxExpandedBytes>>20)
	}
	switch state := p.Wait(helperTimeout); {
	case state == nil, ctx.Err() != nil:
		return nil, fmt.Errorf("did not finish: %w", cmp.Or(ctx.Err(), context.DeadlineExceeded))
	case !state.Success():
		return nil, fmt.Errorf("failed with %s", state)
	}
	return output, nil
}
