package app

import (
	"context"
	"strings"

	"clew/format"
	"clew/outline/history"
)

// Blame lists the sessions that touched a file, each with the prompt that led to it.
type Blame struct {
	PathHistory
	Limit int // sessions
}

// Run implements Request.
func (r Blame) Run(ctx context.Context, a *App) error {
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
		t.Prompt.Text = a.Catalog.Mask(t.Prompt.Text)
	}
	a.show(format.Blame{Path: query.Paths[0], Touches: touches})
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
