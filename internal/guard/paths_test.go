//go:build unix

package guard

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFollowLinks(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	o := Options{WorkDir: root + "/work"}
	if err := os.MkdirAll(root+"/work/docs", 0o700); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"docs/up": "../..", "dangling": root + "/keys/new", "chain": "docs/up", "loop": "loop"} {
		if err := os.Symlink(target, root+"/work/"+link); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"/work/docs/new.md": "/work/docs/new.md", "/work/docs/up/keys/a": "/keys/a", "/work/dangling": "/keys/new",
		"/work/chain/work/docs": "/work/docs", "/work/loop": "/work/loop", "/work/docs/": "/work/docs/",
	} {
		if got := o.followLinks(root + path); got != root+want {
			t.Errorf("%s leads to %s, want %s", path, got, root+want)
		}
	}
}
