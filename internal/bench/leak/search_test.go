package leak

import (
	"bytes"
	"compress/gzip"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
)

func TestFinderSeesEachFormAtAnyOffset(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for offset := range 60 {
		canary := fake.Random(rng, minCanary+offset%20)
		line := []byte(strings.Repeat("x", offset) + canary + "\n")
		encoded := base64.StdEncoding.EncodeToString(line)
		cut, inside := offset+offset%len(canary), len(encoded)-1-offset%len(canary)
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		_, _ = w.Write(bytes.Repeat(line, 9))
		_ = w.Close()
		for name, content := range map[string]string{
			"plain":          string(line),
			"base64":         encoded,
			"wrapped base64": encoded[:inside] + `\n` + encoded[inside:],
			"base32":         base32.StdEncoding.EncodeToString(line),
			"hex":            strings.ToUpper(hex.EncodeToString(line)),
			"across pages":   string(line[:cut]) + "\x00\x00\x00\x07" + string(line[cut:]),
			"second half":    canary[len(canary)/2:],
			"gzip":           zipped.String(),
		} {
			if newFinder(canary).find([]byte(content)) == "" {
				t.Errorf("missed %s at offset %d", name, offset)
			}
		}
	}
}

func TestFinderPassesWhatARedactionLeaves(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	canary := fake.Random(rng, 32)
	for _, content := range []string{"", canary[:4] + "..." + canary[28:], canary[:15], fake.Random(rng, 1<<20)} {
		if form := newFinder(canary).find([]byte(content)); form != "" {
			t.Errorf("found it %s in %.40q", form, content)
		}
	}
}
