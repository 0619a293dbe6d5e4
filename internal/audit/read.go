package audit

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"guardproof/internal/files"
)

// Snapshot is the log as it was at one moment.
type Snapshot struct {
	head       head
	headIntact bool
	lines      []line
}

type line struct {
	text   []byte // with its newline
	file   string
	number int
}

// entry returns what the line says, whether or not that is true.
func (l line) entry() (e Entry, ok bool) {
	err := json.Unmarshal(l.text, &e)
	return e, err == nil && e.Seq > 0
}

// Read returns the log in stateDir, which is empty if there is none.
func Read(stateDir string) (*Snapshot, error) {
	s := new(Snapshot)
	if err := s.read(stateDir); err != nil {
		return nil, fmt.Errorf("cannot read the audit log: %w", err)
	}
	return s, nil
}

func (s *Snapshot) read(dir string) error {
	headFile, err := openShared(dir, HeadName, os.O_RDONLY)
	if err == nil {
		defer headFile.Close() // which unlocks it
		if err = files.Lock(headFile); err == nil {
			s.head, s.headIntact, err = readHead(headFile)
		}
	}
	if unlessMissing(err) != nil {
		return err
	}
	older, err := olderFiles(dir)
	if unlessMissing(err) != nil {
		return err
	}
	for _, file := range older {
		if file.lastSeq > s.head.dropped.Seq {
			if err := s.readFile(filepath.Join(dir, file.name)); err != nil {
				return err
			}
		}
	}
	return unlessMissing(s.readFile(filepath.Join(dir, FileName)))
}

func (s *Snapshot) readFile(path string) error {
	content, err := os.ReadFile(path)
	number := 0
	for text := range bytes.Lines(content) {
		number++
		s.lines = append(s.lines, line{text, path, number})
	}
	return err
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Newest yields the entries, newest first. It leaves out lines that are not entries.
func (s *Snapshot) Newest() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, l := range slices.Backward(s.lines) {
			if e, ok := l.entry(); ok && !yield(e) {
				return
			}
		}
	}
}
