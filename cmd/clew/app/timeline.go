package app

import (
	"cmp"
	"context"

	"clew/cmd/clew/git"
	"clew/format"
	"clew/outline/history"
	"clew/thread"
)

// Timeline lists the file operations below a directory, by default the current one.
type Timeline struct {
	PathHistory
	Limit int // the newest operations
}

// Run implements Request.
func (r Timeline) Run(ctx context.Context, a *App) error {
	r.Path = cmp.Or(r.Path, ".")
	filter, query, err := a.resolvePath(ctx, r.PathHistory)
	if err != nil {
		return err
	}
	query.Below = true
	result := format.Timeline{Dir: query.Paths[0]}
	result.Groups, result.Omitted, err = history.Timeline(ctx, a.Catalog, filter, query, r.Limit)
	if err != nil {
		return err
	}
	for i := range result.Groups {
		group := &result.Groups[i]
		group.Session = a.printable(ctx, group.Owner, group.Session)
	}
	result.Tracked, err = git.Tracked(ctx, history.PathsOf(result.Groups), a.Env.Vars)
	if err != nil {
		result.GitError = err.Error()
	}
	a.show(result)
	if result.Omitted > 0 {
		a.Note("--limit left out %s.", thread.Plural(result.Omitted, "earlier operation"))
	}
	switch {
	case result.GitError != "":
		a.Note("git could not be asked, so untracked paths may not be marked: %s.", format.Line(result.GitError))
	case !a.hasSessions(ctx):
		return a.noSession(ctx, filter)
	case len(result.Groups) == 0:
		return a.nothing("No session touched a file below %s. "+
			"Try fewer filters, or a directory that `clew projects` lists.", format.Line(result.Dir))
	}
	return nil
}
