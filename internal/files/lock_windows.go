package files

import (
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// lockedByte lies far past any content, since Windows also bars reading what is locked.
func lockedByte() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: math.MaxInt32} }

// Lock waits until no other holder has locked the file. The lock belongs to
// f, so it does not keep apart goroutines that share f, and it ends when f is
// closed or the process dies.
func Lock(f *os.File) error {
	if err := windows.LockFileEx(windows.Handle(f.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, lockedByte()); err != nil {
		return cannot("lock", f.Name(), err)
	}
	return nil
}

// Unlock releases the lock that Lock took.
func Unlock(f *os.File) error {
	if err := windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, lockedByte()); err != nil {
		return cannot("unlock", f.Name(), err)
	}
	return nil
}
