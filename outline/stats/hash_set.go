package stats

import "math/bits"

// A hashSet holds hashes, by open addressing. It takes one miss of the processor's cache for each, where a
// map takes several, and a store has hundreds of thousands of replies.
type hashSet struct {
	slots  []uint64 // 0 in a free one; their number is a power of two
	used   int
	loaded uint64 // only keeps the loads of expect from being dropped
}

func newHashSet(room int) hashSet {
	return hashSet{slots: make([]uint64, 1<<bits.Len(uint(room+room/2)))}
}

// expect loads the slots of hashes together, so that adding them does not wait for memory each time.
func (s *hashSet) expect(hashes []uint64) {
	var loaded uint64
	for _, hash := range hashes {
		loaded += s.slots[hash&uint64(len(s.slots)-1)]
	}
	s.loaded = loaded
}

// add reports whether a hash is new. It does not tell 0 from 1.
func (s *hashSet) add(hash uint64) bool {
	if 4*(s.used+1) > 3*len(s.slots) {
		s.grow()
	}
	hash, mask := max(hash, 1), uint64(len(s.slots)-1)
	at := hash & mask
	for ; s.slots[at] != 0; at = (at + 1) & mask {
		if s.slots[at] == hash {
			return false
		}
	}
	s.slots[at] = hash
	s.used++
	return true
}

func (s *hashSet) grow() {
	old := s.slots
	*s = hashSet{slots: make([]uint64, 2*len(old))}
	for _, hash := range old {
		if hash != 0 {
			s.add(hash)
		}
	}
}
