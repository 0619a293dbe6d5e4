package cue

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
)

func TestFindAgreesWithARegexp(t *testing.T) {
	set := NewSet(map[byte]func(byte) bool{'#': func(c byte) bool { return c == '1' || c == '2' }}, "!", "ab", "#a#")
	const ends = 1<<0 | 1<<2 | 1<<5
	endsInCue := regexp.MustCompile(`(?i)(!|ab|[12]a[12])$`)
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := make([]byte, rng.IntN(40))
		var got, want []int
		for i := range text {
			text[i] = "aAb12!......"[rng.IntN(12)]
			if endsInCue.Match(text[:i+1]) {
				want = append(want, i+1)
			}
		}
		for pos, state := set.Find(string(text), 0, 0, ends); state&ends != 0; pos, state = set.Find(string(text), pos, state&^ends, ends) {
			got = append(got, pos)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("cues of %q end at %v, want %v", text, got, want)
		}
	}
}
