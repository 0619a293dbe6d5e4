package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"guardproof/internal/pin"
	"guardproof/internal/policy"
)

// protected lists what the agent must not change.
func (o Options) protected() []string {
	paths := []string{o.Dirs.Config, o.Dirs.Data, o.Dirs.State}
	if self, err := os.Executable(); err == nil {
		paths = append(paths, self)
	}
	if _, builtin := policy.Builtin(o.Policy); !builtin && o.Policy != "" {
		paths = append(paths, o.absolute(o.Policy))
	}
	// Only if they exist, or every glob that could match them would be refused.
	for _, path := range []string{o.pinsPath(), o.absolute(ProjectPolicyName)} {
		if _, err := os.Lstat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func (o Options) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(o.WorkDir, path)
}

func (o Options) pinsPath() string {
	if o.Pins != "" {
		return o.absolute(o.Pins)
	}
	return o.absolute(pin.FileName)
}

// followLinks resolves an absolute path whose end may not exist yet. It is
// asked about every path in every call, so it starts below the working folder
// where it can.
func (o Options) followLinks(path string) string {
	const separator = string(filepath.Separator)
	path = filepath.FromSlash(path)
	for range 40 { // the usual limit on links in one path
		done := filepath.VolumeName(path)
		if strings.HasPrefix(path, o.WorkDir+separator) {
			done = o.WorkDir
		}
		for {
			name, rest, _ := strings.Cut(strings.TrimPrefix(path[len(done):], separator), separator)
			next := done + separator + name
			if name == "" || !filepath.IsAbs(path) {
				return path
			} else if info, err := os.Lstat(next); err != nil {
				return path
			} else if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
				done = next
				continue
			}
			target, err := os.Readlink(next)
			if err != nil {
				return path
			} else if !filepath.IsAbs(target) {
				target = filepath.Join(done+separator, target)
			}
			path = filepath.Join(target, rest)
			break
		}
	}
	return path
}
