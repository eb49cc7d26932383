package cli

import "clew/cmd/clew/app"

func sessionsCommand() command {
	return command{
		name: "sessions", args: "[WORDS...]",
		summary:  "List sessions, newest first, or those whose title matches",
		details:  "WORDS match titles fuzzily and in any order, the best match first. Times are local on a\nterminal, and UTC when piped.",
		examples: []string{"clew sessions --all --since 7d", "clew sessions retry budget", "clew sessions --sort size --limit 5"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Sessions)
			f.rest = &r.Words
			f.filters(&r.Filters)
			f.positive(&r.Limit, "limit", "n", "print at most `N` sessions")
			f.oneOf(&r.Order, "sort", "", "order by `KEY`", app.SessionOrders)
			f.Bool("size", false, "accepted for agses's sake: the size is shown whenever it fits")
			return r
		},
	}
}
