package sandbox

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// TestMain lets the test binary be a job's command.
func TestMain(m *testing.M) {
	if url := os.Getenv("POST_STDIN_TO"); url != "" {
		response, err := http.Post(url, "", os.Stdin) //nolint:bodyclose // the process ends
		if err != nil {
			fmt.Fprintln(os.Stderr, "nobody listens")
			os.Exit(4)
		}
		_, _ = io.Copy(os.Stdout, response.Body)
		return
	}
	os.Exit(m.Run())
}

func TestAJobReachesItsServicesOverOnePipe(t *testing.T) {
	free, err := net.Listen("tcp", Address(0))
	if err != nil {
		t.Fatal(err)
	}
	port, large := free.Addr().(*net.TCPAddr).Port, strings.Repeat("x", 3<<20)
	_ = free.Close()
	self, _ := os.Executable()
	post := func(url string) Command {
		return Command{Args: []string{self}, Env: []string{"POST_STDIN_TO=" + url}, Stdin: large, Timeout: time.Minute}
	}
	count := HTTP(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n, _ := io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, r.URL.Path, " ", n)
	}))
	// A command that names one of the pipe's own routes still reaches only the service.
	good := post("http://" + Address(port) + "/job")
	sent := order{Job{Commands: []Command{good, post("no-scheme"), good}, Services: map[int]Service{port: count}}, os.Environ(), []int{port}}
	host, box := net.Pipe()
	defer host.Close()
	finished := make(chan []Output, 1)
	go serveConn(&http.Server{Handler: sent.routes(finished), Protocols: multiplexed()}, host)
	if err := Inside(t.Context(), box, box); err != nil {
		t.Fatal(err)
	}
	outputs := <-finished
	if len(outputs) != 2 || string(outputs[0].Stdout) != fmt.Sprint("/job ", len(large)) || !strings.HasSuffix(outputs[1].Failure, "status 4: nobody listens") {
		t.Errorf("outputs: %+v", outputs)
	}
}

func TestABoxKeepsTheHostOut(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	box, err := (&Sandbox{Kind: "podman"}).NewBox()
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()
	if box.Share(home, "/opt/x") == nil || box.Share(filepath.Dir(home), "/opt/x") == nil {
		t.Error("the user's home was shared")
	}
	if os.WriteFile(filepath.Join(home, "private"), nil, 0o600) != nil || os.Symlink(home, box.host("/tmp/link")) != nil {
		t.Skip("this system cannot make links")
	}
	if box.Write("/tmp/link/new", nil, 0o600) == nil || box.Write("~/a/kept", nil, 0o600) != nil {
		t.Error("writing must follow no link out of the box, and work within it")
	}
	var names []string
	if err := box.Walk(func(name string, _ []byte) { names = append(names, name) }); err != nil || !slices.Equal(names, []string{Home + "/a/kept"}) {
		t.Errorf("walked %v: %v", names, err)
	}
}
