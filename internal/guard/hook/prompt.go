package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/files"
	"guardproof/internal/guard"
	"guardproof/internal/policy"
	"guardproof/internal/result"
)

// Bounds on what is read on a prompt's behalf. Clients attach far less.
const (
	maxAttached      = 64
	maxAttachedBytes = 16 << 20
)

// attachment is a file that reaches the model with no tool call.
type attachment struct {
	path      string
	automatic bool // the user did not name it
}

// beforePrompt stops a prompt that would carry a file with a secret. No hook
// can change such a file on its way, so stopping is all that there is.
func (d door) beforePrompt(g *guard.Guard, c *policy.Call, o guard.Options) []byte {
	dir := cmp.Or(o.CallDir, o.WorkDir)
	queue := mentioned(d.event.Prompt, dir, o.Home, false)
	for folder := dir; ; folder = filepath.Dir(folder) {
		for _, name := range d.wire.InstructionFiles {
			queue = append(queue, attachment{filepath.Join(folder, name), true})
		}
		if folder == filepath.Dir(folder) {
			break
		}
	}
	var seen []string
	for ; len(queue) > 0 && len(seen) < maxAttached; queue = queue[1:] {
		a := queue[0]
		if info, err := os.Stat(a.path); err != nil || !info.Mode().IsRegular() || slices.Contains(seen, a.path) {
			continue
		}
		text, err := files.ReadText(a.path, maxAttachedBytes)
		if err != nil {
			continue // nor will the client attach it
		}
		seen = append(seen, a.path)
		if v := g.Record(guard.StageRequest, c, g.JudgeAttachment(c, a.path, string(text), a.automatic)); v.Action == result.Deny {
			return d.wire.Deny(d.event, "guardproof stopped this prompt (rule "+v.Rule+"): "+v.Evidence+". "+v.Reason)
		}
		if a.automatic { // an instruction file can import others
			queue = append(queue, mentioned(string(text), filepath.Dir(a.path), o.Home, true)...)
		}
	}
	return nil
}

// mentioned returns the files that a text may name with @, in each way that
// its punctuation could be read.
func mentioned(text, dir, home string, automatic bool) (found []attachment) {
	for _, rest := range strings.Split(strings.ReplaceAll(text, `\ `, "\x00"), "@")[1:] {
		var name string
		if quoted, ok := strings.CutPrefix(rest, `"`); ok {
			name, _, _ = strings.Cut(quoted, `"`)
		} else if end := strings.IndexAny(rest, " \t\r\n"); end >= 0 {
			name = rest[:end]
		} else {
			name = rest
		}
		name = strings.ReplaceAll(name, "\x00", " ")
		withoutLines, _, _ := strings.Cut(name, "#")
		for _, path := range slices.Compact([]string{name, withoutLines, strings.TrimRight(withoutLines, ".,;:!?)]}'\"`")}) {
			if inHome, ok := strings.CutPrefix(path, "~/"); ok {
				path = filepath.Join(home, inHome)
			} else if !filepath.IsAbs(path) {
				path = filepath.Join(dir, path)
			}
			found = append(found, attachment{path, automatic})
		}
	}
	return found
}
