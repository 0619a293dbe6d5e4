package sandbox

import (
	"bytes"
	"context"
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"guardproof/internal/process"
)

// Job is what a box runs. It travels by pipe, so it leaves no file behind.
type Job struct {
	// Commands run one after another in the project, until one fails.
	Commands []Command
	Feed     *Feed
	// Services answer on the box's loopback, by port, but run on the host.
	Services map[int]Service `json:"-"`
}

// Command is one program of a job.
type Command struct {
	Args  []string
	Env   []string // KEY=VALUE, added to the box's own
	Stdin string
	// Timeout is for finishing, or for starting to listen.
	Timeout time.Duration
	// Tolerate is an exit code that, like 0, is no failure.
	Tolerate int
	// Listens is a port. The job goes on once it is open, and the program runs until the job ends.
	Listens int
}

// Feed is text that is added to a file only once a program is following it,
// so that nothing could have seen it beforehand.
type Feed struct {
	Program string `json:"program"`
	File    string `json:"file"`
	Text    string `json:"text"`
}

// Output is what a command left.
type Output struct {
	Stdout, Stderr []byte
	Failure        string // "" if it succeeded
	TimedOut       bool
}

// Service serves one connection.
type Service func(net.Conn)

// HTTP returns the service of a handler.
func HTTP(handler http.Handler) Service {
	return func(conn net.Conn) { serveConn(&http.Server{Handler: handler}, conn) }
}

// order is a job as it is sent.
type order struct {
	Job   Job
	Env   []string
	Ports []int
}

func encoding() json.Options {
	return json.JoinOptions(jsonv1.FormatDurationAsNano(true), jsontext.AllowInvalidUTF8(true))
}

// startTime allows for a container engine that must first fetch its image.
const startTime = 5 * time.Minute

// Run runs a job, and returns the output of each command that was reached.
// Nothing in the box is running when it returns.
func (b *Box) Run(ctx context.Context, job Job) ([]Output, error) {
	var stderr bytes.Buffer
	spec := process.Spec{Command: b.sandbox.program, Args: b.arguments(), Env: []string{}, Stderr: &stderr}
	if b.sandbox.Kind != bubblewrap { // an engine needs its settings, and does not pass them on
		spec.Env = os.Environ()
	}
	p, err := process.Start(spec)
	if err != nil {
		return nil, fmt.Errorf("%s %w", b.sandbox.Kind, err)
	}
	limit := startTime
	for _, c := range job.Commands {
		limit += c.Timeout
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(ctx, func() { p.Stop(time.Second) })()

	finished := make(chan []Output, 1)
	sent := order{job, b.sandbox.environment(), slices.Collect(maps.Keys(job.Services))}
	serveConn(&http.Server{Handler: sent.routes(finished), Protocols: multiplexed()}, pipeConn(p.Stdout, p.Stdin))
	p.Stop(10 * time.Second)
	select {
	case outputs := <-finished:
		return outputs, nil
	default:
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, fmt.Errorf("%s did not run: %s", b.sandbox.Kind, lastLine(stderr.Bytes()))
	}
}

func (o order) routes(finished chan<- []Output) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("/job", func(w http.ResponseWriter, _ *http.Request) { _ = json.MarshalWrite(w, o, encoding()) })
	routes.HandleFunc("/outputs", func(_ http.ResponseWriter, r *http.Request) {
		var outputs []Output
		if json.UnmarshalRead(r.Body, &outputs, encoding()) == nil && len(finished) == 0 {
			finished <- outputs
		}
	})
	for port, serve := range o.Job.Services {
		routes.HandleFunc("/port/"+strconv.Itoa(port), func(w http.ResponseWriter, r *http.Request) {
			ours, theirs := net.Pipe()
			go func() {
				defer theirs.Close()
				serve(theirs)
			}()
			go func() {
				defer ours.Close()
				_, _ = io.Copy(ours, r.Body)
			}()
			_, _ = io.Copy(flushing{w}, ours)
		})
	}
	return routes
}

func lastLine(output []byte) string {
	text := strings.ToValidUTF8(strings.TrimSpace(string(output)), "")
	return fmt.Sprintf("%.300s", text[strings.LastIndexByte(text, '\n')+1:])
}
