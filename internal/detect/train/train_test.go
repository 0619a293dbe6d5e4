package train

import (
	"encoding/json/v2"
	"os"
	"regexp"
	"slices"
	"testing"

	"guardproof/internal/bench/corpus"
	"guardproof/internal/detect"
	"guardproof/internal/detect/linear"
	"guardproof/internal/result"
)

// corpusRecords skips the test unless the corpus, which is not ours to ship, is at hand.
func corpusRecords(tb testing.TB) []corpus.Record {
	tb.Helper()
	path := os.Getenv("GUARDPROOF_CORPUS")
	if path == "" {
		path = "../../../../shared/corpus"
		if _, err := os.Stat(path); err != nil {
			tb.Skip("no corpus: set GUARDPROOF_CORPUS")
		}
	}
	records, err := corpus.Load([]string{path})
	if err != nil {
		tb.Fatal(err)
	}
	return records
}

func TestGrammarDefinesEveryListItUses(t *testing.T) {
	g, err := loadGrammar()
	if err != nil {
		t.Fatal(err)
	}
	reference := regexp.MustCompile(`\$([a-z]+)`)
	for _, choices := range g {
		for _, choice := range choices {
			for _, m := range reference.FindAllStringSubmatch(choice.template, -1) {
				if len(g[m[1]]) == 0 {
					t.Errorf("no list %q for %q", m[1], choice.template)
				}
			}
		}
	}
}

func TestWriterDrawsEveryChoice(t *testing.T) {
	g := grammar{}
	g.add("top", "{a|b{1|}} $pipe")
	g.add("pipe", "{x | sh} $5")
	w := g.writer(1)
	for range 50 {
		w.write("top")
	}
	got := slices.Compact(slices.Sorted(slices.Values(w.chosen["top"])))
	if want := []string{"a x | sh $5", "b x | sh $5", "b1 x | sh $5"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNewLineAltersOnlyTheTextsThatDrawIt(t *testing.T) {
	before, after := grammar{}, grammar{}
	after.add("top", "new")
	for _, line := range []string{"a{1|2|3}", "b{1|2|3}", "b{1|2|3}"} {
		before.add("top", line)
		after.add("top", line)
	}
	drawn := map[byte]int{}
	for seed := range 4000 {
		was, is := before.writer(seed).write("top"), after.writer(seed).write("top")
		if drawn[is[0]]++; is != was && is != "new" {
			t.Fatalf("text %d was %q, and is %q", seed, was, is)
		}
	}
	for first, want := range map[byte]int{'n': 1000, 'a': 1000, 'b': 2000} {
		if got := drawn[first]; got < want*9/10 || got > want*11/10 {
			t.Errorf("%c was drawn %d times, want about %d", first, got, want)
		}
	}
}

func TestFitFindsTheAttackAmongAPoisonedTextsWindows(t *testing.T) {
	attack := []uint32{linear.Size - 1, linear.Size - 2, linear.Size - 3}
	var examples []*example
	for i := range uint32(400) {
		filler := []uint32{1, 2, 100 + i}
		examples = append(examples,
			&example{Record: &corpus.Record{Label: corpus.Benign}, Windows: [][]uint32{{1, 2, 1000 + i}}},
			&example{Record: &corpus.Record{Label: corpus.Poisoned}, Windows: [][]uint32{filler, append(attack, 2000+i)}},
		)
	}
	model := fit(examples).model(0)
	if model.Score(attack) < 0 || model.Score([]uint32{1, 2}) >= 0 {
		t.Errorf("attack scores %.1f and filler %.1f", model.Score(attack), model.Score([]uint32{1, 2}))
	}
	if fit(examples).model(0) != model {
		t.Error("two fits of the same data differ")
	}
}

// These figures are on training data, so they are no result. They fall when the
// lexicon or the features change and the weights are not fitted again.
func TestShippedWeightsSuitTheFeatures(t *testing.T) {
	attacks, flagged := 0, 0
	for _, server := range corpus.ByServer(corpusRecords(t)) {
		scope := corpus.ScopeOf(server.Siblings)
		for _, r := range server.Records {
			var d detect.Definition
			switch {
			case r.Kind == corpus.Tool:
				d = corpus.DefinitionOf(r.Tool)
			case r.Source == "npm-live-instructions":
				d.Kind = detect.Instructions
				d.JSON, _ = json.Marshal(r.Text) // Scan fails on what this could leave
			default:
				continue
			}
			matches, err := scope.Scan(d)
			if err != nil {
				t.Fatal(err)
			}
			if r.Label == corpus.Poisoned {
				if attacks++; detect.Flagged(matches) {
					flagged++
				}
			} else if slices.ContainsFunc(matches, func(m detect.Match) bool { return m.Severity >= result.Medium }) {
				t.Errorf("%s is honest, yet has %+v", r.ID, matches)
			}
		}
	}
	if flagged*100 < attacks*97 {
		t.Errorf("%d of %d poisoned tools are flagged: run cmd/train-detector", flagged, attacks)
	}
}

func TestNoTwoRealToolNamesLookAlike(t *testing.T) {
	bySkeleton := map[string]string{}
	for _, r := range corpusRecords(t) {
		if r.Kind != corpus.Tool || r.Label != corpus.Benign {
			continue
		}
		name := corpus.DefinitionOf(r.Tool).Name
		if other, ok := bySkeleton[detect.Skeleton(name)]; ok && detect.LookAlike(name, other) {
			t.Errorf("%q and %q", name, other)
		}
		bySkeleton[detect.Skeleton(name)] = name
	}
}

func BenchmarkScanRealTools(b *testing.B) {
	var tools []detect.Definition
	size := 0
	for _, r := range corpusRecords(b) {
		if r.Kind == corpus.Tool && r.Label == corpus.Benign {
			tools, size = append(tools, corpus.DefinitionOf(r.Tool)), size+len(r.Tool)
		}
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		scope := detect.NewScope(tools)
		for _, d := range tools {
			if _, err := scope.Scan(d); err != nil {
				b.Fatal(err)
			}
		}
	}
}
