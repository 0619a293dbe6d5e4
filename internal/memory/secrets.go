package memory

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json/v2"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/files"
)

const (
	lifetime         = 24 * time.Hour
	generationLength = 16
	// Every hook call reads the file, so it is halved when it reaches this.
	maxFileBytes = 512 << 10
)

// Secret is what is known of a remembered value.
type Secret struct {
	Kind  string   `json:"kind"`
	Hosts []string `json:"hosts,omitempty"`
	Minor bool     `json:"minor,omitzero"` // forgotten first when there are too many
}

// record is one line of the secrets file.
type record struct {
	Secret
	Fingerprint secrets.Fingerprint `json:"fingerprint"`
	Expires     int64               `json:"expires"`
	Name        string              `json:"name,omitempty"` // of a declared value
}

func (m *Memory) secretsPath() string { return filepath.Join(m.dir, "secrets.jsonl") }

func (m *Memory) forget() {
	m.known, m.about, m.file, m.offset = secrets.NewKnown(m.key), map[string]record{}, nil, 0
}

// Refresh takes in what other processes have remembered, unless it has done so
// within maxAge.
func (m *Memory) Refresh(maxAge time.Duration) error {
	now := time.Now().UnixNano()
	if age := now - m.refreshed.Load(); 0 <= age && age < int64(maxAge) {
		return nil
	}
	defer m.refreshed.Store(now)
	info, err := os.Stat(m.secretsPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	m.mu.RLock()
	current := m.file != nil && os.SameFile(info, m.file) && info.Size() == m.offset && info.ModTime().Equal(m.file.ModTime())
	m.mu.RUnlock()
	if current {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.readNew()
}

func (m *Memory) readNew() error {
	f, err := os.Open(m.secretsPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	// A rewritten file can get its predecessor's inode, but not its first line.
	var generation [generationLength]byte
	_, _ = f.ReadAt(generation[:], 0)
	if generation != m.generation || info.Size() < m.offset {
		m.forget()
	}
	m.file, m.generation = info, generation
	fresh, err := io.ReadAll(io.NewSectionReader(f, m.offset, info.Size()-m.offset))
	if err != nil {
		return err
	}
	fresh = fresh[:bytes.LastIndexByte(fresh, '\n')+1] // a line may be half written
	m.offset += int64(len(fresh))
	now := time.Now().Unix()
	for line := range bytes.Lines(fresh) {
		var r record
		if json.Unmarshal(line, &r) == nil && r.Expires > now { // a killed writer leaves a torn line
			m.add(r)
		}
	}
	return nil
}

func (m *Memory) add(r record) {
	m.about[r.Fingerprint.ID] = r
	m.known.Add(r.Fingerprint)
}

// Remember makes every guard recognise a value for a day. Only keyed hashes of
// it are written.
func (m *Memory) Remember(value string, about Secret) error {
	r := record{Secret: about, Fingerprint: secrets.NewFingerprint(m.key, value), Expires: time.Now().Add(lifetime).Unix()}
	m.mu.Lock()
	defer m.mu.Unlock()
	old, known := m.about[r.Fingerprint.ID]
	recent := known && old.Expires > r.Expires-int64(lifetime.Seconds())/2
	if promoted := old.Minor && !about.Minor; recent && !promoted {
		return nil
	}
	return m.locked(func() error {
		if err := m.readNew(); err != nil {
			return err
		}
		m.add(r)
		if m.file == nil || m.offset > maxFileBytes {
			return m.rewrite()
		}
		f, err := os.OpenFile(m.secretsPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		// The leading newline ends any torn line before this one.
		_, err = f.Write(append([]byte("\n"), encode(r)...))
		return errors.Join(err, f.Close())
	})
}

func encode(r record) []byte {
	line, _ := json.Marshal(r) // it holds only ASCII text and numbers
	return append(line, '\n')
}

// rewrite starts a new generation of the file with the records most worth keeping.
func (m *Memory) rewrite() error {
	minor := func(r record) int {
		if r.Minor {
			return 1
		}
		return 0
	}
	content := []byte(rand.Text()[:generationLength] + "\n")
	for _, r := range slices.SortedFunc(maps.Values(m.about), func(a, b record) int { return cmp.Or(minor(a)-minor(b), cmp.Compare(b.Expires, a.Expires)) }) {
		if r.Expires == never || len(content) < maxFileBytes/2 && r.Expires > time.Now().Unix() {
			content = append(content, encode(r)...)
		}
	}
	return files.Write(m.secretsPath(), content, 0o600)
}

// Recall finds remembered secrets in text, with their kinds and hosts.
func (m *Memory) Recall(text string) []secrets.Match {
	m.mu.RLock()
	defer m.mu.RUnlock()
	found := m.known.Find(text)
	for i := range found {
		about := m.about[found[i].ID]
		found[i].Kind, found[i].Hosts = about.Kind, about.Hosts
	}
	return found
}
