package main

import (
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"clew/format"
	"clew/search"
	"clew/thread/secrets"
)

// A searchRun turns what package search finds into what package format prints.
type searchRun struct {
	*searchFlags
	app     *app
	args    []string
	ownTurn int // known once the hits have ended
}

// printable returns a hit as it is printed.
func (r *searchRun) printable(ctx context.Context, hit *search.Hit, previous *format.Hit) *format.Hit {
	out := &format.Hit{Hit: *hit, Name: hit.Session.HexID, Count: 1}
	if r.app.masks() {
		out.Event, out.Snippet = secrets.MaskEvent(hit.Event), hit.Snippet.Masked(secrets.MaskWithin(&hit.Event), secrets.Redacted)
	}
	if previous != nil && previous.Owner == hit.Owner {
		out.Session, out.Name = previous.Session, previous.Name
		return out
	}
	out.Session = r.app.printable(ctx, hit.Owner, hit.Session)
	if r.options.Session != nil && !slices.Contains(r.app.catalog.All(ctx), hit.Owner) {
		out.Name = hit.Owner.Location.Path
	}
	return out
}

func (r *searchRun) literalHits(ctx context.Context, query *search.Query) iter.Seq2[*format.Hit, error] {
	options := r.options
	if options.RefsOnly = r.count || r.ids; options.RefsOnly {
		options.Context, options.Limit = 0, 0
	}
	hits := func(yield func(*format.Hit, error) bool) {
		running := search.New(r.app.catalog, query, options)
		defer func() { r.ownTurn = running.OwnTurn }()
		var last *format.Hit
		live := isTerminal(r.app.stdout)
		for hit := range running.Hits(ctx) {
			if last = r.printable(ctx, hit, last); !yield(last, nil) {
				return
			}
			if live {
				_ = r.app.buffer.Flush() // the last flush reports a failure
			}
		}
		if running.Err != nil {
			yield(nil, running.Err)
		}
	}
	if options.RefsOnly {
		return bySession(hits, r.options.Limit)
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
				hit.Count, hit.Warnings = last.Count+1, slices.Concat(last.Warnings, hit.Warnings)
			default:
				if sessions++; !yield(last, nil) || sessions == limit {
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

func (r *searchRun) rankedHits(ctx context.Context, text string) iter.Seq2[*format.Hit, error] {
	return func(yield func(*format.Hit, error) bool) {
		ranking, err := search.Rank(ctx, r.app.catalog, text, search.RankOptions{
			Scope: r.options.Scope, Limit: r.options.Limit, HalfLife: r.halfLife, After: r.options.After,
		})
		if r.ownTurn = ranking.OwnTurn; err != nil {
			yield(nil, err)
			return
		}
		for _, result := range ranking.Results {
			hit := r.printable(ctx, &result.Hit, nil)
			if hit.Score, hit.Forks = &result.Score, result.Forks; !yield(hit, nil) {
				return
			}
		}
	}
}

// next returns the command that prints what follows some hits.
func (r *searchRun) next(printed []*format.Hit) string {
	last, left, trail := printed[len(printed)-1].Address(), r.options.Limit, 0
	for _, hit := range printed {
		if trail++; hit.Match {
			left, trail = left-1, 0
		}
	}
	if r.options.Limit > 0 && left == 0 {
		// All that is left is the context of the last hit.
		ref := last.Ref
		last.Session, last.Ref = printed[len(printed)-1].Name, 0
		return r.read(last.String(), "--kind", "message", "--after", strconv.Itoa(ref), "--first", strconv.Itoa(r.options.Context-trail))
	}
	flags := append(r.app.flags.repeat("after", "limit", "cache", "no-cache"), "--after", last.String())
	if r.options.Limit > 0 {
		flags = append(flags, "--limit", strconv.Itoa(left))
	}
	if slices.ContainsFunc(r.args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		return r.app.spell(slices.Concat([]string{"clew", "search"}, flags, []string{"--"}, r.args))
	}
	return r.app.spell(slices.Concat([]string{"clew", "search"}, r.args, flags))
}

// read returns a read command on the same stores and in the same format.
func (r *searchRun) read(args ...string) string {
	for _, flag := range r.app.flags.given {
		if flag.name == "root" || flag.name == "format" || flag.name == "tokens" {
			args = append(args, "--"+flag.name, flag.value)
		}
	}
	return r.app.spell(append([]string{"clew", "read"}, args...))
}
