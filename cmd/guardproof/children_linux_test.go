package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func isRunning(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestNoChildOutlivesUs(t *testing.T) {
	for name, c := range map[string]struct {
		signal  syscall.Signal
		timeout string
		launch  string
	}{
		"timeout":   {0, "2", "setsid"},
		"interrupt": {syscall.SIGINT, "60", "setsid"},
		"kill":      {syscall.SIGKILL, "60", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "pids")
			// The server ignores its input and SIGTERM, and has a child of its own.
			script := `trap "" TERM; ` + c.launch + ` sleep 120 & echo $$ $! >"$0"; sleep 120`
			cmd := exec.Command("guardproof", "inspect", "--timeout", c.timeout, "--", "sh", "-c", script, file)
			cmd.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			var pids []string
			eventually(t, "the server starts", func() bool {
				content, _ := os.ReadFile(file)
				pids = strings.Fields(string(content))
				return len(pids) == 2
			})
			time.Sleep(200 * time.Millisecond) // the watchdog starts just after the server
			if err := cmd.Process.Signal(c.signal); err != nil {
				t.Fatal(err)
			}
			if cmd.Wait() == nil {
				t.Error("exit code 0")
			}
			eventually(t, "its processes end", func() bool { return !isRunning(pids[0]) && !isRunning(pids[1]) })
		})
	}
}
