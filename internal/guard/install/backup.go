package install

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"guardproof/internal/clients"
	"guardproof/internal/dirs"
	"guardproof/internal/files"
)

// maxBackups is how many are kept of each file.
const maxBackups = 10

// backup is a file as it was before one edit. Its name is TIME-DIGEST.EXT,
// with the digest of what the edit made of it. For a file that the edit
// created, it is empty and EXT says so.
type backup struct {
	path   string
	became string
	lacked extent
	read   *clients.Reading
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:8])
}

// backupDir is the same for every link to a file.
func backupDir(dataDir, path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	} else if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	return filepath.Join(dataDir, "backups", strings.TrimLeft(filepath.Base(path), ".")+"-"+digest([]byte(path)))
}

func writeBackup(dataDir string, f *fileEdit) (string, error) {
	dir := backupDir(dataDir, f.path)
	if err := os.MkdirAll(dir, dirs.Private); err != nil {
		return "", fmt.Errorf("cannot keep a backup: %w", err)
	}
	name := filepath.Join(dir, time.Now().UTC().Format("20060102T150405.000000Z")+"-"+digest(f.after)+cmp.Or(string(f.creates), filepath.Ext(f.path)))
	return name, files.Write(name, f.before, 0o600)
}

// readBackups lists a file's backups, newest first. Nothing depends on them,
// so what cannot be read counts as absent.
func readBackups(dataDir, path string) (backups []*backup) {
	dir := backupDir(dataDir, path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range slices.Backward(entries) {
		if _, rest, ok := strings.Cut(entry.Name(), "Z-"); ok {
			became, _, _ := strings.Cut(rest, ".")
			b := &backup{path: filepath.Join(dir, entry.Name()), became: became}
			if lacked := extent(filepath.Ext(rest)); lacked == theFile || lacked == theFolder {
				b.lacked = lacked
			}
			backups = append(backups, b)
		}
	}
	return backups
}

// lineage yields the versions that our edits alone have turned into raw, newest first.
func lineage(backups []*backup, raw []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, b := range backups {
			if b.became != digest(raw) {
				continue
			}
			if raw = b.content(); !yield(raw) {
				return
			}
		}
	}
}

func pruneBackups(dataDir, path string) {
	backups := readBackups(dataDir, path)
	for _, old := range backups[min(len(backups), maxBackups):] {
		os.Remove(old.path)
	}
}

func (b *backup) content() []byte {
	content, _ := os.ReadFile(b.path)
	return content
}

func (b *backup) entries(file *clients.File) []clients.Entry {
	if b.read == nil {
		reading, _ := file.Read(decode(b.content()))
		b.read = &reading
	}
	return b.read.Entries
}
