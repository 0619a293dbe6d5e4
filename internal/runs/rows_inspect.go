package runs

import (
	"encoding/json/v2"
	"fmt"
	"slices"

	"guardproof/internal/inspect"
	"guardproof/internal/result"
	"guardproof/internal/store"
)

func raised(f result.Finding) store.Finding {
	// Redaction may have shortened the evidence.
	if f.Span[0] < 0 || f.Span[0] > f.Span[1] || f.Span[1] > len(f.Evidence) {
		f.Span = [2]int{}
	}
	if f.IgnoreReason != "" {
		return store.Finding{Finding: f, Status: store.Acknowledged}
	}
	return store.Finding{Finding: f, Status: store.Opened}
}

func inspectRows(r *inspect.Report, definitions []byte) (rows store.Rows, err error) {
	var advertised []*inspect.Advertised
	if definitions != nil {
		if err := json.Unmarshal(definitions, &advertised, looseJSON()); err != nil {
			return rows, fmt.Errorf("its definitions cannot be read: %w", err)
		}
	}
	type place struct {
		name, file string
		line       int
	}
	at, repeats := map[place]int{}, map[place]int{}
	for i, s := range r.Servers {
		seen := sighting(r, s)
		// One file may use a name once for each of several folders.
		key := place{name: s.Name, file: s.File}
		if repeats[key]++; repeats[key] > 1 {
			seen.Name = fmt.Sprintf("%s#%d", s.Name, repeats[key])
		} else {
			at[key] = i
		}
		at[place{s.Name, s.File, s.Line}] = i
		if i < len(advertised) && advertised[i] != nil {
			if seen.Snapshot, seen.Pin = new(advertised[i].Snapshot()), advertised[i].Pin; s.PinStatus == inspect.PinMatches {
				seen.Pin = seen.Snapshot
			}
		} else if s.Status == inspect.StatusOK {
			seen.Detail.Error = "its definitions were not kept with the run, so its tools and drift are not up to date"
		}
		rows.Servers = append(rows.Servers, seen)
	}
	for _, f := range slices.Concat(r.Findings, r.Ignored) {
		i, found := at[place{f.ServerName, f.File, f.Line}]
		if !found { // in a saved tool list, the line is the tool's
			i, found = at[place{name: f.ServerName, file: f.File}]
		}
		if found {
			rows.Servers[i].Findings = append(rows.Servers[i].Findings, raised(f))
		} else {
			rows.Findings = append(rows.Findings, raised(f))
		}
	}
	return rows, nil
}

func sighting(r *inspect.Report, s inspect.Server) store.Sighting {
	return store.Sighting{
		Name: s.Name, File: s.File,
		Detail: store.ServerDetail{
			Status: string(s.Status), Error: s.Error, PinStatus: string(s.PinStatus), Transport: s.Transport, Launch: s.Launch, Clients: s.Clients,
			Guarded: s.Guarded, Version: s.Identity.Version, ToolCount: s.ToolCount, FindingCount: s.FindingCount, Capabilities: s.Capabilities,
		},
		Rechecked: func(f result.Finding) bool {
			switch {
			case s.Status != inspect.StatusOK:
				return false
			case f.Category == result.DefinitionDrift:
				return s.PinStatus == inspect.PinMatches || s.PinStatus == inspect.PinDrifted
			case inspect.ComparesServers(f.RuleID) && len(r.Servers) == 1:
				return false
			}
			return f.Severity >= r.Settings.MinSeverity
		},
	}
}
