package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/guard/wrap"
	"guardproof/internal/hint"
	"guardproof/internal/mcp"
)

const bareName = "guardproof"

// Program is the guardproof binary that wrappers run.
type Program struct {
	Path   string
	OnPath bool // the bare name finds it
}

// ThisProgram describes the running binary.
func ThisProgram() (Program, error) {
	self, err := os.Executable()
	if err != nil {
		return Program{}, fmt.Errorf("cannot find this program's file: %w", err)
	}
	// A package manager's link on PATH outlives the versioned file behind it.
	if found, err := exec.LookPath(bareName); err == nil && sameFile(found, self) {
		return Program{Path: found, OnPath: true}, nil
	}
	if !wrap.IsProxy(wrap.Wrap(self, "", mcp.Endpoint{Transport: mcp.Stdio})) {
		return Program{}, hint.With(fmt.Errorf("this program is called %s, so its wrappers would not be recognised", filepath.Base(self)),
			"rename it to %s", bareName)
	}
	return Program{Path: self}, nil
}

// nameFor is bare only in a file that other machines may read. Elsewhere a
// full path is safer: desktop clients do not have the shell's PATH.
func (p Program) nameFor(owner clients.Owner) string {
	if p.OnPath && owner == clients.Project {
		return bareName
	}
	return p.Path
}

// isGone reports whether a wrapper's command is known to start nothing.
func (p Program) isGone(command string) bool {
	if command == p.Path || command == bareName && p.OnPath {
		return false
	}
	_, err := exec.LookPath(command)
	certain := filepath.IsAbs(command) && !strings.ContainsAny(command, "${%") || command == bareName
	return certain && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, exec.ErrNotFound))
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
