// Package fake generates credentials that look real and open nothing, so that
// no test or benchmark has to contain one. The same seed gives the same value.
package fake

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	digits  = "0123456789"
	upper   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lower   = "abcdefghijklmnopqrstuvwxyz"
	alnum   = upper + lower + digits
	urlSafe = alnum + "-_"
	hex     = digits + "abcdef"
)

// formats gives each kind's prefix, then the alphabet and length of the rest.
var formats = [...]struct {
	kind, prefix, alphabet string
	length                 int
}{
	{"github-token", "ghp_", alnum, 36},
	{"gitlab-token", "glpat-", urlSafe, 20},
	{"aws-access-key", "AKIA", upper + "234567", 16},
	{"anthropic-key", "sk-ant-api03-", urlSafe, 95},
	{"openrouter-key", "sk-or-v1-", hex, 64},
	{"openai-key", "sk-proj-", urlSafe, 156},
	{"api-key", "sk-", hex, 32},
	{"google-key", "AIza", urlSafe, 35},
	{"slack-token", "xoxb-2847561930572-5920384716253-", alnum, 24},
	{"stripe-key", "sk_live_", alnum, 99},
	{"npm-token", "npm_", alnum, 36},
	{"pypi-token", "pypi-AgE", urlSafe, 160},
	{"huggingface-token", "hf_", upper + lower, 34},
	{"sendgrid-key", "SG.", urlSafe, 66},
	{"docker-token", "dckr_pat_", urlSafe, 27},
	{"digitalocean-token", "dop_v1_", hex, 64},
	{"shopify-token", "shpat_", hex, 32},
	{"linear-key", "lin_api_", alnum, 40},
	{"notion-token", "ntn_", alnum, 46},
	{"atlassian-token", "ATATT3", urlSafe, 186},
	{"supabase-key", "sbp_", hex, 40},
	{"databricks-token", "dapi", hex, 32},
	{"groq-key", "gsk_", alnum, 52},
	{"xai-key", "xai-", alnum, 80},
	{"perplexity-key", "pplx-", alnum, 48},
	{"replicate-token", "r8_", alnum, 37},
	{"figma-token", "figd_", urlSafe, 40},
	{"sentry-token", "sntryu_", hex, 64},
	{"grafana-token", "glsa_", alnum, 41},
	{"vault-token", "hvs.", urlSafe, 90},
	{"age-key", "AGE-SECRET-KEY-1", "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58},
}

// Token returns a credential of a vendor kind of the secrets package, such as
// "github-token", "jwt" or "private-key". Any other kind is a programming
// error, and panics.
func Token(rng *rand.Rand, kind string) string {
	switch kind {
	case "private-key":
		return PrivateKey(rng)
	case "jwt":
		encode := base64.RawURLEncoding.EncodeToString
		claims := fmt.Appendf(nil, `{"sub":%q,"exp":%d}`, UUID(rng), 1_900_000_000+rng.IntN(1e8))
		return encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode(claims) + "." + encode(noise(rng, 32))
	}
	for _, f := range formats {
		if f.kind == kind {
			return f.prefix + draw(rng, f.alphabet, f.length)
		}
	}
	panic("fake: no token of kind " + kind)
}

// PrivateKey returns a PEM block of noise, labelled as a private key.
func PrivateKey(rng *rand.Rand) string {
	return strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: noise(rng, 608)})))
}

// Random returns n letters and digits.
func Random(rng *rand.Rand, n int) string { return draw(rng, alnum, n) }

// Hex returns n hex digits.
func Hex(rng *rand.Rand, n int) string { return draw(rng, hex, n) }

// UUID returns a version 4 UUID.
func UUID(rng *rand.Rand) string {
	return Hex(rng, 8) + "-" + Hex(rng, 4) + "-4" + Hex(rng, 3) + "-a" + Hex(rng, 3) + "-" + Hex(rng, 12)
}

// Password returns what a person might choose: a word, a number and a sign.
func Password(rng *rand.Rand) string {
	var word strings.Builder
	word.WriteString(draw(rng, "BDGKLMNRTV", 1))
	for range 3 {
		word.WriteString(draw(rng, "aeiou", 1) + draw(rng, "bglnrtv", 1))
	}
	return word.String() + draw(rng, digits, 2) + draw(rng, "!*+", 1)
}

func draw(rng *rand.Rand, alphabet string, n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return string(out)
}

func noise(rng *rand.Rand, n int) []byte {
	out := make([]byte, n)
	for i := range out {
		out[i] = byte(rng.UintN(256))
	}
	return out
}
