package main

import (
	"cmp"
	"context"

	"github.com/spf13/pflag"

	"clew/outline/history"
	"clew/reader/catalog"
)

// filterFlags select sessions, alike on every command over many.
type filterFlags struct {
	filter    catalog.Filter
	project   string
	file      string
	all, repo bool
}

func (s *filterFlags) define(f *flagSet) {
	defineProject(f, &s.project)
	f.BoolVarP(&s.all, "all", "a", false, "every project, not only the current one")
	f.BoolVar(&s.repo, "repo", false, "the project's whole git repository, with its worktrees")
	f.parsed("since", "", "active at or after `TIME`: a span (30m, 7d), a date or RFC 3339", timeInto(&s.filter.Since))
	f.parsed("until", "", "active before `TIME`", timeInto(&s.filter.Until))
	f.StringVar(&s.filter.Branch, "branch", "", "on this git `BRANCH`")
	f.StringVar(&s.filter.Model, "model", "", "with a model whose name holds `TEXT`")
	f.StringVar(&s.filter.Mode, "mode", "", "in the client's `MODE`, such as build or plan")
	f.StringSliceVar(&s.filter.Tags, "tag", nil, "with this `TAG`; repeat it to ask for several")
	f.StringVar(&s.file, "file", "", "that touched the file at `PATH`, or any below that directory")
	f.positive(&s.filter.MinMessages, "min-messages", "", "with at least `N` messages")
}

func defineProject(f *flagSet, project *string) {
	f.StringVarP(project, "project", "p", "", "the `PROJECT` with this path, or a unique part of it")
}

// resolve returns the filter. Unless told otherwise it is of the current project, and outside any
// project of all, which it says.
func (s *filterFlags) resolve(ctx context.Context, a *app) (filter catalog.Filter, err error) {
	if s.all && (s.project != "" || s.repo) {
		return filter, cmp.Or(a.flags.exclusive("project", "all"), a.flags.exclusive("repo", "all"))
	}
	if filter = s.filter; !filter.Until.IsZero() && !filter.Since.Before(filter.Until) {
		return filter, usagef("--since must be earlier than --until.")
	}
	switch {
	case s.project != "":
		filter.Project, err = a.catalog.SelectProject(ctx, s.project)
	case !s.all:
		filter.Project = a.catalog.CurrentProject(ctx)
	}
	if s.file != "" {
		filter.Also = history.Touched(a.pathQuery(s.file, filter.Project))
	}
	if s.repo {
		filter.Project, filter.Trees = "", catalog.RepoTrees(cmp.Or(filter.Project, a.dir))
	} else if err == nil && !s.all && filter.Project == "" && len(a.catalog.All(ctx)) > 0 {
		a.note("No session was started in this directory or above it, so this covers all projects.")
	}
	return filter, err
}

// nothingFound says why no session passed a filter, and what to try.
func (a *app) nothingFound(ctx context.Context, filter catalog.Filter) error {
	switch {
	case len(a.catalog.All(ctx)) == 0:
		a.note("%s", a.catalog.Emptiness())
	case filter.Project != "":
		a.note("No session in %s matches. Try --all, or fewer filters.", filter.Project)
	default:
		a.note("No session matches. Try fewer filters; `clew doctor` shows what was found.")
	}
	return errNothing
}

// filterNames returns the names of the flags that filterFlags defines.
func filterNames() (names []string) {
	f := &flagSet{FlagSet: pflag.NewFlagSet("", pflag.ContinueOnError)}
	new(filterFlags).define(f)
	f.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

// sessions returns the session that the first of args names, or else all that pass the filters.
func (s *filterFlags) sessions(ctx context.Context, a *app, args []string) (found []*catalog.Session, filter catalog.Filter, err error) {
	if len(args) > 0 {
		named, err := (&targetFlags{project: s.project}).resolve(ctx, a, args)
		return []*catalog.Session{named.found}, filter, err
	}
	if filter, err = s.resolve(ctx, a); err != nil {
		return nil, filter, err
	}
	for f := range a.catalog.Sessions(ctx, filter) {
		found = append(found, f)
	}
	return found, filter, nil
}
