package install

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"guardproof/internal/credential"
	"guardproof/internal/detect/secrets"
	"guardproof/internal/guard/install/edit"
	"guardproof/internal/guard/wrap"
	"guardproof/internal/tree"
)

const (
	hidden = "[REDACTED]"
	// maxLine bounds a line of the diff, as a file may be one line of megabytes.
	maxLine = 4000
)

// redactedDiff is a unified diff with no env or header value and no secret.
func (f *fileEdit) redactedDiff() string {
	path, before, after := f.path, f.from, f.to
	if before == nil {
		return secrets.Redact(udiff.Unified(path, path, string(f.before), string(f.after)))
	}
	var values []credential.Value
	for _, entry := range slices.Concat(before.Entries, after.Entries) {
		inner, _ := wrap.Unwrap(entry.Declared)
		values = append(values, credential.Of(inner)...)
	}
	// Hiding an ordinary value such as /usr/bin outside its own place would garble the rest.
	redactor := credential.NewRedactor(slices.DeleteFunc(values, func(v credential.Value) bool {
		return !v.Secret && (strings.HasPrefix(v.Location, "/env/") || strings.HasPrefix(v.Location, "/headers/"))
	}))
	old, oldErr := masked(path, before, redactor)
	now, nowErr := masked(path, after, redactor)
	if oldErr != nil || nowErr != nil {
		return path + " changes; its diff is not shown, as its secrets could not be told from the rest\n"
	}
	var diff strings.Builder
	for line := range strings.Lines(redactor.Text(udiff.Unified(path, path, string(old), string(now)))) {
		if len(line) > maxLine {
			line = strings.ToValidUTF8(line[:maxLine], "") + "…\n"
		}
		diff.WriteString(line)
	}
	return diff.String()
}

// masked hides values by their place, which finds them however they are quoted or escaped.
func masked(path string, v *version, redactor *credential.Redactor) ([]byte, error) {
	editor := edit.New(v.text, edit.SyntaxOf(path))
	replacements, inEntry := map[*tree.Node]string{}, map[*tree.Node]bool{}
	for _, entry := range v.Entries {
		inEntry[entry.Node] = true
	}
	var visit func(n *tree.Node, private, launch bool)
	visit = func(n *tree.Node, private, launch bool) {
		switch {
		case n == prefixIn(v.Root) && isOurScript(n.Text):
		case private && n.Scalar():
			replacements[n] = hidden
		case launch && n.Scalar() && replacements[n] == "" && redactor.Text(n.Text) != n.Text:
			replacements[n] = redactor.Text(n.Text)
		}
		launch = launch || inEntry[n]
		for _, item := range n.Items {
			visit(item, private, launch)
		}
		for _, m := range n.Members {
			visit(m.Value, private || holdsSettings(m.Key) && !inEntry[m.Value] || m.Value.Is(tree.String) && secrets.IsSecretName(m.Key), launch)
		}
	}
	visit(v.Root, false, false)
	for n, text := range replacements {
		editor.Set(n, text)
	}
	return editor.Text()
}

func holdsSettings(key string) bool {
	key = strings.ToLower(key)
	return strings.HasSuffix(key, "env") || key == "envs" || key == "environment" || strings.HasSuffix(key, "headers")
}
