package hook

import (
	"bytes"
	"io"
	"strings"
	"time"

	"guardproof/internal/guard"
	"guardproof/internal/mcp"
	"guardproof/internal/policy"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

const (
	// holdTime is how long the end of an unfinished line or key may wait for
	// the rest, which a secret in it needs to be recognised.
	holdTime = 750 * time.Millisecond
	maxHeld  = 1 << 20
	// contextBytes of what was already written are read again with new text,
	// since a key and its value may come in separate writes.
	contextBytes = 256
)

// stream filters one of a command's outputs as it is written.
type stream struct {
	guard *guard.Guard
	out   io.Writer
	// protocol is set for a hook or an MCP server, whose lines are for the
	// client and pass as they are, but for the errors that no hook will see.
	protocol bool

	held    []byte
	context string
}

// write takes more output, and passes on all that can be judged already.
func (s *stream) write(chunk []byte) error {
	s.held = append(s.held, chunk...)
	ready := 0
	if last := bytes.LastIndexByte(chunk, '\n'); last >= 0 {
		ready = len(s.held) - len(chunk) + last + 1
	}
	if s.protocol {
		return s.pass(ready)
	}
	if begin := bytes.LastIndex(s.held[:ready], []byte("-----BEGIN ")); begin >= 0 && !bytes.Contains(s.held[begin:ready], []byte("-----END ")) {
		ready = bytes.LastIndexByte(s.held[:begin], '\n') + 1
	}
	if len(s.held)-ready > maxHeld { // one endless line is cut between words
		if ready = bytes.LastIndexAny(s.held, " \t\r,") + 1; len(s.held)-ready > maxHeld/2 {
			ready = len(s.held)
		}
	}
	return s.pass(ready)
}

// waiting reports whether flush should be called if no more comes soon.
func (s *stream) waiting() bool { return len(s.held) > 0 && !s.protocol }

func (s *stream) flush() error { return s.pass(len(s.held)) }

func (s *stream) pass(n int) error {
	if n == 0 {
		return nil
	}
	text := s.held[:n]
	if s.protocol {
		text = s.filterErrors(text)
	} else {
		text = s.filterText(text)
	}
	_, err := s.out.Write(text)
	s.held = append(s.held[:0], s.held[n:]...)
	return err
}

func (s *stream) filterText(text []byte) []byte {
	c, before := &policy.Call{Server: policy.BuiltinServer, Tool: "Bash"}, s.context
	quoted, _ := rawjson.ParseLoose(rawjson.Quote(before + string(text))) // just quoted
	v := s.guard.Record(guard.StageResult, c, s.guard.JudgeResult(c, quoted))
	if v.Action == result.Deny {
		text = []byte(policy.Explain(v.Decision) + "\n")
	} else if v.Replacement != nil {
		// The marker may begin inside what has already been written.
		quoted, _ = rawjson.ParseLoose(v.Replacement)
		cleaned, same := quoted.Text(), 0
		for same < len(before) && same < len(cleaned) && before[same] == cleaned[same] {
			same++
		}
		text = []byte(cleaned[same:])
	}
	context := before + string(text[max(len(text)-contextBytes, 0):])
	// From the start of a word, so that half of one is not taken for a secret.
	if len(context) >= contextBytes {
		context = context[len(context)-contextBytes:]
		context = context[strings.IndexAny(context, " \n")+1:]
	}
	s.context = strings.ToValidUTF8(context, "")
	return text
}

// filterErrors judges the MCP errors among some lines.
func (s *stream) filterErrors(lines []byte) (out []byte) {
	for line := range bytes.Lines(lines) {
		var m mcp.Message
		if bytes.Contains(line, []byte("rror")) && mcp.LooksLikeMessage(line) {
			v, _ := rawjson.ParseLoose(line)
			m, _ = mcp.NewMessage(v)
		}
		failure := m.Error
		if m.Result.Get("isError").Kind() == rawjson.True {
			failure = m.Result
		}
		if failure.Exists() {
			c := &policy.Call{Server: policy.BuiltinServer, Tool: "mcp_error"}
			if v := s.guard.Record(guard.StageResult, c, s.guard.JudgeResult(c, failure)); v.Action == result.Deny {
				line = append(mcp.ErrorReply(m.ID.Raw(), mcp.CodeInternal, policy.Explain(v.Decision)), '\n')
			} else if v.Replacement != nil {
				line = append(m.Edited(rawjson.Edit{Old: failure, New: v.Replacement}), '\n')
			}
		}
		out = append(out, line...)
	}
	return out
}
