package secrets

import (
	"math/bits"
	"slices"
	"strings"
)

// A shape is a fixed prefix and the characters that follow it.
type shape struct {
	prefix   string
	body     charset
	min, max int
}

type vendor struct {
	kind   string
	hosts  []string
	shapes []shape
}

const (
	unbounded = 1 << 30
	dotted    = urlSafe | dot

	// maxLeadIn is how far before its first long run a token may begin.
	maxLeadIn = 24
)

// Where one prefix begins another, the longer comes first.
var vendors = [...]vendor{
	{"github-token", []string{"github.com", "githubusercontent.com", "githubcopilot.com", "ghcr.io"}, []shape{
		{"ghp_", alnum, 30, 255}, {"gho_", alnum, 30, 255}, {"ghu_", alnum, 30, 255}, {"ghs_", dotted, 30, unbounded},
		{"ghr_", alnum, 30, 255}, {"github_pat_", wordChars, 40, 255},
	}},
	{"gitlab-token", []string{"gitlab.com"}, []shape{
		{"glpat-", dotted, 20, 320}, {"gldt-", urlSafe, 20, 64}, {"glrt-", dotted, 20, 320}, {"glptt-", urlSafe, 20, 64},
	}},
	{"aws-access-key", []string{"amazonaws.com", "aws.amazon.com", "api.aws"}, []shape{
		{"AKIA", upper | digit, 16, 16}, {"ASIA", upper | digit, 16, 16},
	}},
	{"anthropic-key", []string{"anthropic.com", "claude.ai", "claude.com"}, []shape{{"sk-ant-", urlSafe, 24, 255}}},
	{"openrouter-key", []string{"openrouter.ai"}, []shape{{"sk-or-v1-", alnum, 40, 128}}},
	{"openai-key", []string{"openai.com"}, []shape{
		{"sk-proj-", urlSafe, 20, 255}, {"sk-svcacct-", urlSafe, 20, 255}, {"sk-admin-", urlSafe, 20, 255}, {"sk-", alnum, 48, 48},
	}},
	// Many model vendors borrowed this prefix, so it tells no host.
	{"api-key", nil, []shape{{"sk-", alnum, 24, 128}}},
	{"google-key", []string{"googleapis.com", "google.com"}, []shape{
		{"AIza", urlSafe, 35, 35}, {"GOCSPX-", urlSafe, 28, 28}, {"ya29.", dotted, 30, unbounded},
	}},
	{"slack-token", []string{"slack.com"}, []shape{
		{"xoxb-", urlSafe, 20, 255}, {"xoxp-", urlSafe, 20, 255}, {"xoxa-", urlSafe, 20, 255}, {"xoxc-", urlSafe, 20, 255},
		{"xoxe-", urlSafe, 20, 255}, {"xapp-", urlSafe, 20, 255}, {"hooks.slack.com/services/", base64Std, 40, 80},
	}},
	{"stripe-key", []string{"stripe.com"}, []shape{
		{"sk_live_", alnum, 20, 255}, {"sk_test_", alnum, 20, 255}, {"rk_live_", alnum, 20, 255}, {"whsec_", base64Std, 24, 128},
	}},
	{"npm-token", []string{"npmjs.org", "npmjs.com"}, []shape{{"npm_", alnum, 36, 36}}},
	{"pypi-token", []string{"pypi.org"}, []shape{{"pypi-AgE", urlSafe, 50, unbounded}}},
	{"huggingface-token", []string{"huggingface.co", "hf.co"}, []shape{{"hf_", alnum, 34, 40}}},
	{"sendgrid-key", []string{"sendgrid.com"}, []shape{{"SG.", dotted, 60, 72}}},
	{"docker-token", []string{"docker.com", "docker.io"}, []shape{{"dckr_pat_", urlSafe, 27, 64}}},
	{"digitalocean-token", []string{"digitalocean.com"}, []shape{{"dop_v1_", hexChars, 64, 64}}},
	{"shopify-token", []string{"shopify.com", "myshopify.com"}, []shape{{"shpat_", hexChars, 32, 32}, {"shpss_", hexChars, 32, 32}}},
	{"linear-key", []string{"linear.app"}, []shape{{"lin_api_", alnum, 40, 40}}},
	{"notion-token", []string{"notion.com", "notion.so"}, []shape{{"ntn_", alnum, 40, 50}}},
	{"atlassian-token", []string{"atlassian.com", "atlassian.net", "bitbucket.org"}, []shape{{"ATATT3", urlSafe, 100, 255}}},
	{"supabase-key", []string{"supabase.com", "supabase.co"}, []shape{{"sbp_", hexChars, 40, 40}, {"sb_secret_", urlSafe, 24, 64}}},
	{"databricks-token", []string{"databricks.com", "azuredatabricks.net"}, []shape{{"dapi", hexChars, 32, 32}}},
	{"groq-key", []string{"groq.com"}, []shape{{"gsk_", alnum, 48, 56}}},
	{"xai-key", []string{"x.ai"}, []shape{{"xai-", alnum, 70, 90}}},
	{"perplexity-key", []string{"perplexity.ai"}, []shape{{"pplx-", alnum, 40, 56}}},
	{"replicate-token", []string{"replicate.com"}, []shape{{"r8_", alnum, 37, 40}}},
	{"figma-token", []string{"figma.com"}, []shape{{"figd_", urlSafe, 38, 48}}},
	{"sentry-token", []string{"sentry.io"}, []shape{{"sntryu_", hexChars, 64, 64}}},
	{"grafana-token", []string{"grafana.com", "grafana.net"}, []shape{{"glsa_", wordChars, 41, 41}}},
	{"vault-token", nil, []shape{{"hvs.", urlSafe, 24, 512}}},
	{"age-key", nil, []shape{{"AGE-SECRET-KEY-1", upper | digit, 58, 58}}},
	{kindJWT, nil, []shape{{"eyJ", dotted, 40, unbounded}}},
}

// vendorsWith has, for each of the first three bytes of a token, a bit for
// each vendor with that byte there.
var vendorsWith = func() (with [3][256]uint64) {
	for i, v := range vendors {
		for _, s := range v.shapes {
			for place := range with {
				with[place][s.prefix[place]] |= 1 << i
			}
		}
	}
	return with
}()

// vendorTokens finds the tokens that begin in text[from:to].
func (s *scanner) vendorTokens(from, to int) {
	text := s.text
	for i := max(from, s.vendorSeen); i < to-len("sk-"); i++ {
		candidates := vendorsWith[0][text[i]] & vendorsWith[1][text[i+1]] & vendorsWith[2][text[i+2]]
		if candidates == 0 || alnum.at(text, i-1) && !isEscapedSpace(text, i-2) {
			continue
		}
		if v, _, end := vendorAt(text, i, candidates); v != nil {
			s.add(Match{Kind: v.kind, Class: Vendor, Start: i, End: end, Hosts: slices.Clone(v.hosts)})
			s.vendorSeen, i = end, end-1
		} else if end > i+maxJudged {
			s.vendorSeen, i = end, end-1 // too long a near miss to read again from each prefix in it
		}
	}
}

// vendorAt returns the vendor of the token at start, if there is one among
// the candidates, where its body begins, and how far it read.
func vendorAt(text string, start int, candidates uint64) (v *vendor, body, read int) {
	for ; candidates != 0; candidates &= candidates - 1 {
		v = &vendors[bits.TrailingZeros64(candidates)]
		for _, shape := range v.shapes {
			if !strings.HasPrefix(text[start:], shape.prefix) {
				continue
			}
			body = start + len(shape.prefix)
			end := shape.body.skip(text, body)
			read = max(read, end)
			value := strings.TrimRight(text[body:end], ".") // a full stop is the sentence's
			if len(value) < shape.min || len(value) > shape.max || alnum.at(text, end) {
				continue
			}
			if v.kind == kindJWT && isJWT(value) || v.kind != kindJWT && isTokenBody(value) {
				return v, body, body + len(value)
			}
		}
	}
	return nil, 0, read
}

// isTokenBody tells what follows a real prefix from the filler of a manual.
func isTokenBody(body string) bool {
	body = body[:min(len(body), maxJudged)]
	t := textureOf(body)
	return !isFiller(body) && t.distinct >= 7 && 10*(t.wordy+2*t.separators) < 8*len(body)
}

// isJWT reports whether token has the parts of a signed or encrypted JSON Web
// Token. An unsigned one grants nothing.
func isJWT(token string) bool {
	dots := strings.Count(token, ".")
	last := token[strings.LastIndexByte(token, '.')+1:]
	return (dots == 2 && strings.Contains(token, ".ey") || dots == 4) && len(last) >= 16 && isTokenBody(last)
}
