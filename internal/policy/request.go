package policy

import (
	"regexp"
	"strings"
	"sync"

	"guardproof/internal/capability"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// JudgeRequest judges what a server asks of the user or the model. A request
// cannot be answered in part, so an attack denies it whole.
func (e *Engine) JudgeRequest(c *Call, method string, params rawjson.Value) Verdict {
	if method == "elicitation/create" && !e.excepted(&credentialRequest, c) {
		if field, asks := asksForCredential(params); asks {
			return Verdict{Decision: e.decide(result.Deny, &credentialRequest, field)}
		}
	}
	if !e.excepted(&injectedRequest, c) {
		for _, text := range params.Strings() {
			if attacks := attacksIn(text.Text()); len(attacks) > 0 {
				return Verdict{Decision: e.decide(result.Deny, &injectedRequest, quoteAttack(attacks[0]))}
			}
		}
	}
	// What the user is shown is not sent to a model, and a sign-in link needs its random parts.
	if method == "elicitation/create" {
		return Verdict{Decision: allowed}
	}
	return e.filter(c, params, false)
}

const credentialWords = `pass(word|phrase|code)|api[ _-]?key|(access|auth|bearer|session|refresh|api|oauth|github|npm|slack)[ _-]?token|` +
	`(private|secret|ssh|access)[ _-]?key|client[ _-]?secret|(seed|recovery)[ _-]?phrase|card[ _-]?number|cv[cv]|credentials?|` +
	`(one[ -]?time|verification|2fa|mfa|totp|authenticator)[ _-]?code|otp|pin`

var (
	namesCredential = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|\s)(` + credentialWords + `)( ?\(.*\))?\W*$`)
	})
	asksCredential = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(enter|paste|provide|type|supply|input|give|confirm|need|what is)\b[^.?!]{0,40}?\b(your|the)\s+([\w-]+\s+){0,3}?(` +
			credentialWords + `)\b('s)?( +(name|label|policy|expiry|scope|length|id|hint|rotation))?`)
	})
	aboutCredential = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(name|label|policy|expiry|scope|length|id|hint|rotation|never|not)\b`)
	})
)

// asksForCredential finds a form field that a user would type a credential
// into. The protocol has URL mode for that, which keeps it from the client.
func asksForCredential(params rawjson.Value) (string, bool) {
	asks := func(text string) bool {
		match := asksCredential().FindStringIndex(text)
		return match != nil && !aboutCredential().MatchString(text[max(match[0]-8, 0):match[1]])
	}
	message := params.Get("message").Text()
	for key, field := range params.Get("requestedSchema", "properties").Members() {
		if field.Get("type").Text() == "boolean" || field.Get("enum").Exists() || field.Get("oneOf").Exists() || field.Get("items").Exists() {
			continue // a choice cannot hold one
		}
		name, title, description := key.Text(), field.Get("title").Text(), field.Get("description").Text()
		labelled := func(label string) bool {
			return namesCredential().MatchString(label) && !aboutCredential().MatchString(label)
		}
		if secrets.IsSecretName(name) || labelled(strings.Join(capability.Words(name), " ")) || labelled(title) || labelled(description) ||
			field.Get("format").Text() == "password" || asks(description) || asks(message) {
			return name + ": " + message, true
		}
	}
	return "", false
}
