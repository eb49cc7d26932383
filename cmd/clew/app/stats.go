package app

import (
	"cmp"
	"context"
	"time"

	"clew/format"
	"clew/outline/stats"
)

// Stats counts what one session holds, or all that pass the filters.
type Stats struct {
	Session Optional
	Filters
	Rows int // in each table of the text; 10 by default
}

// Run implements Request.
func (r Stats) Run(ctx context.Context, a *App) error {
	if a.Catalog.Cache != nil {
		a.Catalog.Cache.Load(ctx)
	}
	sessions, filter, err := a.selectSessions(ctx, r.Session, r.Filters)
	if err != nil {
		return err
	}
	bar := a.progress("Reading")
	zone := time.UTC
	if a.Printer.Zone != nil && !a.Printer.Format.IsJSON() {
		zone = a.Printer.Zone
	}
	figures, err := stats.Measure(ctx, sessions, zone, a.warn, bar.Update)
	bar.Clear()
	if err != nil {
		return err
	}
	a.show(format.Stats{Stats: figures, Rows: cmp.Or(r.Rows, 10)})
	if len(sessions) == 0 {
		return a.noSession(ctx, filter)
	}
	return nil
}
