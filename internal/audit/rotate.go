package audit

import (
	"fmt"
	"os"
	"path/filepath"
)

// olderName is the name of a rotated file, given its last entry's number.
const olderName = "audit.%012d.jsonl"

// rotate sets the current file aside and drops the one before it. The chain
// is whole after each step, wherever the process dies.
func (l *Log) rotate(h *head) error {
	// Windows refuses while a viewer has the file open; the next entry tries again.
	if renamed := os.Rename(l.path, filepath.Join(l.dir, fmt.Sprintf(olderName, h.last.Seq))) == nil; !renamed {
		return nil
	}
	h.dropped, h.rotated, h.size = h.rotated, h.last, 0
	if err := h.write(l.headFile); err != nil {
		return err
	}
	older, err := olderFiles(l.dir)
	if err != nil {
		return err
	}
	for _, file := range older {
		if file.lastSeq <= h.dropped.Seq {
			os.Remove(filepath.Join(l.dir, file.name)) // if it stays, readers skip it and the next rotation tries again
		}
	}
	return l.openFile()
}

type olderFile struct {
	name    string
	lastSeq uint64
}

// olderFiles lists the rotated files, oldest first.
func olderFiles(dir string) (older []olderFile, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		var seq uint64
		if _, err := fmt.Sscanf(entry.Name(), olderName, &seq); err == nil && entry.Name() == fmt.Sprintf(olderName, seq) {
			older = append(older, olderFile{entry.Name(), seq})
		}
	}
	return older, err
}
