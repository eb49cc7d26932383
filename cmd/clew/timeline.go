package main

import (
	"context"

	"clew/cmd/clew/git"
	"clew/format"
	"clew/outline/history"
	"clew/thread"
)

func timelineCommand() command {
	return command{
		name: "timeline", args: "[DIR]", maxArgs: 1,
		summary: "List the file operations below a directory in order, grouped by session",
		details: `DIR is the current directory unless it is given. A path that git does not track is marked, since
the transcripts may hold its only copy. --since and --until also select the operations. Times are UTC.

` + pathHelp,
		examples: []string{"clew timeline --since 2d", "clew timeline internal/retry --op edit,write,delete"},
		secrets:  masksWithRedact,
		define: func(f *flagSet) action {
			var flags historyFlags
			flags.define(f, "print only the newest `N` operations")
			return flags.timeline
		},
	}
}

func (s *historyFlags) timeline(ctx context.Context, a *app, args []string) error {
	filter, query, err := s.resolve(ctx, a, append(args, ".")[0])
	if err != nil {
		return err
	}
	query.Below = true
	view := &format.Timeline{Dir: query.Paths[0]}
	if view.Groups, view.Omitted, err = history.Timeline(ctx, a.catalog, filter, query, s.limit); err != nil {
		return err
	}
	for i := range view.Groups {
		group := &view.Groups[i]
		group.Session = a.printable(ctx, group.Owner, group.Session)
	}
	if view.Tracked, err = git.Tracked(ctx, history.PathsOf(view.Groups), a.getenv); err != nil {
		view.GitError = err.Error()
	}
	if a.out.Timeline(view); view.Omitted > 0 {
		a.note("--limit left out %s.", thread.Plural(view.Omitted, "earlier operation"))
	}
	switch {
	case view.GitError != "":
		a.note("git could not be asked, so untracked paths may not be marked: %s.", format.Line(view.GitError))
	case len(a.catalog.All(ctx)) == 0:
		return a.nothingFound(ctx, filter)
	case len(view.Groups) == 0:
		a.note("No session touched a file below %s. Try fewer filters, or a directory that `clew projects` lists.", format.Line(view.Dir))
		return errNothing
	}
	return nil
}
