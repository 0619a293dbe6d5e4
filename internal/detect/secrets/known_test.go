package secrets

import (
	"encoding/hex"
	"encoding/json"
	"net/url"
	"strings"
	"sync"
	"testing"

	"guardproof/internal/detect/secrets/fake"
	"guardproof/internal/detect/unmask"
)

var testKey = []byte("a key for tests")

func knownWith(values ...string) *Known {
	known := NewKnown(testKey)
	for _, value := range values {
		known.Add(NewFingerprint(testKey, value))
	}
	return known
}

// encodings returns the ways to write value that both Known and Scrubber see through.
func encodings(t *testing.T, value string) []string {
	return []string{
		value, "x" + value + "y", inJSON(t, value), url.QueryEscape(value), hex.EncodeToString([]byte(value)),
		inBase64(value), inBase64("\x00" + value + "\xff"), inBase64("\xff\x00" + value), inBase64("user:" + value),
		value[:3] + "\u200b" + value[3:],
	}
}

func sampleValues() []string {
	rng := seeded(10)
	return []string{"tulip7", "purple monkey dishwasher", `a"b\c <d>&é`, fake.Random(rng, 32), fake.Hex(rng, 40), fake.PrivateKey(rng)}
}

func TestKnownFindsWholeValuesFromStoredFingerprints(t *testing.T) {
	for _, value := range sampleValues() {
		stored := inJSON(t, NewFingerprint(testKey, value))
		var f Fingerprint
		if err := json.Unmarshal([]byte(stored), &f); err != nil || strings.Contains(stored, value[:MinKnown]) {
			t.Fatalf("stored %s, error %v", stored, err)
		}
		known, stranger := NewKnown(testKey), NewKnown([]byte("another key"))
		known.Add(f)
		stranger.Add(f)
		for _, text := range append(encodings(t, value), unmask.Reversed(value, 0, len(value)).Text) {
			if got := known.Find("see " + text + " there"); len(got) != 1 || got[0].ID != f.ID || got[0].Partial {
				t.Errorf("%q as %q: got %v", value, text, got)
			}
		}
		if got := Replace("a "+value+" b", known.Find("a "+value+" b")); got != "a [REDACTED:declared] b" {
			t.Errorf("got %q", got)
		}
		if got := stranger.Find(value); got != nil {
			t.Errorf("found %v under another key", got)
		}
	}
}

func TestKnownFindsAnyHalfOfAToken(t *testing.T) {
	rng := seeded(11)
	for range 50 {
		for _, token := range []string{fake.Random(rng, 32), fake.Token(rng, "github-token"), fake.Hex(rng, 48), fake.Token(rng, "anthropic-key")} {
			known := knownWith(token)
			half := token[rng.IntN(len(token)/2+1):][:len(token)/2]
			for _, text := range []string{half, inBase64(half), strings.Join(strings.Split(half, ""), " ")} {
				if got := known.Find("q=" + text + "&"); len(got) == 0 || !got[0].Partial {
					t.Errorf("%q of %q: got %v", text, token, got)
				}
			}
		}
	}
}

func TestKnownIgnoresWhatValuesShare(t *testing.T) {
	for _, kind := range []string{"anthropic-key", "jwt", "private-key", "openai-key"} {
		if got := knownWith(fake.Token(seeded(1), kind)).Find(fake.Token(seeded(2), kind)); got != nil {
			t.Errorf("another %s matched: %v", kind, got)
		}
	}
	if got := knownWith("purple monkey dishwasher", "abc").Find("a purple monkey dish, abc"); got != nil {
		t.Errorf("part of a passphrase matched: %v", got)
	}
}

func TestFingerprintsOfAPassphraseHaveNoSmallPieces(t *testing.T) {
	const value = "Tr0ub4dor and his 3 horses"
	for _, p := range NewFingerprint(testKey, value).Pieces {
		if p.Length < len(squeeze(value)) || p.Anchor&^weakAnchor != 0 {
			t.Errorf("%+v confirms a guess at a part", p)
		}
	}
}

func TestKnownSurvivesDamagedFingerprintsAndConcurrentUse(t *testing.T) {
	known := knownWith()
	known.Add(Fingerprint{ID: "damaged", Pieces: []Piece{{Length: -1}, {Length: 9, Width: 7}, {Length: 1 << 30, Width: blockWindow}}})
	var group sync.WaitGroup
	for _, value := range sampleValues() {
		group.Go(func() {
			known.Add(NewFingerprint(testKey, value))
			if len(known.Find(value)) != 1 {
				t.Errorf("lost %q", value)
			}
		})
	}
	group.Wait()
}
