//go:build unix

package files

import (
	"errors"
	"os"
	"syscall"
)

// Lock waits until no other holder has locked the file. The lock belongs to
// f, so it does not keep apart goroutines that share f, and it ends when f is
// closed or the process dies.
func Lock(f *os.File) error { return flock(f, syscall.LOCK_EX, "lock") }

// Unlock releases the lock that Lock took.
func Unlock(f *os.File) error { return flock(f, syscall.LOCK_UN, "unlock") }

func flock(f *os.File, how int, verb string) error {
	for {
		err := syscall.Flock(int(f.Fd()), how)
		if err == nil {
			return nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return cannot(verb, f.Name(), err)
		}
	}
}
