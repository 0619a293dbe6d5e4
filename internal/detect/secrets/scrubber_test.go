package secrets

import (
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
)

func TestScrubSeesThroughEncodings(t *testing.T) {
	for _, value := range sampleValues() {
		scrubber := NewScrubber(map[string]string{"TOKEN": value})
		for _, text := range encodings(t, value) {
			got := scrubber.Scrub("see " + text + " there")
			before, after, _ := strings.Cut(got, "[REDACTED:TOKEN]")
			if !strings.HasPrefix(before, "see ") || !strings.HasSuffix(after, " there") || len(before+after) > len("see  there")+9 {
				t.Errorf("%q as %q: got %q", value, text, got)
			}
		}
	}
}

func TestScrub(t *testing.T) {
	token := fake.Random(seeded(12), 40)
	scrubber := NewScrubber(map[string]string{"long": token, "inner": token[5:15], "b": "same-value", "a": "same-value", "flag": "on"})
	for text, want := range map[string]string{
		token + " " + token[5:15]:   "[REDACTED:long] [REDACTED:inner]",
		token + token:               "[REDACTED:long][REDACTED:long]",
		"cut " + token[:27] + "...": "cut [REDACTED:long]...",
		"..." + token[18:] + " cut": "...[REDACTED:long] cut",
		"same-value":                "[REDACTED:a]",
		"on " + token[:4]:           "on " + token[:4],
	} {
		if got := scrubber.Scrub(text); got != want {
			t.Errorf("Scrub(%q) = %q, want %q", text, got, want)
		}
	}
	if got := (*Scrubber)(nil).Scrub(token); got != token {
		t.Errorf("a nil Scrubber gave %q", got)
	}
}
