package report

import (
	"strings"
	"testing"

	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

func everywhere(text string) Document {
	var line Line
	for style := Plain; style <= Added; style++ {
		line = line.Then(style, text).Then(Plain, " ")
	}
	return Document{Title: text, Blocks: []Block{
		Heading(text), Paragraph{line}, Entry{line, []Field{{"label", line}}}, Table{[]string{"a"}, [][]Line{{line}}},
	}}
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{
		"::error::x", strings.Repeat("a ::set-output ", 20), "x ##[error]y", "\x1b]0;title\a\r\n\u202e\U000E0041\xff",
		"<script>x</script> | ![a](https://example.com) `",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for line := range strings.SplitSeq(string(everywhere(text).Text(Screen{})), "\n") {
			if strings.ContainsFunc(line, rawjson.IsInvisible) || strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				t.Fatalf("active text in %q", line)
			}
		}
		got, plain := string(renderMarkdown(everywhere(text))), string(renderMarkdown(everywhere("x")))
		if text != "" && strings.Count(got, "\n") != strings.Count(plain, "\n") || strings.Contains(got, "<script") {
			t.Fatalf("active text in %q", got)
		}
	})
}

func TestMarkdownEscapes(t *testing.T) {
	got := escapeMarkdown("- ![a](https://b) <i> read_file _x_ @team www.c | #1")
	if want := `\- !\[a\](https\://b) &lt;i\> read_file \_x\_ @<!-- -->team www\.c \| \#1`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestCaretsFollowTheSpanAcrossLinesAndWideCharacters(t *testing.T) {
	entry := Entry{Title: Plain.Text("t")}
	entry.Add("found", Plain.Text("日本 "+strings.Repeat("a", 38)+" ").Then(Marked, "bad words").Then(Plain, " end"))
	got := string(Document{Blocks: []Block{entry}}.Text(Screen{Width: 60}))
	want := "t\n  found  日本 " + strings.Repeat("a", 38) + " bad\n" + spaces(53) + "^^^\n         words end\n         ^^^^^\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestHTMLAndCSVKeepTextAsText(t *testing.T) {
	const hostile = `"><script>x</script>`
	doc := everywhere(hostile)
	rate := result.NewRate(1, 2)
	doc.Add(Fold{Plain.Text(hostile), []Block{Diff("+" + hostile)}}, Chart{hostile, hostile, []Point{{hostile, rate, rate}}})
	if page := string(renderHTML(doc)); strings.Contains(page, "<script") || strings.Contains(page, "%!") || !strings.Contains(page, `cx="380.0" cy="180.0"`) {
		t.Errorf("got %s", page)
	}
	if got, _ := renderCSV([][]string{{"=1+1", " @x", "-2.5", "a,b"}}); string(got) != "'=1+1,' @x,-2.5,\"a,b\"\n" {
		t.Errorf("got %s", got)
	}
}

func TestALongLastCellWrapsOnlyOnATerminal(t *testing.T) {
	for _, first := range []string{"short", strings.Repeat("w", 60)} {
		table := Table{Header: []string{"name", "found"}}
		table.Add(Plain.Text(first), Plain.Text(strings.Repeat("word ", 30)))
		doc := Document{Blocks: []Block{table}}
		text := string(doc.Text(Screen{Width: 80}))
		for line := range strings.SplitSeq(text, "\n") {
			if len(line) > 80 || strings.Count(text, "word") != 30 {
				t.Fatalf("on 80 columns:\n%s", text)
			}
		}
		if piped := string(doc.Text(Screen{})); strings.Count(piped, "\n") != 2 {
			t.Errorf("in a pipe:\n%s", piped)
		}
	}
}
