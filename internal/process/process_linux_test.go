package process

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"guardproof/internal/hint"
)

func TestOutputEndsThoughAnEscapedDescendantHoldsIt(t *testing.T) {
	for _, pause := range []time.Duration{0, 3 * drainTime} { // a late reader loses nothing
		// The fifo holds the shell back until its child has left the group.
		script := `mkfifo left; setsid sh -c 'echo $$; echo >left; exec sleep 30' & read _ <left; echo last`
		p, err := Start(Spec{Command: "sh", Args: []string{"-c", script}, Dir: t.TempDir(), Env: os.Environ()})
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(pause)
		started := time.Now()
		printed, err := io.ReadAll(p.Stdout)
		first, rest, _ := strings.Cut(string(printed), "\n")
		if pid, err := strconv.Atoi(first); err == nil {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		if err != nil || rest != "last\n" || time.Since(started) > 10*time.Second {
			t.Errorf("read %q, %v in %s", printed, err, time.Since(started))
		}
		p.Stop(0)
	}
}

func TestAFailedStartNamesItsCause(t *testing.T) {
	for want, spec := range map[string]Spec{
		"there is no folder": {Command: "/bin/sh", Dir: filepath.Join(t.TempDir(), "none")},
		"is not on PATH":     {Command: "sh"},
		"no shell splits":    {Command: "npx -y server"},
	} {
		if _, err := Start(spec); err == nil || !strings.Contains(err.Error()+hint.Of(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
