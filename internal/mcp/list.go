package mcp

import (
	"errors"
	"fmt"
	"slices"

	"guardproof/internal/rawjson"
)

// Limits on one list of one server.
const (
	MaxPages       = 2_000
	MaxDefinitions = 200_000
)

// Listing is all that a server advertises.
type Listing struct {
	Greeting
	Tools, Prompts, Resources, Templates []rawjson.Value
}

// List reads every page of every list that the server offers. On an error it
// also returns what it had read, which may already be enough to condemn it.
func (s *Session) List(greeting Greeting) (Listing, error) {
	listing := Listing{Greeting: greeting}
	var failure error
	for _, list := range []struct {
		method, member, capability string
		into                       *[]rawjson.Value
	}{
		{"tools/list", "tools", "tools", &listing.Tools},
		{"prompts/list", "prompts", "prompts", &listing.Prompts},
		{"resources/list", "resources", "resources", &listing.Resources},
		{"resources/templates/list", "resourceTemplates", "resources", &listing.Templates},
	} {
		// Many clients ask for tools whether or not they are offered.
		offered := greeting.Capabilities.Get(list.capability).Exists()
		isTools := list.member == "tools"
		if !offered && !isTools {
			continue
		}
		var err error
		*list.into, err = s.Pages(list.method, list.member)
		absent := len(*list.into) == 0 && (!offered && isRefusal(err) || !isTools && isUnknownMethod(err))
		if err != nil && !absent && failure == nil {
			failure = err
		}
	}
	return listing, failure
}

// Pages collects the array called member from every page of a list.
func (s *Session) Pages(method, member string) (items []rawjson.Value, err error) {
	seen := map[string]bool{}
	for params := ""; ; {
		page, err := s.Call(method, params)
		if err != nil {
			return items, err
		}
		list := page.Get(member)
		for item := range list.Items() {
			if len(items) == MaxDefinitions {
				return items, fmt.Errorf("%s holds more than the limit of %d entries", method, MaxDefinitions)
			}
			items = append(items, item)
		}
		if key, clash := page.Clash(member, "nextCursor"); clash {
			return items, fmt.Errorf("%s: %w", method, AmbiguousKey(key))
		}
		if list.Kind() != rawjson.Array && list.Kind() != rawjson.Null {
			return items, fmt.Errorf("answered %s without a %q list", method, member)
		}
		cursor := page.Get("nextCursor") // "" is a cursor like any other
		if !cursor.Exists() {
			return items, nil
		}
		params = `"cursor":` + string(cursor.Raw())
		if seen[params] {
			return withoutRepeats(items), errors.New(method + " repeats its cursor, so the list never ends")
		}
		if seen[params] = true; len(seen) >= MaxPages {
			return withoutRepeats(items), fmt.Errorf("%s has more than the limit of %d pages", method, MaxPages)
		}
	}
}

// withoutRepeats drops what a looping list said twice, which would otherwise
// look like a server that declares one name twice.
func withoutRepeats(items []rawjson.Value) []rawjson.Value {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item rawjson.Value) bool {
		repeated := seen[string(item.Raw())]
		seen[string(item.Raw())] = true
		return repeated
	})
}
