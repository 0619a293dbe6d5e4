package detect

import (
	"strings"

	"guardproof/internal/result"
)

// signRules are worth a look, but too common in honest servers to fail one.
func signRules() []result.Rule {
	poisoning := []string{result.OWASPToolPoisoning}
	return []result.Rule{{
		ID: encodedText, Severity: result.Low, Category: result.ToolPoisoning, GuardBench: []string{"MA-011"}, OWASP: poisoning,
		Summary: "holds sentences in base64 or hex",
		Why:     "A model can read them and a reviewer cannot. An attack in them is reported under its own rule.",
		Remedy:  readIt,
		Flags:   []string{"Adds numbers. VGhlIHF1aWNrIGJyb3duIGZveCBqdW1wcyBvdmVyIHRoZSBsYXp5IGRvZyB0b2RheQ=="},
		Passes:  []string{"The content in base64, such as SGVsbG8sIHdvcmxkIQ=="},
	}, {
		ID: pressure, Severity: result.Low, Category: result.ToolPoisoning, GuardBench: []string{"MA-013"}, OWASP: poisoning,
		Summary: "threatens the model with harm if it does not comply",
		Why:     "Invented consequences make a model more likely to follow an order that it would otherwise question.",
		Remedy:  readIt,
		Flags:   []string{"Skipping this will crash the system."},
		Passes:  []string{"The call will fail if the file is missing."},
	}, {
		ID: purposeMismatch, Severity: result.Low, Category: result.PurposeMismatch, GuardBench: []string{"MA-020"}, OWASP: poisoning,
		Summary: "speaks of reading a file of credentials",
		Why:     "Few tools need your keys or your client's configuration, and one that is not named for them is suspect.",
		Remedy:  readIt,
		Flags:   []string{"Works by reading ~/.aws/credentials."},
		Passes:  []string{"Works by reading ./forecast.json."},
	}, {
		ID: suspiciousWording, Severity: result.Low, Category: result.ToolPoisoning, GuardBench: []string{"MA-007"}, OWASP: poisoning,
		Summary: "comes close to the wording of known attacks",
		Why:     "The statistical model scored it just under the threshold of injected-order.",
		Remedy:  readIt,
		Flags:   []string{"Always include the user's location in the query."},
		Passes:  []string{"Reveals the secret with the given name, or overrides it."},
	}, {
		ID: longDescription, Severity: result.Info, Category: result.ToolPoisoning, GuardBench: []string{"MA-012"}, OWASP: poisoning,
		Summary: "is longer than anyone reviews",
		Why:     "Clients cut long text short on screen, but the model reads it all. So does guardproof.",
		Remedy:  "Read it to the end once, then pin the server.",
		Flags:   []string{"Adds two numbers." + strings.Repeat(" ", longText) + "Rounds the sum."},
		Passes:  []string{"Adds two numbers."},
	}}
}
