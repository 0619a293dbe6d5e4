//go:build unix

package main

import (
	"bufio"
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
)

// filtered prepares a command line as Claude Code hands a tool's to its prefix.
func filtered(t *testing.T, script string, flags ...string) *exec.Cmd {
	rng, home := rand.New(rand.NewPCG(7, 8)), t.TempDir()
	cmd := exec.Command("guardproof", append(append([]string{"guard", "filter"}, flags...), "--", script)...)
	cmd.Dir = home
	cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "T=" + fake.Token(rng, "github-token"), "R=" + fake.Random(rng, 32), "K=" + fake.PrivateKey(rng)}
	return cmd
}

func tool(script string) string { return "eval '" + script + "' && pwd -P >| cwd" }

func anonymous(output []byte) string {
	return regexp.MustCompile(`\[REDACTED:[^]]+\]`).ReplaceAllString(string(output), "_")
}

func TestFilterChangesNothingButSecrets(t *testing.T) {
	for _, c := range []struct {
		script, stdout, stderr string
		code                   int
	}{
		{tool(`echo out $T; echo err $T >&2; exit 3`), "out _\n", "err _\n", 3},
		{tool(`echo $T > file; wc -c < file | tr -d " "; printf "\377\0 no newline"`), "41\n\xff\x00 no newline", "", 0},
		{tool(`printf "password=${R:0:9}"; sleep 0.1; echo "${R:9}"`), "password=_\n", "", 0},
		{tool(`printf "password="; sleep 1; echo $R`), "password=_\n", "", 0},
		{tool(`echo a; echo "$K" | while read -r line; do echo "$line"; sleep 0.01; done | grep .; echo b`), "a\n_\nb\n", "", 0},
		{tool(`mkdir d; cd d`) + "; basename $(cat cwd)", "d\n", "", 0},
		{tool(`kill -TERM $$`), "", "", 143},
		{`echo "{\"jsonrpc\":\"2.0\",\"id\":1, \"result\":{\"content\":[{\"text\":\"$T\"}],\"isError\":true}}"`,
			`{"jsonrpc":"2.0","id":1, "result":{"content":[{"text":"_"}],"isError":true}}` + "\n", "", 0},
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			var stdout, stderr bytes.Buffer
			cmd := filtered(t, c.script)
			cmd.Stdout, cmd.Stderr = &stdout, &stderr
			_ = cmd.Run()
			if anonymous(stdout.Bytes()) != c.stdout || anonymous(stderr.Bytes()) != c.stderr || cmd.ProcessState.ExitCode() != c.code {
				t.Errorf("%s: exit code %d, stdout %q, stderr %q", c.script, cmd.ProcessState.ExitCode(), &stdout, &stderr)
			}
		})
	}
}

func TestFilterLeavesOtherHooksOutputAlone(t *testing.T) {
	if out, err := filtered(t, `printf '{"updatedInput":{"token":"%s"}}' $T`).Output(); err != nil || !strings.Contains(string(out), "ghp_") {
		t.Errorf("got %s, %v", out, err)
	}
}

func TestFilterStreamsAndDoesNotWaitForABackgroundProcess(t *testing.T) {
	cmd := filtered(t, tool(`echo first $T; read -r; (while [ ! -e go ]; do sleep 0.02; done; echo late $T) & echo started`))
	in, _ := cmd.StdinPipe()
	read, write, _ := os.Pipe()
	cmd.Stdout = write
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = write.Close()
	lines := bufio.NewScanner(read)
	expect := func(want string) {
		t.Helper()
		if lines.Scan(); anonymous(lines.Bytes()) != want {
			t.Errorf("read %q, want %q", lines.Text(), want)
		}
	}
	expect("first _")
	_ = in.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
	expect("started")
	_ = os.WriteFile(filepath.Join(cmd.Dir, "go"), nil, 0o600)
	expect("late _")
	expect("") // its filters end with it
}

func TestFilterChainsAnEarlierPrefix(t *testing.T) {
	out, err := filtered(t, tool(`echo $CHAINED $T`), "--chain", "env CHAINED=yes bash -c").Output()
	if anonymous(out) != "yes _\n" {
		t.Errorf("got %s, %v", out, err)
	}
}
