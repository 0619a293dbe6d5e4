package memory

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"guardproof/internal/dirs"
	"guardproof/internal/files"
)

// Spend counts one call against a counter, unless its calls are used up. A
// period starts with the first call after the last one ended.
func (m *Memory) Spend(counter string, calls int, period time.Duration) (ok bool, err error) {
	dir := filepath.Join(m.dir, "counters")
	if err := os.MkdirAll(dir, dirs.Private); err != nil {
		return false, err
	}
	path := filepath.Join(dir, fmt.Sprintf("%.12x", sha256.Sum256([]byte(counter))))
	err = files.Locked(path, func(f *os.File) error {
		var started int64
		var spent int
		if _, err := fmt.Fscan(f, &started, &spent); err != nil { // a new counter
			prune(dir)
		}
		if age := time.Since(time.Unix(0, started)); age >= period || age < 0 {
			started, spent = time.Now().UnixNano(), 0
		}
		if ok = spent < calls; !ok {
			return nil
		}
		_, err := f.WriteAt(fmt.Appendf(nil, "%20d %12d\n", started, spent+1), 0)
		return err
	})
	return ok, err
}

// prune removes the counters that have outlived the longest period.
func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
