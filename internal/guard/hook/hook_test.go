package hook

import (
	"io"
	"testing"
	"testing/synctest"
	"time"

	"guardproof/internal/clients"
	"guardproof/internal/guard"
)

// A client lets a call through when its hook outlasts the 30 s that guard install asks for.
func TestAnEventThatNeverEndsIsRefusedInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wire, _ := clients.Wire("claude-code")
		in, client := io.Pipe()
		defer client.Close()
		started := time.Now()
		if answer, err := Answer(wire, guard.Options{}, in); err == nil || time.Since(started) >= 30*time.Second {
			t.Errorf("after %s: %s, %v", time.Since(started), answer, err)
		}
	})
}
