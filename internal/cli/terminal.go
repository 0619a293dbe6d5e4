package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"guardproof/internal/report"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func screenOf(f *os.File) report.Screen {
	if !isTerminal(f) {
		return report.Screen{}
	}
	width, _, _ := term.GetSize(int(f.Fd()))
	return report.Screen{Width: width, Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColour(f)}
}

func canAsk() bool { return isTerminal(os.Stdin) && isTerminal(os.Stderr) }

// confirm asks a question that only a person at a terminal can answer yes to.
func confirm(ctx context.Context, about report.Document, question string) bool {
	if !canAsk() || ctx.Err() != nil {
		return false
	}
	fmt.Fprintf(os.Stderr, "%s%s [y/N] ", about.Text(screenOf(os.Stderr)), question)
	defer fmt.Fprintln(os.Stderr)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return line == "y" || line == "yes"
	case <-ctx.Done():
		return false
	}
}

// progress keeps one line of a terminal up to date, and is silent elsewhere.
type progress struct {
	mu      sync.Mutex
	text    string
	drawn   int
	started time.Time
	stopped bool
}

func (p *progress) set(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = text
	if p.started.IsZero() && isTerminal(os.Stderr) {
		p.started = time.Now()
		go func() {
			for time.Sleep(200 * time.Millisecond); p.draw(); {
				time.Sleep(200 * time.Millisecond)
			}
		}()
	}
}

func (p *progress) draw() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.stopped {
		line := []rune(fmt.Sprintf("%ds %s", int(time.Since(p.started).Seconds()), report.Visible(p.text)))
		line = line[:min(len(line), max(screenOf(os.Stderr).Width, 40)-1)]
		fmt.Fprintf(os.Stderr, "\r%-*s", p.drawn, string(line))
		p.drawn = len(line)
	}
	return !p.stopped
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped = true; p.drawn > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", p.drawn, "")
	}
}
