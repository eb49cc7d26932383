package app

import (
	"context"
	"strings"

	"clew/format"
	"clew/outline/history"
)

// Blame lists the sessions that touched a file, each with the prompt that led to it. A Path that
// ends in ":LINE" asks for the edit that wrote that line.
type Blame struct {
	PathHistory
	Limit  int // sessions
	After  int // sessions to leave out
	Budget Budget
}

// Run implements Request.
func (r Blame) Run(ctx context.Context, a *App) error {
	path, number, isLine := a.splitLine(r.Path)
	if !isLine {
		return r.sessions(ctx, a)
	}
	r.Path = path
	return r.line(ctx, a, number)
}

func (r Blame) sessions(ctx context.Context, a *App) error {
	filter, query, err := a.resolveFile(ctx, r.PathHistory)
	if err != nil {
		return err
	}
	touches, sameNameFiles, err := history.Blame(ctx, a.Catalog, filter, query, r.Limit)
	if err != nil {
		return err
	}
	for i := range touches {
		t := &touches[i]
		t.Session = a.printable(ctx, t.Owner, t.Session)
	}
	skipped := min(r.After, len(touches))
	next := func(n int) string {
		r.After = skipped + n
		return a.Continuation(r)
	}
	// The listing has no default budget, since a script may count on all of it.
	if err := a.showPage(format.Blame(query.Paths[0], touches[skipped:], next), Budget{r.Budget.Tokens, true}); err != nil {
		return err
	}
	switch {
	case len(touches) > 0:
		return nil
	case !a.hasSessions(ctx):
		return a.noSession(ctx, filter)
	}
	return a.nothing("%s", untouched(query.Paths[0], sameNameFiles))
}

// untouched says that no session touched a file, and what to try.
func untouched(path string, sameNameFiles []string) string {
	const mostListed = 5
	text := "No session touched " + format.Line(path) + "."
	if len(sameNameFiles) == 0 {
		return text + " `clew search --all --in commands NAME` finds the shell commands that name it."
	}
	lines := []string{text + " Other files of that name:"}
	for _, other := range atMost(sameNameFiles, mostListed) {
		lines = append(lines, "  "+format.Quote(other))
	}
	return strings.Join(lines, "\n")
}
