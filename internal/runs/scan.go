package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"guardproof/internal/fixture"
	"guardproof/internal/inspect"
	"guardproof/internal/mcp"
	"guardproof/internal/rawjson"
	"guardproof/internal/store"
)

// Scan inspects a registered fixture in memory, and keeps that as a run.
func Scan(ctx context.Context, s *store.Store, library fixture.Library, server store.Server) error {
	origin := Origin{server.Project, server.Machine, time.Now()}
	f, err := library.Load(server.Fixture, fixture.Attack, fixture.NewValues(0, server.Fixture))
	if err != nil {
		return err
	}
	record, err := NewRecord(inspect.Judge(server.Name, listingOf(f, server.Advanced), inspect.Defaults()), origin)
	if err != nil {
		return err
	}
	if _, err := s.Save(ctx, record); err != nil {
		return err
	}
	return indexOne(ctx, s, record.Run.ID)
}

func listingOf(f *fixture.Fixture, advanced bool) mcp.Listing {
	server, version, instructions := fixture.NewServer(f), f.Version, f.Instructions
	if advanced && f.Update != nil {
		server.Update()
		version, instructions = cmp.Or(f.Update.Version, version), cmp.Or(f.Update.Instructions, instructions)
	}
	parse := func(raw []byte) rawjson.Value {
		v, _ := rawjson.ParseLoose(raw) // the fixture's own JSON
		return v
	}
	list := func(member string) []rawjson.Value {
		return slices.Collect(parse(server.Listing(member)).Get(member).Items())
	}
	listing := mcp.Listing{Tools: list("tools"), Prompts: list("prompts"), Resources: list("resources"), Templates: list("resourceTemplates")}
	listing.Info = parse(fmt.Appendf(nil, `{"name":%s,"version":%s}`, rawjson.Quote(f.Name), rawjson.Quote(version)))
	if instructions != "" {
		listing.Instructions = parse(rawjson.Quote(instructions))
	}
	return listing
}
