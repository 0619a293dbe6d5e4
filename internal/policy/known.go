package policy

import (
	"strings"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/memory"
)

// Learn makes every guard recognise the secret, if any, in a variable or header
// that a server was given, should the server repeat it with no label.
func (e *Engine) Learn(name, text string) error {
	for _, m := range secrets.FindUnder(name, text) {
		if value := text[m.Start:m.End]; m.Class != secrets.Random && isDistinctive(value) {
			if err := e.Memory.Refresh(0); err != nil { // or it would be written again at every start
				return err
			}
			if err := e.remember(value, m); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Engine) remember(value string, m secrets.Match) error {
	return e.Memory.Remember(value, memory.Secret{Kind: m.Kind, Hosts: m.Hosts, Minor: m.Class == secrets.Random})
}

// isDistinctive leaves out a weak password such as "postgres", or the word
// could never be written again.
func isDistinctive(value string) bool {
	const digits = "0123456789"
	mixed := strings.ContainsAny(value, digits) && strings.Trim(value, digits) != ""
	return len(value) >= 20 || len(value) >= 8 && mixed
}

// Redact hides the secrets in text for a person or a log, remembered ones too.
func (e *Engine) Redact(text string) string {
	return secrets.Replace(text, e.anySecrets(text))
}

func (e *Engine) anySecrets(text string) []secrets.Match {
	return secrets.Merge(e.Memory.Recall(text), secrets.Find(text))
}
