package bench

import (
	"context"
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"guardproof/internal/process"
)

const maxOutput = 64 << 20

// Capture keeps the beginning of what a program prints, from any goroutine.
type Capture struct {
	mu   sync.Mutex
	kept []byte
}

func (c *Capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept = append(c.kept, p[:min(len(p), maxOutput-len(c.kept))]...)
	return len(p), nil
}

// Bytes returns what has been kept so far.
func (c *Capture) Bytes() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.kept)
}

// LastLine returns the end of some output, to explain a failure.
func LastLine(output []byte) string {
	text := strings.TrimSpace(string(output))
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// Output is what a finished program left.
type Output struct {
	Stdout, Stderr []byte
	ExitCode       int // -1 after a signal
}

// Run runs a program to its end, with input on its stdin.
func Run(ctx context.Context, spec process.Spec, timeout time.Duration, input ...byte) (Output, error) {
	var stdout, stderr Capture
	spec.Stderr = &stderr
	p, err := process.Start(spec)
	if err != nil {
		return Output{}, err
	}
	defer p.Stop(0)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %s", timeout))
	defer cancel()
	defer context.AfterFunc(ctx, func() { p.Stop(0) })()
	go func() {
		_, _ = p.Stdin.Write(input) // it need not read it
		_ = p.Stdin.Close()
	}()
	_, _ = io.Copy(&stdout, p.Stdout)
	state := p.Wait(timeout)
	if ctx.Err() != nil || state == nil {
		return Output{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), ExitCode: -1}, context.Cause(ctx)
	}
	return Output{stdout.Bytes(), stderr.Bytes(), state.ExitCode()}, nil
}

// Hash returns the SHA-256 of a protocol, or of a part of one.
func Hash(protocol any) string {
	encoded, err := json.Marshal(protocol, json.Deterministic(true))
	if err != nil {
		panic(err) // a protocol is our own plain data
	}
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}
