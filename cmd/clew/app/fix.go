package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"clew/format"
	"clew/outline/outcome"
	"clew/outline/recall"
)

// Fix finds earlier failures like one that is given, and what was done until they passed.
type Fix struct {
	Words []string  // the error, or a log that holds it
	Input io.Reader // if not nil, it is read in place of Words
	Filters
	Limit, After int // episodes in all, and those that earlier pages have shown
	Budget       Budget
}

const (
	defaultFixes = 3
	// longestLog is how much of an input is read, which also ends an endless one.
	longestLog = 8 << 20
)

// Run implements Request.
func (r Fix) Run(ctx context.Context, a *App) error {
	failure, err := r.failure(a)
	if err != nil {
		return err
	}
	filter, err := a.Filter(ctx, r.Everywhere())
	if err != nil {
		return err
	}
	scope, limit := a.recallScope(filter), cmp.Or(r.Limit, defaultFixes)
	episodes, more := recall.Fixes(ctx, scope, failure, limit)
	similar := false
	if loose := failure.Loosened(); loose != nil && !anyFixed(episodes) {
		// The failure that is asked about may be on record itself, as one that is still open.
		near, nearMore := recall.Fixes(ctx, scope, loose, limit)
		if anyFixed(near) || len(episodes) == 0 {
			episodes, more, similar = near, nearMore, len(near) > 0
		}
	}
	for i := range episodes {
		episodes[i].Session = a.printable(ctx, episodes[i].Owner, episodes[i].Session)
	}
	rest := func(after int) Request {
		next := r
		next.Words, next.Input, next.After = []string{failure.Line}, nil, after
		return next
	}
	err = showListing(ctx, a, format.Fixes(failure.Line, similar, episodes), r.After, r.Budget, rest)
	switch {
	case err != nil:
		return err
	case more:
		a.Note("It happened more often; --limit shows more.")
	case len(episodes) > 0:
	case !a.hasSessions(ctx):
		return a.noSession(ctx, filter)
	default:
		return a.nothing("No command failed with %q, and nobody reported it. "+
			"Try only the telling words of the error; `clew search` finds any text.", format.Line(failure.Line))
	}
	return nil
}

func anyFixed(episodes []recall.Episode) bool {
	return len(episodes) > 0 && episodes[0].Verdict == recall.Fixed
}

// failure reads the error that is asked about.
func (r Fix) failure(a *App) (*outcome.Failure, error) {
	text := strings.Join(r.Words, " ")
	if r.Input != nil {
		decoded := transform.NewReader(r.Input, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
		log, err := io.ReadAll(io.LimitReader(decoded, longestLog))
		if err != nil {
			return nil, fmt.Errorf("cannot read standard input: %w", err)
		}
		text = string(log)
		if len(log) == longestLog {
			a.Note("Only the first %s of the input were read.", format.Size(longestLog))
		}
	}
	if strings.TrimSpace(text) == "" {
		return nil, Usagef("The error is empty. Give its text, or - to read it from standard input.")
	}
	failure, err := outcome.NewFailure(text)
	if err == nil {
		failure, err = failure.Masked(a.Catalog.Mask)
	}
	if err != nil {
		return nil, Usagef("The text has no words to look for, only paths, numbers or marks.")
	}
	return failure, nil
}
