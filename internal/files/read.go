// Package files reads the files that users write and writes ours without ever
// leaving one half-done.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText returns a file as UTF-8, honouring a byte-order mark, and refuses
// one of more than limit bytes.
func ReadText(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, cannot("read", path, err)
	}
	defer f.Close()
	tooLarge := fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	var text bytes.Buffer
	if info, err := f.Stat(); err == nil {
		if info.Size() > limit {
			return nil, tooLarge
		}
		text.Grow(int(info.Size()) + bytes.MinRead)
	}
	if _, err := text.ReadFrom(io.LimitReader(UTF8(f), limit+1)); err != nil {
		return nil, cannot("read", path, err)
	}
	if int64(text.Len()) > limit {
		return nil, tooLarge
	}
	return text.Bytes(), nil
}

// UTF8 decodes text as its byte-order mark says, and leaves other text as it is.
func UTF8(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// cannot names the file as the user knows it, not the system call or the
// temporary file that failed.
func cannot(verb, path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}

// Line returns the 1-based line that holds the byte at offset.
func Line(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

// CheckFolder says why path is not a folder, if it is not.
func CheckFolder(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return cannot("read", path, err)
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is not a folder", path)
	}
	return nil
}
