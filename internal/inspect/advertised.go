package inspect

import (
	"encoding/json/jsontext"
	"maps"
	"runtime"
	"slices"
	"sync"

	"guardproof/internal/mcp"
	"guardproof/internal/pin"
	"guardproof/internal/rawjson"
)

// Advertised is what one server offered, with every secret removed. It is kept
// with a saved run, and is no part of the report's own formats.
type Advertised struct {
	Scope        pin.Scope        `json:"scope,omitempty"`
	Identity     pin.Identity     `json:"identity,omitzero"`
	Instructions jsontext.Value   `json:"instructions,omitzero"`
	Tools        []jsontext.Value `json:"tools"`
	Prompts      []jsontext.Value `json:"prompts,omitempty"`
	// Pin is given only if the server has drifted from it.
	Pin *pin.Snapshot `json:"pin,omitempty"`
}

// Advertised returns an entry for each of the report's servers: nil for one
// that was not wholly read or is a long saved list. A report that was decoded from JSON has none.
func (r *Report) Advertised() []*Advertised {
	all := make([]*Advertised, len(r.targets))
	for i, t := range r.targets {
		if t.complete() && !t.isLongToolFile() {
			all[i] = t.advertised()
		}
	}
	return all
}

// maxKeptToolFile bounds the saved tool lists whose definitions are kept with a
// run. Redacting and writing a long one takes as long as inspecting it.
const maxKeptToolFile = 1 << 20

func (t *target) isLongToolFile() bool {
	return t.origin == toolFile && len(t.listing.Tools) > 0 && len(t.listing.Tools[0].Document()) > maxKeptToolFile
}

func (t *target) advertised() *Advertised {
	l, clean := t.listing, t.redactor.Text
	a := &Advertised{Scope: pin.ToolsOnly, Tools: redactAll(l.Tools, clean)}
	if t.origin != toolFile {
		a.Scope, a.Prompts = pin.Whole, redactAll(l.Prompts, clean)
		a.Identity = pin.Identity{Name: clean(l.Info.Get("name").Text()), Version: clean(l.Info.Get("version").Text())}
		if l.Instructions.Exists() {
			a.Instructions = l.Instructions.MapStrings(clean)
		}
	}
	if t.pinStatus == PinDrifted {
		p := t.pinned.Snapshot // a pin keeps values that are merely random
		a.Pin = new(pin.Take(mcp.Listing{Tools: parseAll(slices.Collect(maps.Values(p.Tools))), Prompts: parseAll(slices.Collect(maps.Values(p.Prompts)))}, clean))
		a.Pin.Scope, a.Pin.Identity, a.Pin.Instructions = p.Scope, pin.Identity{Name: clean(p.Identity.Name), Version: clean(p.Identity.Version)}, clean(p.Instructions)
	}
	return a
}

// redactAll uses every core, and judges a string that schemas repeat only once.
func redactAll(definitions []rawjson.Value, clean func(string) string) []jsontext.Value {
	redacted := make([]jsontext.Value, len(definitions))
	var wg sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(definitions))
	for first := range workers {
		wg.Go(func() {
			once := rawjson.Memoized(clean)
			for i := first; i < len(definitions); i += workers {
				redacted[i] = definitions[i].MapStrings(once)
			}
		})
	}
	wg.Wait()
	return redacted
}

// Snapshot returns the definitions in the form that is compared.
func (a *Advertised) Snapshot() pin.Snapshot {
	instructions, _ := rawjson.ParseLoose(a.Instructions) // missing if there are none
	s := pin.Take(mcp.Listing{Tools: parseAll(a.Tools), Prompts: parseAll(a.Prompts), Instructions: instructions}, func(text string) string { return text })
	s.Scope, s.Identity = a.Scope, a.Identity
	return s
}

func parseAll(definitions []jsontext.Value) (parsed []rawjson.Value) {
	for _, raw := range definitions {
		if v, err := rawjson.ParseLoose(raw); err == nil {
			parsed = append(parsed, v)
		}
	}
	return parsed
}
