package search

import "math"

const (
	saturation   = 1.2  // BM25's k1
	lengthEffect = 0.75 // BM25's b
	userWeight   = 2
	titleWeight  = 3
	// recencyShare is the part of a score that age can take away. It is small enough that a turn
	// with one more of a few words still wins against a newer one.
	recencyShare = 0.25
)

func weightOf(byUser bool) float32 {
	if byUser {
		return userWeight
	}
	return 1
}

// weighTerms gathers BM25's statistics, counting once a turn that forks share.
func (r *ranking) weighTerms(sessions []*sessionTurns) {
	holders, seen := make([]float64, len(r.terms)), map[uint64]bool{}
	var total, matching, length float64
	for _, s := range sessions {
		total += float64(s.total)
		for i := range s.turns {
			t := &s.turns[i]
			if at := s.timeOf(t); at.After(r.newest) {
				r.newest = at
			}
			if seen[t.identity()] {
				total--
				continue
			}
			seen[t.identity()] = t.identity() != 0
			matching, length = matching+1, length+float64(t.length)
			for term, count := range t.counts {
				if count > 0 || i == 0 && s.title != nil && s.title[term] > 0 {
					holders[term]++
				}
			}
		}
	}
	r.meanLength = max(length/max(matching, 1), 1)
	for _, n := range holders {
		r.rarity = append(r.rarity, math.Log(1+(total-n+0.5)/(n+0.5)))
	}
}

func (r *ranking) score(s *sessionTurns, t *turn) Score {
	score := Score{Recency: 1}
	saturated := func(count float64) float64 { return count * (saturation + 1) / (count + saturation) }
	for term, rarity := range r.rarity {
		count := float64(t.counts[term]) / (1 - lengthEffect + lengthEffect*float64(t.length)/r.meanLength)
		score.Text += rarity * saturated(count)
		if s.title != nil {
			score.Title += rarity * (saturated(count+float64(s.title[term])) - saturated(count))
		}
	}
	if r.halfLife > 0 {
		score.Recency -= recencyShare * (1 - math.Exp2(-float64(r.newest.Sub(s.timeOf(t)))/float64(r.halfLife)))
	}
	score.Total = (score.Text + score.Title) * score.Recency
	return score
}
