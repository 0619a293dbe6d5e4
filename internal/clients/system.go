package clients

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// System is the machine whose configs are read.
type System struct {
	OS      string // as runtime.GOOS
	Home    string
	WorkDir string
	Environ []string // KEY=VALUE
	Root    string   // where machine-wide paths such as /etc start, if not at the real root
}

// Local describes this machine and process.
func Local() (System, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return System{}, fmt.Errorf("finding the home folder: %w", err)
	}
	workDir, err := os.Getwd()
	if err != nil {
		return System{}, fmt.Errorf("finding the working directory: %w", err)
	}
	return System{OS: runtime.GOOS, Home: home, WorkDir: workDir, Environ: os.Environ()}, nil
}

func (sys System) windows() bool { return sys.OS == "windows" }

func (sys System) lookupEnv(name string) (string, bool) {
	for _, pair := range slices.Backward(sys.Environ) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || sys.windows() && strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

// pathFrom returns the path that a variable holds, or else the fallback.
func (sys System) pathFrom(variable, fallback string) string {
	if path, _ := sys.lookupEnv(variable); path != "" {
		return sys.absolute(sys.WorkDir, path)
	}
	return fallback
}

// absolute resolves a path against base, or against Home if it starts with ~.
func (sys System) absolute(base, path string) string {
	switch {
	case path == "~", strings.HasPrefix(path, "~/"), strings.HasPrefix(path, `~\`):
		return sys.inHome(path[1:])
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	default:
		return filepath.Join(base, path)
	}
}

func (sys System) inHome(path string) string { return filepath.Join(sys.Home, path) }

// appData is where desktop programs keep their settings.
func (sys System) appData() string {
	switch sys.OS {
	case "windows":
		return sys.pathFrom("APPDATA", sys.inHome("AppData/Roaming"))
	case "darwin":
		return sys.inHome("Library/Application Support")
	default:
		return sys.xdgConfig()
	}
}

func (sys System) xdgConfig() string { return sys.pathFrom("XDG_CONFIG_HOME", sys.inHome(".config")) }

// managed picks this system's folder for what an administrator installs. The
// Windows path starts with ProgramData or Program Files, which can be moved.
func (sys System) managed(linux, darwin, windows string) string {
	switch sys.OS {
	case "windows":
		top, rest, _ := strings.Cut(windows, "/")
		usual := filepath.Join(cmp.Or(sys.Root, `C:\`), top)
		return filepath.Join(sys.pathFrom(strings.ReplaceAll(top, " ", ""), usual), rest)
	case "darwin":
		return filepath.Join(sys.Root, darwin)
	default:
		return filepath.Join(sys.Root, linux)
	}
}

// repository lists the working directory and its parents up to the root of
// its repository, or only itself outside one.
func (sys System) repository() []string {
	var folders []string
	for dir := sys.WorkDir; ; dir = filepath.Dir(dir) {
		folders = append(folders, dir)
		if exists(filepath.Join(dir, ".git")) {
			return folders
		}
		if dir == filepath.Dir(dir) {
			return folders[:1]
		}
	}
}

func (sys System) separator() string {
	if sys.windows() {
		return `\`
	}
	return "/"
}

// ShortPath gives a path from the working folder when it lies within it.
func (sys System) ShortPath(file string) string {
	if near, err := filepath.Rel(sys.WorkDir, file); err == nil && filepath.IsLocal(near) {
		return near
	}
	if file == "" {
		return ""
	}
	return filepath.Clean(file)
}

// Loads reports whether a server is declared for the working folder, and not only for another.
func (sys System) Loads(s Server) bool {
	return s.Scope == "" || slices.ContainsFunc(sys.repository(), func(dir string) bool { return realPath(dir) == realPath(filepath.FromSlash(s.Scope)) })
}
