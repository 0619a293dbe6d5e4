package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"sync"
)

// LineReader reads newline-delimited messages of bounded size.
type LineReader struct {
	r        *bufio.Reader
	limit    int
	skipping bool // inside a line that was too long
}

// NewLineReader refuses lines of more than limit bytes.
func NewLineReader(r io.Reader, limit int) *LineReader {
	return &LineReader{r: bufio.NewReaderSize(r, 64<<10), limit: limit}
}

// Next returns the next line without its newline, in a new slice. With a
// TooLargeError it returns the line's beginning, and the next call skips the rest.
func (l *LineReader) Next() ([]byte, error) {
	var chunks [][]byte
	size := 0
	for {
		chunk, err := l.r.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !more && (l.skipping || size+len(chunk) == 0) {
			return nil, err
		}
		if l.skipping {
			l.skipping = more
			continue
		}
		chunk = bytes.TrimSuffix(chunk, []byte("\n"))
		if size += len(chunk); size > l.limit {
			l.skipping = more
			return bytes.Clone(append(chunks, chunk)[0]), TooLargeError{l.limit}
		}
		if !more {
			return bytes.Join(append(chunks, chunk), nil), nil
		}
		chunks = append(chunks, bytes.Clone(chunk))
	}
}

// LineWriter writes whole lines from any number of goroutines.
type LineWriter struct {
	mu    sync.Mutex
	w     io.Writer
	small []byte
}

// NewLineWriter writes to w.
func NewLineWriter(w io.Writer) *LineWriter { return &LineWriter{w: w} }

// WriteLine writes a message and its newline. A line break inside it can only
// be JSON white space, and becomes a space.
func (l *LineWriter) WriteLine(message []byte) error {
	if bytes.IndexByte(message, '\n') >= 0 {
		message = bytes.ReplaceAll(message, []byte("\n"), []byte(" "))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	parts := net.Buffers{message, []byte("\n")}
	if len(message) < 64<<10 { // one write wakes the reader once
		l.small = append(append(l.small[:0], message...), '\n')
		parts = net.Buffers{l.small}
	}
	_, err := parts.WriteTo(l.w)
	return err
}
