package app

import (
	"cmp"
	"context"
	"time"

	"clew/format"
	"clew/outline/worklog"
)

// Log tells what sessions did, day by day.
type Log struct {
	Filters
	Limit  int // sessions
	After  int // entries to leave out
	Budget Budget
}

// Run implements Request.
func (r Log) Run(ctx context.Context, a *App) error {
	filter, err := a.Filter(ctx, r.Filters)
	if err != nil {
		return err
	}
	options := worklog.Options{Zone: cmp.Or(a.Printer.Zone, time.UTC), Home: a.Env.Home, Limit: r.Limit, Warn: a.warn}
	entries, err := worklog.Of(ctx, a.Catalog, filter, options)
	if err != nil {
		return err
	}
	skipped := r.After
	entries = entries[min(skipped, len(entries)):]
	for i := range entries {
		entries[i].Session = a.printable(ctx, entries[i].Owner, entries[i].Session)
	}
	next := func(n int) string {
		r.After = skipped + n
		return a.Continuation(r)
	}
	if err := a.showPage(format.Log(entries, options.Zone.String(), next), r.Budget); err != nil || len(entries) > 0 {
		return err
	}
	return a.noSession(ctx, filter)
}
