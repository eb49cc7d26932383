package app

import (
	"cmp"
	"context"
	"reflect"

	"clew/reader/catalog"
)

// Filters select sessions, alike in every request over many.
type Filters struct {
	Project             string // a path, or a unique part of one
	All                 bool   // every project, not only the current one
	Repo                bool   // the project's whole git repository
	Since, Until        Moment
	Branch, Model, Mode string
	Tags                []string
	File                string // that the sessions touched
	MinMessages         int
}

// Everywhere returns the filters with every project, unless they name one.
func (f Filters) Everywhere() Filters {
	f.All = f.All || f.Project == "" && !f.Repo
	return f
}

// selectMany reports whether the filters say more than the project, which a Target has too.
func (f Filters) selectMany() bool {
	f.Project = ""
	return !reflect.ValueOf(f).IsZero()
}

// narrow reports whether the filters ask more of a session than where it was started.
func (f Filters) narrow() bool {
	f.All, f.Repo = false, false
	return f.selectMany()
}

// Filter resolves filters. Unless they say otherwise they cover the current project, and outside any
// project all, which is noted.
func (a *App) Filter(ctx context.Context, f Filters) (catalog.Filter, error) {
	filter := catalog.Filter{
		Since: f.Since.Time, Until: f.Until.Time,
		Branch: f.Branch, Model: f.Model, Mode: f.Mode, Tags: f.Tags, MinMessages: f.MinMessages,
	}
	err := cmp.Or(exclusive(f.All && f.Project != "", "project", "all"), exclusive(f.All && f.Repo, "repo", "all"))
	switch {
	case err != nil:
	case !filter.Until.IsZero() && !filter.Since.Before(filter.Until):
		err = Usagef("--since must be earlier than --until.")
	case f.Project != "":
		filter.Project, err = a.Catalog.SelectProject(ctx, f.Project)
	case !f.All:
		filter.Project = a.currentProject(ctx)
	}
	if err != nil {
		return filter, err
	}
	if f.File != "" {
		filter.Also = a.Touched(f.File, filter.Project)
	}
	if f.Repo {
		filter.Trees = catalog.RepoTrees(cmp.Or(filter.Project, a.Dir))
		filter.Project = ""
	} else if !f.All && filter.Project == "" && a.hasSessions(ctx) {
		a.Note("No session was started in this directory or above it, so this covers all projects.")
	}
	return filter, nil
}

// selectSessions returns the session that is named, or else all that pass the filters.
func (a *App) selectSessions(ctx context.Context, name Optional, f Filters) ([]*catalog.Session, catalog.Filter, error) {
	if name.Given {
		named, err := a.resolve(ctx, Target{Session: name.Text, Project: f.Project})
		return []*catalog.Session{named.owner}, catalog.Filter{}, err
	}
	filter, err := a.Filter(ctx, f)
	if err != nil {
		return nil, filter, err
	}
	var sessions []*catalog.Session
	for session := range a.Catalog.Sessions(ctx, filter) {
		sessions = append(sessions, session)
	}
	return sessions, filter, nil
}

func (a *App) hasSessions(ctx context.Context) bool { return len(a.Catalog.All(ctx)) > 0 }

// noSession says why no session passed a filter, and what to try.
func (a *App) noSession(ctx context.Context, filter catalog.Filter) error {
	switch {
	case !a.hasSessions(ctx):
		return a.nothing("%s", a.Catalog.Emptiness())
	case filter.Project != "":
		return a.nothing("No session in %s matches. Try --all, or fewer filters.", filter.Project)
	}
	return a.nothing("No session matches. Try fewer filters; `clew doctor` shows what was found.")
}

// atMost returns the first items of a list, or with a limit of 0 all.
func atMost[T any](list []T, limit int) []T { return list[:min(len(list), cmp.Or(limit, len(list)))] }
