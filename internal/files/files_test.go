package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := Write(path, []byte(content), 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestJSONIsReadHoweverItWasSaved(t *testing.T) {
	for _, content := range []string{`["a"]`, "\ufeff[\"a\"]", "\xff\xfe[\x00\"\x00a\x00\"\x00]\x00", "// mine\r\n[\"a\",] // end"} {
		doc, err := ReadJSON(saved(t, content), 1<<20)
		got := ""
		for item := range doc.Items() {
			got += item.Text()
		}
		if err != nil || got != "a" {
			t.Errorf("%q is read as %q, %v", content, got, err)
		}
	}
}

func TestAFailedReadNamesItsCause(t *testing.T) {
	for path, want := range map[string]string{
		saved(t, "[1,\n2 3]"):                    "file:2: not valid JSON",
		saved(t, "// mine\n[1,\n2,\n3 4]"):       "file:4: not valid JSON",
		saved(t, strings.Repeat(" ", 1<<20)+"1"): "limit of 1 MiB",
		saved(t, strings.Repeat("[", 1<<20)):     "limit of 200 levels",
	} {
		if _, err := ReadJSON(path, 1<<20); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := ReadText(filepath.Join(t.TempDir(), "none"), 1); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestWriteKeepsTheModeAndTheLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("modes and links are those of Unix")
	}
	path := saved(t, "old")
	link := path + ".link"
	if err := errors.Join(os.Symlink(path, link), Write(link, []byte("new"), 0o600)); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(path)
	info, _ := os.Stat(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(content) != "new" || info.Mode().Perm() != 0o640 || len(entries) != 2 {
		t.Errorf("got %q with mode %v among %v", content, info.Mode(), entries)
	}
}

func TestLockedLosesNoUpdate(t *testing.T) {
	path := saved(t, "")
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() {
			err := Locked(path, func(f *os.File) error {
				info, err := f.Stat()
				if err == nil {
					runtime.Gosched()
					_, err = f.WriteAt([]byte("x"), info.Size())
				}
				return err
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if content, _ := os.ReadFile(path); len(content) != 20 {
		t.Errorf("%d of 20 updates are left", len(content))
	}
}

func TestWriteClearsAwayOnlyAbandonedTemporaryFiles(t *testing.T) {
	dir, old := t.TempDir(), time.Now().Add(-time.Hour)
	for _, name := range []string{".pins.guardproof-1", ".pins.guardproof-2", ".pins.1"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if strings.HasSuffix(name, "1") {
			if err := os.Chtimes(filepath.Join(dir, name), old, old); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := Write(filepath.Join(dir, "pins"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	left, _ := fs.Glob(os.DirFS(dir), "*")
	if got := strings.Join(left, " "); got != ".pins.1 .pins.guardproof-2 pins" {
		t.Errorf("left %s", got)
	}
}

func TestTooManyValuesAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "many.json")
	if err := os.WriteFile(path, []byte("["+strings.Repeat("0,", maxValues)+"0]"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadJSON(path, 1<<30); err == nil || !strings.Contains(err.Error(), "limit of 20000000 values") {
		t.Errorf("got %v", err)
	}
}
