// Package meaning searches by BM25 in which a similar word counts as part of a match. Similarity
// comes from a small table of token vectors, which the package also installs. Nothing else is stored.
//
// Texts are cut into passages of 64 words. Each distinct word is compared with the question's terms
// once: the same English stem is a whole match, and a close vector a part of one. A passage scores
// by its own BM25, its session's, and, if it is among the best, its cosine with the whole question.
// Without a table, stems and passages remain. Searching never uses the network.
package meaning

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"clew/reader/catalog"
	"clew/reader/parallel"
	"clew/search"
	"clew/search/rank"
)

// The scores, before recency, below which a result is weak. Questions about things that a store
// never mentions seldom reach them.
const (
	weakWithTable = 0.9
	weakWithStems = 0.55
)

// Options says where to search and how to weigh. Without In, it covers messages but not commands.
type Options struct {
	search.RankOptions
	Table *Table // nil for stems and passages alone
}

// A Result is a session, with its best passage and the event that holds it.
type Result struct {
	search.Hit // its Snippet is at the passage's best word
	Excerpt    Excerpt
	Score      Score
	Forks      int // the other sessions of its family that match, and that it stands for
}

// A Score says how well a passage fits: Total is (Passage + Session + Similarity) × Recency.
type Score struct {
	Total      float64
	Passage    float64 // its BM25; about 1 if it has every term once
	Session    float64 // what its session's BM25 adds
	Similarity float64 // what its cosine with the whole question adds
	Recency    float64 // 1 at the last activity of the newest session that matches
}

// A Ranking is the outcome of a search.
type Ranking struct {
	Results []Result // the best first
	Weak    bool     // there are results, but even the best holds little of the question
	OwnTurn int      // the events with a match that were left out for being in the caller's current turn
}

type run struct {
	*question
	scan *search.Scan
	room int // of a pool

	mutex sync.Mutex
	idle  []*matcher
}

// Search returns the sessions whose passages fit a question best. A session must hold all of its
// "quoted phrases", and the passage one of them. Only an empty question is an error.
func Search(ctx context.Context, sessions *catalog.Catalog, query string, options Options) (Ranking, error) {
	r := &run{question: parseQuestion(query, options.Table), room: poolRoom}
	if r.terms() == 0 {
		return Ranking{}, search.ErrEmptyQuery
	}
	options.In = options.Fields()
	r.scan = search.NewScan(sessions, options.Scope, []string{""})
	if options.Plain {
		r.room = math.MaxInt
	}
	var outcome Ranking
	best := r.winners(ctx, cmp.Or(options.HalfLife, search.DefaultHalfLife), &outcome.OwnTurn)
	outcome.Weak = len(best) > 0 && !slices.ContainsFunc(best, r.isStrong)
	if after := options.After.Session; after != "" {
		i := slices.IndexFunc(best, func(w winner) bool { return w.session.description.HexID == after })
		if i < 0 {
			return outcome, cmp.Or(ctx.Err(), search.CannotContinue(options.After))
		}
		best = best[i+1:]
	}
	results := make([]Result, min(len(best), cmp.Or(options.Limit, search.DefaultRankLimit)))
	r.scan.EndScreening()
	parallel.Each(len(results), func(i int) {
		var err error
		results[i], err = r.load(ctx, best[i])
		if err != nil {
			best[i].session.owner.Warn(err)
		}
	})
	outcome.Results = slices.DeleteFunc(results, func(result Result) bool { return !result.Match })
	return outcome, ctx.Err()
}

// Fields returns the fields that are searched.
func (o *Options) Fields() search.Fields {
	fields := o.Scope.Fields()
	if o.In == 0 {
		fields &^= search.Commands
	}
	return fields
}

func (r *run) isStrong(w winner) bool {
	fit := w.score.Total / w.score.Recency
	if r.table == nil {
		return fit >= weakWithStems
	}
	return fit >= weakWithTable
}

// A winner is the best passage of a family of forks.
type winner struct {
	*passage
	forks int
}

// winners reads all sessions, and returns the best passage of each family, best first and else newest first.
func (r *run) winners(ctx context.Context, halfLife time.Duration, ownTurn *int) (winners []winner) {
	var sessions []*session
	var families rank.Families
	all, ofPassages, ofSessions := pool{room: r.room}, newStatistics(r.terms()), newStatistics(r.terms())
	for _, s := range search.EachSession(ctx, r.scan, r.readSession) {
		*ownTurn += s.ownTurn
		sessions = append(sessions, s)
		families.Add(s.description)
		if s.total.documents > 0 {
			ofSessions.add(s.total.words, s.frequencies)
		}
		for i := range s.turns {
			copied := families.AddTurn(s.turns[i].identity)
			if !copied {
				ofPassages.merge(&s.turns[i].statistics)
			}
		}
		if s.frequencies.exact()&r.required == r.required {
			for _, p := range s.passages.passages {
				all.add(p, &ofPassages)
			}
		}
		s.turns, s.passages = nil, pool{}
	}
	all.sort(&ofPassages)
	r.compareLeaders(all.passages)
	chooseBest(all.passages, &ofSessions, halfLife)

	for _, family := range families.Members() {
		best := winner{forks: -1}
		for _, i := range family {
			p := sessions[i].best
			if p == nil {
				continue
			}
			best.forks++
			if best.passage == nil || p.score.Total > best.score.Total {
				best.passage = p
			}
		}
		if best.passage != nil {
			winners = append(winners, best)
		}
	}
	slices.SortStableFunc(winners, func(a, b winner) int { return cmp.Compare(b.score.Total, a.score.Total) })
	return winners
}

// chooseBest completes the scores of passages, and gives each session its best.
func chooseBest(passages []*passage, ofSessions *statistics, halfLife time.Duration) {
	var newest time.Time
	for _, p := range passages {
		if at := p.session.description.LastActivity; at.After(newest) {
			newest = at
		}
	}
	scoreSession := ofSessions.bm25(sessionLengthEffect)
	for _, p := range passages {
		s, score := p.session, &p.score
		at := s.description.LastActivity
		if p.unixMilli != 0 {
			at = time.UnixMilli(p.unixMilli)
		}
		score.Session = sessionShare * scoreSession(s.total.words, s.frequencies)
		score.Recency = rank.Recency(max(newest.Sub(at), 0), halfLife)
		score.Total = (score.Passage + score.Session + score.Similarity) * score.Recency
		if s.best == nil || score.Total > s.best.score.Total {
			s.best = p
		}
	}
}

// load reads a winner's event again. The result is no Match if the event no longer has the passage.
func (r *run) load(ctx context.Context, w winner) (Result, error) {
	open, err := w.thread.Open(ctx)
	if err != nil {
		return Result{}, err
	}
	defer open.Close()
	event, err := open.Load(int(w.ref), r.scan.Detail())
	if err != nil {
		return Result{}, err
	}
	result := Result{Score: w.score, Forks: w.forks, Hit: search.Hit{
		Owner: w.session.owner, Session: w.session.description, Subagent: open.Subagent,
		Event: event, Warnings: open.Warnings,
	}}
	m := r.takeMatcher()
	defer r.returnMatcher(m)
	var number int32
	for text := range r.scan.Texts(&event) {
		m.eachPassage(text, func(s *stretch) {
			if number == w.number && len(s.occurrences) > 0 {
				best := slices.MaxFunc(s.occurrences, func(a, b occurrence) int {
					return cmp.Or(cmp.Compare(a.weight, b.weight), cmp.Compare(a.end-a.start, b.end-b.start))
				})
				result.Snippet = search.SnippetAt(text, best.start, best.end)
				result.Excerpt, result.Match = r.excerpt(text, s.start, s.end), true
			}
			number++
		})
	}
	return result, nil
}
