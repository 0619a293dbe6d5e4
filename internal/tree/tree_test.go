package tree

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"
)

var parsers = map[string]func([]byte) (*Node, error){"json": ParseJSON, "yaml": ParseYAML, "toml": ParseTOML}

func mustParse(t *testing.T, format, text string) *Node {
	t.Helper()
	n, err := parsers[format]([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", format, err)
	}
	return n
}

func TestFormatsGiveOneTree(t *testing.T) {
	want := map[string]any{"é": "x", "s": map[string]any{"a": map[string]any{"args": []any{"1", "true", "é"}, "env": map[string]any{"K": "v"}}}}
	for format, text := range map[string]string{
		"json": "{\"é\": \"x\", /* [ */\n\"s\": {\n\"a\": {\"args\": [1, true, \"\\u00e9\",], \"env\": {\"K\": \"v\"}}}} // end",
		"yaml": "é: x\ns:\n  a:\n    args: [1, True, é]\n    <<: {env: {K: v}, args: []}\n",
		"toml": "\"é\" = 'x'\n\n[s.a]\nargs = [1, true, 'é']\n[s.a.env]\nK = 'v'\n",
	} {
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			root := mustParse(t, format, text)
			if got := root.Plain(); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %v", format, got)
			}
			key := root.Exact("s").Members[0]
			if key.Line != 3 || strings.TrimLeft(text[key.Start:], `"`)[0] != 'a' {
				t.Errorf("%s: key a is on line %d at %q", format, key.Line, text[key.Start:])
			}
			if v := root.Exact("s", "a", "env", "K"); strings.TrimLeft(text[v.Start:], `"'`)[0] != 'v' {
				t.Errorf("%s: value v is at %q", format, text[v.Start:])
			}
		}
	}
}

func TestDuplicatesAreKeptAndNamed(t *testing.T) {
	for format, text := range map[string]string{
		"json": "{\"a\": 1,\n\"a\": 2}", "yaml": "a: 1\nA: 2", "toml": "[a]\n[a]",
	} {
		if _, err := mustParse(t, format, text).Get("a"); err == nil || !strings.Contains(err.Error(), "lines 1 and 2") {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestEmptyTexts(t *testing.T) {
	for _, c := range [][2]string{{"json", ""}, {"json", " // no\n/* no */"}, {"yaml", "# no\n"}, {"yaml", "---\n"}, {"toml", "# no"}} {
		if n := mustParse(t, c[0], c[1]); n.Scalar() || len(n.Members)+len(n.Items) > 0 {
			t.Errorf("%q: got %+v", c, n)
		}
	}
}

func TestErrorsGiveTheLineAndQuoteNothing(t *testing.T) {
	for _, c := range [][2]string{
		{"json", "{\n\"k\": QQQ}"}, {"json", "{\n\"k\": \"QQQ\\q\"}"}, {"json", "{\n\"k\": \"a\" QQQ}"}, {"json", "{\n\"k\": 'QQQ'}"},
		{"json", "{\n\"k\": \"QQQ\xe9\"}"}, {"json", "{}\nQQQ"},
		{"yaml", "a: 1\nk: *QQQ"}, {"yaml", "a: 1\nk: QQQ: QQQ"}, {"yaml", "a: 1\nk: \"QQQ\\Q\""}, {"yaml", "a: 1\nk: &x [*x]"}, {"yaml", "a: 1\n--- QQQ"},
		{"toml", "a = 1\nk = QQQ"}, {"toml", "a = 1\nk = \"QQQ\\Q\""}, {"toml", "a = 1\nk = 1 QQQ"}, {"toml", "a = 1\nk = [\"QQQ\""},
	} {
		_, err := parsers[c[0]]([]byte(c[1]))
		if e, ok := errors.AsType[*SyntaxError](err); !ok || e.Line != 2 || len(e.Cause) < 10 || strings.Contains(e.Cause, "Q") {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	deep := strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1)
	for _, c := range [][3]string{
		{"json", strings.Repeat("[", 1<<22), "levels deep"},
		{"json", "[" + strings.Repeat("0,", MaxValues) + "]", "values"},
		{"yaml", deep, "levels deep"},
		{"yaml", bomb, "aliases expand"},
		{"yaml", strings.Repeat("#", MaxTextBytes+1), "2 MiB"},
		{"toml", "a = " + deep, "levels deep"},
		{"toml", strings.Repeat("a.", MaxDepth) + "a = 1", "levels deep"},
	} {
		if _, err := parsers[c[0]]([]byte(c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[0], err, c[2])
		}
	}
}

// A quadratic step would take minutes at this size.
func TestManyKeysParseInLinearTime(t *testing.T) {
	const keys = 100_000
	for _, c := range [][4]string{
		{"json", "{", "\"k%d\": 1,\n", "}"}, {"yaml", "", "k%d: 1\n", ""}, {"yaml", "{", "k%d: 1, ", "}"}, {"toml", "", "[k%d]\n", ""},
	} {
		var body strings.Builder
		for i := range keys {
			fmt.Fprintf(&body, c[2], i)
		}
		start := time.Now()
		n := mustParse(t, c[0], c[1]+body.String()+c[3])
		if took := time.Since(start); len(n.Members) != keys || took > 20*time.Second {
			t.Errorf("%q: %d keys in %v", c, len(n.Members), took)
		}
	}
}

func anyValue(depth int) *rapid.Generator[any] {
	text := rapid.StringOfN(rapid.RuneFrom([]rune(`ab /*[{,"'\#:é😀`)), 1, 8, -1)
	if depth == 0 {
		return text.AsAny()
	}
	inner := anyValue(depth - 1)
	return rapid.OneOf(text.AsAny(), rapid.SliceOfN(inner, 1, 3).AsAny(), rapid.MapOfN(text, inner, 1, 3).AsAny())
}

func TestWhatLibrariesWriteIsReadBack(t *testing.T) {
	writers := map[string]func(any) ([]byte, error){"json": json.Marshal, "yaml": yaml.Marshal, "toml": toml.Marshal}
	for seed := range 300 {
		want := map[string]any{"top": anyValue(3).Example(seed)}
		for format, write := range writers {
			text, err := write(want)
			if err != nil {
				t.Fatal(err)
			}
			if got := mustParse(t, format, string(text)).Plain(); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s, seed %d: got %v from\n%s", format, seed, got, text)
			}
		}
	}
}

// FuzzParse checks that positions lie inside the text, and that all plain JSON
// within the limits is accepted.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a": [1, "b", null,]} // c`, "a: &x [1]\nb: {<<: {c: *x}}", "[[a.b]]\nc = {d = [1, 'e']}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var check func(n *Node)
		check = func(n *Node) {
			if n.Line < 1 || n.Start > len(text) || n.End > len(text) || n.End != 0 && n.End < n.Start {
				t.Fatalf("misplaced node %+v", n)
			}
			for _, item := range n.Items {
				check(item)
			}
			for _, m := range n.Members {
				check(m.Value)
			}
		}
		for format, parse := range parsers {
			n, err := parse(text)
			if err == nil {
				check(n)
			} else if format == "json" && len(text) < MaxDepth && json.Valid(text) && checkText(text, MaxDepth) == nil {
				t.Fatalf("valid JSON was refused: %v", err)
			}
		}
	})
}
