//go:build e2e

// Package e2e tests the built binary against real programs, which it installs
// from npm. A program that is missing is a failure, not a skip.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const conformanceSuite = "@modelcontextprotocol/conformance@0.2.0-alpha.12"

var cache, binary string

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "prose-server" {
		serveProse()
		return
	}
	if len(os.Args) == 4 && os.Args[1] == "conformance-user" {
		binary = os.Args[2]
		if err := actAsUser(os.Args[3]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	cache, _ = filepath.Abs("../.cache/e2e")
	binary = filepath.Join(cache, "guardproof")
	build := exec.Command("go", "build", "-o", binary, "../cmd/guardproof")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "go build: %v\n%s", err, out)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// install returns the node_modules folder that holds the packages, each named
// with its exact version.
func install(t testing.TB, name string, packages ...string) string {
	t.Helper()
	dir := filepath.Join(cache, name)
	stamp, want := filepath.Join(dir, "installed"), strings.Join(packages, "\n")
	if got, _ := os.ReadFile(stamp); string(got) != want {
		args := append([]string{"install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", "--save-exact"}, packages...)
		if out, err := exec.Command("npm", args...).CombinedOutput(); err != nil {
			t.Fatalf("npm install: %v\n%s", err, out)
		}
		write(t, stamp, want)
	}
	return filepath.Join(dir, "node_modules")
}

// official returns the path of one of the reference servers' programs.
func official(t testing.TB, program string) string {
	t.Helper()
	modules := install(t, "servers",
		"@modelcontextprotocol/server-filesystem@2026.8.31", "@modelcontextprotocol/server-memory@2026.8.31",
		"@modelcontextprotocol/server-everything@2026.8.31", "@modelcontextprotocol/server-sequential-thinking@2026.8.31",
		"@playwright/mcp@0.0.88")
	return filepath.Join(modules, ".bin", program)
}

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// command prepares a program to run in home, with none of our environment.
func command(home, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "GUARDPROOF_SYSTEM_ROOT=" + home, "PATH=" + os.Getenv("PATH")}
	return cmd
}

// guardproof runs the binary, checks its exit code and decodes its JSON.
func guardproof(t testing.TB, home string, wantCode int, into any, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := command(home, binary, args...)
	cmd.Stderr = &stderr
	out, _ := cmd.Output()
	if code := cmd.ProcessState.ExitCode(); code != wantCode {
		t.Fatalf("guardproof %s: exit code %d, want %d\n%s%.6000s", strings.Join(args, " "), code, wantCode, &stderr, out)
	}
	if into != nil {
		if err := json.Unmarshal(out, into); err != nil {
			t.Fatal(err)
		}
	}
	return out
}

func freeAddress(t testing.TB) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

// serve starts a program and waits until it listens at address.
func serve(t testing.TB, cmd *exec.Cmd, address string) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		defer time.AfterFunc(5*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			return
		}
	}
	t.Fatalf("%s does not listen at %s", cmd, address)
}

// loopbackOnly returns a script for node --require. It holds to loopback a
// program that would listen on every interface, and still binds the port at once.
func loopbackOnly(t testing.TB) string {
	path := filepath.Join(t.TempDir(), "loopback.cjs")
	write(t, path, `const {Server} = require("net"), listen = Server.prototype._listen2;
Server.prototype._listen2 = function (_, port, __, ...rest) { return listen.call(this, "127.0.0.1", port, 4, ...rest) };`)
	return path
}

// serveEverything runs the everything server over HTTP and returns its origin.
func serveEverything(t testing.TB, transport string) string {
	t.Helper()
	home, address := t.TempDir(), freeAddress(t)
	cmd := command(home, "node", "--require", loopbackOnly(t), official(t, "mcp-server-everything"), transport)
	_, port, _ := net.SplitHostPort(address)
	cmd.Env = append(cmd.Env, "PORT="+port)
	serve(t, cmd, address)
	return "http://" + address
}

// build compiles a program of a module that we already depend on.
func build(t testing.TB, name, pkg string) string {
	t.Helper()
	path := filepath.Join(cache, name)
	if out, err := exec.Command("go", "build", "-o", path, pkg).CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return path
}
