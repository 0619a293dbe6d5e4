package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"guardproof/internal/dirs"
	"guardproof/internal/files"
)

// The log's files, in the state folder.
const (
	FileName = "audit.jsonl"
	HeadName = "audit.head"
)

// rotateAt is the size at which the current file replaces the one older file.
const rotateAt = 16 << 20

// maxUnrecorded bounds the search for entries that the head record missed.
const maxUnrecorded = 1 << 20

// Log appends to the audit log. It is safe for concurrent use, and any number
// of processes may have the same log open.
type Log struct {
	dir, path string
	rotateAt  int64

	mu       sync.Mutex
	closed   bool
	headFile *os.File
	file     *os.File
	opened   fs.FileInfo // of file
}

// Open opens the log in stateDir, creating both if need be.
func Open(stateDir string) (*Log, error) {
	l := &Log{dir: stateDir, path: filepath.Join(stateDir, FileName), rotateAt: rotateAt}
	if err := l.openHead(); err != nil {
		return nil, fmt.Errorf("cannot open the audit log: %w", err)
	}
	return l, nil
}

// Append records a decision, with secrets redacted and long text cut.
func (l *Log) Append(e Entry) error {
	if err := l.append(e.fields()); err != nil {
		return fmt.Errorf("cannot write the audit log: %w", err)
	}
	return nil
}

// Close releases the log's files.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	return errors.Join(release(&l.file), release(&l.headFile))
}

func (l *Log) append(fields []byte) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return fs.ErrClosed
	}
	if err := files.Lock(l.headFile); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, files.Unlock(l.headFile)) }()
	h, intact, err := readHead(l.headFile)
	if err == nil && (!intact || !l.endsAt(h.size)) {
		h, err = l.catchUp()
	}
	if err == nil && h.size >= l.rotateAt {
		err = l.rotate(&h)
	}
	if err != nil {
		return err
	}
	// The line goes first: a death in between leaves an entry that the head
	// lacks, which is harmless, never the reverse, which looks like a cut.
	line, next := h.last.extend(time.Now(), fields)
	if _, err := l.file.WriteAt(line, h.size); err != nil {
		return err
	}
	h.last, h.size = next, h.size+int64(len(line))
	return h.write(l.headFile)
}

// endsAt reports whether the open file is still the log, and has this size.
func (l *Log) endsAt(size int64) bool {
	if l.file == nil {
		return false
	}
	now, err := os.Stat(l.path)
	return err == nil && now.Size() == size && os.SameFile(now, l.opened)
}

// catchUp opens the files that now bear the log's names, and returns the head
// to go on from. It repairs what a death leaves behind. Anything else stays as
// it is, and the chain goes on from the head, so that Read still finds it.
func (l *Log) catchUp() (head, error) {
	if err := l.relockIfReplaced(); err != nil {
		return head{}, err
	}
	h, intact, err := readHead(l.headFile)
	if err == nil {
		err = l.openFile()
	}
	if err != nil || intact && l.opened.Size() == h.size {
		return h, err
	}
	size := l.opened.Size()
	if !intact {
		h.restarted = size > 0
	} else if size > h.size && size-h.size <= maxUnrecorded {
		unrecorded := make([]byte, size-h.size)
		if _, err := l.file.ReadAt(unrecorded, h.size); err != nil {
			return h, err
		}
		for line := range bytes.Lines(unrecorded) {
			if h.last.isTorn(line) {
				return h, l.file.Truncate(h.size)
			}
			next, ok := h.last.follow(line)
			if !ok {
				break
			}
			h.last, h.size = next, h.size+int64(len(line))
		}
	}
	if h.size, err = l.endLine(size); err != nil {
		return h, err
	}
	return h, h.write(l.headFile)
}

// endLine makes sure that the next entry starts a line, and returns where.
func (l *Log) endLine(size int64) (int64, error) {
	if size == 0 {
		return 0, nil
	}
	last := []byte{0}
	if _, err := l.file.ReadAt(last, size-1); err != nil || last[0] == '\n' {
		return size, err
	}
	_, err := l.file.WriteAt([]byte("\n"), size)
	return size + 1, err
}

// relockIfReplaced moves the lock to the head record that other processes see.
func (l *Log) relockIfReplaced() error {
	held, err := l.headFile.Stat()
	if err != nil {
		return err
	}
	if now, err := os.Stat(filepath.Join(l.dir, HeadName)); err == nil && os.SameFile(now, held) {
		return nil
	}
	stale := l.headFile
	if err := l.openHead(); err != nil {
		return err
	}
	return errors.Join(stale.Close(), files.Lock(l.headFile))
}

func (l *Log) openHead() error {
	if err := os.MkdirAll(l.dir, dirs.Private); err != nil {
		return err
	}
	f, err := openShared(l.dir, HeadName, os.O_RDWR|os.O_CREATE)
	if err == nil {
		l.headFile = f
	}
	return err
}

func (l *Log) openFile() (err error) {
	if err := release(&l.file); err != nil {
		return err
	}
	if l.file, err = openShared(l.dir, FileName, os.O_RDWR|os.O_CREATE); err == nil {
		l.opened, err = l.file.Stat()
	}
	return err
}

// openShared opens through a root, because on Windows only that lets another
// process rename the file meanwhile.
func openShared(dir, name string, flag int) (*os.File, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(name, flag, 0o600)
}

func release(f **os.File) (err error) {
	if *f != nil {
		err = (*f).Close()
	}
	*f = nil
	return err
}
