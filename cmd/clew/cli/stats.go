package cli

import "clew/cmd/clew/app"

func statsCommand() command {
	return command{
		name: "stats", args: "[SESSION]",
		summary: "Count sessions, messages, calls, time, tokens and cost",
		details: `It covers one SESSION, or the whole of each that passes the filters, by source, model, project, day
and tool. Events are those of main threads, without rewound turns, and count under the session's
last model. Tokens and cost include subagents and rewound turns, and a reply that forks share counts
once. Active time leaves out pauses of over five minutes.`,
		examples: []string{"clew stats --all --since 30d", "clew stats e27c2609f5be6d --format json"},
		define: func(f *flagSet) app.Request {
			r := new(app.Stats)
			f.optionalArgument(&r.Session)
			f.filters(&r.Filters)
			f.positive(&r.Rows, "limit", "n", "at most `N` rows in each table of the text (10)")
			return r
		},
	}
}
