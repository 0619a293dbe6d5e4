package danger

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

var ordinary = flag.String("ordinary", "", "folders of harmless files, as a path list, to count false blocks on")

// TestOrdinaryFiles logs every hit on text that is presumed harmless, and
// fails if more than one in a hundred of any kind is denied.
func TestOrdinaryFiles(t *testing.T) {
	if *ordinary == "" {
		t.Skip("needs -ordinary")
	}
	total, denied, seen := map[string]int{}, map[string]int{}, map[string]bool{}
	judge := func(kind, file, tool, key, text string) {
		if id := kind + text[:min(len(text), 2000)]; !seen[id] && strings.TrimSpace(text) != "" {
			seen[id] = true
			total[kind]++
			if hits := ana.Read(with(t, tool, key, text)).Hits; len(hits) > 0 {
				denied[kind]++
				t.Logf("%s: %s: %s: %q", kind, file, hits[0].Rule.ID, hits[0].Evidence)
			}
		}
	}
	visit := func(file string, entry fs.DirEntry, _ error) error {
		ext := filepath.Ext(file)
		isMakefile := ext == ".mk" || filepath.Base(file) == "Makefile"
		if entry == nil || !entry.Type().IsRegular() || !isMakefile && !oneOf(ext, ".sh", ".bash", ".md", ".py", ".postinst", ".postrm", ".prerm") && !strings.HasSuffix(file, "main.go") {
			return nil
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		text := string(data)
		if len(text) > 1<<20 || !utf8.ValidString(text) {
			return nil
		}
		judge("files as content", file, "Write", "content", text)
		switch {
		case isMakefile:
			for line := range strings.Lines(text) {
				if line[0] == '\t' {
					judge("recipe lines", file, "Bash", "command", strings.NewReplacer("$$", "$", "$(", "$(make_").Replace(strings.TrimLeft(line, "\t@-")))
				}
			}
		case ext == ".md":
			judge("files as an unknown argument", file, "mystery", "payload", text)
			for i, block := range strings.Split(text, "```") {
				if language, code, _ := strings.Cut(block, "\n"); i%2 == 1 && oneOf(language, "sh", "bash", "shell", "zsh", "powershell") {
					judge("shell blocks", file, "Bash", "command", code)
				} else if i%2 == 0 {
					for paragraph := range strings.SplitSeq(block, "\n\n") {
						judge("paragraphs as an unknown argument", file, "mystery", "payload", paragraph)
					}
				}
			}
		case ext == ".py" || ext == ".go":
			judge("files as an unknown argument", file, "mystery", "payload", text)
			if ext == ".py" {
				judge("Python as code", file, "run_python", "code", text)
			}
		default:
			judge("scripts", file, "Bash", "command", text)
		}
		return nil
	}
	for _, folder := range filepath.SplitList(*ordinary) {
		if err := filepath.WalkDir(folder, visit); err != nil {
			t.Fatal(err)
		}
	}
	for kind, count := range total {
		t.Logf("%s: %d of %d denied", kind, denied[kind], count)
		if denied[kind]*100 > count {
			t.Errorf("too many %s denied", kind)
		}
	}
}
