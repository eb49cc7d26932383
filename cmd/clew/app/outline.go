package app

import (
	"cmp"
	"context"

	"clew/format"
	"clew/outline"
	"clew/reader/catalog"
	"clew/thread"
)

// Outline lists a thread's events, one row each.
type Outline struct {
	View
	Times  bool
	Follow bool // go on printing events as they arrive, until interrupted
}

// Run implements Request.
func (r Outline) Run(ctx context.Context, a *App) error {
	if err := r.check(a); err != nil {
		return err
	}
	named, err := a.resolve(ctx, r.Target)
	if err != nil {
		return err
	}
	t, err := a.open(ctx, named)
	if err != nil {
		return err
	}
	defer t.Close()
	page, err := a.page(t, r.View, named.ref)
	if err != nil {
		return err
	}
	rows := &rowSource{thread: t, dirs: a.Printer.Dirs(t.Session), made: map[int]outline.Row{}}
	nextPage := func(window outline.Window) string {
		next := r
		next.View = r.at(a.addressOf(ctx, t), window)
		return a.Continuation(next)
	}
	shown := format.ThreadPage{Session: t.Session, Subagent: t.Subagent, Page: page, NextPage: nextPage}
	result := format.Outline{ThreadPage: shown, Rows: rows.of, Times: r.Times}
	err = a.showPage(result, r.Budget)
	if err != nil || !r.Follow {
		return err
	}
	return r.follow(ctx, a, t, page.Refs)
}

func (r Outline) check(a *App) error {
	if r.Follow && a.Printer.Format == format.JSON {
		return Usagef("--follow never ends its output; use --format ndjson.")
	}
	return cmp.Or(
		exclusive(r.First > 0 && r.Last > 0, "first", "last"),
		exclusive(r.Follow && r.First > 0, "follow", "first"),
		exclusive(r.Follow && r.Before > 0, "follow", "before"),
		exclusive(r.Follow && r.Budget.Given, "follow", "tokens"),
	)
}

// A rowSource makes the rows of a thread's pages.
type rowSource struct {
	thread *catalog.Thread
	dirs   outline.Dirs
	made   map[int]outline.Row // so that trying pages against a budget loads each event once
}

func (s *rowSource) of(page outline.Page, again bool) ([]outline.Row, []outline.ContextLine, error) {
	rows := make([]outline.Row, len(page.Refs))
	for i, ref := range page.Refs {
		row, made := s.made[ref]
		if !made {
			event, err := s.thread.Load(ref, thread.Plain)
			if err != nil {
				return nil, nil, err
			}
			row, err = outline.RowIn(s.thread.Thread, &event, s.dirs)
			if err != nil {
				return nil, nil, err
			}
		}
		if again {
			s.made[ref] = row
		}
		rows[i] = row
	}
	bearings, err := outline.ContextLines(s.thread.Thread, page)
	return rows, bearings, err
}
