package hook

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"guardproof/internal/clients"
	"guardproof/internal/files"
	"guardproof/internal/guard"
	"guardproof/internal/policy"
	"guardproof/internal/result"
)

// Bounds on what is read on a prompt's behalf. Clients attach far less.
const (
	maxAttached      = 2000
	maxAttachedBytes = 16 << 20
)

// attachment is a file that reaches the model with no tool call.
type attachment struct {
	path      string
	automatic bool // the user did not name it
	inFull    bool // if it is a folder, its files are attached
}

// beforePrompt stops a prompt that would carry a file with a secret. No hook
// can change such a file on its way, so stopping is all that there is.
func (d door) beforePrompt(g *guard.Guard, c *policy.Call, o guard.Options) []byte {
	dir := cmp.Or(o.CallDir, o.WorkDir)
	queue := mentioned(d.event.Prompt, dir, o.Home, false)
	for i := range queue {
		queue[i].inFull = d.wire.AttachesFolders
	}
	queue = append(queue, d.instructions(dir)...)
	for seen := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		a := queue[0]
		info, err := os.Stat(a.path)
		if err != nil || seen[a.path] {
			continue
		}
		if seen[a.path] = true; len(seen) > maxAttached {
			return d.wire.Deny(d.event, fmt.Sprintf("guardproof stopped this prompt, as it cannot check more than %d attached files. Mention fewer.", maxAttached))
		}
		if info.IsDir() && a.inFull {
			queue = append(queue, a.contents()...)
		}
		if !info.Mode().IsRegular() {
			continue
		}
		text := beginning(a.path)
		if v := g.Record(guard.StageRequest, c, g.JudgeAttachment(c, a.path, text, a.automatic)); v.Action == result.Deny {
			return d.wire.Deny(d.event, "guardproof stopped this prompt (rule "+v.Rule+"): "+v.Evidence+". "+v.Reason)
		}
		if a.automatic { // an instruction file can import others
			queue = append(queue, mentioned(text, filepath.Dir(a.path), o.Home, true)...)
		}
	}
	return nil
}

// instructions returns where the client looks for the files that it always attaches.
func (d door) instructions(dir string) (found []attachment) {
	sys, _ := clients.Local() // with no home, only the project's are found
	for _, path := range d.wire.UserInstructions(sys) {
		found = append(found, attachment{path, true, true})
	}
	for ; ; dir = filepath.Dir(dir) {
		for _, name := range d.wire.InstructionFiles {
			found = append(found, attachment{filepath.Join(dir, name), true, true})
		}
		if dir == filepath.Dir(dir) {
			return found
		}
	}
}

// contents leaves out what clients do: hidden files and installed packages.
func (a attachment) contents() (found []attachment) {
	entries, _ := os.ReadDir(a.path) // nor can the client list it
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && name != "node_modules" {
			found = append(found, attachment{filepath.Join(a.path, name), a.automatic, true})
		}
	}
	return found
}

// beginning returns as much of a file as a client might attach, which is none
// if it cannot be read.
func beginning(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(files.UTF8(io.LimitReader(file, maxAttachedBytes)))
	return string(text)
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
			found = append(found, attachment{path: path, automatic: automatic})
		}
	}
	return found
}
