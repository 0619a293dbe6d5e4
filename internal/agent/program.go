package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"guardproof/internal/dirs"
	"guardproof/internal/hint"
	"guardproof/internal/sandbox"
)

const versionPattern = `\d+\.\d+\.\d+(-[\w.-]+)?`

// Source says where an agent's program is. The zero value means PATH.
type Source struct {
	File    string
	Version string // installed from npm into our cache
}

// Program is an agent that is known to start in a sandbox.
type Program struct {
	*Agent
	Version string
	path    string
}

// Locate finds the agent's program and asks it, in the sandbox, for its version.
func (a *Agent) Locate(ctx context.Context, source Source, s *sandbox.Sandbox) (*Program, error) {
	path, err := source.File, error(nil)
	switch {
	case source.File != "" && source.Version != "":
		return nil, errors.New("give either --agent-bin or --agent-version")
	case source.Version != "":
		path, err = a.install(ctx, source.Version)
	case source.File == "":
		if path, err = exec.LookPath(a.command); err != nil {
			err = hint.With(fmt.Errorf("%s is not on PATH", a.command), "install it, or pass --agent-bin FILE or --agent-version VERSION")
		}
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return nil, err
	}
	if prefix, _, ok := strings.Cut(path, "node_modules/"+a.npmPackage+"/"); ok && a.native != "" {
		if found, _ := filepath.Glob(filepath.Join(prefix, "node_modules", a.native)); found != nil {
			path = found[0]
		}
	}
	p := &Program{Agent: a, path: path}
	return p, p.readVersion(ctx, s)
}

func (p *Program) readVersion(ctx context.Context, s *sandbox.Sandbox) error {
	box, err := s.NewBox()
	if err != nil {
		return err
	}
	defer box.Close()
	if err := box.Install(p.command, p.path); err != nil {
		return err
	}
	outputs, err := box.Run(ctx, sandbox.Job{Commands: []sandbox.Command{{Args: []string{p.command, "--version"}, Timeout: time.Minute}}})
	if err != nil {
		return err
	} else if failure := outputs[0].Failure; failure != "" {
		return hint.With(fmt.Errorf("in the sandbox, %s", failure), "it needs a Linux build, which --agent-version installs; --share DIR lets it read more")
	}
	p.Version = cmp.Or(string(regexp.MustCompile(versionPattern).Find(outputs[0].Stdout)), "unknown")
	return nil
}

// install returns the command of one release, which it fetches only once.
func (a *Agent) install(ctx context.Context, version string) (string, error) {
	if !regexp.MustCompile("^" + versionPattern + "$").MatchString(version) {
		return "", fmt.Errorf("--agent-version must be an exact version such as 1.2.3, not %q", version)
	}
	folders, err := dirs.Local()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(folders.Cache, "agents", a.Name+"-"+version)
	command := filepath.Join(folder, "node_modules", ".bin", a.command)
	if _, err := os.Stat(command); err == nil {
		return command, nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), dirs.Private); err != nil {
		return "", err
	}
	// An interrupted install must not pass for a finished one.
	draft, err := os.MkdirTemp(filepath.Dir(folder), "installing-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	npm := exec.CommandContext(ctx, "npm", "install", "--prefix", draft, "--os", "linux", "--libc", "glibc",
		"--ignore-scripts", "--no-audit", "--no-fund", "--loglevel", "error", a.npmPackage+"@"+version)
	if said, err := npm.CombinedOutput(); err != nil {
		return "", hint.With(fmt.Errorf("npm could not install %s@%s: %w\n%.600s", a.npmPackage, version, err, said), "check the version, and that npm is installed and can reach its registry")
	}
	if err := os.Rename(draft, folder); err != nil && !errors.Is(err, os.ErrExist) { // another run may have been quicker
		return "", err
	}
	return command, nil
}
