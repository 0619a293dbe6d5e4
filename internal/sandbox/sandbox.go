// Package sandbox runs programs that we do not trust with no network, a
// read-only system, no capabilities and nothing of the user's.
//
// The only way out is the sandbox's own stdin and stdout. A copy of guardproof
// runs inside, starts the job's commands, and carries connections to chosen
// loopback ports over that pipe. So bubblewrap and a container in a virtual
// machine behave alike, and the host opens no port.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"guardproof/internal/hint"
)

// Paths inside every sandbox. Home, Project and Temp can be written.
const (
	Home    = "/home/agent"
	Project = "/project"
	Temp    = "/tmp"
	Self    = "/opt/guardproof/guardproof"
	bin     = "/opt/bin"
)

// DefaultImage has the bash, coreutils and Node that agents need.
const DefaultImage = "node:26"

const bubblewrap = "bwrap"

// Options choose a sandbox. The zero value takes the first that works.
type Options struct {
	Kind   string   // bwrap, podman or docker
	Image  string   // for a container
	Linux  string   // a Linux build of guardproof, where this is not one
	Shared []string // host paths that every box may read
}

// Sandbox is a way to make boxes that is known to work here.
type Sandbox struct {
	Options
	program string
}

// Find returns a sandbox in which an empty job has just run.
func Find(ctx context.Context, o Options) (*Sandbox, error) {
	kinds := []string{bubblewrap, "podman", "docker"}
	switch {
	case runtime.GOOS == "windows":
		return nil, hint.With(errors.New("there is no sandbox for Windows itself"), "run this in WSL, with bubblewrap installed")
	case o.Kind == bubblewrap || o.Kind == "podman" || o.Kind == "docker":
		kinds = []string{o.Kind}
	case o.Kind != "":
		return nil, errors.New("--sandbox must be bwrap, podman or docker")
	}
	if o.Image == "" {
		o.Image = DefaultImage
	}
	var problems []error
	for _, o.Kind = range kinds {
		program, err := exec.LookPath(o.Kind)
		if err != nil {
			continue
		}
		s := &Sandbox{o, program}
		if err := s.findLinuxBuild(); err != nil {
			return nil, err
		}
		if err = s.try(ctx); err == nil {
			return s, nil
		}
		problems = append(problems, err)
	}
	if problems == nil {
		problems = append(problems, fmt.Errorf("no sandbox is installed: looked for %s on PATH", strings.Join(kinds, ", ")))
	}
	return nil, hint.With(errors.Join(problems...), "install bubblewrap (Linux, with user namespaces allowed), or podman or docker; an agent is never run without one")
}

func (s *Sandbox) findLinuxBuild() (err error) {
	if s.Linux == "" {
		if s.Linux, err = os.Executable(); err != nil || runtime.GOOS == "linux" {
			return err
		}
		s.Linux += "-linux"
	}
	if _, err := os.Stat(s.Linux); err != nil {
		return hint.With(fmt.Errorf("the sandbox needs a Linux build of guardproof at %s", s.Linux), "make it with: GOOS=linux go build -o %s ./cmd/guardproof", s.Linux)
	}
	s.Linux, err = filepath.Abs(s.Linux)
	return err
}

func (s *Sandbox) try(ctx context.Context) error {
	box, err := s.NewBox()
	if err != nil {
		return err
	}
	defer box.Close()
	_, err = box.Run(ctx, Job{})
	return err
}

// arguments returns the command line that starts our copy inside the box.
func (b *Box) arguments() []string {
	args := b.containerArguments
	if b.sandbox.Kind == bubblewrap {
		args = b.bubblewrapArguments
	}
	return append(args(), "sandboxed")
}

func (b *Box) bubblewrapArguments() []string {
	args := strings.Fields("--unshare-all --unshare-user --die-with-parent --new-session --cap-drop ALL --uid 1000 --gid 1000 --hostname sandbox --proc /proc --dev /dev")
	for path := range strings.FieldsSeq("/usr /bin /sbin /lib /lib32 /lib64 /etc/alternatives /etc/ld.so.cache") {
		args = append(args, "--ro-bind-try", path, path)
	}
	for _, path := range writable {
		args = append(args, "--bind", b.host(path), path)
	}
	for _, m := range b.mounts {
		args = append(args, "--ro-bind", m.host, m.inside)
	}
	return append(args, "--remount-ro", "/", "--chdir", Project, Self)
}

func (b *Box) containerArguments() []string {
	args := strings.Fields("run --rm --interactive --network none --read-only --cap-drop all --security-opt no-new-privileges --security-opt label=disable --log-driver none")
	if b.sandbox.Kind == "podman" && os.Getuid() != 0 {
		args = append(args, "--userns", "keep-id")
	}
	for _, path := range writable {
		args = append(args, "--volume", b.host(path)+":"+path)
	}
	for _, m := range b.mounts {
		args = append(args, "--volume", m.host+":"+m.inside+":ro")
	}
	return append(args, "--user", fmt.Sprint(os.Getuid(), ":", os.Getgid()), "--workdir", Project, "--entrypoint", Self, b.sandbox.Image)
}

// environment is all that a command in the box inherits.
func (s *Sandbox) environment() []string {
	path := bin + ":/usr/bin:/bin"
	if s.Kind != bubblewrap {
		path += ":/usr/local/bin" // where images keep Node
	}
	return []string{"HOME=" + Home, "PATH=" + path, "SHELL=/bin/bash", "LANG=C.UTF-8", "USER=agent"}
}
