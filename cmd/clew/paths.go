package main

import (
	"context"
	"os"
	"strings"

	"clew/outline/history"
	"clew/reader/catalog"
	"clew/search"
	"clew/thread"
)

// historyFlags are those of a command about a path, which any project's sessions may have touched.
type historyFlags struct {
	filters filterFlags
	ops     history.Ops
	limit   int
}

func (s *historyFlags) define(f *flagSet, limitUsage string) {
	s.filters.define(f)
	defineOps(f, &s.ops)
	f.positive(&s.limit, "limit", "n", limitUsage)
}

func (s *historyFlags) resolve(ctx context.Context, a *app, path string) (catalog.Filter, history.Query, error) {
	s.filters.all = s.filters.all || s.filters.project == "" && !s.filters.repo
	filter, err := s.filters.resolve(ctx, a)
	query := a.pathQuery(path, filter.Project)
	query.Ops = s.ops
	return filter, query, err
}

// resolveFile is resolve for a command whose one argument is a file.
func (s *historyFlags) resolveFile(ctx context.Context, a *app, args []string) (filter catalog.Filter, query history.Query, err error) {
	if len(args) == 0 || args[0] == "" {
		return filter, query, usagef("Name a file.")
	}
	if filter, query, err = s.resolve(ctx, a, args[0]); err == nil && query.Below {
		err = usagef("%s is a directory. `clew timeline` lists the operations below one.", query.Paths[0])
	}
	return filter, query, err
}

// pathQuery returns the query for a path as typed. A relative one starts at the current directory,
// unless that lies outside the project, if one is given.
func (a *app) pathQuery(typed, project string) history.Query {
	path := a.catalog.Abs(typed)
	if project != "" && !strings.HasPrefix(typed, "~") && !a.isWithin(project) {
		path = thread.Resolve(typed, project)
	}
	info, err := os.Stat(path)
	return history.Query{
		Paths: catalog.Spellings(path), Below: err == nil && info.IsDir() || strings.HasSuffix(typed, "/"),
		Screen: search.Screen, Warn: a.warn,
	}
}

func (a *app) isWithin(project string) bool {
	spellings := catalog.Spellings(a.dir)
	return thread.Within(spellings[0], project) || thread.Within(spellings[len(spellings)-1], project)
}
