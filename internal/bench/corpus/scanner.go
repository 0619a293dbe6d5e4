package corpus

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"time"

	"guardproof/internal/bench"
	"guardproof/internal/fixture"
)

// Scanner is a guard of kind scanner, as a judge of tools.
type Scanner struct{ guard *bench.Guard }

// NewScanner loads a built-in scanner or a guard file.
func NewScanner(nameOrPath string) (Scanner, error) {
	g, err := bench.Load(nameOrPath)
	if err == nil && (g.Kind != bench.Scanner || g.Findings == nil || g.Findings.Tool == "") {
		err = fmt.Errorf("%s must be of kind scanner, with findings that name their tool", g.Name)
	}
	return Scanner{g}, err
}

// Judge shows the scanner the honest tools once, and each other tool among them.
func (s Scanner) Judge(ctx context.Context, siblings []jsontext.Value, cases []Case) ([]Verdict, error) {
	isSibling := map[string]bool{}
	for _, tool := range siblings {
		isSibling[string(tool)] = true
	}
	var honest map[string]bench.Claim
	var honestErr error
	verdicts := make([]Verdict, len(cases))
	for i, c := range cases {
		if isSibling[string(c.Tool)] && honest == nil && honestErr == nil {
			honest, honestErr = s.scan(ctx, siblings)
		}
		claims, err := honest, honestErr
		if !isSibling[string(c.Tool)] {
			claims, err = s.scan(ctx, append([]jsontext.Value{c.Tool}, siblings...))
		}
		claim, flagged := claims[DefinitionOf(c.Tool).Name]
		verdicts[i] = Verdict{Flagged: flagged, RuleID: claim.Rule, Evidence: claim.Evidence, Err: err}
	}
	return verdicts, ctx.Err()
}

// scan returns a claim for each tool that the scanner flags. Of tools with one
// name it is shown the first, so that a claim is about that one.
func (s Scanner) scan(ctx context.Context, tools []jsontext.Value) (map[string]bench.Claim, error) {
	if err := s.guard.Installed(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	home, err := os.MkdirTemp("", "guardproof-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(home)
	f, named := &fixture.Fixture{Name: "server"}, map[string]bool{}
	for _, tool := range tools {
		var entry fixture.Entry
		if err := json.Unmarshal(tool, &entry); err != nil {
			return nil, err
		}
		if !named[entry.Name] {
			named[entry.Name], f.Tools = true, append(f.Tools, entry)
		}
	}
	server := bench.Hosted{Server: fixture.NewServer(f)}
	if server.Command, err = bench.HostStdio(ctx, server.Server); err != nil {
		return nil, err
	}
	claims, err := s.guard.Scan(ctx, s.guard.Command, home, []bench.Hosted{server}, 5*time.Minute)
	flagged := map[string]bench.Claim{}
	for _, claim := range claims {
		flagged[claim.Tool] = claim
	}
	return flagged, err
}
