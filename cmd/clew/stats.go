package main

import (
	"context"

	"clew/outline"
	"clew/reader"
)

func statsCommand() command {
	return command{
		name: "stats", args: "[SESSION]", maxArgs: 1,
		summary: "Count sessions, messages, calls, time, tokens and cost",
		details: `It covers one SESSION, or the whole of each that passes the filters, by source, model, project, day
(UTC) and tool. Events are those of main threads, without rewound turns, and count under the session's
last model. Tokens and cost include subagents and rewound turns, and a reply that forks share counts
once. Active time leaves out pauses of over five minutes.`,
		examples: []string{"clew stats --all --since 30d", "clew stats e27c2609f5be6d --format json"},
		define: func(f *flagSet) action {
			var filters filterFlags
			rows := 10
			filters.define(f)
			f.positive(&rows, "limit", "n", "at most `N` rows in each table of the text (10)")
			return func(ctx context.Context, a *app, args []string) error {
				sessions, filter, err := filters.sessions(ctx, a, args)
				if err != nil {
					return err
				}
				bar := a.progress("Reading")
				stats, err := outline.Measure(ctx, sessions, a.warn, bar.Update)
				if bar.Clear(); err != nil {
					return err
				}
				if a.out.Stats(stats, rows); len(sessions) == 0 {
					return a.nothingFound(ctx, filter)
				}
				return nil
			}
		},
	}
}

// sessions returns the session that the first of args names, or else all that pass the filters.
func (s *filterFlags) sessions(ctx context.Context, a *app, args []string) (found []*reader.Found, filter reader.Filter, err error) {
	if len(args) > 0 {
		named, err := (&targetFlags{project: s.project}).resolve(ctx, a, args)
		return []*reader.Found{named.found}, filter, err
	}
	if filter, err = s.resolve(ctx, a); err != nil {
		return nil, filter, err
	}
	for f := range a.catalog.Sessions(ctx, filter) {
		found = append(found, f)
	}
	return found, filter, nil
}
