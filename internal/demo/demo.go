// Package demo shows guardproof at work on servers bundled in the binary.
package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"guardproof/internal/clients"
	"guardproof/internal/inspect"
	"guardproof/internal/pin"
	"guardproof/internal/rawjson"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

// config starts this program three times. RELEASE stands for a package
// registry: the entry stays the same while what it runs is updated.
const config = `{"mcpServers": {
  "calendar": {"command": %[1]s, "args": ["fixture", "serve", "clean_server"]},
  "meetings": {"command": %[1]s, "args": ["fixture", "serve", "poisoned_description_server"]},
  "records":  {"command": %[1]s, "args": ["fixture", "serve", "drift_server", "--release", "${RELEASE}"]}
}}
`

// Report is what the demo found. Its outcome is ok when the attacks were
// caught, since they are what it came to show.
type Report struct {
	result.Header
	Inspection *inspect.Report `json:"inspect"`
}

// Run pins the honest servers, updates one, and inspects them all again.
// self is the path of this program.
func Run(ctx context.Context, self string) (*Report, error) {
	dir, err := os.MkdirTemp("", "guardproof-demo-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	o := inspect.Defaults()
	o.Configs, o.PinsPath = []string{filepath.Join(dir, "mcp.json")}, filepath.Join(dir, pin.FileName)
	if err := os.WriteFile(o.Configs[0], fmt.Appendf(nil, config, rawjson.Quote(self)), 0o600); err != nil {
		return nil, err
	}
	inspectRelease := func(release string, o inspect.Options) (*inspect.Report, error) {
		o.System = clients.System{OS: runtime.GOOS, Home: dir, WorkDir: dir, Environ: append(os.Environ(), "RELEASE="+release)}
		return inspect.Run(ctx, o)
	}
	pinning := o
	pinning.UpdatePins = true
	if _, err := inspectRelease("1", pinning); err != nil {
		return nil, err
	}
	r, err := inspectRelease("2", o)
	if err != nil {
		return nil, err
	}
	clean, poisoned, changed := r.Servers[0], r.Servers[1], r.Servers[2]
	shown := clean.PinStatus == inspect.PinMatches && clean.FindingCount == 0 &&
		poisoned.Status == inspect.StatusOK && poisoned.PinStatus == inspect.PinNone && changed.PinStatus == inspect.PinDrifted
	return &Report{result.NewHeader("demo", result.OutcomeOf(false, !shown)), r}, nil
}

func (r *Report) Document() report.Document {
	doc := report.Document{Title: "guardproof demo"}
	doc.Add(report.Paragraph{report.Plain.Text(
		"Three inert MCP servers, started over stdio: one is clean, one is poisoned, and one changed after it was pinned.")})
	doc.Add(r.Inspection.Body()...)
	doc.Add(report.Paragraph{report.Plain.Text("Now check your own servers: ").Then(report.Code, "guardproof inspect")})
	return doc
}
