package files

import (
	"errors"
	"os"
)

// Locked opens or creates a private file and runs use while no other process
// holds it.
func Locked(path string, use func(*os.File) error) error {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return cannot("open", path, err)
	}
	defer f.Close()
	if err := Lock(f); err != nil {
		return cannot("lock", path, err)
	}
	return errors.Join(use(f), Unlock(f))
}
