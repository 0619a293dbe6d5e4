package memory

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"guardproof/internal/detect/secrets"
)

// never is the expiry of a declared value, which also sorts it first to be kept.
const never = math.MaxInt64

const (
	maxDeclared      = 100
	maxDeclaredBytes = 8 << 10
)

// Declare makes every guard recognise a value until it is undeclared, and
// returns the name that it has. Only keyed hashes of it are written.
func (m *Memory) Declare(name, value string) (string, error) {
	if len(value) < secrets.MinKnown || len(value) > maxDeclaredBytes {
		return "", fmt.Errorf("a secret must have from %d to %d bytes", secrets.MinKnown, maxDeclaredBytes)
	}
	r := record{Kind: "declared", Fingerprint: secrets.NewFingerprint(m.key, value), Expires: never}
	r.Name = cmp.Or(name, "secret-"+r.Fingerprint.ID[:6])
	return r.Name, m.change(func() error {
		if len(m.declared()) >= maxDeclared {
			return fmt.Errorf("the limit of %d declared secrets is reached", maxDeclared)
		}
		m.add(r)
		return nil
	})
}

// Undeclare forgets the values declared under a name.
func (m *Memory) Undeclare(name string) error {
	return m.change(func() error {
		if !slices.Contains(m.declared(), name) {
			return fmt.Errorf("no declared secret is called %q", name)
		}
		maps.DeleteFunc(m.about, func(_ string, r record) bool { return r.Name == name })
		return nil
	})
}

// Declared lists the names of the declared values.
func (m *Memory) Declared() ([]string, error) {
	err := m.Refresh(0)
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.declared(), err
}

func (m *Memory) declared() (names []string) {
	for _, r := range m.about {
		if r.Expires == never {
			names = append(names, r.Name)
		}
	}
	slices.Sort(names)
	return names
}

// change applies an edit to the file's latest content and writes it whole.
func (m *Memory) change(edit func() error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.locked(func() error {
		if err := cmp.Or(m.readNew(), edit()); err != nil {
			return err
		}
		return m.rewrite()
	})
}
