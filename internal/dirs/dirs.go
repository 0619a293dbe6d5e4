// Package dirs says where guardproof keeps a user's files.
package dirs

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
)

// Dirs are guardproof's own folders. They may not exist yet; create them with
// mode Private.
type Dirs struct {
	Config string // what the user writes: the policy
	Data   string // what must be kept: pins, trust and runs
	State  string // what guards write as they work: the audit log and shared memory
	Cache  string // what can be fetched again
}

// Private is the mode of those folders.
const Private = 0o700

// Home returns the user's home folder. Some clients start a server with no
// variable but PATH, so the system's own record is asked too.
func Home() (string, error) {
	if home, err := os.UserHomeDir(); err == nil {
		return home, nil
	}
	u, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("cannot find your home folder; set HOME: %w", err)
	}
	return u.HomeDir, nil
}

// Local returns this user's folders: XDG's where its variables are set, and
// otherwise the system's usual ones.
func Local() (Dirs, error) {
	home, err := Home()
	if err != nil {
		return Dirs{}, err
	}
	pick := func(variable, unix, macOS, windowsVariable, part string) string {
		switch set := os.Getenv(variable); {
		case filepath.IsAbs(set):
			return filepath.Join(set, "guardproof")
		case runtime.GOOS == "darwin":
			return filepath.Join(home, "Library", macOS, "guardproof", part)
		case runtime.GOOS == "windows":
			return filepath.Join(cmp.Or(os.Getenv(windowsVariable), filepath.Join(home, "AppData", "Local")), "guardproof", part)
		}
		return filepath.Join(home, unix, "guardproof")
	}
	return Dirs{
		Config: pick("XDG_CONFIG_HOME", ".config", "Application Support", "APPDATA", ""),
		Data:   pick("XDG_DATA_HOME", ".local/share", "Application Support", "LOCALAPPDATA", "data"),
		State:  pick("XDG_STATE_HOME", ".local/state", "Application Support", "LOCALAPPDATA", "state"),
		Cache:  pick("XDG_CACHE_HOME", ".cache", "Caches", "LOCALAPPDATA", "cache"),
	}, nil
}
