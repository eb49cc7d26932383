package cli

import "clew/cmd/clew/app"

func blameCommand() command {
	return command{
		name: "blame", args: "PATH[:LINE]",
		summary: "Find the sessions that touched a file, or the edit that wrote a line, and why",
		details: `Each session shows its last change to the file, or failing that its last read, and the newest of
those comes first. With :LINE it shows the edit that wrote that line of the file as it is now, and the
words of the user that led to it.

` + pathHelp,
		examples: []string{"clew blame internal/retry/budget.go", "clew blame internal/retry/budget.go:42", "clew blame go.mod --op edit,write --since 30d"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Blame)
			f.argument(&r.Path)
			f.filters(&r.Filters)
			f.operations(&r.Ops)
			f.positive(&r.Limit, "limit", "n", "print at most `N` sessions")
			f.budget(&r.Budget)
			f.nonNegative(&r.After, "after", "", "leave out the first `N` sessions, as a cut output says")
			f.cursor = []string{"after"}
			return r
		},
	}
}
