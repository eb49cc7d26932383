package cli

import "clew/cmd/clew/app"

func commitsCommand() command {
	return command{
		name: "commits", args: "[HASH|WORDS]",
		summary: "Find the session that made a commit, and the request behind it",
		details: `A hash, short or full, is looked for in every project. Words must all be in the subject or the branch
of a commit of the current project. With neither, its latest commits are listed. Only what the
transcripts show counts: git is not asked.`,
		examples: []string{"clew commits 4be71c0", "clew commits retry budget --all", "clew commits --since 7d"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Commits)
			f.rest = &r.Words
			f.positive(&r.Limit, "limit", "n", "print at most `N` commits (default 20)")
			f.nonNegative(&r.After, "after", "", "continue after the first `N` commits")
			f.cursor = []string{"after"}
			f.budget(&r.Budget)
			f.filters(&r.Filters)
			return r
		},
	}
}
