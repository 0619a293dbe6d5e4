package inspect

import (
	"strings"
	"sync"

	"guardproof/internal/credential"
)

// tail keeps the end of what a server printed besides its messages.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

// Far more is kept than shown, so that a secret is redacted whole rather than
// cut where it can no longer be recognised.
const (
	tailKept  = 32 << 10
	tailShown = 500
)

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p[max(len(p)-tailKept, 0):]...)
	if len(t.kept) > 2*tailKept {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-tailKept:]...)
	}
	return len(p), nil
}

// last returns the end of the output, redacted. A runtime prints the cause
// before its stack trace, so the frames are left out.
func (t *tail) last(r *credential.Redactor) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines []string
	for line := range strings.Lines(r.Text(string(t.kept))) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && !strings.HasPrefix(line, "    at ") {
			lines = append(lines, trimmed)
		}
	}
	text := strings.Join(lines, "\n")
	if len(text) > tailShown {
		text = "..." + strings.ToValidUTF8(text[len(text)-tailShown:], "")
	}
	return text
}
