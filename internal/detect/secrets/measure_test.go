package secrets

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
	"guardproof/internal/detect/unmask"
)

var (
	sourceDirs = flag.String("source", "", "measure false alarms on the source code in these `folders`, separated as in PATH")
	listAlarms = flag.Bool("list-alarms", false, "with -source, print each match")
)

func TestFalseAlarmsInSourceCode(t *testing.T) {
	if *sourceDirs == "" {
		t.Skip("needs -source")
	}
	isSource := regexp.MustCompile(`\.(go|[cm]?[jt]sx?|py|rs|[chs]|sh|md|json|ya?ml|toml|sum|lock)$`)
	isTest := regexp.MustCompile(`(?i)[/_.-](tests?|spec|testdata|testing|fixtures?)[/_.-]`)
	var lines, flagged [2]int // outside tests, and in them
	for _, dir := range filepath.SplitList(*sourceDirs) {
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || !isSource.MatchString(path) {
				return err
			}
			data, err := os.ReadFile(path)
			text, group, lastLine := string(data), 0, -1
			if isTest.MatchString(path) {
				group = 1
			}
			lines[group] += strings.Count(text, "\n")
			for _, m := range Find(text) {
				if line := strings.LastIndexByte(text[:m.Start], '\n') + 1; line != lastLine {
					flagged[group] += 1 + strings.Count(text[m.Start:m.End], "\n")
					lastLine = line
				}
				if *listAlarms {
					fmt.Printf("%d\t%s\t%q\t%s\n", group, m.Kind, text[max(lastLine, m.Start-30):min(m.End+3, m.Start+50, len(text))], path)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("flagged %d of %d lines outside tests, and %d of %d in tests", flagged[0], lines[0], flagged[1], lines[1])
	if flagged[0]*10_000 >= lines[0] {
		t.Error("that is not under 1 line in 10,000 outside tests")
	}
}

func TestRandomValues(t *testing.T) {
	const total = 100_000
	for _, template := range []string{"cache_ref: §", `{"cache_ref":"§"}`, "DB_PASSWORD=§", "api_key = §"} {
		rng, found := seeded(1), 0
		for range total {
			found += len(Find(fill(fake.Random(rng, 32), template)[0]))
		}
		t.Logf("%s: found %d of %d", template, found, total)
		if found < total*995/1000 {
			t.Error("that is under 995 in 1,000")
		}
	}
}

// samples returns ordinary texts, from the Go distribution where it has them.
func samples(b *testing.B) [][2]string {
	read := func(pattern string) string {
		paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, pattern))
		var all []byte
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			all = append(all, data...)
		}
		if len(all) == 0 {
			b.Skipf("no %s in GOROOT", pattern)
		}
		return string(all)
	}
	prose, rng := read("src/testdata/Isaac.Newton-Opticks.txt"), seeded(1)
	var records []map[string]any
	for i := range 1000 {
		records = append(records, map[string]any{
			"id": fake.UUID(rng), "number": i, "state": "open", "author": "user" + fmt.Sprint(i), "created_at": "2026-03-04T05:06:07Z",
			"url": fmt.Sprint("https://api.example.test/repos/shop/issues/", i), "title": prose[400*i:][:50], "body": prose[400*i+50:][:250],
		})
	}
	data, err := json.MarshalIndent(records, "", "  ")
	if err != nil {
		b.Fatal(err)
	}
	return [][2]string{
		{"prose", prose}, {"json", string(data)}, {"source", read("src/net/http/*.go")},
		{"russian", strings.Repeat("Это обычный текст о том, как у нас в саду растут розы. ", 2000)},
		{"chinese", strings.Repeat("这是一个普通的句子，包含一些标点。", 4000)},
		{"tiny", "open"},
	}
}

func BenchmarkOrdinaryText(b *testing.B) {
	for _, scan := range []struct {
		name string
		run  func(string)
	}{
		{"Find", func(text string) { Find(text) }},
		{"Views", func(text string) { unmask.Views(text) }},
		{"Known1", knownOf(1)},
		{"Known1000", knownOf(1000)},
	} {
		for _, sample := range samples(b) {
			b.Run(scan.name+"/"+sample[0], func(b *testing.B) {
				b.SetBytes(int64(len(sample[1])))
				for b.Loop() {
					scan.run(sample[1])
				}
			})
		}
	}
}

func knownOf(n int) func(string) {
	key, rng := []byte("key"), seeded(1)
	known := NewKnown(key)
	for range n {
		known.Add(NewFingerprint(key, fake.Random(rng, 32)))
	}
	return func(text string) { known.Find(text) }
}

// BenchmarkHostileText shows that the rate does not fall as the text grows.
func BenchmarkHostileText(b *testing.B) {
	for _, unit := range []string{
		"A", "key=", `token:"`, "password=(", "password: x1", "sk-", "sk-proj-", "ghs_\u200b1", "\x1bа", "eyJ.", "key=\\\"", "\nKEY='", "--token ", "-----END PRIVATE KEY-----", "://a:", "-u a:", `\`, `key\`, "cookie:", pemOpening + "PRIVATE KEY-----",
		"%41", "%2525 ", "&amp;", "QUFB", "41 ", "a ", "a1", "1gn0r3 ", "a\u200b", "а ", "\x1b]", "\x1b[1", "a\u0301\u0336", "ﷺ",
	} {
		for _, size := range []int{1 << 16, 1 << 20} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%+q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Find(text)
					unmask.Views(text)
				}
			})
		}
	}
}
