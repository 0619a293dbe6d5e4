// Package guard connects the policy engine to a user's files: their policy,
// pins, shared memory and audit log. Its sub-packages are the doors.
package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"guardproof/internal/audit"
	"guardproof/internal/dirs"
	"guardproof/internal/hint"
	"guardproof/internal/memory"
	"guardproof/internal/policy"
	"guardproof/internal/policy/danger"
	"guardproof/internal/result"
	"guardproof/internal/yamlfile"
)

// The user's policy, in their config folder, and a project's, in its root.
const (
	UserPolicyName    = "policy.yaml"
	ProjectPolicyName = "guardproof-policy.yaml"
)

// HookDoor is the Door of a process that judges one event.
const HookDoor = "hook"

// Options say whose guard it is and where it stands.
type Options struct {
	Dirs          dirs.Dirs
	Home, WorkDir string
	CallDir       string // what relative paths in calls start from, if not WorkDir
	Policy        string // "default", "strict" or a file; "" for the user's own
	Pins          string // a pin file to use in place of the project's
	Door          string
	// Notify tells the user something. It may be nil.
	Notify func(message string)
}

// Local returns the options for this user in this folder.
func Local() (o Options, err error) {
	if o.Dirs, err = dirs.Local(); err != nil {
		return o, err
	}
	o.Home, _ = dirs.Home() // dirs.Local has already found it
	o.WorkDir, err = os.Getwd()
	return o, err
}

// Guard is the engine with its surroundings.
type Guard struct {
	*policy.Engine
	options   Options
	log       *audit.Log
	logBroken atomic.Bool
}

// Open loads the policy and opens the shared state.
func Open(o Options) (*Guard, error) {
	config, err := o.loadPolicies()
	if err != nil {
		return nil, err
	}
	if config.Memory, err = memory.Open(o.Dirs.State); err != nil {
		return nil, err
	}
	log, err := audit.Open(o.Dirs.State)
	if err != nil {
		return nil, err
	}
	config.Forgetful = o.Door == HookDoor
	config.Place = danger.Place{Home: o.Home, WorkDir: cmp.Or(o.CallDir, o.WorkDir), Protected: o.protected(), Resolve: o.followLinks}
	return &Guard{Engine: policy.New(config), options: o, log: log}, nil
}

// Fork returns a guard for one of many sessions. It shares the policy, the log
// and the remembered secrets, but has its own markers and its own history of
// what has left. Only the original is closed.
func (g *Guard) Fork(vaultBytes int) *Guard {
	config := g.Config
	config.VaultBytes = vaultBytes
	return &Guard{Engine: policy.New(config), options: g.options, log: g.log}
}

// DataDir returns the user's data folder.
func (g *Guard) DataDir() string { return g.options.Dirs.Data }

// Close releases the audit log.
func (g *Guard) Close() error { return g.log.Close() }

func (o Options) loadPolicies() (config policy.Config, err error) {
	if builtin, ok := policy.Builtin(o.Policy); ok {
		config.Policy = builtin
	} else if o.Policy != "" {
		if config.Policy, err = readPolicy(o.Policy); err != nil {
			return config, hint.With(err, "--policy takes default, strict or a valid policy file")
		}
	} else if config.Policy, _, err = readOptionalPolicy(filepath.Join(o.Dirs.Config, UserPolicyName)); err != nil {
		return config, err
	}
	project, path, err := readOptionalPolicy(o.absolute(ProjectPolicyName))
	switch {
	case err != nil || path == "" || path == o.absolute(o.Policy):
	case o.trusts(path):
		config.Policy = config.Policy.With(project)
	default:
		config.Untrusted = project
		if len(project.Exceptions) > 0 && o.Notify != nil {
			o.Notify(fmt.Sprintf("the exceptions in %s do not apply until you run: guardproof guard trust", ProjectPolicyName))
		}
	}
	return config, err
}

func readPolicy(path string) (*policy.Policy, error) {
	file, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	return policy.Decode(file)
}

// readOptionalPolicy also takes the file's other usual extension. With
// neither, it returns the default policy and no path.
func readOptionalPolicy(path string) (*policy.Policy, string, error) {
	for _, path := range []string{path, path[:len(path)-len("yaml")] + "yml"} {
		if p, err := readPolicy(path); !errors.Is(err, fs.ErrNotExist) {
			return p, path, err
		}
	}
	return new(policy.Policy), "", nil
}

// Stages of the audit log.
const (
	StageDefinition = "definition"
	StageCall       = "call"
	StageResult     = "result"
	StageRequest    = "request"
)

// Record logs a verdict and returns it, or a denial if it could not be logged.
// Of what is allowed, only calls are logged.
func (g *Guard) Record(stage string, c *policy.Call, v policy.Verdict) policy.Verdict {
	if v.Action == result.Allow && stage != StageCall {
		return v
	}
	entry := audit.Entry{Door: g.options.Door, Session: c.Session, Server: c.Server, Tool: c.Tool, Stage: stage}
	for _, entry.Decision = range append([]result.Decision{v.Decision}, v.Also...) {
		err := g.log.Append(entry)
		if g.logBroken.Store(err != nil); err != nil {
			g.Notify("cannot write the audit log, so nothing is let through: " + err.Error())
			return policy.Verdict{Decision: policy.Failure(err)}
		}
	}
	if v.Action != result.Allow {
		g.Notify(fmt.Sprintf("%s %s of %s %s (%s): %s", v.Action, stage, c.Server, c.Tool, v.Rule, v.Evidence))
	}
	return v
}

// CanRecordLater reports whether a verdict may be acted on first and recorded
// after, while the server works: it allows, and the log took the last entry.
func (g *Guard) CanRecordLater(v policy.Verdict) bool {
	return v.Action == result.Allow && !g.logBroken.Load()
}

// Notify tells the user something.
func (g *Guard) Notify(message string) {
	if g.options.Notify != nil {
		g.options.Notify(g.Redact(message))
	}
}
