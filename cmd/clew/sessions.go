package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"clew/reader/catalog"
	"clew/thread"
)

func sessionsCommand() command {
	return command{
		name: "sessions", args: "[WORDS...]", maxArgs: anyNumber,
		summary:  "List sessions, newest first, or those whose title matches",
		details:  "WORDS match titles fuzzily and in any order, the best match first. Times are UTC.",
		examples: []string{"clew sessions --all --since 7d", "clew sessions retry budget", "clew sessions --sort size --limit 5"},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags sessionsFlags
			flags.filters.define(f)
			f.positive(&flags.limit, "limit", "n", "print at most `N` sessions")
			choice(f, &flags.order, "sort", "", "order by `KEY`", "activity", "start", "size", "title")
			f.Bool("size", false, "accepted for agses's sake: the size is shown whenever it fits")
			return flags.run
		},
	}
}

type sessionsFlags struct {
	filters filterFlags
	limit   int
	order   string
}

func (s *sessionsFlags) run(ctx context.Context, a *app, args []string) error {
	filter, err := s.filters.resolve(ctx, a)
	if err != nil {
		return err
	}
	words := strings.TrimSpace(strings.Join(args, " "))
	inOrder := words == "" && cmp.Or(s.order, "activity") == "activity"
	var found []*catalog.Session
	described := map[*catalog.Session]*thread.Session{}
	for f, session := range a.catalog.Sessions(ctx, filter) {
		if found, described[f] = append(found, f), session; inOrder && len(found) == s.limit {
			break
		}
	}
	if words != "" {
		found = catalog.MatchTitles(ctx, found, words)
	}
	if order := catalog.SessionOrder(s.order); order != nil {
		slices.SortStableFunc(found, func(a, b *catalog.Session) int { return order(described[a], described[b]) })
	}
	sessions := make([]*thread.Session, min(len(found), cmp.Or(s.limit, len(found))))
	for i := range sessions {
		sessions[i] = a.printable(ctx, found[i], described[found[i]])
	}
	if isTerminal(a.stdout) {
		a.warnOfExpiry(ctx)
	}
	a.out.Sessions(sessions, filter.Project == "")
	if len(sessions) == 0 && words != "" && len(described) > 0 {
		if a.note("No title matches %q. `clew search` looks inside sessions.", words); filter.Project != "" {
			a.note("--all covers every project.")
		}
		return errNothing
	} else if len(sessions) == 0 {
		return a.nothingFound(ctx, filter)
	}
	return nil
}
