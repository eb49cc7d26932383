package main

import (
	"cmp"
	"context"
)

func projectsCommand() command {
	return command{
		name:     "projects",
		summary:  "List the directories that have sessions, newest activity first",
		examples: []string{"clew projects --since 30d"},
		define: func(f *flagSet) action {
			var filters filterFlags
			var limit int
			filters.define(f)
			f.positive(&limit, "limit", "n", "print at most `N` projects")
			return func(ctx context.Context, a *app, _ []string) error {
				filters.all = filters.all || filters.project == "" && !filters.repo
				filter, err := filters.resolve(ctx, a)
				if err != nil {
					return err
				}
				projects := a.catalog.Projects(ctx, filter)
				if a.out.Projects(projects[:min(len(projects), cmp.Or(limit, len(projects)))]); len(projects) == 0 {
					return a.nothingFound(ctx, filter)
				}
				return nil
			}
		},
	}
}
