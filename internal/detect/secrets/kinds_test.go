package secrets

import (
	"math/rand/v2"
	"testing"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func TestEachKindFindsItsExamplesAndPassesItsNearMisses(t *testing.T) {
	for _, kind := range Kinds() {
		t.Run(kind.Name, func(t *testing.T) {
			for seed := uint64(0); seed < 25 && !t.Failed(); seed++ {
				for _, text := range kind.Examples(seeded(seed)) {
					if got := Find(text); len(got) != 1 || got[0].Kind != kind.Name || got[0].Class != kind.Class {
						t.Errorf("Find(%q) = %v", text, got)
					}
				}
				for _, text := range kind.NearMisses(seeded(seed)) {
					if got := Find(text); got != nil {
						t.Errorf("Find(%q) = %v, want nothing", text, got)
					}
				}
			}
		})
	}
}
