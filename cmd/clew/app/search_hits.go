package app

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"clew/format"
	"clew/outline"
	"clew/reader/catalog"
	"clew/search"
	"clew/thread/secrets"
)

// A searchRun turns what package search finds into what package format prints.
type searchRun struct {
	Search
	app   *App
	query *search.Query
	scope search.Scope

	// These are known once the hits have ended.
	firstSession       *catalog.Session // nil if there were none
	several            bool             // text has shown more than one session
	ownTurn            int
	weak, withoutTable bool // of a search by meaning
}

// printable returns a hit as it is printed.
func (r *searchRun) printable(ctx context.Context, hit *search.Hit, previous *format.Hit) *format.Hit {
	r.sawHitIn(hit.Owner)
	out := &format.Hit{Hit: *hit, Name: hit.Session.HexID, Count: 1}
	if r.app.Catalog.Redact {
		out.Event = secrets.MaskEvent(hit.Event)
		out.Snippet = hit.Snippet.Masked(secrets.MaskWithin(&hit.Event), secrets.Redacted)
	}
	if previous != nil && previous.Owner == hit.Owner {
		out.Session, out.Name = previous.Session, previous.Name
		return out
	}
	out.Session = r.app.printable(ctx, hit.Owner, hit.Session)
	if r.scope.Session != nil && !r.app.Catalog.InStore(ctx, hit.Owner) {
		out.Name = hit.Owner.Location.Path
	}
	return out
}

func (r *searchRun) literalHits(ctx context.Context) iter.Seq2[*format.Hit, error] {
	options := search.Options{Scope: r.scope, MaxCount: r.MaxCount, After: r.After.Address, RefsOnly: r.Count || r.IDs}
	if !options.RefsOnly {
		options.Context, options.Limit = r.Context, r.Limit
	}
	hits := func(yield func(*format.Hit, error) bool) {
		running := search.New(r.app.Catalog, r.query, options)
		defer func() { r.ownTurn = running.OwnTurn }()
		var last *format.Hit
		for hit := range running.Hits(ctx) {
			last = r.printable(ctx, hit, last)
			if !yield(last, nil) {
				return
			}
			if r.app.OutIsTerminal {
				_ = r.app.buffer.Flush() // the last flush reports a failure
			}
		}
		if running.Err != nil {
			yield(nil, running.Err)
		}
	}
	if options.RefsOnly {
		return bySession(hits, r.Limit)
	}
	return hits
}

// bySession yields the last hit of each session, with the count and the warnings of all.
func bySession(hits iter.Seq2[*format.Hit, error], limit int) iter.Seq2[*format.Hit, error] {
	return func(yield func(*format.Hit, error) bool) {
		var last *format.Hit
		sessions := 0
		for hit, err := range hits {
			switch {
			case err != nil:
				yield(nil, err)
				return
			case last == nil:
			case last.Owner == hit.Owner:
				hit.Count = last.Count + 1
				hit.Warnings = slices.Concat(last.Warnings, hit.Warnings)
			default:
				sessions++
				if !yield(last, nil) || sessions == limit {
					return
				}
			}
			last = hit
		}
		if last != nil {
			yield(last, nil)
		}
	}
}

func (r *searchRun) rankOptions() search.RankOptions {
	options := search.RankOptions{Scope: r.scope, Limit: r.Limit, After: r.After.Address}
	if r.HalfLife.text != "" {
		options.HalfLife = cmp.Or(r.HalfLife.Duration, -1) // 0 is no bonus, and not the default
	}
	return options
}

func (r *searchRun) rankedHits(ctx context.Context) iter.Seq2[*format.Hit, error] {
	return func(yield func(*format.Hit, error) bool) {
		ranking, err := search.Rank(ctx, r.app.Catalog, r.query.Text, r.rankOptions())
		r.ownTurn = ranking.OwnTurn
		if err != nil {
			yield(nil, err)
			return
		}
		for _, result := range ranking.Results {
			hit := r.printable(ctx, &result.Hit, nil)
			hit.Score, hit.Forks = &result.Score, result.Forks
			if !yield(hit, nil) {
				return
			}
		}
	}
}

// next spells the request that prints what follows some hits.
func (r *searchRun) next(printed []*format.Hit) string {
	matches, contextShown := 0, 0
	for _, hit := range printed {
		contextShown++
		if hit.Match {
			matches, contextShown = matches+1, 0
		}
	}
	last := printed[len(printed)-1]
	address := last.Address()
	if r.Limit > 0 && matches == r.Limit {
		// All that is left is the context of the last hit.
		window := outline.Window{After: address.Ref, First: r.Context - contextShown}
		address.Session, address.Ref = last.Name, 0
		messages := Events{Kinds: []string{"message"}}
		view := View{Target: Target{Session: address.String()}, Events: messages, Window: window, Budget: r.Budget}
		return r.app.Continuation(Read{View: view})
	}
	next := r.Search
	next.After = HitAddress{address}
	next.Limit = max(r.Limit-matches, 0)
	return r.app.Continuation(next)
}

// readWhole spells the request that prints the event at an address.
func (r *searchRun) readWhole(address string) string {
	return r.app.Continuation(Read{View: View{Target: Target{Session: address}, Budget: r.Budget}})
}
