package search

import (
	"cmp"
	"slices"
)

type scored struct {
	*sessionTurns
	turn  *turn
	score Score
	forks int
}

// bestOfFamilies returns the best turn of each family of forks, best first and else newest first.
func (r *ranking) bestOfFamilies(sessions []*sessionTurns) (best []scored) {
	place := map[int]int{}
	for i, family := range families(sessions) {
		if _, known := place[family]; !known {
			place[family], best = len(best), append(best, scored{forks: -1})
		}
		b, s := &best[place[family]], sessions[i]
		b.forks++
		for j := range s.turns {
			if score := r.score(s, &s.turns[j]); b.turn == nil || score.Total > b.score.Total {
				b.sessionTurns, b.turn, b.score = s, &s.turns[j], score
			}
		}
	}
	slices.SortStableFunc(best, func(a, b scored) int { return cmp.Compare(b.score.Total, a.score.Total) })
	return best
}

// families numbers the sessions alike that share a turn or name each other, or a third, as their origin.
func families(sessions []*sessionTurns) []int {
	type bond struct {
		source, id string
		turn       uint64
	}
	family, first := make([]int, len(sessions)), map[bond]int{}
	root := func(i int) int {
		for family[i] != i {
			family[i], i = family[family[i]], family[i]
		}
		return i
	}
	for i, s := range sessions {
		family[i] = i
		bonds := []bond{{source: s.session.Source, id: s.session.ID}, {source: s.session.Source, id: cmp.Or(s.session.ForkedFrom, s.session.ID)}}
		for j := range s.turns {
			if identity := s.turns[j].identity(); identity != 0 {
				bonds = append(bonds, bond{turn: identity})
			}
		}
		for _, b := range bonds {
			if other, known := first[b]; known {
				family[root(i)] = root(other)
			} else {
				first[b] = i
			}
		}
	}
	for i := range family {
		family[i] = root(i)
	}
	return family
}
