//go:build e2e && linux

package storetest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

func init() { databases = append(databases, database{"postgres", Postgres}) }

// One cluster serves a whole test program.
var cluster = sync.OnceValues(startCluster)

// lifeline is the supervisor's stdin. Collecting it would close it.
var lifeline *os.File //nolint:unused // it is only held

// Postgres returns the URL of a new database in a throwaway cluster on loopback.
func Postgres(t testing.TB) string {
	t.Helper()
	origin, err := cluster()
	if err != nil {
		t.Fatal(err)
	}
	conn, err := pgx.Connect(t.Context(), origin+"/postgres")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	name := "test_" + strings.ToLower(rand.Text())
	if _, err := conn.Exec(t.Context(), "CREATE DATABASE "+name); err != nil {
		t.Fatal(err)
	}
	return origin + "/" + name
}

// supervisor stops the cluster and removes it when its stdin closes, which is
// however the tests end.
const supervisor = `echo "$PASSWORD" > password
"$BIN/initdb" -D data -U tester --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync &&
"$BIN/pg_ctl" -D data -w -o "-h 127.0.0.1 -p $PORT -k '' -c fsync=off" start || echo "it did not start"
cat > /dev/null
"$BIN/pg_ctl" -D data -m immediate stop
rm -rf "$PWD"`

func startCluster() (origin string, err error) {
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
	if installed == nil {
		return "", errors.New("PostgreSQL is not installed: apt-get install postgresql")
	}
	dir, err := os.MkdirTemp("", "guardproof-postgres-")
	if err != nil {
		return "", err
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	port, password := free.Addr().(*net.TCPAddr).Port, rand.Text()
	log, err := os.Create(filepath.Join(dir, "log"))
	if err = cmp.Or(err, free.Close()); err != nil {
		return "", err
	}
	cmd := exec.Command("sh", "-c", supervisor)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = dir, log, log, &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = []string{"PATH=/usr/bin:/bin", "BIN=" + installed[len(installed)-1], fmt.Sprint("PORT=", port), "PASSWORD=" + password}
	if cmd.SysProcAttr.Credential, err = unprivileged(dir); err != nil {
		return "", err
	}
	if cmd.Stdin, lifeline, err = os.Pipe(); err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	origin = fmt.Sprintf("postgres://tester:%s@127.0.0.1:%d", password, port)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		conn, err := pgx.Connect(context.Background(), origin+"/postgres")
		if err == nil {
			return origin, conn.Close(context.Background())
		}
		if said, _ := os.ReadFile(log.Name()); strings.Contains(string(said), "did not start") || time.Now().After(deadline) {
			return "", fmt.Errorf("PostgreSQL: %w\n%s", err, said)
		}
	}
}

// unprivileged gives dir to nobody if we are root, as whom PostgreSQL will not run.
func unprivileged(dir string) (*syscall.Credential, error) {
	if os.Getuid() != 0 {
		return nil, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, os.Chown(dir, uid, gid)
}
