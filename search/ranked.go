package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"clew/reader"
	"clew/reader/catalog"
	"clew/reader/parallel"
	"clew/search/prefilter"
	"clew/search/rank"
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

// A Score says how well a turn fits.
type Score = rank.Score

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
	r := &ranking{terms: rank.ParseTerms(query)}
	if len(r.terms) == 0 {
		return Ranking{}, ErrEmptyQuery
	}
	var phrases []string
	for _, term := range r.terms {
		phrases = append(phrases, prefilter.FoldedForms(term.Text)...)
	}
	r.Scan, r.counter = NewScan(catalog, options.Scope, phrases), rank.NewCounter(r.terms)
	if isSentence(phrases) {
		r.want.Filter = nil // each phrase would cost a pass over the store, and rule nearly nothing out
	}

	var outcome Ranking
	var sessions []*sessionTurns
	var counts []*rank.Session
	for _, s := range EachSession(ctx, r.Scan, r.readSession) {
		outcome.OwnTurn += s.ownTurn
		if len(s.Turns) > 0 {
			sessions, counts = append(sessions, s), append(counts, &s.Session)
		}
	}
	scorer := rank.NewScorer(counts, len(r.terms), cmp.Or(options.HalfLife, DefaultHalfLife))
	r.rarity = scorer.Rarity
	best := scorer.Winners()
	if after := options.After.Session; after != "" {
		i := slices.IndexFunc(best, func(w rank.Winner) bool { return counts[w.Session].HexID == after })
		if i < 0 {
			return outcome, cmp.Or(ctx.Err(), CannotContinue(options.After))
		}
		best = best[i+1:]
	}
	best = best[:min(len(best), cmp.Or(options.Limit, DefaultRankLimit))]
	results := make([]Result, len(best))
	r.EndScreening()
	parallel.Each(len(best), func(i int) {
		s := sessions[best[i].Session]
		hit, err := r.bestHit(ctx, s, &s.places[best[i].Turn])
		if err != nil {
			s.owner.Warn(err)
		}
		results[i] = Result{hit, best[i].Score, best[i].Forks}
	})
	outcome.Results = slices.DeleteFunc(results, func(result Result) bool { return !result.Match })
	return outcome, ctx.Err()
}

// isSentence reports whether one of several phrases is so common, as a part of other words too,
// that nearly any text holds it.
func isSentence(phrases []string) bool {
	return len(phrases) > 2 && slices.ContainsFunc(phrases, func(phrase string) bool {
		return utf8.RuneCountInString(phrase) == len(phrase) && len(phrase) <= 2 || phrase == "the" || phrase == "and"
	})
}

type ranking struct {
	*Scan
	terms   []rank.Term
	counter *rank.Counter
	rarity  []float64 // of each term, once all sessions are read
}

// bestHit loads the event of a turn that holds the rarest terms. For a session that only its title
// speaks for, it is the first message.
func (r *ranking) bestHit(ctx context.Context, s *sessionTurns, t *turnPlace) (Hit, error) {
	var open *catalog.Thread
	var ref int
	var err error
	if t.thread != nil {
		open, err = t.thread.Open(ctx)
		ref = int(slices.MaxFunc(t.events, func(a, b termEvent) int { return cmp.Compare(r.worth(a), r.worth(b)) }).ref)
	} else {
		open, err = s.owner.OpenUnmasked(ctx, nil, reader.Options{})
	}
	if err != nil {
		return Hit{}, err
	}
	defer open.Close()
	if t.thread == nil {
		ref = 1 + slices.IndexFunc(open.Entries, func(e thread.Entry) bool { return e.Kind == thread.Message && r.Covers(&e) })
	}
	if ref == 0 {
		return Hit{}, nil
	}
	event, err := open.Load(ref, r.Detail())
	return Hit{
		Owner: s.owner, Session: s.Session.Session, Subagent: open.Subagent,
		Event: event, Snippet: r.snippet(&event), Match: err == nil, Warnings: open.Warnings,
	}, err
}

func (r *ranking) worth(e termEvent) (worth float64) {
	for term, rarity := range r.rarity {
		worth += rarity * float64(e.terms>>term&1)
	}
	return worth * math.Sqrt(float64(rank.WeightOf(e.byUser)))
}

// snippet shows the first place of the rarest term that an event holds.
func (r *ranking) snippet(e *thread.Event) Snippet {
	snippet, rarest := snippetOf(e), 0.0
	for text := range r.Texts(e) {
		for i := range r.terms {
			for start, end := range r.terms[i].Places(text) {
				if r.rarity[i] > rarest {
					snippet, rarest = SnippetAt(text, start, end), r.rarity[i]
				}
				break
			}
		}
	}
	return snippet
}
