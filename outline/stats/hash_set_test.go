package stats

import (
	"math/rand/v2"
	"testing"
)

func TestAHashSetAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	set, seen := newHashSet(0), map[uint64]bool{}
	for range 5000 {
		hash := random.Uint64N(300) << (1 + random.IntN(12))
		if isNew := set.add(hash); isNew == seen[hash] {
			t.Fatalf("%d is new: %v", hash, isNew)
		}
		seen[hash] = true
	}
}
