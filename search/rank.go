package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/parallel"
	"clew/thread"
)

// The defaults of a ranked search.
const (
	DefaultRankLimit = 10
	DefaultHalfLife  = 30 * 24 * time.Hour
)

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
// does, so the ranking depends neither on the candidate source nor on the clock.
func Rank(ctx context.Context, catalog *catalog.Catalog, query string, options RankOptions) (Ranking, error) {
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
	parallel.Each(len(best), func(i int) {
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

// bestHit loads the event of a turn that holds the rarest terms. For a session that only its title
// speaks for, it is the first message.
func (r *ranking) bestHit(ctx context.Context, s *sessionTurns, t *turn) (Hit, error) {
	var open *catalog.Thread
	var ref int
	var err error
	if t.thread != nil {
		open, err = t.thread.Open(ctx)
		ref = int(slices.MaxFunc(t.events, func(a, b termEvent) int { return cmp.Compare(r.worth(a), r.worth(b)) }).ref)
	} else if open, err = s.found.OpenUnmasked(ctx, nil, reader.Options{}); err == nil {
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
		Owner: s.found, Session: s.session, Subagent: open.Subagent,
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
