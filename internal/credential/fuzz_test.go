package credential

import (
	"math/rand/v2"
	"strings"
	"testing"

	"guardproof/internal/detect/secrets/fake"
	"guardproof/internal/mcp"
)

func FuzzAnEnvValueIsHiddenWhateverElseIsConfigured(f *testing.F) {
	secret := fake.Random(rand.New(rand.NewPCG(1, 1)), 20)
	f.Add("--header=Name: ${A:-b}", "https://u:p@example.com/a?b=c#d")
	f.Fuzz(func(t *testing.T, argument, address string) {
		values := Of(mcp.Endpoint{Args: []string{argument, address}, URL: address, Env: map[string]string{"KEY": secret}})
		if shown := NewRedactor(values).Text(argument + " " + secret + " " + address); strings.Contains(shown, secret) {
			t.Error(shown)
		}
	})
}
