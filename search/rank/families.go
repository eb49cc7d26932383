package rank

import (
	"cmp"

	"clew/thread"
)

// Families groups the sessions that share a turn or name each other, or a third, as their origin.
// The zero value is ready for use.
type Families struct {
	parents []int // a forest, with a tree for each family
	byName  map[sessionName]int
	byTurn  map[uint64]int
}

type sessionName struct{ source, id string }

// Add adds a session. They are numbered from 0.
func (f *Families) Add(s *thread.Session) {
	if f.parents == nil {
		f.byName, f.byTurn = map[sessionName]int{}, map[uint64]int{}
	}
	f.parents = append(f.parents, len(f.parents))
	join(f, f.byName, sessionName{s.Source, s.ID})
	join(f, f.byName, sessionName{s.Source, cmp.Or(s.ForkedFrom, s.ID)})
}

// AddTurn gives the last session a turn, and reports whether it is a copy of one added before.
// An identity of 0 is never a copy.
func (f *Families) AddTurn(identity uint64) (copied bool) {
	return identity != 0 && join(f, f.byTurn, identity)
}

// join puts the last session in the family of the first that had a key, and reports whether one had.
func join[Key comparable](f *Families, first map[Key]int, key Key) bool {
	last := len(f.parents) - 1
	other, known := first[key]
	if known {
		f.parents[f.root(last)] = f.root(other)
	} else {
		first[key] = last
	}
	return known
}

func (f *Families) root(i int) int {
	for f.parents[i] != i {
		f.parents[i] = f.parents[f.parents[i]]
		i = f.parents[i]
	}
	return i
}

// Members returns the numbers of the sessions of each family, in the order that they were added.
func (f *Families) Members() (families [][]int) {
	places := map[int]int{}
	for i := range f.parents {
		root := f.root(i)
		if _, known := places[root]; !known {
			places[root], families = len(families), append(families, nil)
		}
		families[places[root]] = append(families[places[root]], i)
	}
	return families
}
