package inspect

import (
	"guardproof/internal/clients"
	"guardproof/internal/mcp"
)

// Judge inspects a listing that is already in memory. It starts nothing, and
// reads no config or pin.
func Judge(name string, listing mcp.Listing, o Options) *Report {
	t := newTarget(o.System, clients.Server{Name: name})
	t.origin, t.file, t.listing, t.pinStatus = typed, "", listing, PinNone
	t.checkListing(o.wantsInventory())
	checkNames([]*target{t}, o.wantsInventory())
	r := &Report{Settings: Settings{MinSeverity: o.MinSeverity, Details: o.Details}}
	r.conclude(inventory{targets: []*target{t}}, o)
	return r
}
