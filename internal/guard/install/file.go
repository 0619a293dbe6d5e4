package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"guardproof/internal/dirs"
	"guardproof/internal/files"
)

// extent is how much of a path an edit creates or removes.
type extent string

const (
	nothing   extent = ""
	theFile   extent = ".no-file"
	theFolder extent = ".no-folder" // and the file in it
)

// fileEdit is the whole change to one file, whichever steps it serves.
type fileEdit struct {
	path             string
	shared           bool // other people may use the file
	mode             fs.FileMode
	before, after    []byte
	from, to         *version // nil for our own script, which needs no backup
	creates, removes extent
	needs            *fileEdit // must be written first
	diff             string

	written bool
	backup  string
	err     error
}

func (f *fileEdit) apply(dataDir string) error {
	if f.needs != nil && !f.needs.written {
		return fmt.Errorf("it goes with %s, which was not written", f.needs.path)
	}
	if err := os.MkdirAll(filepath.Dir(f.path), dirs.Private); err != nil {
		return err
	}
	if f.from == nil {
		if err := f.write(); err != nil || f.removes != nothing {
			return err
		}
		return os.Chmod(f.path, f.mode)
	}
	backup, err := writeBackup(dataDir, f)
	if err != nil {
		return err
	}
	if err := f.write(); err != nil {
		return errors.Join(err, os.Remove(backup))
	}
	if f.creates == nothing {
		f.backup = backup
	}
	pruneBackups(dataDir, f.path)
	return nil
}

func (f *fileEdit) write() error {
	// Checked last, as a running client rewrites its file whenever it likes.
	if now, err := os.ReadFile(f.path); (err != nil) != (f.creates != nothing) || !bytes.Equal(now, f.before) {
		return errors.New("the file changed after it was read; run the command again")
	}
	if f.removes == nothing {
		return files.Write(f.path, f.after, f.mode)
	}
	err := os.Remove(f.path)
	if f.removes == theFolder {
		os.Remove(filepath.Dir(f.path)) // fails if the client has put anything there
	}
	return err
}

// unwritable says why a user's file should not be written, if so.
func unwritable(path string, raw []byte) error {
	switch info, err := os.Stat(path); {
	case err == nil && info.Mode().Perm()&0o200 == 0:
		return errors.New("is in a read-only file")
	case !bytes.Equal(encodingOf(raw).encode(decode(raw)), raw):
		return errors.New("is in a file with damaged characters; save it as UTF-8")
	}
	return nil
}

// encoding is a file's byte-order mark, or "" for none.
type encoding string

const (
	utf8Marked encoding = "\xef\xbb\xbf"
	utf16LE    encoding = "\xff\xfe"
	utf16BE    encoding = "\xfe\xff"
)

func encodingOf(raw []byte) encoding {
	for _, mark := range []encoding{utf8Marked, utf16LE, utf16BE} {
		if bytes.HasPrefix(raw, []byte(mark)) {
			return mark
		}
	}
	return ""
}

// decode replaces what it cannot convert, and so never fails.
func decode(raw []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text
}

func (e encoding) encode(text []byte) []byte {
	switch e {
	case utf16LE:
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes(text)
	case utf16BE:
		text, _ = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().Bytes(text)
	}
	return append([]byte(e), text...)
}
