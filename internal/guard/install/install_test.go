package install

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/rogpeppe/go-internal/txtar"

	"guardproof/internal/clients"
	"guardproof/internal/detect/secrets/fake"
	"guardproof/internal/guard/wrap"
	"guardproof/internal/mcp"
)

// machine is a home folder with the sample configs.
type machine struct {
	testing.TB
	Options
	secret string
	paths  []string
}

func newMachine(t testing.TB, save func(text []byte) []byte) *machine {
	archive, err := txtar.ParseFile("testdata/configs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	m := &machine{TB: t, secret: strings.ToLower(fake.Random(rand.New(rand.NewPCG(1, 2)), 9)),
		System:  clients.System{OS: "linux", Home: home, Root: home, WorkDir: filepath.Join(home, "project")},
		Program: Program{Path: filepath.Join(home, "bin", "guardproof"), OnPath: true},
		DataDir: t.TempDir(),
		NoHooks: true}
	for _, file := range archive.Files {
		m.paths = append(m.paths, m.write(file.Name, save(bytes.ReplaceAll(file.Data, []byte("@SECRET@"), []byte(m.secret)))))
	}
	return m
}

func asIs(text []byte) []byte { return text }

func (m *machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(name string, content []byte) string {
	path := filepath.Join(m.System.Home, name)
	m.check(os.MkdirAll(filepath.Dir(path), 0o700))
	m.check(os.WriteFile(path, content, 0o640))
	return path
}

func (m *machine) contents() map[string]string {
	all := map[string]string{}
	for _, path := range m.paths {
		content, err := os.ReadFile(path)
		m.check(err)
		all[path] = string(content)
	}
	return all
}

func (m *machine) plan(uninstall bool, servers ...string) *Plan {
	o := m.Options
	o.Uninstall, o.Servers = uninstall, servers
	plan, err := NewPlan(o)
	m.check(err)
	return plan
}

func (m *machine) run(uninstall bool, servers ...string) *Report {
	plan := m.plan(uninstall, servers...)
	plan.Apply()
	return plan.Report(false)
}

func (m *machine) declared() map[string]mcp.Endpoint {
	all := map[string]mcp.Endpoint{}
	configs, _ := clients.Discover(m.System)
	for _, config := range configs {
		m.check(config.Err)
		for _, server := range config.Servers {
			all[server.Path+server.Scope+" "+server.Name] = server.Declared
		}
	}
	return all
}

func (m *machine) wantContents(want map[string]string) {
	m.Helper()
	for path, got := range m.contents() {
		if got != want[path] {
			m.Errorf("%s is\n%s\nwant\n%s", path, got, want[path])
		}
	}
}

func crlf(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) }

var savedAs = map[string]func([]byte) []byte{
	"as is":            asIs,
	"CRLF":             crlf,
	"no final newline": bytes.TrimSpace,
	"UTF-8 with BOM":   utf8Marked.encode,
	"UTF-16LE":         func(text []byte) []byte { return utf16LE.encode(crlf(text)) },
	"UTF-16BE":         utf16BE.encode,
}

func TestInstallThenUninstall(t *testing.T) {
	for name, save := range savedAs {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, save)
			original, before := m.contents(), m.declared()
			r := m.run(false)
			for _, step := range r.Steps {
				if (step.Action == LeaveAlone) != strings.HasPrefix(step.Name, "left") || strings.Contains(step.Reason, m.secret) {
					t.Errorf("%+v", step)
				}
			}
			for _, file := range r.Files {
				if !file.Written || strings.Contains(file.Diff, m.secret) || !strings.Contains(file.Diff, "proxy") {
					t.Errorf("%+v", file)
				}
			}
			for name, outer := range m.declared() {
				inner, wrapped := wrap.Unwrap(outer)
				if wrapped == (strings.Contains(name, " left") || strings.HasSuffix(name, " switch")) || !sameLaunch(inner, before[name]) {
					t.Errorf("%s became %+v", name, outer)
				}
			}
			wantSameStyle(t, original, m.contents())
			if !m.plan(false).Empty() {
				t.Error("a second install has more to do")
			}
			m.run(true)
			m.wantContents(original)
		})
	}
}

// wantSameStyle checks that comments, encodings and line endings were kept.
func wantSameStyle(t testing.TB, before, after map[string]string) {
	t.Helper()
	comment := regexp.MustCompile(`(?m)(^|\s)(#|//) [ \w.']+|/\*.*?\*/`)
	for path := range before {
		old, now := string(decode([]byte(before[path]))), string(decode([]byte(after[path])))
		for _, text := range comment.FindAllString(old, -1) {
			if !strings.Contains(now, strings.TrimSpace(text)) {
				t.Errorf("%s lost %q:\n%s", path, text, now)
			}
		}
		if encodingOf([]byte(before[path])) != encodingOf([]byte(after[path])) ||
			strings.Contains(old, "\r\n") && strings.Count(now, "\r\n") != strings.Count(now, "\n") {
			t.Errorf("%s changed its encoding or line endings: %q", path, now)
		}
		if filepath.Ext(path) == ".toml" {
			if err := toml.Unmarshal([]byte(now), new(any)); err != nil {
				t.Errorf("%v in\n%s", err, now)
			}
		}
	}
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	for _, backups := range []bool{true, false} {
		m := newMachine(t, asIs)
		original, before := m.contents(), m.declared()
		m.run(false)
		for path, content := range m.contents() {
			m.check(os.WriteFile(path, []byte(content+"\n\n"), 0o600))
		}
		if !backups {
			m.check(os.RemoveAll(m.DataDir))
		}
		if r := m.run(true); r.count(LeaveAlone) > 0 {
			t.Errorf("%+v", r.Steps)
		}
		if after := m.declared(); !maps.EqualFunc(before, after, sameLaunch) {
			t.Errorf("got %+v\nwant %+v", after, before)
		}
		after := m.contents()
		wantSameStyle(t, original, after)
		for path, content := range after {
			if !strings.HasSuffix(content, "\n\n\n") {
				t.Errorf("%s lost the edit", path)
			}
			for _, spelling := range []string{"streamable-http", `"httpUrl"`, `"serverUrl"`, `"url"`} {
				if backups && strings.Count(content, spelling) != strings.Count(original[path], spelling) {
					t.Errorf("%s does not spell %s as it did:\n%s", path, spelling, content)
				}
			}
		}
	}
}

func TestAnyOrderOfStepsIsUndone(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 5 {
		m := newMachine(t, asIs)
		original, names := m.contents(), slices.Sorted(maps.Keys(m.plan(false).names))
		for range 4 {
			rng.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			m.run(rng.IntN(3) == 0, names[:len(names)/2]...)
		}
		m.run(true)
		m.wantContents(original)
	}
}

func TestMovedBinaryIsRepaired(t *testing.T) {
	m := newMachine(t, asIs)
	original := m.contents()
	m.run(false)
	m.Program.Path = filepath.Join(m.System.Home, "elsewhere", "guardproof")
	if r := m.run(false); r.count(Repair) == 0 || r.count(Keep) != 1 || r.count(Wrap) > 0 {
		t.Errorf("%+v", r.Steps)
	}
	for name, e := range m.declared() {
		if wrap.IsProxy(e) && e.Command != m.Program.Path && !strings.HasSuffix(name, " shared") {
			t.Errorf("%s runs %s", name, e.Command)
		}
	}
	m.run(true)
	m.wantContents(original)
}

func TestFileThatChangedMeanwhileIsNotWritten(t *testing.T) {
	m := newMachine(t, asIs)
	m.Clients = []string{"codex"}
	plan := m.plan(false)
	m.write(".codex/config.toml", []byte("# rewritten\n"))
	want := m.contents()
	plan.Apply()
	if r := plan.Report(false); len(r.Files) != 1 || r.Files[0].Written || !strings.Contains(r.Files[0].Error, "changed after") {
		t.Errorf("%+v", r.Files)
	}
	m.wantContents(want)
}

func TestLinksAndModesAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs links and modes")
	}
	m := newMachine(t, asIs)
	m.Clients = []string{"codex", "gemini"}
	link, target := filepath.Join(m.System.Home, ".codex/config.toml"), filepath.Join(m.System.Home, "dotfile")
	m.check(os.Rename(link, target))
	m.check(os.Symlink(target, link))
	m.check(os.Chmod(target, 0o640))
	m.check(os.Chmod(filepath.Join(m.System.Home, ".gemini/settings.json"), 0o444))
	r := m.run(false)
	if len(r.Files) != 1 {
		t.Fatalf("%+v", r.Files)
	}
	for path, want := range map[string]string{target: "-rw-r-----", r.Files[0].Backup: "-rw-------", filepath.Dir(r.Files[0].Backup): "drwx------", link: "L"} {
		info, err := os.Lstat(path)
		if m.check(err); !strings.HasPrefix(info.Mode().String(), want) {
			t.Errorf("%s is %s, want %s", path, info.Mode(), want)
		}
	}
}

// FuzzInstallThenUninstall feeds each text to every parser, as a file of no known client.
func FuzzInstallThenUninstall(f *testing.F) {
	for _, content := range newMachine(f, asIs).contents() {
		f.Add(content)
	}
	f.Add(`{"mcpServers": {"a": {"command": "x", "uri": ""}, "b": {"url": "http://localhost", "command": {}}}}`)
	f.Fuzz(func(t *testing.T, content string) {
		home := t.TempDir()
		for _, name := range []string{"a.json", "a.toml", "a.yaml"} {
			m := &machine{TB: t, System: clients.System{Home: home, Root: home, WorkDir: home}, Program: Program{Path: "/guardproof"}, DataDir: home}
			m.paths = []string{m.write(name, []byte(content))}
			m.Configs = m.paths
			if _, err := NewPlan(m.Options); err != nil || strings.Contains(strings.ToLower(content), "guardproof") {
				continue
			}
			m.run(false)
			m.run(true)
			m.wantContents(map[string]string{m.paths[0]: content})
		}
	})
}

func BenchmarkPlan(b *testing.B) {
	m := newMachine(b, asIs)
	for b.Loop() {
		m.plan(false)
	}
}
