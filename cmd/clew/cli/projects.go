package cli

import "clew/cmd/clew/app"

func projectsCommand() command {
	return command{
		name:     "projects",
		summary:  "List the directories that have sessions, newest activity first",
		examples: []string{"clew projects --since 30d"},
		define: func(f *flagSet) app.Request {
			r := new(app.Projects)
			f.filters(&r.Filters)
			f.positive(&r.Limit, "limit", "n", "print at most `N` projects")
			return r
		},
	}
}
