package inspect

import (
	"slices"
	"testing"

	"guardproof/internal/clients"
	"guardproof/internal/rawjson"
)

func TestAFloodOfFindingsEndsInAnError(t *testing.T) {
	tool, err := rawjson.Parse([]byte(`{"name":"a","icons":[{"src":"file:a"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	server := newTarget(clients.System{}, clients.Server{Name: "flood"})
	server.listing.Tools = slices.Repeat([]rawjson.Value{tool}, 3*maxFindings)
	if server.checkListing(false); server.Err == nil || len(server.findings) > 2*maxFindings {
		t.Errorf("got %d findings and %v", len(server.findings), server.Err)
	}
}
