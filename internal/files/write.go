package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Write replaces a file atomically: a reader, or a crash, finds the old
// content or the new. An existing file keeps its mode and a link stays a link.
func Write(path string, content []byte, mode fs.FileMode) error {
	if err := replace(path, content, mode); err != nil {
		return cannot("write", path, err)
	}
	return nil
}

func replace(path string, content []byte, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return os.WriteFile(path, content, mode) // a pipe or device cannot be renamed over
		}
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	folder, prefix := filepath.Dir(path), "."+filepath.Base(path)+".guardproof-"
	removeAbandoned(folder, prefix)
	temp, err := os.CreateTemp(folder, prefix)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(content)
	if err := errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// removeAbandoned clears away what killed writers left. A recent file may
// belong to one that is still at work.
func removeAbandoned(folder, prefix string) {
	entries, _ := os.ReadDir(folder) // the write itself reports a bad folder
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 10*time.Minute {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
