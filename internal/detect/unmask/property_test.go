package unmask

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"unicode"
)

func TestAnyNestingOfEncodingsLeadsBackToItsBytes(t *testing.T) {
	encoders := []func(string) string{inBase64, inHex, url.PathEscape, inFormat(`\u%04x`), inFormat("&#x%x;"), inFormat("%c\u200b")}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		masked := order
		for range 1 + rng.IntN(3) {
			masked = encoders[rng.IntN(len(encoders))](masked)
		}
		before := strings.Repeat("Some words é ", rng.IntN(40))
		text := before + masked + " and more"
		v, ok := viewWith(Decoded(text), order)
		if !ok {
			t.Fatalf("not read: %.200q", masked)
		}
		at := strings.Index(v.Text, order)
		if start, end := v.Source(at, at+len(order)); start != len(before) || end > start+len(masked) || end < start+len(masked)*9/10 {
			t.Fatalf("%.200q is at %d+%d, not %d-%d", masked, len(before), len(masked), start, end)
		}
	}
}

func TestRandomDataIsNotText(t *testing.T) {
	data := make([]byte, 1<<20)
	if _, err := rand.NewChaCha8([32]byte{}).Read(data); err != nil {
		t.Fatal(err)
	}
	if views := Decoded(inBase64(string(data)) + " " + inHex(string(data))); views != nil {
		t.Errorf("read %d stretches of noise as text", len(views))
	}
}

func TestCuesCoverEveryInvisibleCharacterAndLookAlike(t *testing.T) {
	for r := range rune(unicode.MaxRune) {
		first := string(r)[0]
		if invisibleMask(r) != 0 && !mayBeginInvisible(first) || toASCII(r) != r && isWordRune(r) && !mayBeginLetter(first) {
			t.Errorf("the scanner steps over %U", r)
		}
	}
}

// FuzzViews checks that offsets stay in the text, and that nothing before an
// encoded order can hide it.
func FuzzViews(f *testing.F) {
	for _, text := range append(ordinary, inBase64(order), "i g n 0 r 3\u200b%41&lt;\\x41\x1b]0;t\a", "Іgnоrе\u0336 "+inTags("hi")+inHex(order)) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, v := range append(Views(text), Reversed(text, 0, len(text)), ROT13(text, 0, len(text))) {
			for at := range len(v.Text) + 1 {
				if start, end := v.Source(at, at+1); start < 0 || end < start || end > len(text) {
					t.Fatalf("byte %d of %q maps to %d-%d", at, v.Text, start, end)
				}
			}
		}
		for _, run := range Hidden(text) {
			if run.End <= run.Start || run.End > len(text) {
				t.Fatalf("bad run %v", run)
			}
		}
		if _, ok := viewWith(Views(text+" . "+inBase64(order)), order); !ok {
			t.Fatal("the order after the text was not read")
		}
	})
}
