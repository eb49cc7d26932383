package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"clew/reader"
	"clew/thread"
)

// The defaults of a ranked search.
const (
	DefaultRankLimit = 10
	DefaultHalfLife  = 30 * 24 * time.Hour
)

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

// RankOptions says where a ranked search looks and how it weighs.
type RankOptions struct {
	Scope
	Limit    int           // sessions; 0 is DefaultRankLimit
	HalfLife time.Duration // 0 is DefaultHalfLife, and a negative one ignores age
	// After, if set, leaves out the results up to and including that of its session, a Hex ID.
	After thread.Address
}

// A Result is a session, with the best event of its best turn.
type Result struct {
	Hit
	Score Score
	Forks int // the other sessions of its family that match, and that it stands for
}

// A Score says how well a turn fits: Total is (Text + Title) × Recency.
type Score struct {
	Total   float64
	Text    float64 // the turn's BM25
	Title   float64 // what the session's title adds to that
	Recency float64 // 1 for the newest turn that matches
}

// A Ranking is the outcome of a ranked search.
type Ranking struct {
	Results []Result // the best first
	OwnTurn int      // the matches that were left out for being in the caller's current turn
}

// Rank returns the sessions whose turns fit a query best. The query is words in any order,
// "quoted phrases" and prefixes*, of which a turn needs only one; only an empty one is an error.
//
// All statistics come from the threads that hold a term, and ages count from the newest turn that
// does, so the ranking depends neither on the sieve nor on the clock.
func Rank(ctx context.Context, catalog *reader.Catalog, query string, options RankOptions) (Ranking, error) {
	r := &ranking{terms: parseTerms(query), halfLife: cmp.Or(options.HalfLife, DefaultHalfLife)}
	if len(r.terms) == 0 {
		return Ranking{}, ErrEmptyQuery
	}
	var phrases []string
	for _, term := range r.terms {
		phrases = append(phrases, term.text)
	}
	r.scan = newScan(catalog, options.Scope, phrases)

	var outcome Ranking
	var sessions []*sessionTurns
	for _, s := range eachSession(ctx, r.scan, r.readSession) {
		if outcome.OwnTurn += s.ownTurn; len(s.turns) > 0 {
			sessions = append(sessions, s)
		}
	}
	r.weighTerms(sessions)
	best := r.bestOfFamilies(sessions)
	if after := options.After.Session; after != "" {
		i := slices.IndexFunc(best, func(s scored) bool { return s.session.HexID == after })
		if i < 0 {
			return outcome, cmp.Or(ctx.Err(), cannotContinue(options.After))
		}
		best = best[i+1:]
	}
	best = best[:min(len(best), cmp.Or(options.Limit, DefaultRankLimit))]
	results := make([]Result, len(best))
	reader.InParallel(len(best), func(i int) {
		hit, err := r.bestHit(ctx, best[i].sessionTurns, best[i].turn)
		if err != nil {
			best[i].found.Warn(err)
		}
		results[i] = Result{hit, best[i].score, best[i].forks}
	})
	outcome.Results = slices.DeleteFunc(results, func(result Result) bool { return !result.Match })
	return outcome, ctx.Err()
}

type ranking struct {
	*scan
	terms    []term
	halfLife time.Duration

	rarity     []float64 // each term's inverse document frequency
	meanLength float64
	newest     time.Time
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

func (t *turn) identity() uint64 {
	if len(t.events) == 0 {
		return 0
	}
	return t.events[0].identity
}

func (s *sessionTurns) timeOf(t *turn) time.Time {
	if t.unixMilli == 0 {
		return s.session.LastActivity
	}
	return time.UnixMilli(t.unixMilli)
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

// bestHit loads the event of a turn that holds the rarest terms. For a session that only its title
// speaks for, it is the first message.
func (r *ranking) bestHit(ctx context.Context, s *sessionTurns, t *turn) (Hit, error) {
	var open *reader.Conversation
	var ref int
	var err error
	if t.thread != nil {
		open, err = t.thread.Open(ctx)
		ref = int(slices.MaxFunc(t.events, func(a, b termEvent) int { return cmp.Compare(r.worth(a), r.worth(b)) }).ref)
	} else if open, err = s.found.Open(ctx, nil, reader.Options{}); err == nil {
		ref = 1 + slices.IndexFunc(open.Entries, func(e thread.Entry) bool { return e.Kind == thread.Message && r.covers(&e) })
	}
	if err != nil {
		return Hit{}, err
	}
	defer open.Close()
	if ref == 0 {
		return Hit{}, nil
	}
	event, err := open.Load(ref, r.detail())
	return Hit{
		Found: s.found, Session: s.session, Subagent: open.Subagent,
		Event: event, Snippet: r.snippet(&event), Match: err == nil, Warnings: open.Warnings,
	}, err
}

func (r *ranking) worth(e termEvent) (worth float64) {
	for term, rarity := range r.rarity {
		worth += rarity * float64(e.terms>>term&1)
	}
	return worth * math.Sqrt(float64(weightOf(e.byUser)))
}

// snippet shows the first place of the rarest term that an event holds.
func (r *ranking) snippet(e *thread.Event) Snippet {
	snippet, rarest := snippetOf(e), 0.0
	for text := range r.texts(e) {
		for i := range r.terms {
			for start, end := range r.terms[i].places(text) {
				if r.rarity[i] > rarest {
					snippet, rarest = snippetAt(text, start, end), r.rarity[i]
				}
				break
			}
		}
	}
	return snippet
}
