package mcp

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func eventData(t *testing.T, r io.Reader) (all []string) {
	t.Helper()
	for event, err := range Events(r, 1<<20) {
		if err == nil && event.IsMessage() {
			all = append(all, string(event.Data))
		}
	}
	return all
}

func TestEvents(t *testing.T) {
	stream := "\ufeffdata: a\r\ndata:b\r\n\r\n: note\rdata: hidden\r\revent: other\ndata: c\n\ndata: cut off"
	if got, want := eventData(t, strings.NewReader(stream)), []string{"a\nb", "hidden"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, stream := range []string{"data: " + strings.Repeat("x", 200) + "\n\n", strings.Repeat("data: x\n", 200) + "\n"} {
		var last error
		for _, last = range Events(strings.NewReader(stream), 100) {
			continue
		}
		if _, ok := errors.AsType[TooLargeError](last); !ok {
			t.Errorf("a large event gave %v", last)
		}
	}
}

func FuzzEventsDoNotDependOnReadsOrLineEndings(f *testing.F) {
	f.Add("data: a\ndata: b\n\nid: 1\n\n:\ndata:c\n\n")
	f.Fuzz(func(t *testing.T, stream string) {
		stream = strings.ReplaceAll(stream, "\r", "")
		want := eventData(t, strings.NewReader(stream))
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			slow := iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(stream, "\n", ending)))
			if got := eventData(t, slow); !slices.Equal(got, want) {
				t.Fatalf("with %q got %q, want %q", ending, got, want)
			}
		}
	})
}

func FuzzLinesAreWholeOrRefused(f *testing.F) {
	f.Add([]byte("a\r\n\nbb\nlast"), 1)
	f.Add([]byte("a\n"+strings.Repeat("x", 200_000)+"\nb\n"), 100_000)
	f.Add([]byte(strings.Repeat("x", 200_000)+"\n"), 200_000)
	f.Fuzz(func(t *testing.T, input []byte, limit int) {
		r := NewLineReader(bytes.NewReader(input), limit)
		for want := range bytes.Lines(input) {
			want = bytes.TrimSuffix(want, []byte("\n"))
			got, err := r.Next()
			if tooLong := len(want) > limit; tooLong != (err != nil) || !bytes.HasPrefix(want, got) || !tooLong && len(got) != len(want) {
				t.Fatalf("got %.20q, %v; want %.20q", got, err, want)
			}
		}
		if _, err := r.Next(); !errors.Is(err, io.EOF) {
			t.Fatalf("at the end: %v", err)
		}
	})
}

func TestAmbiguousEnvelopesAreRefused(t *testing.T) {
	for _, raw := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"ping","Method":"tools/call"}`,
		`{"jsonrpc":"2.0","id":1,"method":"ping","result":{}}`,
		`{"jsonrpc":"2.0","id":1,"result":{},"error":{"code":1}}`,
		`{"jsonrpc":"2.0","id":1}`,
	} {
		if _, err := ParseMessage([]byte(raw)); err == nil || errors.Is(err, ErrNotMessage) {
			t.Errorf("%s gave %v", raw, err)
		}
	}
}
