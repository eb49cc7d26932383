package main

import (
	"context"

	"clew/outline/stats"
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
				stats, err := stats.Measure(ctx, sessions, a.warn, bar.Update)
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
