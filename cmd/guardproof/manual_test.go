package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const checkout = "../.."

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func manualPages() []string {
	top, _ := filepath.Glob(checkout + "/*.md")
	pages, _ := filepath.Glob(checkout + "/docs/*.md")
	return append(top, pages...)
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	link, punctuation := regexp.MustCompile(`[^\\]\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`[^\w\n #-]`)
	for _, page := range manualPages() {
		for _, m := range link.FindAllStringSubmatch(readText(t, page), -1) {
			target := page
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if m[2] != "" {
				anchors := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(readText(t, target)), ""), " ", "-")
				if !strings.Contains(anchors, "#-"+m[2]+"\n") {
					t.Errorf("%s: %s has no heading %s", page, target, m[2])
				}
			}
		}
	}
}

// The manual names tests as its evidence, and benchmarks as the source of its figures.
func TestTestsThatTheManualNamesExist(t *testing.T) {
	var names strings.Builder
	for _, dir := range []string{"cmd", "e2e", "internal"} {
		err := filepath.WalkDir(filepath.Join(checkout, dir), func(path string, _ fs.DirEntry, err error) error {
			if names.WriteString(filepath.Base(path) + "\n"); strings.HasSuffix(path, "_test.go") {
				for _, m := range regexp.MustCompile(`(?m)^func ((?:Test|Fuzz|Benchmark)\w+)`).FindAllStringSubmatch(readText(t, path), -1) {
					names.WriteString(m[1] + "\n")
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	named := regexp.MustCompile("(?:`|-run '?|-bench '?)((?:Test|Fuzz)[A-Z]\\w+|\\w+\\.txtar)|-(?:run|bench) '?([A-Z]\\w+)")
	for _, page := range manualPages() {
		for _, m := range named.FindAllStringSubmatch(readText(t, page), -1) {
			if name := m[1] + m[2]; !strings.Contains(names.String(), name) {
				t.Errorf("%s names %s", page, name)
			}
		}
	}
}

func TestEveryCommandIsInTheManual(t *testing.T) {
	page := readText(t, checkout+"/docs/commands.md")
	for _, group := range []string{"", "guard ", "bench "} {
		help, err := exec.Command("guardproof", strings.Fields(group+"--help")...).Output()
		commands := regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(string(help), -1)
		if err != nil || len(commands) < 5 {
			t.Fatalf("%v: %s", err, help)
		}
		for _, m := range commands {
			if m[1] != "help" && !strings.Contains(page, "`"+group+m[1]) {
				t.Errorf("docs/commands.md lacks %s%s", group, m[1])
			}
		}
	}
}
