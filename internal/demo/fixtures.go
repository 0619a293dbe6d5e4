package demo

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"guardproof/internal/bench"
	"guardproof/internal/clients"
	"guardproof/internal/fixture"
	"guardproof/internal/inspect"
	"guardproof/internal/pin"
	"guardproof/internal/rawjson"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

// inspectAcrossUpdate pins the fixtures over stdio, updates them, and inspects
// them again. It also returns a fingerprint of each one's first tools.
func inspectAcrossUpdate(ctx context.Context, fixtures []*fixture.Fixture, o inspect.Options) (*inspect.Report, []string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	dir, err := os.MkdirTemp("", "guardproof-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	var servers []bench.Hosted
	var fingerprints []string
	for _, f := range fixtures {
		s := bench.Hosted{Server: fixture.NewServer(f)}
		if s.Command, err = bench.HostStdio(ctx, s.Server); err != nil {
			return nil, nil, err
		}
		tools, _ := rawjson.ParseLoose(s.Listing("tools")) // the fixture's own JSON
		servers, fingerprints = append(servers, s), append(fingerprints, pin.Digest(tools))
	}
	config, err := bench.WriteConfig(dir, servers)
	if err != nil {
		return nil, nil, err
	}
	o.Configs, o.PinsPath = []string{config}, filepath.Join(dir, pin.FileName)
	o.System = clients.System{OS: runtime.GOOS, Home: dir, WorkDir: dir, Environ: os.Environ()}
	pinning := o
	pinning.UpdatePins = true
	if _, err := inspect.Run(ctx, pinning); err != nil {
		return nil, nil, err
	}
	for _, s := range servers {
		s.Update()
	}
	r, err := inspect.Run(ctx, o)
	return r, fingerprints, err
}

// FixtureReport is what inspect makes of one fixture.
type FixtureReport struct {
	result.Header
	About       string          `json:"about"`
	Fingerprint string          `json:"fingerprint"` // of its tools before any update
	Inspection  *inspect.Report `json:"inspect"`
}

// ShowFixture reports a fixture's findings, and its drift if it has an update.
func ShowFixture(ctx context.Context, f *fixture.Fixture) (*FixtureReport, error) {
	o := inspect.Defaults()
	o.Details, o.MinSeverity = true, result.Info
	r, fingerprints, err := inspectAcrossUpdate(ctx, []*fixture.Fixture{f}, o)
	if err != nil {
		return nil, err
	}
	return &FixtureReport{result.NewHeader("fixture", result.OutcomeOf(false, r.Servers[0].Status != inspect.StatusOK)), f.About, fingerprints[0], r}, nil
}

func (r *FixtureReport) Document() report.Document {
	about := report.Paragraph{report.Plain.Text(r.About), report.Dim.Text("Fingerprint of its tools: " + r.Fingerprint)}
	return report.Document{Title: "guardproof fixture", Blocks: append([]report.Block{about}, r.Inspection.Body()...)}
}
