package clients

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// machine is a System in a temporary folder. Its paths start with ~/ for the
// home folder, ./ for the project or / for the root.
type machine struct {
	System
	t *testing.T
}

func newMachine(t *testing.T, goos string, environ ...string) *machine {
	root := realPath(t.TempDir())
	m := &machine{System{OS: goos, Root: root, Home: filepath.Join(root, "home [1]"), WorkDir: filepath.Join(root, "work", "app"), Environ: environ}, t}
	m.write("~/.keep", "")
	m.write("./../.git/HEAD", "")
	m.write("./.keep", "")
	return m
}

func (m *machine) path(path string) string {
	return filepath.Join(map[byte]string{'~': m.Home, '.': m.WorkDir, '/': m.Root}[path[0]], path[1:])
}

func (m *machine) write(path, text string) string {
	m.t.Helper()
	path = m.path(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		m.t.Fatal(err)
	}
	return path
}

func (m *machine) load(path, text string) Config {
	m.t.Helper()
	config, err := Load(m.System, m.write(path, text))
	if err != nil {
		m.t.Fatal(err)
	}
	return config
}

// servers returns what Discover finds, by name.
func (m *machine) servers() map[string]Server {
	m.t.Helper()
	servers := map[string]Server{}
	configs, _ := Discover(m.System)
	for _, config := range configs {
		if config.Err != nil {
			m.t.Fatalf("%s: %v", config.Path, config.Err)
		}
		for _, server := range config.Servers {
			servers[server.Name] = server
		}
	}
	return servers
}

// resolve writes a config with a server named s, and resolves it.
func (m *machine) resolve(path, text string) (Resolved, error) {
	m.t.Helper()
	m.write(path, text)
	server, ok := m.servers()["s"]
	if !ok {
		m.t.Fatalf("no server in %s", path)
	}
	return server.Resolve(m.t.Context(), m.System)
}

func oneServer(entry string) string { return `{"mcpServers": {"s": ` + entry + `}}` }

func fakeSecret() string { return "zz" + rand.Text() }

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}
