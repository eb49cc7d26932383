package cli

import "clew/cmd/clew/app"

func ranCommand() command {
	return command{
		name: "ran", args: "[SESSION]",
		summary: "List a session's commands and what came of them",
		details: `A command has failed if its output says so, even where a pipe let it exit 0. A failure shows its cause,
and the later command that shows it fixed. One that ran in the background is followed to its end.
With --like, lists instead the distinct commands of the project's sessions that hold all the words,
those that passed most recently first.

` + sessionHelp,
		examples: []string{"clew ran --open", "clew ran e27c2609f5be6d --checks", "clew ran --like 'go test'"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Ran)
			f.argument(&r.Session)
			f.BoolVar(&r.Failed, "failed", false, "only those that failed")
			f.BoolVar(&r.Open, "open", false, "only failures that were not fixed, and what is still running")
			f.BoolVar(&r.Checks, "checks", false, "only tests, builds and linters")
			f.window(&r.Window)
			f.subagent(&r.Subagent)
			f.value(&r.Like, "like", "", "how commands with these `WORDS` are run, in many sessions")
			f.positive(&r.Limit, "limit", "n", "with --like: print at most `N` commands (default 10)")
			f.budget(&r.Budget)
			f.filters(&r.Filters)
			return r
		},
	}
}
