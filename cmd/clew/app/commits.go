package app

import (
	"cmp"
	"context"
	"strings"

	"clew/format"
	"clew/outline/recall"
)

// Commits lists the commits that sessions made, each with the request behind it.
type Commits struct {
	Words []string // a hash, or words of the subject or branch
	Filters
	Limit, After int // commits in all, and those that earlier pages have shown
	Budget       Budget
}

const defaultCommits = 20

// Run implements Request.
func (r Commits) Run(ctx context.Context, a *App) error {
	query, filters := recall.CommitQuery(strings.Fields(strings.Join(r.Words, " "))), r.Filters
	if query.IsHash() {
		filters = r.Everywhere()
	}
	filter, err := a.Filter(ctx, filters)
	if err != nil {
		return err
	}
	commits, more := recall.Commits(ctx, a.recallScope(filter), query, cmp.Or(r.Limit, defaultCommits))
	for i := range commits {
		commits[i].Session = a.printable(ctx, commits[i].Owner, commits[i].Session)
	}
	rest := func(after int) Request { return Commits{r.Words, r.Filters, r.Limit, after, r.Budget} }
	err = showListing(ctx, a, format.Commits(commits), r.After, r.Budget, rest)
	switch {
	case err != nil:
		return err
	case more:
		a.Note("There are more; --limit shows them.")
	case len(commits) > 0:
	case !a.hasSessions(ctx):
		return a.noSession(ctx, filter)
	case query.IsHash():
		return a.nothing("No session shows making commit %s. A rebase or a squash gives a commit a new hash, "+
			"and a quiet commit prints none: try words of its subject.", query[0])
	case filter.Project != "":
		return a.nothing("No session in %s made such a commit. --all covers every project.", format.Line(filter.Project))
	default:
		return a.nothing("No session made such a commit.")
	}
	return nil
}
