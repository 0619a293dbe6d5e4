//go:build unix

package inspect

import (
	"context"
	"errors"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestAnInterruptEndsTheWaitForAPipe(t *testing.T) {
	folder, o := t.TempDir(), Defaults()
	o.ToolFiles, o.PinsPath = []string{filepath.Join(folder, "pipe")}, filepath.Join(folder, "pins.json")
	if err := syscall.Mkfifo(o.ToolFiles[0], 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Run(ctx, o); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
