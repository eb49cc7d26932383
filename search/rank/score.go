// Package rank scores turns by BM25. It reads a query's terms, counts them in texts, and orders
// the sessions whose counts it is given. It opens nothing: package search feeds it.
package rank

import (
	"cmp"
	"math"
	"slices"
	"time"

	"clew/thread"
)

const (
	saturation   = 1.2  // BM25's k1
	lengthEffect = 0.75 // BM25's b
	userWeight   = 2
	// TitleWeight is what an occurrence in a title counts for.
	TitleWeight = 3
	// recencyShare is the part of a score that age can take away. It is small enough that a turn
	// with one more of a few words still wins against a newer one.
	recencyShare = 0.25
)

// WeightOf returns what an occurrence counts for, by who wrote it.
func WeightOf(byUser bool) float32 {
	if byUser {
		return userWeight
	}
	return 1
}

// A Score says how well a turn fits: Total is (Text + Title) × Recency.
type Score struct {
	Total   float64
	Text    float64 // the turn's BM25
	Title   float64 // what the session's title adds to that
	Recency float64 // 1 for the newest turn that matches
}

// A Session is the counts of the terms in one session.
type Session struct {
	*thread.Session
	TitleCounts []float32 // nil if the title holds no term
	Turns       []Turn    // those that hold terms
	TurnCount   int       // the turns of the threads that hold terms, with or without any
}

// A Turn is a prompt and what follows it, as far as its events hold terms.
type Turn struct {
	Counts    []float32 // of each term, weighted by who wrote it
	Length    int       // in bytes
	UnixMilli int64     // 0 if it was not recorded
	Identity  uint64    // equal for its copies in forks; 0 if it cannot be told again
}

func (s *Session) timeOf(t *Turn) time.Time {
	if t.UnixMilli == 0 {
		return s.LastActivity
	}
	return time.UnixMilli(t.UnixMilli)
}

// Rarity is BM25's inverse document frequency of a term that some of all documents hold.
func Rarity(holders, documents float64) float64 {
	return math.Log(1 + (documents-holders+0.5)/(holders+0.5))
}

// Saturated is BM25's worth of a count that has been corrected for its document's length.
func Saturated(count float64) float64 { return count * (saturation + 1) / (count + saturation) }

// Recency returns the factor for what is older than the newest match. A half-life that is not
// positive ignores age.
func Recency(age, halfLife time.Duration) float64 {
	if halfLife <= 0 {
		return 1
	}
	return 1 - recencyShare*(1-math.Exp2(-float64(age)/float64(halfLife)))
}

// A Scorer holds BM25's statistics of some sessions.
type Scorer struct {
	Rarity []float64 // of each term

	sessions   []*Session
	halfLife   time.Duration
	meanLength float64
	newest     time.Time
}

// NewScorer gathers the statistics of sessions, newest first, counting once a turn that forks share.
func NewScorer(sessions []*Session, terms int, halfLife time.Duration) *Scorer {
	r := &Scorer{sessions: sessions, halfLife: halfLife}
	holders, seen := make([]float64, terms), map[uint64]bool{}
	var total, matching, length float64
	for _, s := range sessions {
		total += float64(s.TurnCount)
		for i := range s.Turns {
			t := &s.Turns[i]
			if at := s.timeOf(t); at.After(r.newest) {
				r.newest = at
			}
			if seen[t.Identity] {
				total--
				continue
			}
			seen[t.Identity] = t.Identity != 0
			matching, length = matching+1, length+float64(t.Length)
			for term, count := range t.Counts {
				if count > 0 || i == 0 && s.TitleCounts != nil && s.TitleCounts[term] > 0 {
					holders[term]++
				}
			}
		}
	}
	r.meanLength = max(length/max(matching, 1), 1)
	for _, n := range holders {
		r.Rarity = append(r.Rarity, Rarity(n, total))
	}
	return r
}

// A Winner is the best turn of a family of forks.
type Winner struct {
	Session, Turn int // indexes
	Score         Score
	Forks         int // the other sessions of the family
}

// Winners returns the best turn of each family, best first and else newest first.
func (r *Scorer) Winners() (winners []Winner) {
	var families Families
	for _, s := range r.sessions {
		families.Add(s.Session)
		for i := range s.Turns {
			families.AddTurn(s.Turns[i].Identity)
		}
	}
	for _, family := range families.Members() {
		best := Winner{Session: -1}
		for _, i := range family {
			for j := range r.sessions[i].Turns {
				score := r.score(r.sessions[i], &r.sessions[i].Turns[j])
				if best.Session < 0 || score.Total > best.Score.Total {
					best = Winner{Session: i, Turn: j, Score: score, Forks: len(family) - 1}
				}
			}
		}
		winners = append(winners, best)
	}
	slices.SortStableFunc(winners, func(a, b Winner) int { return cmp.Compare(b.Score.Total, a.Score.Total) })
	return winners
}

func (r *Scorer) score(s *Session, t *Turn) Score {
	score := Score{Recency: Recency(r.newest.Sub(s.timeOf(t)), r.halfLife)}
	for term, rarity := range r.Rarity {
		count := float64(t.Counts[term]) / (1 - lengthEffect + lengthEffect*float64(t.Length)/r.meanLength)
		score.Text += rarity * Saturated(count)
		if s.TitleCounts != nil {
			score.Title += rarity * (Saturated(count+float64(s.TitleCounts[term])) - Saturated(count))
		}
	}
	score.Total = (score.Text + score.Title) * score.Recency
	return score
}
