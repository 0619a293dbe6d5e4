package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"time"
)

// Event is one block of a server-sent event stream.
type Event struct {
	Name, ID string
	Retry    time.Duration
	Data     []byte
	Comment  bool // it had a comment line, which servers send to keep a stream alive
}

// Encode returns the event as it goes on the wire.
func (e Event) Encode() []byte {
	out := make([]byte, 0, len(e.Data)+64)
	if e.Comment {
		out = append(out, ":\n"...)
	}
	if e.Name != "" {
		out = fmt.Appendf(out, "event: %s\n", e.Name)
	}
	if e.ID != "" {
		out = fmt.Appendf(out, "id: %s\n", e.ID)
	}
	if e.Retry > 0 {
		out = fmt.Appendf(out, "retry: %d\n", e.Retry.Milliseconds())
	}
	if e.Data != nil || e.ID != "" { // a client notes an id only with a data line
		// A carriage return can only be JSON white space, and would end the line.
		for line := range bytes.SplitSeq(bytes.ReplaceAll(e.Data, []byte("\r"), nil), []byte("\n")) {
			out = append(append(append(out, "data: "...), line...), '\n')
		}
	}
	return append(out, '\n')
}

// IsMessage reports whether the event carries a JSON-RPC message.
func (e Event) IsMessage() bool {
	return len(e.Data) > 0 && (e.Name == "" || e.Name == "message")
}

// Events yields a stream's events until it ends or one exceeds limit bytes.
func Events(r io.Reader, limit int) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, limit+len("data: \r\n"))
		lines.Split(splitEventLines())
		var event Event
		for first := true; lines.Scan(); first = false {
			line := lines.Bytes()
			if first {
				line = bytes.TrimPrefix(line, []byte("\ufeff"))
			}
			if len(line) > 0 {
				if event.add(line); len(event.Data) > limit+1 {
					yield(Event{}, TooLargeError{limit})
					return
				}
				continue
			}
			event.Data = bytes.TrimSuffix(event.Data, []byte("\n"))
			if !yield(event, nil) {
				return
			}
			event = Event{}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Event{}, TooLargeError{limit})
		} else if err != nil {
			yield(Event{}, err)
		}
	}
}

func (e *Event) add(line []byte) {
	field, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(field) {
	case "data":
		e.Data = append(append(e.Data, value...), '\n')
	case "":
		e.Comment = true
	case "event":
		e.Name = string(value)
	case "id":
		e.ID = string(value)
	case "retry":
		if ms, err := strconv.ParseUint(string(value), 10, 31); err == nil {
			e.Retry = time.Duration(ms) * time.Millisecond
		}
	}
}

// splitEventLines splits at CR, LF or CRLF, as clients do. Reading a lone CR
// as text would let a server hide an event inside a comment.
func splitEventLines() bufio.SplitFunc {
	searched, afterCR := 0, false
	return func(data []byte, _ bool) (int, []byte, error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		from := max(start, searched)
		end := len(data)
		if i := bytes.IndexByte(data[from:], '\n'); i >= 0 {
			end = from + i
		}
		if i := bytes.IndexByte(data[from:end], '\r'); i >= 0 {
			end = from + i
		}
		if end == len(data) {
			searched = end
			return 0, nil, nil
		}
		searched, afterCR = 0, data[end] == '\r'
		return end + 1, data[start:end], nil
	}
}
