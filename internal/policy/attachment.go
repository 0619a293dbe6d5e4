package policy

import (
	"fmt"
	"strings"

	"guardproof/internal/detect/secrets"
	"guardproof/internal/rawjson"
	"guardproof/internal/result"
)

// JudgeAttachment judges a file that would reach the model with no tool call,
// and so cannot be redacted. An automatic one, such as an instructions file,
// goes with every prompt: only an unmistakable secret in it stops the work.
func (e *Engine) JudgeAttachment(c *Call, path, text string, automatic bool) Verdict {
	if err := e.Memory.Refresh(0); err != nil {
		return Verdict{Decision: Failure(err)}
	}
	c.Tool = "attachment"
	c.Arguments, _ = rawjson.Parse(fmt.Appendf(nil, `{"path":%s}`, rawjson.Quote(path))) // just quoted
	for _, m := range secrets.Merge(secrets.Find(text), e.Memory.Recall(text)) {
		value := text[m.Start:m.End]
		generated := len(value) >= 20 && strings.ContainsAny(value, "0123456789") && strings.ToLower(value) != value
		certain := m.Class == secrets.Vendor || m.Kind == "declared" || m.Kind != randomKind && generated
		if (certain || !automatic) && !e.excepted(&secretAttached, c) {
			line := 1 + strings.Count(text[:m.Start], "\n")
			return Verdict{Decision: e.decide(result.Deny, &secretAttached, fmt.Sprintf("%s has a %s on line %d", path, m.Kind, line))}
		}
	}
	return Verdict{Decision: allowed}
}

var secretAttached = result.Rule{
	ID: "secret-in-attachment", Severity: result.High, Category: result.SensitiveDataFlow,
	Summary: "would send a file with a secret to the model",
	Why:     "An @file mention or an instructions file reaches the model with no tool call, so no hook can redact it.",
	Remedy:  "Name the file without the @, so that the agent reads it with the secret redacted, or take the secret out.",
	OWASP:   []string{result.OWASPSecretExposure, result.OWASPDisclosure},
}
