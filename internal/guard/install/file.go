package install

import (
	"bytes"
	"errors"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"guardproof/internal/files"
)

// fileEdit is the whole change to one file, whichever steps it serves.
type fileEdit struct {
	path          string
	shared        bool // other people may use the file
	before, after []byte
	diff          string

	written bool
	backup  string
	err     error
}

func (f *fileEdit) apply(dataDir string) error {
	backup, err := writeBackup(dataDir, f.path, f.before, f.after)
	if err != nil {
		return err
	}
	// Checked last, as a running client rewrites its file whenever it likes.
	if now, err := os.ReadFile(f.path); err != nil || !bytes.Equal(now, f.before) {
		return errors.Join(errors.New("the file changed after it was read; run the command again"), os.Remove(backup))
	}
	if err := files.Write(f.path, f.after, 0o600); err != nil {
		return errors.Join(err, os.Remove(backup))
	}
	f.backup = backup
	pruneBackups(dataDir, f.path)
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
