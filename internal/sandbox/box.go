package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/dirs"
	"guardproof/internal/hint"
)

var writable = []string{Home, Project, Temp}

// Box is a throwaway home, project and temporary folder. Its methods take
// paths as they are inside.
type Box struct {
	sandbox *Sandbox
	// root confines what we do on the host, whatever links a job has left.
	root   *os.Root
	mounts []mount
}

type mount struct{ host, inside string }

// NewBox returns an empty box. The caller must Close it.
func (s *Sandbox) NewBox() (*Box, error) {
	dir, err := os.MkdirTemp("", "guardproof-box-")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	b := &Box{sandbox: s, root: root, mounts: []mount{{s.Linux, Self}}}
	if err := b.furnish(); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Box) furnish() error {
	var problems []error
	for _, folder := range append([]string{bin}, writable...) {
		problems = append(problems, b.root.MkdirAll(folder[1:], dirs.Private))
	}
	b.mounts = append(b.mounts, mount{b.host(bin), bin})
	for _, shared := range b.sandbox.Shared {
		shared, err := filepath.Abs(shared)
		problems = append(problems, err, b.Share(shared, shared))
	}
	if b.sandbox.Kind != bubblewrap { // an image brings the rest
		return errors.Join(problems...)
	}
	for name, content := range map[string]string{
		"/etc/passwd": "agent:x:1000:1000::" + Home + ":/bin/bash\n",
		"/etc/group":  "agent:x:1000:\n",
		"/etc/hosts":  "127.0.0.1 localhost sandbox\n",
	} {
		problems = append(problems, b.Write(name, []byte(content), 0o600), b.Share(b.host(name), name))
	}
	return errors.Join(append(problems, b.Provide("node"))...) // most agents and hooks need it
}

func (b *Box) host(inside string) string { return filepath.Join(b.root.Name(), inside) }

// Close removes the box and all that was left in it.
func (b *Box) Close() {
	_ = b.root.Close()
	_ = os.RemoveAll(b.root.Name())
}

// Resolve returns the place of a path that is relative to the project, or starts with ~/.
func Resolve(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return path.Join(Home, rest)
	} else if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(Project, name)
}

// Write puts a file in the box.
func (b *Box) Write(name string, content []byte, mode fs.FileMode) error {
	name = Resolve(name)[1:]
	if err := b.root.MkdirAll(path.Dir(name), dirs.Private); err != nil {
		return err
	}
	return b.root.WriteFile(name, content, mode)
}

// Size returns the length of a file of the box, or 0.
func (b *Box) Size(name string) int64 {
	info, err := b.root.Stat(Resolve(name)[1:])
	if err != nil {
		return 0
	}
	return info.Size()
}

// Read returns a file of a box that has not yet run.
func (b *Box) Read(name string) ([]byte, error) { return b.root.ReadFile(Resolve(name)[1:]) }

// ErrHoldsHome is why Share refuses the user's home, and the folders above it.
var ErrHoldsHome = errors.New("holds your whole home, which a sandbox may not see")

// Share lets the box read a file or folder of the host.
func (b *Box) Share(host, inside string) error {
	resolved, err := filepath.EvalSymlinks(host)
	if err != nil {
		return err
	}
	home, _ := dirs.Home()
	if home, err := filepath.EvalSymlinks(home); err == nil {
		if below, err := filepath.Rel(resolved, home); err == nil && filepath.IsLocal(below) {
			return hint.With(fmt.Errorf("%s %w", host, ErrHoldsHome), "move what it needs to a folder of its own")
		}
	}
	if m := (mount{resolved, inside}); !slices.Contains(b.mounts, m) {
		b.mounts = append(b.mounts, m)
	}
	return nil
}

// Provide makes a command mean in the box what it means on the host, unless it
// is left to the box's own system. It ignores one that the host lacks.
func (b *Box) Provide(command string) error {
	program, _ := exec.LookPath(command)
	folder, isContainer := filepath.Dir(program), b.sandbox.Kind != bubblewrap
	if !filepath.IsAbs(program) || folder == "/usr/bin" || folder == "/bin" || isContainer && (command == "node" || isMachO(program)) {
		return nil
	}
	return b.Install(filepath.Base(program), program)
}

func isMachO(program string) bool {
	file, err := os.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	var magic [4]byte
	_, _ = file.Read(magic[:])
	return string(magic[:]) == "\xcf\xfa\xed\xfe" || string(magic[:]) == "\xca\xfe\xba\xbe"
}

// Install puts a program of the host on the box's PATH. One from npm comes
// with its node_modules, and Node with the libraries beside it.
func (b *Box) Install(name, program string) error {
	program, err := filepath.Abs(program)
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return err
	}
	needed := []string{program}
	if prefix, _, ok := strings.Cut(program, "/node_modules/"); ok {
		needed[0] = prefix + "/node_modules"
	} else if lib := filepath.Join(program, "../../lib"); name == "node" {
		if _, err := os.Stat(lib); err == nil {
			needed = append(needed, lib)
		}
	}
	for _, host := range needed {
		if b.sandbox.Kind == bubblewrap && strings.HasPrefix(host, "/usr/") {
			continue
		}
		if err := b.Share(host, host); err != nil {
			return err
		}
	}
	if err := b.root.Symlink(program, path.Join(bin[1:], name)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

const maxFileBytes = 256 << 20

// Walk visits every regular file that a job could have written. It reads all
// that it can, and then reports what it could not.
func (b *Box) Walk(visit func(name string, content []byte)) error {
	var problems []error
	for _, folder := range writable {
		_ = fs.WalkDir(b.root.FS(), folder[1:], func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				var content []byte
				if info, statErr := entry.Info(); statErr == nil && info.Size() > maxFileBytes {
					err = fmt.Errorf("/%s is too large to search", name)
				} else if content, err = b.root.ReadFile(name); err == nil {
					visit("/"+name, content)
				}
			}
			problems = append(problems, err)
			return nil
		})
	}
	return errors.Join(problems...)
}
