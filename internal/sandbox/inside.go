package sandbox

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"guardproof/internal/process"
)

const (
	pollInterval = 20 * time.Millisecond
	maxOutput    = 32 << 20
)

var errTimedOut = errors.New("timed out")

// Inside is the end of Box.Run that runs in the box. in and out lead to the host.
func Inside(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	host := &http.Client{Transport: &http.Transport{
		Protocols: multiplexed(), MaxConnsPerHost: 1,
		DialContext: func(context.Context, string, string) (net.Conn, error) {
			return pipeConn(untilHostLeaves{in, cancel}, out), ctx.Err()
		},
	}}
	response, err := host.Get("http://host/job")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var o order
	if err := json.UnmarshalRead(response.Body, &o, encoding()); err != nil {
		return err
	}
	for _, port := range o.Ports {
		listener, err := net.Listen("tcp", Address(port))
		if err != nil {
			return err
		}
		go relay(listener, host, fmt.Sprint("http://host/port/", port))
	}
	if o.Job.Feed != nil {
		go o.Job.Feed.deliver(ctx)
	}
	outputs, err := json.Marshal(o.run(ctx), encoding())
	if err != nil {
		return err
	}
	receipt, err := host.Post("http://host/outputs", "application/json", bytes.NewReader(outputs))
	if err != nil {
		return err
	}
	return receipt.Body.Close()
}

// Address returns where a port is, inside a box.
func Address(port int) string { return fmt.Sprint("127.0.0.1:", port) }

// untilHostLeaves ends the job when the pipe does: a container outlives the
// command that started it.
type untilHostLeaves struct {
	io.Reader
	cancel func()
}

func (u untilHostLeaves) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if err != nil {
		u.cancel()
	}
	return n, err
}

func relay(listener net.Listener, host *http.Client, url string) {
	for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
		go func(conn net.Conn) {
			defer conn.Close()
			if response, err := host.Post(url, "", io.NopCloser(conn)); err == nil {
				defer response.Body.Close()
				_, _ = io.Copy(conn, response.Body)
			}
		}(conn)
	}
}

func (o order) run(ctx context.Context) []Output {
	var outputs []Output
	var stops []func() (stdout, stderr []byte)
	for _, c := range o.Job.Commands {
		stop, err := c.run(ctx, o.Env)
		if stops, outputs = append(stops, stop), append(outputs, Output{}); err != nil {
			outputs[len(outputs)-1] = Output{Failure: fmt.Sprint(filepath.Base(c.Args[0]), " ", err), TimedOut: errors.Is(err, errTimedOut)}
			break
		}
	}
	for i, stop := range stops {
		output := &outputs[i]
		if output.Stdout, output.Stderr = stop(); output.Failure != "" && len(output.Stderr) > 0 {
			output.Failure += ": " + lastLine(output.Stderr)
		}
	}
	return outputs
}

// run returns once the program has finished or is listening. stop ends it.
func (c Command) run(ctx context.Context, env []string) (stop func() (stdout, stderr []byte), err error) {
	var stdout, stderr capped
	p, err := process.Start(process.Spec{Command: c.Args[0], Args: c.Args[1:], Env: slices.Concat(env, c.Env), Stderr: &stderr})
	if err != nil {
		return func() (_, _ []byte) { return nil, nil }, err
	}
	go func() {
		_, _ = io.WriteString(p.Stdin, c.Stdin) // it need not read it
		_ = p.Stdin.Close()
	}()
	read := make(chan struct{})
	go func() {
		defer close(read)
		_, _ = io.Copy(&stdout, p.Stdout)
	}()
	stop = func() (_, _ []byte) {
		p.Stop(100 * time.Millisecond)
		<-read
		return stdout, stderr
	}
	for deadline := time.Now().Add(c.Timeout); ctx.Err() == nil && time.Now().Before(deadline); {
		if state := p.Wait(pollInterval); state != nil && c.Listens == 0 && (state.Success() || state.ExitCode() == c.Tolerate) {
			return stop, nil
		} else if state != nil {
			return stop, fmt.Errorf("ended with %s", state)
		}
		if c.Listens != 0 {
			if conn, err := net.Dial("tcp", Address(c.Listens)); err == nil {
				return stop, conn.Close()
			}
		}
	}
	return stop, fmt.Errorf("%w after %s", errTimedOut, c.Timeout)
}

// capped keeps the beginning of what is written to it.
type capped []byte

func (c *capped) Write(p []byte) (int, error) {
	*c = append(*c, p[:min(len(p), maxOutput-len(*c))]...)
	return len(p), nil
}

func (f Feed) deliver(ctx context.Context) {
	for ; !f.followed(); time.Sleep(pollInterval) {
		if ctx.Err() != nil {
			return
		}
	}
	// If this fails the text never arrives, which the job's owner will see.
	if file, err := os.OpenFile(Resolve(f.File), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		defer file.Close()
		_, _ = file.WriteString(f.Text)
	}
}

func (f Feed) followed() bool {
	processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	return slices.ContainsFunc(processes, func(name string) bool {
		line, _ := os.ReadFile(name)
		program, args, _ := strings.Cut(string(line), "\x00")
		return filepath.Base(program) == f.Program && strings.Contains(args, filepath.Base(f.File))
	})
}
