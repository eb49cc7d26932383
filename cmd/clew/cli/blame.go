package cli

import "clew/cmd/clew/app"

func blameCommand() command {
	return command{
		name: "blame", args: "PATH",
		summary: "List the sessions that touched a file, each with the prompt that led to it",
		details: `Each session shows its last change to the file, or failing that its last read, and the newest of
those comes first.

` + pathHelp,
		examples: []string{"clew blame internal/retry/budget.go", "clew blame go.mod --op edit,write --since 30d"},
		secrets:  redactFlag,
		define: func(f *flagSet) app.Request {
			r := new(app.Blame)
			f.argument(&r.Path)
			f.filters(&r.Filters)
			f.operations(&r.Ops)
			f.positive(&r.Limit, "limit", "n", "print at most `N` sessions")
			return r
		},
	}
}
