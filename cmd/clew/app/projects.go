package app

import (
	"context"

	"clew/format"
)

// Projects lists the directories that have sessions.
type Projects struct {
	Filters
	Limit int
}

// Run implements Request.
func (r Projects) Run(ctx context.Context, a *App) error {
	filter, err := a.Filter(ctx, r.Everywhere())
	if err != nil {
		return err
	}
	projects := a.Catalog.Projects(ctx, filter)
	a.show(format.Projects(atMost(projects, r.Limit)))
	if len(projects) == 0 {
		return a.noSession(ctx, filter)
	}
	return nil
}
