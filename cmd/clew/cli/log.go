package cli

import "clew/cmd/clew/app"

func logCommand() command {
	return command{
		name:    "log",
		summary: "Tell by day what was asked, what came of it, and what was left open",
		details: `Each session shows its first and last request of the day, its last reply and its commits, and on its
last day what it left open. Days are local on a terminal, and else UTC. The newest comes first.`,
		examples: []string{"clew log --since 7d", "clew log --all --since yesterday --format json"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Log)
			f.filters(&r.Filters)
			f.positive(&r.Limit, "limit", "n", "only the newest `N` sessions")
			f.budget(&r.Budget)
			f.nonNegative(&r.After, "after", "", "leave out the first `N` entries, as a cut output says")
			f.cursor = []string{"after"}
			return r
		},
	}
}
