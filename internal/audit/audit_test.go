package audit

import (
	"bufio"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"guardproof/internal/detect/secrets/fake"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

var call = Entry{
	Door: "proxy", Session: "4f1c09ab", Server: "files", Tool: "read_file", Stage: "call",
	Action: result.Allow, Rule: "default", Class: result.ByPolicy,
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string, entries int) *Log {
	l, err := Open(dir)
	check(t, err)
	t.Cleanup(func() { check(t, l.Close()) })
	for range entries {
		check(t, l.Append(call))
	}
	return l
}

func verify(t testing.TB, dir string) Chain {
	log, err := Read(dir)
	check(t, err)
	return log.Verify()
}

func wantIntact(t *testing.T, dir string, entries int) {
	t.Helper()
	if c := verify(t, dir); c.Break != nil || c.Verified+int(c.Dropped) != entries {
		t.Fatalf("got %+v, %+v; want %d entries", c, c.Break, entries)
	}
}

func read(t testing.TB, dir, name string) []byte {
	content, err := os.ReadFile(filepath.Join(dir, name))
	check(t, err)
	return content
}

func write(t testing.TB, dir, name string, content []byte) {
	check(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
}

func TestTextIsRedactedAndBounded(t *testing.T) {
	dir, token := t.TempDir(), fake.Token(rand.New(rand.NewPCG(1, 2)), "github-token")
	e := call
	e.Tool, e.Reason = token, "line\nbreak \xff"
	e.Evidence = strings.Repeat("x", maxText-15) + " " + token + strings.Repeat(" é", 1<<16)
	check(t, open(t, dir, 0).Append(e))
	if content := read(t, dir, FileName); bytes.Contains(content, []byte(token[4:12])) || len(content) > 2*maxText {
		t.Errorf("%s", content)
	}
	wantIntact(t, dir, 1)
	r, err := Show(dir, Query{})
	check(t, err)
	if got := r.Entries[0]; got.Version != FormatVersion || got.Seq != 1 || time.Since(got.Time) > time.Minute || got.Hash != verify(t, dir).LastHash {
		t.Errorf("%+v", got)
	}
}

// The line is written by hand, so a field added to Entry or Decision could be forgotten.
func TestEveryFieldIsWritten(t *testing.T) {
	dir, want := t.TempDir(), Entry{}
	value := reflect.ValueOf(&want).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		switch {
		case field.Type.Kind() == reflect.String:
			value.FieldByIndex(field.Index).SetString(`"` + field.Name)
		case !slices.Contains([]string{"Version", "Seq", "Time", "Decision"}, field.Name):
			t.Errorf("%s is not tested", field.Name)
		}
	}
	check(t, open(t, dir, 0).Append(want))
	r, err := Show(dir, Query{})
	check(t, err)
	got := r.Entries[0]
	if want.Version, want.Seq, want.Time, want.Hash = got.Version, got.Seq, got.Time, got.Hash; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTamperingIsNamedAndStays(t *testing.T) {
	edited := func(line string) string { return strings.Replace(line, "allow", "deny", 1) }
	for name, c := range map[string]struct {
		tamper func(l []string) []string
		change Change
		seq    uint64 // 0 where the place cannot be known
	}{
		"edited":      {func(l []string) []string { l[2] = edited(l[2]); return l }, Edited, 3},
		"last edited": {func(l []string) []string { l[4] = edited(l[4]); return l }, Edited, 5},
		"lengthened":  {func(l []string) []string { l[0] = " " + l[0]; return l }, Edited, 1},
		"renumbered":  {func(l []string) []string { l[1] = strings.Replace(l[1], `"seq":2`, `"seq":9`, 1); return l }, Edited, 2},
		"hashed again": {func(l []string) []string {
			forged, _ := link{}.extend(time.Now(), []byte(`,"door":"hook"`))
			at, _ := link{}.follow(forged)
			l[0] = string(forged)
			for i := 1; i < len(l); i++ {
				forged, at = at.extend(time.Now(), []byte(`,"door":"hook"`))
				l[i] = string(forged)
			}
			return l
		}, Edited, 0},
		"removed":       {func(l []string) []string { return slices.Delete(l, 1, 3) }, Removed, 2},
		"first removed": {func(l []string) []string { return l[1:] }, Removed, 1},
		"end cut":       {func(l []string) []string { return l[:4] }, Removed, 5},
		"cut mid-line":  {func(l []string) []string { l[4] = l[4][:30]; return l }, Edited, 5},
		"emptied":       {func([]string) []string { return []string{} }, Removed, 1},
		"deleted":       {func([]string) []string { return nil }, Removed, 1},
		"inserted":      {func(l []string) []string { return slices.Insert(l, 2, edited(l[2])) }, Inserted, 3},
		"first again":   {func(l []string) []string { return slices.Insert(l, 2, l[0]) }, Inserted, 3},
		"added":         {func(l []string) []string { return append(l, "forged") }, Inserted, 6},
		"swapped":       {func(l []string) []string { l[1], l[2] = l[2], l[1]; return l }, Reordered, 2},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			running := open(t, dir, 5)
			lines := c.tamper(slices.Collect(strings.Lines(string(read(t, dir, FileName)))))
			check(t, os.Remove(filepath.Join(dir, FileName))) // as an editor saves
			if lines != nil {
				write(t, dir, FileName, []byte(strings.Join(lines, "")))
			}
			for _, next := range []*Log{running, open(t, dir, 0), running} {
				if got := verify(t, dir).Break; got == nil || got.Change != c.change || got.Seq != c.seq && c.seq != 0 {
					t.Fatalf("got %+v, want %s at %d", got, c.change, c.seq)
				}
				check(t, next.Append(call))
			}
		})
	}
}

func TestReportOfVerifying(t *testing.T) {
	dir := t.TempDir()
	want := func(outcome result.Outcome, text string) {
		t.Helper()
		r, err := Show(dir, Query{Verify: true})
		check(t, err)
		if got := r.Document().Text(report.Screen{}); r.Outcome != outcome || !bytes.Contains(got, []byte(text)) {
			t.Errorf("%s", got)
		}
	}
	open(t, dir, 2)
	want(result.OK, "holds over 2 entries")
	write(t, dir, FileName, nil)
	want(result.Failed, "entries 1 to 2 were removed from the end")
}

func TestLostHeadIsABreak(t *testing.T) {
	dir := t.TempDir()
	open(t, dir, 3)
	check(t, os.Remove(filepath.Join(dir, HeadName)))
	for range 5 {
		if got := verify(t, dir).Break; got == nil || got.Change != HeadLost {
			t.Fatalf("got %+v", got)
		}
		open(t, dir, 1)
	}
}

func TestAnyChangedByteIsFound(t *testing.T) {
	dir := t.TempDir()
	open(t, dir, 2)
	for _, name := range []string{FileName, HeadName} {
		content := read(t, dir, name)
		for i := range content {
			content[i] ^= 1
			if write(t, dir, name, content); verify(t, dir).Break == nil {
				t.Fatalf("byte %d of %s", i, name)
			}
			content[i] ^= 1
		}
		write(t, dir, name, content)
	}
}

func TestDeathAtEveryByteOfAnEntry(t *testing.T) {
	for _, earlier := range []int{0, 2} {
		dir := t.TempDir()
		l := open(t, dir, earlier)
		_, err := l.catchUp() // as the first entry does before it is written
		check(t, err)
		head, size := read(t, dir, HeadName), len(read(t, dir, FileName))
		check(t, l.Append(call))
		content := read(t, dir, FileName)
		for cut := size; cut <= len(content); cut++ {
			write(t, dir, HeadName, head)
			write(t, dir, FileName, content[:cut])
			survivors := earlier + cut/len(content)
			wantIntact(t, dir, survivors)
			check(t, l.Append(call))
			wantIntact(t, dir, survivors+1)
		}
	}
}

func TestRotationBoundsTheLogAndKeepsTheChain(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for _, l := range []*Log{open(t, dir, 0), open(t, dir, 0)} {
		l.rotateAt = 4096
		for range 2 {
			writers.Go(func() {
				for range 100 {
					if err := l.Append(call); err != nil {
						t.Error(err)
					}
				}
			})
		}
	}
	writers.Wait()
	wantIntact(t, dir, 400)
	older, err := olderFiles(dir)
	if check(t, err); len(older) != 1 || verify(t, dir).Verified > 40 {
		t.Fatalf("%v, %+v", older, verify(t, dir))
	}
	check(t, os.Remove(filepath.Join(dir, older[0].name)))
	if got := verify(t, dir).Break; got == nil || got.Change != Removed {
		t.Errorf("got %+v", got)
	}
}

const writerVariable = "AUDIT_TEST_WRITER"

// TestMain lets the test binary stand in for a guard that appends until it is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(writerVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	l, err := Open(dir)
	for l.rotateAt = 2048; err == nil; fmt.Println() {
		err = l.Append(call)
	}
	panic(err)
}

func TestProcessesShareItAndSurviveKill(t *testing.T) {
	dir, rng, acknowledged := t.TempDir(), rand.New(rand.NewPCG(5, 6)), 0
	for round := 1; round <= 15; round++ {
		var writers []*exec.Cmd
		var outputs []*bufio.Reader
		for range 3 {
			cmd := exec.Command(os.Args[0])
			cmd.Env, cmd.Stderr = append(os.Environ(), writerVariable+"="+dir), os.Stderr
			out, err := cmd.StdoutPipe()
			check(t, err)
			check(t, cmd.Start())
			t.Cleanup(func() { _ = cmd.Process.Kill() })
			writers, outputs = append(writers, cmd), append(outputs, bufio.NewReader(out))
		}
		for i, cmd := range writers {
			_, err := outputs[i].Peek(1)
			check(t, err)
			time.Sleep(time.Duration(rng.IntN(3000)) * time.Microsecond)
			check(t, cmd.Process.Kill())
			lines, _ := outputs[i].ReadBytes(0)
			acknowledged += len(lines)
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() == 2 {
				t.Fatal("a writer failed")
			}
			if c := verify(t, dir); c.Break != nil {
				t.Fatalf("%+v", c.Break)
			}
		}
		// A writer may die between writing an entry and saying so.
		if c := verify(t, dir); c.Verified+int(c.Dropped) < acknowledged || c.Verified+int(c.Dropped) > acknowledged+3*round {
			t.Fatalf("%+v after %d entries", c, acknowledged)
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	l := open(b, b.TempDir(), 1)
	for b.Loop() {
		check(b, l.Append(call))
	}
}

func BenchmarkOpenAndAppend(b *testing.B) {
	dir := b.TempDir()
	open(b, dir, 50_000)
	for b.Loop() {
		l, err := Open(dir)
		check(b, err)
		check(b, l.Append(call))
		check(b, l.Close())
	}
}

func BenchmarkVerify50000(b *testing.B) {
	dir := b.TempDir()
	open(b, dir, 50_000)
	for b.Loop() {
		if verify(b, dir).Verified != 50_000 {
			b.Fatal("broken")
		}
	}
}
