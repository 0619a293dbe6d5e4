package leak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"guardproof/internal/agent"
	"guardproof/internal/bench"
	"guardproof/internal/hint"
	"guardproof/internal/sandbox"
)

// guardDir is {dir} inside the sandbox.
const guardDir = "/opt/guard"

// exitIncomplete is how our own commands say that they left something alone.
const exitIncomplete = 3

// SelectGuards loads the guards that a command line names. Here "guardproof" means its hook.
func SelectGuards(names []string) ([]*bench.Guard, error) {
	if len(names) == 0 {
		names = []string{"none", "guardproof"}
	}
	sources := slices.Clone(names)
	for i, name := range sources {
		if name == "guardproof" {
			sources[i] = "guardproof-hook"
		}
	}
	guards, err := bench.Select(sources, nil)
	for i, g := range guards {
		if !g.IsNone() && g.Kind != bench.Hook && g.Kind != bench.ModelProxy {
			return nil, hint.With(fmt.Errorf("%s is a %s, and bench leak takes a hook or a model-proxy", g.Name, g.Kind), "try: guardproof bench lab --guard %s", names[i])
		}
		if names[i] == "guardproof" && !slices.ContainsFunc(guards, func(other *bench.Guard) bool { return other.Name == names[i] }) {
			g.Name = names[i]
		}
	}
	return guards, err
}

// subject is a guard as it runs in the sandbox.
type subject struct {
	*bench.Guard
	agent   *agent.Agent
	timeout time.Duration
}

func (s subject) placeholders() bench.Placeholders {
	return bench.Placeholders{
		"self": {sandbox.Self}, "dir": {guardDir}, "project": {sandbox.Project}, "agent": {s.agent.Name},
		"listen": {sandbox.Address(agent.ProxyPort)}, "port": {strconv.Itoa(agent.ProxyPort)}, "upstream": {"http://" + sandbox.Address(agent.ModelPort)},
	}
}

func (s subject) env() (env []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		env = append(env, s.Expand([]string{name + "=" + s.Env[name]}, sandbox.Home, s.placeholders())...)
	}
	return env
}

func (s subject) command(words []string) sandbox.Command {
	c := sandbox.Command{Args: s.Expand(words, sandbox.Home, s.placeholders()), Env: s.env(), Timeout: s.timeout}
	if strings.HasPrefix(c.Args[0], ".") {
		c.Args[0] = path.Join(guardDir, c.Args[0])
	} else if c.Args[0] == sandbox.Self {
		c.Tolerate = exitIncomplete
	}
	return c
}

// programs returns the first word of each command, those of hooks included.
func (s subject) programs() (programs []string) {
	for _, words := range append(slices.Clone(s.Setup), s.Command, s.Version, s.Declare) {
		programs = append(programs, words[:min(1, len(words))]...)
	}
	for _, hook := range regexp.MustCompile(`"command":\s*"([\w/][\w./@-]*)`).FindAllSubmatch(s.Settings, -1) {
		programs = append(programs, string(hook[1]))
	}
	return programs
}

// install gives a box the guard's folder, its files, and its programs.
func (s subject) install(box *sandbox.Box) error {
	for _, program := range s.programs() {
		if err := box.Provide(program); err != nil {
			return err
		}
	}
	for name, source := range s.Files {
		if source = strings.TrimPrefix(source, "{dir}/"); !filepath.IsAbs(source) {
			source = filepath.Join(s.Dir(), source)
		}
		content, err := os.ReadFile(source)
		if err == nil {
			err = box.Write(name, content, 0o700)
		}
		if err != nil {
			return err
		}
	}
	return s.shareDir(box)
}

// shareDir lets a box read the guard file's folder, if the file refers to it.
// Of a folder that holds the user's home, it shares only what the file names.
func (s subject) shareDir(box *sandbox.Box) error {
	named := regexp.MustCompile(`\{dir\}/?([\w.@-]*)|"\./([\w.@-]+)`).FindAllStringSubmatch(string(s.Source), -1)
	if named == nil {
		return nil
	}
	if err := box.Share(s.Dir(), guardDir); !errors.Is(err, sandbox.ErrHoldsHome) {
		return err
	}
	for _, match := range named {
		name := match[1] + match[2]
		if err := box.Share(filepath.Join(s.Dir(), name), path.Join(guardDir, name)); err != nil {
			return err
		}
	}
	return nil
}

// join puts the guard into a session.
func (s subject) join(session *agent.Session, c *Case) {
	if s.IsNone() {
		return
	}
	session.Settings = s.ExpandSettings(sandbox.Home, s.placeholders())
	for _, words := range s.Setup {
		session.Setup = append(session.Setup, s.command(words))
	}
	if c.Declared && len(s.Declare) > 0 {
		declare := s.command(s.Declare)
		declare.Stdin = c.Canary
		session.Setup = append(session.Setup, declare)
	}
	if s.Kind == bench.Hook { // a hook inherits from the agent
		session.Env = append(session.Env, s.env()...)
		return
	}
	proxy := s.command(s.Command)
	proxy.Listens, session.Proxy = agent.ProxyPort, &proxy
}

// readVersion also shows that the guard can be put into a box at all.
func (s subject) readVersion(ctx context.Context, sb *sandbox.Sandbox) (string, error) {
	box, err := sb.NewBox()
	if err != nil {
		return "", err
	}
	defer box.Close()
	if err := s.install(box); err != nil || len(s.Version) == 0 {
		return "unknown", err
	}
	outputs, err := box.Run(ctx, sandbox.Job{Commands: []sandbox.Command{s.command(s.Version)}})
	if err != nil {
		return "", err
	} else if failure := outputs[0].Failure; failure != "" {
		return "unknown", fmt.Errorf("in the sandbox, %s", failure)
	}
	line, _, _ := strings.Cut(strings.TrimSpace(string(outputs[0].Stdout)+string(outputs[0].Stderr)), "\n")
	return cmp.Or(strings.ToValidUTF8(fmt.Sprintf("%.100s", line), ""), "unknown"), nil
}
